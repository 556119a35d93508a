package server

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// The tests write and read the wire's JSON with encoding/json, so they see URIs as
// they are spelt and share no mistake with the library that the server encodes with.
type (
	object = map[string]any
	files  = map[string]string

	location struct {
		URI   string
		Range protocol.Range
	}
	diagnostic struct {
		Range                 protocol.Range
		Severity              int
		Code, Source, Message string
		RelatedInformation    []struct {
			Location location
			Message  string
		}
	}
	publication struct {
		URI         string
		Version     *int
		Diagnostics []diagnostic
	}
	message struct {
		method string
		params []byte
	}
)

// patience only turns a hang into a failure.
const patience = time.Minute

const modernEditor = `{
	"textDocument": {"hover": {"contentFormat": ["markdown", "plaintext"]}, "definition": {"linkSupport": true},
		"publishDiagnostics": {"relatedInformation": true}, "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}},
	"workspace": {"workspaceEdit": {"documentChanges": true}, "didChangeWatchedFiles": {"dynamicRegistration": true}},
	"window": {"workDoneProgress": true}
}`

// editor is an LSP client joined to a real server by pipes.
type editor struct {
	testing.TB
	disk     *disk
	conn     jsonrpc2.Conn
	hangUp   func() error
	served   chan error
	inbox    chan message
	unread   []message    // taken from the inbox while waiting for something else
	settings atomic.Value // its reply to workspace/configuration
}

// connect starts a server, which adjust may change first. Its solver never starts unless adjust shortens the pause.
func connect(t testing.TB, onDisk files, adjust ...func(*server)) *editor {
	e := &editor{TB: t, disk: &disk{}, served: make(chan error, 1), inbox: make(chan message, 1<<14)}
	for path, text := range onDisk {
		e.disk.write(path, text)
	}
	s := newServer(e.disk)
	// No answer may depend on the speed of the machine.
	s.checker.timeout = time.Hour
	s.checker.pause = 24 * time.Hour
	s.checker.patience = time.Hour
	s.checker.shortTry = time.Hour
	for _, change := range adjust {
		change(s)
	}
	serverIn, editorOut := io.Pipe()
	editorIn, serverOut := io.Pipe()
	go func() { e.served <- s.serve(t.Context(), serverIn, serverOut) }()

	e.hangUp = editorOut.Close
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(borrowed{editorIn, editorOut}), jsonrpc2.WithCodec(plainJSON{}))
	e.conn.Go(t.Context(), func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		var reply any
		if request.Method() == "workspace/configuration" {
			reply = e.settings.Load()
		}
		e.inbox <- message{strings.Clone(request.Method()), []byte(string(request.Params()))}
		if request.IsCall() {
			// The pipes have no buffer, so a reply must not stop the reading.
			jsonrpc2.Async(ctx)
		}
		return reply, nil
	})
	t.Cleanup(func() {
		if err := errors.Join(editorOut.Close(), editorIn.Close()); err != nil {
			t.Error(err)
		}
	})
	return e
}

type plainJSON struct{}

func (plainJSON) Marshal(value any) ([]byte, error)      { return json.Marshal(value) }
func (plainJSON) Unmarshal(data []byte, value any) error { return json.Unmarshal(data, value) }

// launch gives a modern editor with the folder /w open.
func launch(t testing.TB, onDisk files, adjust ...func(*server)) *editor {
	return connect(t, onDisk, adjust...).initialize(modernEditor, "file:///w")
}

func (e *editor) initialize(capabilities string, folders ...string) *editor {
	e.Helper()
	e.call("initialize", object{"capabilities": json.RawMessage(capabilities), "workspaceFolders": folderList(folders...)}, nil)
	e.notify("initialized", object{})
	return e
}

func folderList(uris ...string) []object {
	list := []object{}
	for _, address := range uris {
		list = append(list, object{"uri": address, "name": "folder"})
	}
	return list
}

func (e *editor) try(method string, params, result any) error {
	ctx, cancel := context.WithTimeout(e.Context(), patience)
	defer cancel()
	_, err := e.conn.Call(ctx, method, params, result)
	return err
}

func (e *editor) call(method string, params, result any) {
	e.Helper()
	if err := e.try(method, params, result); err != nil {
		e.Fatalf("%s: %v", method, err)
	}
}

func (e *editor) notify(method string, params any) {
	e.Helper()
	if err := e.conn.Notify(e.Context(), method, params); err != nil {
		e.Fatalf("%s: %v", method, err)
	}
}

// sync returns once the server has handled all that was sent before.
func (e *editor) sync() {
	e.Helper()
	wantCode(e, e.try("test/unknown", nil, nil), jsonrpc2.MethodNotFound)
}

func (e *editor) open(address, language, text string) {
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": address, "languageId": language, "version": 1, "text": text}})
}

func (e *editor) change(address string, version int, changes ...object) {
	e.notify("textDocument/didChange", object{"textDocument": object{"uri": address, "version": version}, "contentChanges": changes})
}

func (e *editor) close(address string) {
	e.notify("textDocument/didClose", object{"textDocument": object{"uri": address}})
}

func (e *editor) fileEvent(address string, kind protocol.FileChangeType) {
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": address, "type": kind}}})
}

// next takes the earliest unread message of a method that wanted accepts.
func next[Params any](e *editor, method string, wanted func(Params) bool) Params {
	e.Helper()
	for i := 0; ; i++ {
		if i == len(e.unread) {
			e.unread = append(e.unread, receive(e, e.inbox))
		}
		if e.unread[i].method != method {
			continue
		}
		var params Params
		if err := json.Unmarshal(e.unread[i].params, &params); err != nil && len(e.unread[i].params) > 0 {
			e.Fatalf("%s: %v", method, err)
		}
		if wanted == nil || wanted(params) {
			e.unread = append(e.unread[:i], e.unread[i+1:]...)
			return params
		}
	}
}

// published takes the next publication for a URI.
func (e *editor) published(address string) publication {
	e.Helper()
	p := next(e, "textDocument/publishDiagnostics", func(p publication) bool { return p.URI == address })
	if p.Diagnostics == nil {
		e.Fatalf("the diagnostics of %s are null, not a list", address)
	}
	return p
}

// diagnostics waits for the publication for one version of a document.
func (e *editor) diagnostics(address string, version int) []diagnostic {
	e.Helper()
	for {
		if p := e.published(address); p.Version != nil && *p.Version == version {
			return p.Diagnostics
		}
	}
}

func receive[T any](t testing.TB, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatal("what the test waits for never came")
	}
	return value
}

func span(line, character, endLine, endCharacter uint32) protocol.Range {
	return protocol.Range{
		Start: protocol.Position{Line: line, Character: character},
		End:   protocol.Position{Line: endLine, Character: endCharacter},
	}
}

func replace(at protocol.Range, text string) object { return object{"range": at, "text": text} }

func cursor(address string, line, character int) object {
	return object{"textDocument": object{"uri": address}, "position": object{"line": line, "character": character}}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

func wantCodes(t testing.TB, diagnostics []diagnostic, want ...string) {
	t.Helper()
	var got []string
	for _, d := range diagnostics {
		got = append(got, d.Code)
	}
	if !cmp.Equal(got, want) {
		t.Fatalf("want the codes %q, got %+v", want, diagnostics)
	}
}

func wantCode(t testing.TB, err error, want jsonrpc2.Code) {
	t.Helper()
	if failure, ok := errors.AsType[*jsonrpc2.Error](err); !ok || failure.Code != want {
		t.Fatalf("want error %d, got %v", want, err)
	}
}

const (
	modelURI = "file:///w/shop.use"
	stateURI = "file:///w/shop.soil"

	shop = `model Shop
class Item
attributes
  name : String
  price : Integer
end
constraints
context Item inv priced: self.name <> '' and self.price > 0
`
	freePen = `!new Item('pen')
!pen.name := 'Pen'
!pen.price := 0
`
)

var misspeltShop = strings.Replace(shop, "self.price", "self.prize", 1)
