package server

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"

	"umlls/analysis"
)

func TestInitializeAnnouncesTheFeatures(t *testing.T) {
	var result struct{ Capabilities, ServerInfo object }
	connect(t, nil).call("initialize", object{"capabilities": json.RawMessage(modernEditor)}, &result)
	equal(t, result.ServerInfo, object{"name": "umlls", "version": analysis.Version()})
	for _, feature := range strings.Fields("typeDefinition references documentHighlight rename documentSymbol workspaceSymbol typeHierarchy foldingRange inlayHint semanticTokens") {
		if result.Capabilities[feature+"Provider"] == nil {
			t.Errorf("%s is not offered", feature)
		}
		delete(result.Capabilities, feature+"Provider")
	}
	equal(t, result.Capabilities, object{
		"completionProvider":    object{"triggerCharacters": []any{".", ">", ":", "!", "#"}},
		"signatureHelpProvider": object{"triggerCharacters": []any{"(", ","}},

		"positionEncoding":   "utf-16",
		"textDocumentSync":   object{"openClose": true, "change": 2.0},
		"hoverProvider":      true,
		"definitionProvider": true,
		"codeActionProvider": object{"codeActionKinds": []any{"quickfix", "refactor.rewrite", "source.fixAll.umlls"}},
		"experimental":       object{"diagrams": true},
		"codeLensProvider":   object{},

		"documentFormattingProvider":       true,
		"documentRangeFormattingProvider":  true,
		"documentOnTypeFormattingProvider": object{"firstTriggerCharacter": "\n", "moreTriggerCharacter": []any{"d"}},

		"workspace": object{"workspaceFolders": object{"supported": true, "changeNotifications": true}},
	})
}

func TestNothingIsServedBeforeInitialize(t *testing.T) {
	e := connect(t, nil)
	wantCode(t, e.try("textDocument/hover", cursor(modelURI, 1, 7), nil), -32002)
	wantCode(t, e.try("shutdown", nil, nil), -32002)
	e.open(modelURI, "use", shop)
	wantCode(t, e.try("initialize", object{"capabilities": 3}, nil), jsonrpc2.InvalidParams)

	e.initialize(modernEditor)
	equal(t, e.hover(modelURI, 1, 7), nil)
	wantCode(t, e.try("initialize", object{"capabilities": object{}}, nil), jsonrpc2.InvalidRequest)
}

func TestShutdownThenExit(t *testing.T) {
	e := launch(t, nil)
	e.call("shutdown", nil, nil)
	wantCode(t, e.try("textDocument/hover", cursor(modelURI, 0, 0), nil), jsonrpc2.InvalidRequest)
	wantCode(t, e.try("shutdown", nil, nil), jsonrpc2.InvalidRequest)
	e.notify("exit", nil)
	equal(t, receive(t, e.served), nil)
}

func TestLeavingWithoutShutdownIsAnError(t *testing.T) {
	for name, leave := range map[string]func(*editor){
		"exit":                   func(e *editor) { e.initialize(modernEditor).notify("exit", nil) },
		"exit before initialize": func(e *editor) { e.notify("exit", nil) },
		"end of input":           func(e *editor) { equal(e, e.hangUp(), nil) },
	} {
		t.Run(name, func(t *testing.T) {
			e := connect(t, nil)
			leave(e)
			if err := receive(t, e.served); !errors.Is(err, errNoShutdown) {
				t.Fatalf("got %v", err)
			}
		})
	}
}

func TestServeEndsWithItsContext(t *testing.T) {
	silent, writer := io.Pipe()
	defer writer.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Serve(ctx, silent, io.Discard, &disk{}, nil); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
}

func TestInputThatIsNotLSPIsAnError(t *testing.T) {
	err := Serve(t.Context(), strings.NewReader("Content-Length: many\r\n\r\n"), io.Discard, &disk{}, nil)
	if err == nil || !strings.Contains(err.Error(), "talking to the editor") {
		t.Fatalf("got %v", err)
	}
}

func TestBadMessagesEndNothing(t *testing.T) {
	e := launch(t, nil)
	e.notify("$/unknown", nil)
	e.notify("$/cancelRequest", object{"id": 999})
	e.notify("textDocument/didOpen", object{"textDocument": 3})
	e.open("no scheme", "use", shop)
	e.change("file:///w/never-opened.use", 2, object{"text": ""})
	e.close("file:///w/never-opened.use")
	wantCode(t, e.try("textDocument/moniker", object{}, nil), jsonrpc2.MethodNotFound)
	wantCode(t, e.try("textDocument/hover", object{"position": "here"}, nil), jsonrpc2.InvalidParams)

	e.open(modelURI, "use", misspeltShop)
	wantCodes(t, e.diagnostics(modelURI, 1), "unresolved")
}

func TestPanicInARequestEndsOnlyThatRequest(t *testing.T) {
	e := launch(t, files{"w/shop.use": shop}, func(s *server) {
		s.questions["test/panic"] = asking(func(findings, *object) any { panic("boom") })
	})
	wantCode(t, e.try("test/panic", object{}, nil), jsonrpc2.InternalError)
	contains(t, next[struct{ Message string }](e, "window/logMessage", nil).Message, "boom", "lifecycle_test.go")
	contains(t, e.hover(modelURI, 1, 7).Contents.Value, "class Item")
}
