package server

import (
	"testing"

	"go.lsp.dev/protocol"
)

func TestAnExcludedOrIgnoredFileIsCheckedOnlyWhileOpen(t *testing.T) {
	const drafted, built = "file:///w/drafts/shop.use", "file:///w/build/shop.use"
	e := launch(t, files{"w/drafts/shop.use": misspeltShop, "w/build/shop.use": misspeltShop, "w/.gitignore": "*.log\n"})
	wantCodes(t, e.published(drafted).Diagnostics, "unresolved")

	e.notify("workspace/didChangeConfiguration", object{"settings": object{"umlls": object{"exclude": []string{"/drafts"}}}})
	wantCodes(t, e.published(drafted).Diagnostics)

	e.disk.write("w/.gitignore", "build/\n")
	e.fileEvent("file:///w/.gitignore", protocol.FileChangeTypeChanged)
	for len(e.published(built).Diagnostics) > 0 {
		continue
	}

	e.open(drafted, "use", misspeltShop)
	wantCodes(t, e.diagnostics(drafted, 1), "unresolved")
}

func TestTheEditorHidesWhatTheBaselineHas(t *testing.T) {
	const known = `{"umllsBaseline": 1, "findings": [
		{"file": "shop.soil", "code": "unresolved", "text": "!new Thing", "message": "there is no type ` + "`Thing`" + `"}]}`
	e := launch(t, files{"w/shop.use": shop, "w/shop.soil": "!new Thing\n", "w/known.json": `{"umllsBaseline": 1}`})
	wantCodes(t, e.published(stateURI).Diagnostics, "unresolved")
	e.notify("workspace/didChangeConfiguration", object{"settings": object{"umlls": object{"baseline": "known.json"}}})
	e.open(modelURI, "use", shop)
	e.diagnostics(modelURI, 1)

	e.disk.write("w/known.json", known)
	e.fileEvent("file:///w/known.json", protocol.FileChangeTypeChanged)
	wantCodes(t, e.published(stateURI).Diagnostics)

	e.open(stateURI, "soil", "!new Other\n\n!new Thing\n")
	shown := e.diagnostics(stateURI, 1)
	wantCodes(t, shown, "unresolved")
	contains(t, shown[0].Message, "Other")
}

func TestAStateWithAnEndingOfItsOwnIsCheckedWhenItComes(t *testing.T) {
	const address = "file:///w/first.tins"
	e := launch(t, files{"w/shop.use": misspeltShop, "w/tins.ecore": `<ecore:EPackage name="tins" nsURI="urn:tins"/>`})
	e.published(modelURI)
	e.disk.write("w/first.tins", `<t:Tin xmlns:xmi="http://www.omg.org/XMI" xmlns:t="urn:tins"/>`)
	e.fileEvent(address, protocol.FileChangeTypeCreated)
	wantCodes(t, e.published(address).Diagnostics, "unresolved")
}
