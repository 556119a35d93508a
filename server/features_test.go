package server

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

type (
	hover struct {
		Contents struct{ Kind, Value string }
		Range    protocol.Range
	}
	link struct {
		TargetURI                                               string
		OriginSelectionRange, TargetRange, TargetSelectionRange protocol.Range
	}
	textEdit struct {
		Range   protocol.Range
		NewText string
	}
	codeAction struct {
		Title, Kind string
		IsPreferred bool
		Diagnostics []diagnostic
		Edit        struct {
			Changes         map[string][]textEdit
			DocumentChanges []struct {
				TextDocument object
				Edits        []textEdit
			}
		}
	}
)

func (e *editor) hover(address string, line, character int) (result *hover) {
	e.Helper()
	e.call("textDocument/hover", cursor(address, line, character), &result)
	return result
}

func (e *editor) definition(address string, line, character int) (result []link) {
	e.Helper()
	e.call("textDocument/definition", cursor(address, line, character), &result)
	return result
}

func (e *editor) codeActions(address string, at protocol.Range, only ...string) (result []codeAction) {
	e.Helper()
	context := object{"diagnostics": []any{}}
	if only != nil {
		context["only"] = only
	}
	e.call("textDocument/codeAction", object{"textDocument": object{"uri": address}, "range": at, "context": context}, &result)
	return result
}

func TestHoverOnAName(t *testing.T) {
	e := launch(t, files{"w/shop.use": shop})
	found := e.hover(modelURI, 1, 7)
	equal(t, found.Contents.Kind, "markdown")
	equal(t, found.Contents.Value, "```use\nclass Item\n```")
	equal(t, found.Range, span(1, 6, 1, 10))

	equal(t, e.hover(modelURI, 99, 99), nil)
	equal(t, e.hover("file:///w/absent.use", 0, 0), nil)
}

func TestHoverOnAViolationShowsThePrunedTree(t *testing.T) {
	e := launch(t, files{"w/shop.use": shop})
	e.open(stateURI, "soil", freePen)
	at := e.diagnostics(stateURI, 1)[0].Range.Start
	text := e.hover(stateURI, int(at.Line), int(at.Character)).Contents.Value
	contains(t, text, "**Why `pen` breaks `Item::priced`**\n\n- ", "\n  - `self.price > 0`")
	if strings.Contains(text, "- `self.name <> ''`") {
		t.Errorf("the part that holds is listed:\n%s", text)
	}
}

func TestHoverOnABlamedLineNamesTheViolation(t *testing.T) {
	e := launch(t, files{"w/shop.use": shop, "w/shop.soil": freePen})
	contains(t, e.hover(stateURI, 2, 14).Contents.Value, "takes part in 1 violation", "Item::priced", "shop.soil:1")
}

func TestHoverIsPlainUnlessMarkdownIsPreferred(t *testing.T) {
	for _, capabilities := range []string{`{}`, `{"textDocument": {"hover": {"contentFormat": ["plaintext", "markdown"]}}}`} {
		e := connect(t, files{"w/shop.use": shop, "w/shop.soil": freePen}).initialize(capabilities, "file:///w")
		found := e.hover(modelURI, 1, 7)
		equal(t, []string{found.Contents.Kind, found.Contents.Value}, []string{"plaintext", "class Item"})

		at := e.published(stateURI).Diagnostics[0].Range.Start
		contains(t, e.hover(stateURI, int(at.Line), int(at.Character)).Contents.Value, "\n  - self.price > 0")
	}
}

func TestHoverKeepsUsersTextAsText(t *testing.T) {
	e := launch(t, files{"w/shop.use": strings.Replace(shop, "<> ''", "= '``'", 1)})
	e.open(stateURI, "soil", strings.Replace(freePen, "Pen", "<b>[a](b)", 1))
	at := e.diagnostics(stateURI, 1)[0].Range.Start
	contains(t, e.hover(stateURI, int(at.Line), int(at.Character)).Contents.Value, "``` self.name = '``' ```", `\<b>\[a\](b)`)
}

func TestDefinition(t *testing.T) {
	onDisk := files{"w/shop.use": shop, "w/shop.soil": freePen}
	price := span(4, 2, 4, 7)
	e := launch(t, onDisk)
	equal(t, e.definition(stateURI, 2, 6), []link{{modelURI, span(2, 5, 2, 10), price, price}})
	equal(t, e.definition(stateURI, 2, 14), nil)
	equal(t, e.definition("file:///w/absent.use", 0, 0), nil)

	var locations []location
	connect(t, onDisk).initialize(`{}`, "file:///w").call("textDocument/definition", cursor(stateURI, 2, 6), &locations)
	equal(t, locations, []location{{modelURI, price}})
}

func TestQuickFixMendsAMisspeltName(t *testing.T) {
	prize := span(7, 50, 7, 55)
	e := launch(t, nil)
	e.open(modelURI, "use", misspeltShop)
	actions := e.codeActions(modelURI, span(7, 55, 7, 55))
	equal(t, len(actions), 1)
	fix := actions[0]
	equal(t, []any{fix.Title, fix.Kind, fix.IsPreferred}, []any{"Change to `price`", "quickfix", true})
	equal(t, fix.Diagnostics, e.diagnostics(modelURI, 1))
	change := fix.Edit.DocumentChanges[0]
	equal(t, change.TextDocument, object{"uri": modelURI, "version": 1.0})
	equal(t, change.Edits, []textEdit{{prize, "price"}})

	equal(t, len(e.codeActions(modelURI, span(0, 0, 99, 0), "refactor", "quickfix")), 1)
	equal(t, e.codeActions(modelURI, prize, "source.organizeImports"), []codeAction{})
	equal(t, e.codeActions(modelURI, span(1, 0, 2, 0)), []codeAction{})

	e.change(modelURI, 2, replace(change.Edits[0].Range, change.Edits[0].NewText))
	wantCodes(t, e.diagnostics(modelURI, 2))
}

func TestQuickFixForAPlainEditor(t *testing.T) {
	const spelt = "file:///C:/shop.use"
	e := connect(t, nil).initialize(`{}`)
	e.open(spelt, "use", misspeltShop)
	edit := e.codeActions(spelt, span(7, 0, 8, 0))[0].Edit
	equal(t, edit.Changes, map[string][]textEdit{spelt: {{span(7, 50, 7, 55), "price"}}})
	equal(t, len(edit.DocumentChanges), 0)
}

func TestAPlainEditorIsGivenAnArrowAfterARoleAndNoSnippet(t *testing.T) {
	e := connect(t, files{
		"w/m.use":   "model M\nclass A end\nassociation R between A[*] role up A[*] role down end\n",
		"w/ops.alf": "context A\nactivity f() { R.createLink(",
	}).initialize(`{}`, "file:///w")
	var list struct{ Items []completionItem }
	e.call("textDocument/completion", cursor("file:///w/ops.alf", 1, 28), &list)
	equal(t, list.Items[0].TextEdit.NewText, "up => ")
	e.call("textDocument/completion", cursor("file:///w/ops.alf", 1, 17), &list)
	equal(t, list.Items[0].TextEdit.NewText, "createLink")
}

func TestAnEditorThatCannotMoveFilesIsToldWhyAUnitKeepsItsName(t *testing.T) {
	e := connect(t, files{
		"w/P.alf":   "package P { public class C; }\n",
		"w/P/C.alf": "namespace P;\nclass C { }\n",
	}).initialize(`{}`, "file:///w")
	params := cursor("file:///w/P.alf", 0, 8)
	params["newName"] = "Q"
	if err := e.try("textDocument/rename", params, nil); err == nil || !strings.Contains(err.Error(), "which this editor cannot do") {
		t.Errorf("the answer is %v", err)
	}
}
