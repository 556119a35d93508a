package server

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"golang.org/x/tools/txtar"

	"umlls/analysis"
	"umlls/analysis/check"
	"umlls/analysis/query"
	"umlls/lang/source"
)

var (
	soakEdits = flag.Int("soak", 300, "how many edits the soak run makes")
	soakSeed  = flag.Uint64("seed", 1, "the seed of the soak run")
)

// soak is an editor in the hands of a restless user. It keeps its own copy of each text, in UTF-16 as an editor does.
type soak struct {
	*editor
	random *rand.Rand
	// originals holds each example by its path, and saved what is on the disk now.
	originals, saved files
	buffers          map[string][]uint16
	version          int
	requests         sync.WaitGroup

	lock  sync.Mutex // guards shown
	shown map[string][]string
}

func TestSoak(t *testing.T) {
	goroutines := runtime.NumGoroutine()
	t.Run("session", func(t *testing.T) {
		s := newSoak(t)
		var heaps []uint64
		for edit := 1; edit <= *soakEdits && !t.Failed(); edit++ {
			s.edit()
			s.wander()
			if edit%min(500, *soakEdits/2) == 0 {
				s.settle()
				heaps = append(heaps, heapInUse())
				t.Logf("%5d edits: %d KB in use, %d goroutines", edit, heaps[len(heaps)-1]>>10, runtime.NumGoroutine())
			}
		}
		// What a check keeps depends on how much of the text is sound, so each half is judged by its least.
		if half := len(heaps) / 2; half > 1 && slices.Min(heaps[half:]) > slices.Min(heaps[:half])*3/2 {
			t.Errorf("memory grows: %v", heaps)
		}
		s.call("shutdown", nil, nil)
		s.notify("exit", nil)
		equal(t, receive(t, s.served), nil)
	})
	if !eventually(func() bool { return runtime.NumGoroutine() <= goroutines }) {
		stacks := make([]byte, 1<<16)
		t.Errorf("goroutines are left:\n%s", stacks[:runtime.Stack(stacks, true)])
	}
}

func heapInUse() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func eventually(holds func() bool) bool {
	for end := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(end) {
			return false
		}
	}
	return true
}

func newSoak(t *testing.T) *soak {
	s := &soak{random: rand.New(rand.NewPCG(*soakSeed, 0)), originals: files{}, buffers: map[string][]uint16{}, shown: map[string][]string{}}
	examples := os.DirFS("../examples")
	names, _ := fs.Glob(examples, "*/*")
	for _, name := range names {
		if text, err := fs.ReadFile(examples, name); err == nil && analysis.Notations.Handles(name) {
			s.originals["w/"+name] = string(text)
		}
	}
	further, err := txtar.ParseFile("testdata/soak.txt")
	equal(t, err, nil)
	for _, file := range further.Files {
		s.originals["w/"+file.Name] = string(file.Data)
	}
	s.saved = maps.Clone(s.originals)
	s.editor = connect(t, s.saved, func(own *server) { own.checker.pause, own.checker.quiet = time.Millisecond, time.Millisecond })
	s.settings.Store([]any{nil, nil})
	go s.listen()
	s.initialize(`{"experimental": {"diagrams": true, "reach": true},
		"workspace": {"configuration": true, "codeLens": {"refreshSupport": true}}, "window": {"workDoneProgress": true},
		"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}}`, "file:///w")
	return s
}

func (s *soak) listen() {
	for {
		select {
		case <-s.Context().Done():
			return
		case m := <-s.inbox:
			var params struct {
				publication
				Type    int
				Message string
			}
			_ = json.Unmarshal(m.params, &params)
			if params.Type == int(protocol.MessageTypeError) {
				s.Errorf("%s: %s", m.method, params.Message)
			}
			if m.method == "textDocument/publishDiagnostics" {
				s.show(params.publication)
			}
		}
	}
}

func (s *soak) show(p publication) {
	s.lock.Lock()
	defer s.lock.Unlock()
	delete(s.shown, p.URI)
	for _, d := range p.Diagnostics {
		s.shown[p.URI] = append(s.shown[p.URI], fmt.Sprint(d.Range, d.Severity, d.Code, d.Message))
	}
}

func address(name string) string { return "file:///" + name }

func units(text string) []uint16 { return utf16.Encode([]rune(text)) }

func pick[V any](s *soak, from map[string]V) string {
	return slices.Sorted(maps.Keys(from))[s.random.IntN(len(from))]
}

// place is an offset that splits no character and no line end, at or before some other.
func place(text []uint16, offset int) (int, protocol.Position) {
	offset = min(offset, len(text))
	if 0 < offset && offset < len(text) && (text[offset]&0xfc00 == 0xdc00 || text[offset-1] == '\r') {
		offset--
	}
	var at protocol.Position
	for _, unit := range text[:offset] {
		at.Character++
		if unit == '\n' {
			at = protocol.Position{Line: at.Line + 1}
		}
	}
	return offset, at
}

var typed = []string{
	"",
	"",
	" ",
	"\n",
	"\r\n",
	"0",
	"1",
	"x",
	"é",
	"😀",
	".",
	"->",
	"(",
	")",
	"'",
	"--",
	" not ",
	" end ",
	"}",
	" -- umlls:ignore may-violate\n",
}

func (s *soak) edit() {
	if len(s.buffers) == 0 || len(s.buffers) < 6 && s.random.IntN(10) == 0 {
		if name := pick(s, s.saved); s.buffers[name] == nil {
			s.buffers[name] = append([]uint16{}, units(s.saved[name])...)
			s.open(address(name), "", s.saved[name])
		}
	}
	name := pick(s, s.buffers)
	text := s.buffers[name]
	s.version++
	// Left to chance alone, no text would stay sound enough to reach the solver.
	if original, known := s.originals[name]; known && s.random.IntN(3) == 0 {
		s.buffers[name] = units(original)
		s.change(address(name), s.version+1, object{"text": original})
		return
	}
	start, from := place(text, s.random.IntN(len(text)+1))
	end, to := place(text, start+max(0, s.random.IntN(12)-6))
	added := typed[s.random.IntN(len(typed))]
	if words := strings.Fields(string(utf16.Decode(text))); len(words) > 0 && s.random.IntN(3) == 0 {
		added = words[s.random.IntN(len(words))]
	}
	s.buffers[name] = slices.Concat(text[:start], units(added), text[end:], []uint16{' '})
	_, last := place(s.buffers[name], len(s.buffers[name])-1)
	s.change(address(name), s.version+1, replace(protocol.Range{Start: from, End: to}, added),
		replace(protocol.Range{Start: last, End: last}, " "))
	s.ask(name)
}

var soakRequests = strings.Fields(`hover definition references completion signatureHelp codeAction codeLens documentSymbol
	foldingRange inlayHint semanticTokens/full prepareRename rename formatting rangeFormatting`)

var ownRequests = []string{methodDiagram, methodExpectations, methodReach}

// ask sends a request, and cancels one in three. It waits for half of them, so that edits cannot outrun all work.
func (s *soak) ask(name string) {
	_, at := place(s.buffers[name], s.random.IntN(len(s.buffers[name])+1))
	method := "textDocument/" + soakRequests[s.random.IntN(len(soakRequests))]
	params := object{
		"textDocument": object{"uri": address(name)}, "position": at, "range": protocol.Range{End: at}, "newName": "renamed",
		"context": object{"diagnostics": []any{}, "triggerKind": 1},
	}
	limit := []time.Duration{time.Duration(s.random.IntN(3000)) * time.Microsecond, patience, patience}[s.random.IntN(3)]
	if s.random.IntN(4) == 0 {
		method = ownRequests[s.random.IntN(len(ownRequests))]
		params["kind"], params["format"] = query.DiagramKinds[s.random.IntN(len(query.DiagramKinds))], "svg"
		params["test"] = []any{params["textDocument"]}
	}
	if method == methodReach || params["kind"] == query.WitnessDiagram {
		// A search may take the solver's whole time.
		limit = min(limit, 50*time.Millisecond)
	}
	s.requests.Go(func() {
		ctx, cancel := context.WithTimeout(s.Context(), limit)
		defer cancel()
		err := protocol.Call(ctx, s.conn, method, params, nil)
		failure, _ := errors.AsType[*jsonrpc2.Error](err)
		refused := failure != nil && failure.Code == jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed) && strings.HasSuffix(method, "ename")
		// A file that has no model is no start.
		refused = refused || failure != nil && failure.Code == jsonrpc2.InvalidParams && method == methodReach
		if err != nil && !refused && (limit == patience || ctx.Err() == nil) {
			s.Errorf("%s in %s: %v", method, name, err)
		}
	})
	if s.random.IntN(2) == 0 {
		s.requests.Wait()
	}
}

func (s *soak) write(name, text string) {
	kind := protocol.FileChangeTypeChanged
	if _, exists := s.saved[name]; !exists {
		kind = protocol.FileChangeTypeCreated
	}
	s.saved[name] = text
	s.disk.write(name, text)
	s.fileEvent(address(name), kind)
}

func (s *soak) remove(name string) {
	delete(s.saved, name)
	s.disk.remove(name)
	s.fileEvent(address(name), protocol.FileChangeTypeDeleted)
}

// wander now and then does something other than typing.
func (s *soak) wander() {
	name, open := pick(s, s.saved), pick(s, s.buffers)
	crowded := len(s.saved) > len(s.originals)
	// Each new name is one that was never used, so that whatever is kept by name would pile up.
	fresh := fmt.Sprint(path.Dir(name), "/n", s.version, path.Ext(name))
	switch s.random.IntN(60) {
	case 0, 1:
		s.write(open, string(utf16.Decode(s.buffers[open])))
	case 2, 3, 4:
		delete(s.buffers, open)
		s.close(address(open))
	case 5:
		if !crowded {
			s.write(fresh, s.saved[name])
		}
	case 6:
		text := s.saved[name]
		s.remove(name)
		s.write(fresh, text)
	case 7, 8, 9, 10, 11, 12:
		if _, original := s.originals[name]; len(s.saved) > 1 && (!original || s.random.IntN(6) == 0) {
			s.remove(name)
		}
	case 13, 14, 15, 16, 17, 18:
		name = pick(s, s.originals)
		s.write(name, s.originals[name])
	case 19:
		s.write(path.Dir(name)+"/umlls.toml", "[severity]\nincomplete = \"off\"\n")
	case 20:
		s.notify("workspace/didChangeConfiguration", object{"settings": nil})
	case 21, 22:
		time.Sleep(20 * time.Millisecond)
	}
}

// settle waits until the editor shows what a fresh check finds.
func (s *soak) settle() {
	s.requests.Wait()
	request := analysis.Request{Paths: []string{"w"}, Overlay: files{}, Editor: true}
	for name, text := range s.buffers {
		request.Overlay[name] = string(utf16.Decode(text))
	}
	fresh, err := analysis.NewWorkspace(s.disk).Check(s.Context(), request)
	equal(s, err, nil)
	fresh, err = fresh.Solve(s.Context(), check.Options{Timeout: time.Hour, DeferFixes: true})
	equal(s, err, nil)
	want := map[string][]string{}
	for _, d := range source.Fold(fresh.Diagnostics()) {
		for _, mark := range marksOf(d) {
			in := address(mark.File.Path)
			want[in] = append(want[in], fmt.Sprint(rangeOf(mark), int(severities[d.Severity]), string(d.Code), d.Message))
		}
	}
	s.sync()
	var diff string
	if !eventually(func() bool {
		s.lock.Lock()
		defer s.lock.Unlock()
		diff = cmp.Diff(want, s.shown)
		return diff == ""
	}) {
		s.Fatalf("the editor differs from a fresh check (-fresh +shown):\n%s", diff)
	}
}
