package server

import (
	"path"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

type item struct{ ScopeURI, Section string }

func TestSettingsAreAskedForByFolder(t *testing.T) {
	const otherURI = "file:///x/shop.soil"
	e := connect(t, files{"w/shop.use": shop, "w/shop.soil": freePen, "x/shop.use": shop, "x/shop.soil": freePen})
	severity := func(level string) object { return object{"severity": object{"invariant-violated": level}} }
	await := func(address string, level int) {
		t.Helper()
		for p := e.published(address); len(p.Diagnostics) == 0 && level > 0 || len(p.Diagnostics) > 0 && p.Diagnostics[0].Severity != level; {
			p = e.published(address)
		}
	}
	e.settings.Store([]any{severity("warning"), object{"serverPath": "", "timeout": nil, "models": object{}}, nil})
	e.initialize(`{"workspace": {"configuration": true, "didChangeConfiguration": {"dynamicRegistration": true}}}`, "file:///w", "file:///x")
	equal(t, next[struct{ Items []item }](e, "workspace/configuration", nil).Items,
		[]item{{"file:///w", "umlls"}, {"file:///x", "umlls"}, {"", "umlls"}})
	equal(t, next[struct{ Registrations []object }](e, "client/registerCapability", nil).Registrations[0]["method"],
		"workspace/didChangeConfiguration")
	await(stateURI, 2)
	await(otherURI, 1)

	e.settings.Store([]any{severity("off"), severity("information"), nil})
	e.notify("workspace/didChangeConfiguration", object{"settings": nil})
	await(stateURI, 0)
	await(otherURI, 3)

	e.disk.write("w/umlls.toml", `severity.invariant-violated = "error"`)
	e.fileEvent("file:///w/umlls.toml", protocol.FileChangeTypeCreated)
	await(stateURI, 1)
}

func TestSettingsAreTakenFromAnEditorThatCannotBeAsked(t *testing.T) {
	const apart = "file:///w/states/pen.soil"
	e := launch(t, files{"w/states/pen.soil": freePen})
	wantCodes(t, e.published(apart).Diagnostics, "unresolved")

	own := object{
		"models":      object{"states": "model/shop.use"},
		"scope":       2.5,
		"timeout":     3,
		"searchPath":  "lib",
		"designRules": object{"twoEnd": false},
	}
	e.notify("workspace/didChangeConfiguration", object{"settings": object{"umlls": own}})
	contains(t, next[struct{ Message string }](e, "window/showMessage", nil).Message,
		"`model/shop.use` does not exist", "`scope` must be set to a whole number",
		"`searchPath` must be set to a list", "did you mean `twoEnds`")

	e.disk.write("w/model/shop.use", shop)
	e.fileEvent("file:///w/model/shop.use", protocol.FileChangeTypeCreated)
	wantCodes(t, e.published(apart).Diagnostics, "invariant-violated")
}

func TestAnOpenSettingsFileIsCheckedWithNoModelBesideIt(t *testing.T) {
	e := launch(t, nil)
	e.open("file:///w/umlls.toml", "toml", "timeout = true")
	wantCodes(t, e.diagnostics("file:///w/umlls.toml", 1), "type")
}

func (d *disk) Keep(name string, files map[string]string) (string, error) {
	for file, text := range files {
		d.write(path.Join("my cache", name, file), text)
	}
	return path.Join("my cache", name), nil
}

func TestACodeLinksToItsEntry(t *testing.T) {
	type linked struct {
		Diagnostics []struct{ CodeDescription *struct{ Href string } }
	}
	e := connect(t, files{"w/shop.use": misspeltShop})
	e.initialize(`{"textDocument": {"publishDiagnostics": {"codeDescriptionSupport": true}}}`, "file:///w")
	equal(t, next[linked](e, "textDocument/publishDiagnostics", nil).Diagnostics[0].CodeDescription.Href,
		"file:///my%20cache/manual/code-unresolved.md")
	contains(t, string(e.disk.files["my cache/manual/code-unresolved.md"].Data), "A name or file is unknown")

	plain := launch(t, files{"w/shop.use": misspeltShop})
	equal(t, next[linked](plain, "textDocument/publishDiagnostics", nil).Diagnostics[0].CodeDescription, nil)
	equal(t, len(plain.disk.files), 1)
}

func TestASilencingCommentIsNoDocumentation(t *testing.T) {
	e := launch(t, files{"w/shop.use": "model Shop\n-- For sale.\n-- umlls:ignore incomplete\nclass Item -- umlls:ignore design-rule\nend"})
	text := e.hover(modelURI, 3, 7).Contents.Value
	contains(t, text, "For sale")
	equal(t, strings.Contains(text, "ignore"), false)
}
