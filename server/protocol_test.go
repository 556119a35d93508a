package server

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// wire talks to a server byte by byte, as no library would.
type wire struct {
	*testing.T
	to   io.Writer
	from *bufio.Reader
}

func dial(t *testing.T) wire {
	serverIn, to := io.Pipe()
	from, serverOut := io.Pipe()
	go func() { serverOut.CloseWithError(Serve(t.Context(), serverIn, serverOut, &disk{}, nil)) }()
	t.Cleanup(func() { equal(t, errors.Join(to.Close(), from.Close()), nil) })
	return wire{t, to, bufio.NewReader(from)}
}

func (w wire) send(body string) {
	w.Helper()
	_, err := fmt.Fprintf(w.to, "content-length: %d\r\nContent-Type: application/vscode-jsonrpc; charset=utf8\r\n\r\n%s", len(body), body)
	equal(w, err, nil)
}

// reply gives the next response.
func (w wire) reply() (got object) {
	w.Helper()
	for got == nil || got["method"] != nil {
		header, err := textproto.NewReader(w.from).ReadMIMEHeader()
		equal(w, err, nil)
		length, _ := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
		body, _ := io.ReadAll(io.LimitReader(w.from, length))
		got = nil
		equal(w, json.Unmarshal(body, &got), nil)
	}
	return got
}

func TestAMessageThatIsNoJSONRPCEndsNothing(t *testing.T) {
	w := dial(t)
	for body, code := range map[string]float64{
		`{"jsonrpc": "2.0", "id": 1, "meth`: -32700,
		`3`:                                 -32600,
		`{"jsonrpc": "1.0", "id": 1, "method": "shutdown"}`:   -32600,
		`[{"jsonrpc": "2.0", "id": 1, "method": "shutdown"}]`: -32600,
	} {
		w.send(body)
		got := w.reply()
		id, present := got["id"]
		equal(t, []any{id, present, got["error"].(object)["code"]}, []any{nil, true, code})
	}
	w.send(`{"jsonrpc": "2.0", "id": "one", "method": "initialize", "params": {"processId": null, "rootUri": null, "capabilities": {"later": 1}}}`)
	equal(t, w.reply()["id"], "one")
	w.send(`{"jsonrpc": "2.0", "id": 2, "method": "$/unknown"}`)
	equal(t, w.reply()["error"].(object)["code"], -32601.0)
	w.send(`{"jsonrpc": "2.0", "id": 3, "method": "shutdown"}`)
	equal(t, w.reply(), object{"jsonrpc": "2.0", "id": 3.0, "result": nil})
}

func TestNothingIsSentBeforeTheEditorIsInitialized(t *testing.T) {
	e := connect(t, files{"w/shop.use": misspeltShop})
	e.call("initialize", object{"capabilities": object{"experimental": object{"diagrams": true}}, "rootUri": "file:///w"}, nil)
	equal(t, e.hover(modelURI, 1, 7), nil)
	e.sync()
	equal(t, len(e.inbox), 0)
}

func TestHalfASurrogatePairCountsAsOneUnit(t *testing.T) {
	e := launch(t, nil)
	e.notify("textDocument/didOpen",
		json.RawMessage(`{"textDocument": {"uri": "`+modelURI+`", "languageId": "use", "version": 1, "text": "/*\ud83d*/model X <"}}`))
	e.change(modelURI, 2, replace(span(0, 13, 0, 14), ""))
	wantCodes(t, e.diagnostics(modelURI, 2))
}

func TestPositionsAreUTF16WhateverTheEditorPrefers(t *testing.T) {
	var result struct{ Capabilities object }
	connect(t, nil).call("initialize",
		object{"capabilities": object{"general": object{"positionEncodings": []string{"utf-8", "utf-32"}}}}, &result)
	equal(t, result.Capabilities["positionEncoding"], "utf-16")
}

func TestAFailedRequestHasACodeOfTheProtocol(t *testing.T) {
	e := launch(t, nil, func(s *server) {
		s.questions["test/fail"] = func(context.Context, *round, []byte) (any, error) { return nil, errors.New("no") }
	})
	wantCode(t, e.try("test/fail", nil, nil), jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed))
}

func TestRelatedPlacesGoOnlyToAnEditorThatTakesThem(t *testing.T) {
	onDisk := files{"w/shop.use": shop, "w/shop.soil": freePen}
	equal(t, len(connect(t, onDisk).initialize(`{}`, "file:///w").published(stateURI).Diagnostics[0].RelatedInformation), 0)
	equal(t, len(launch(t, onDisk).published(stateURI).Diagnostics[0].RelatedInformation) > 0, true)
}

func TestAnEditorThatKnowsOnlyCommandsGetsItsFixesAsSuch(t *testing.T) {
	var result struct{ Capabilities object }
	e := connect(t, files{"w/shop.use": misspeltShop})
	e.call("initialize", object{"capabilities": object{"workspace": object{"applyEdit": true}}, "rootPath": "/w", "rootUri": nil}, &result)
	equal(t, result.Capabilities["codeActionProvider"], true)
	equal(t, result.Capabilities["executeCommandProvider"], any(object{"commands": []any{"umlls.applyEdit"}}))
	e.notify("initialized", object{})

	var commands []object
	e.call("textDocument/codeAction",
		object{"textDocument": object{"uri": modelURI}, "range": everywhere, "context": object{"diagnostics": []any{}}}, &commands)
	equal(t, commands[0]["title"], "Change to `price`")
	e.call("workspace/executeCommand", commands[0], nil)
	applied := next[struct {
		Edit struct{ Changes map[string][]textEdit }
	}](e, "workspace/applyEdit", nil)
	equal(t, applied.Edit.Changes[modelURI], []textEdit{{placeOf(misspeltShop, "prize"), "price"}})
	wantCode(t, e.try("workspace/executeCommand", object{"command": "umlls.other"}, nil), jsonrpc2.InvalidParams)
}

func TestAFileThatWasMissedIsReadWhenItAppears(t *testing.T) {
	e := launch(t, files{"w/shop.use": shop, "w/shop.soil": "open pens.txt"})
	wantCodes(t, e.published(stateURI).Diagnostics, "unresolved")
	e.disk.write("w/pens.txt", "")
	e.fileEvent("file:///w/pens.txt", protocol.FileChangeTypeCreated)
	wantCodes(t, e.published(stateURI).Diagnostics)
}
