package server

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestViolationCarriesItsCause(t *testing.T) {
	e := launch(t, files{"w/shop.use": shop})
	e.open(stateURI, "soil", freePen)
	found := e.diagnostics(stateURI, 1)
	wantCodes(t, found, "invariant-violated")
	d := found[0]
	equal(t, []any{d.Source, d.Severity, d.Range.Start.Line}, []any{"umlls", 1, uint32(0)})
	contains(t, d.Message, "Item::priced", "pen.price")

	lines := map[string]uint32{}
	for _, related := range d.RelatedInformation {
		lines[related.Location.URI] = related.Location.Range.Start.Line
	}
	equal(t, lines, map[string]uint32{stateURI: 2, modelURI: 7})
}

func TestEditsApplyInOrderAndCleanFilesGetAnEmptyList(t *testing.T) {
	e := launch(t, files{"w/shop.use": shop, "w/shop.soil": freePen})
	wantCodes(t, e.published(modelURI).Diagnostics, "invariant-broken")

	e.open(stateURI, "soil", freePen)
	e.change(stateURI, 2, replace(span(0, 0, 0, 0), "-- a pen\n"), replace(span(3, 14, 3, 15), "5"))
	wantCodes(t, e.diagnostics(stateURI, 2))
	wantCodes(t, e.published(modelURI).Diagnostics)

	e.change(stateURI, 3, object{"text": freePen})
	wantCodes(t, e.diagnostics(stateURI, 3), "invariant-violated")
}

func TestThousandsOfEditsKeepTheirOrder(t *testing.T) {
	const edits = 2000
	e := launch(t, nil)
	e.open(modelURI, "use", "model M class C attributes a : /**/ Missing end")
	for i := range uint32(edits) {
		// An edit that came early would land outside the comment.
		e.change(modelURI, int(i)+2, replace(span(0, 33+i, 0, 33+i), "x"))
	}
	found := e.diagnostics(modelURI, edits+1)
	wantCodes(t, found, "unresolved")
	equal(t, found[0].Range, span(0, 36+edits, 0, 43+edits))
}

func TestEveryVersionIsAnsweredButUnchangedNeighboursAreNot(t *testing.T) {
	const other = "file:///w/other.use"
	e := launch(t, files{"w/other.use": misspeltShop})
	wantCodes(t, e.published(other).Diagnostics, "unresolved")

	e.open(modelURI, "use", shop)
	wantCodes(t, e.diagnostics(modelURI, 1))
	e.change(modelURI, 2, object{"text": shop})
	wantCodes(t, e.diagnostics(modelURI, 2))
	e.close(modelURI)
	e.open(modelURI, "use", shop)
	wantCodes(t, e.diagnostics(modelURI, 1))

	e.open(other, "use", shop)
	equal(t, e.published(other).Version, new(1))
}

func TestClosingReturnsToTheTextOnDisk(t *testing.T) {
	e := launch(t, files{"w/shop.use": shop})
	e.open(modelURI, "use", misspeltShop)
	wantCodes(t, e.diagnostics(modelURI, 1), "unresolved")
	e.close(modelURI)
	equal(t, e.published(modelURI), publication{URI: modelURI, Diagnostics: []diagnostic{}})
}

func TestColumnsAreUTF16WithEveryLineEnd(t *testing.T) {
	for name, end := range map[string]string{"LF": "\n", "CRLF": "\r\n", "CR": "\r"} {
		t.Run(name, func(t *testing.T) {
			e := launch(t, nil)
			e.open(modelURI, "use", strings.Join([]string{"model M", "class C attributes", "/*😀é*/ a : Strng", "end"}, end))
			found := e.diagnostics(modelURI, 1)
			wantCodes(t, found, "unresolved")
			equal(t, found[0].Range, span(2, 12, 2, 17))

			e.change(modelURI, 2, replace(span(2, 15, 2, 15), "i"))
			wantCodes(t, e.diagnostics(modelURI, 2))
		})
	}
}

func TestOddPositionsAreClamped(t *testing.T) {
	const text = "model M\r\nclass C attributes /*😀*/ a : Str\r\nend"
	for name, edits := range map[string][]object{
		"past the line":    {replace(span(1, 999, 1, 1<<31-1), "ing")},
		"past the file":    {replace(span(1, 33, 99, 0), "ing"), replace(span(7, 7, 8, 8), " end")},
		"backwards":        {replace(span(1, 33, 1, 30), "String")},
		"inside an emoji":  {replace(span(1, 22, 1, 33), "*/ a : String")},
		"half a surrogate": {{"range": span(1, 21, 1, 33), "text": json.RawMessage(`"\ud83d*/ a : Strng"`)}, replace(span(1, 32, 1, 32), "i")},
	} {
		t.Run(name, func(t *testing.T) {
			e := launch(t, nil)
			e.open(modelURI, "use", text)
			wantCodes(t, e.diagnostics(modelURI, 1), "unresolved")
			e.change(modelURI, 2, edits...)
			wantCodes(t, e.diagnostics(modelURI, 2))
		})
	}
}

func TestByteOrderMarkInABufferKeepsItsColumn(t *testing.T) {
	e := launch(t, nil)
	e.open(modelURI, "use", "\ufeffmodel M class C < D end")
	found := e.diagnostics(modelURI, 1)
	wantCodes(t, found, "unresolved")
	equal(t, found[0].Range, span(0, 19, 0, 20))
}

func TestURIsKeepTheEditorsSpelling(t *testing.T) {
	for _, c := range []struct{ folder, spelt, canonical string }{
		{"a b/é#1", "file:///a%20b/%c3%a9%231", "file:///a%20b/%C3%A9%231"},
		{"a+b (1)", "file:///a+b%20(1)", "file:///a%2Bb%20%281%29"},
		{"c:/Work", "file:///C:/Work", "file:///c%3A/Work"},
		{"c:/Work", "file:///C%3a/Work", "file:///c%3A/Work"},
		{"w", "file:/w", "file:///w"},
		{"w", "file://localhost/w", "file:///w"},
	} {
		t.Run(c.spelt, func(t *testing.T) {
			e := connect(t, files{c.folder + "/shop.use": shop, c.folder + "/shop.soil": freePen}).initialize(modernEditor, c.spelt+"/")
			spelt, canonical := c.spelt+"/shop.soil", c.canonical+"/shop.soil"
			wantCodes(t, e.published(canonical).Diagnostics, "invariant-violated")

			e.open(spelt, "soil", freePen)
			wantCodes(t, e.published(canonical).Diagnostics)
			wantCodes(t, e.diagnostics(spelt, 1), "invariant-violated")
			equal(t, e.definition(spelt, 0, 6)[0].TargetURI, c.canonical+"/shop.use")

			e.close(spelt)
			wantCodes(t, e.published(spelt).Diagnostics)
			wantCodes(t, e.published(canonical).Diagnostics, "invariant-violated")
		})
	}
}

func TestUntitledScriptFindsUntitledModel(t *testing.T) {
	const model, state = "untitled:Untitled-1", "untitled:Untitled-2"
	e := launch(t, files{"w/other.use": "model Other"})
	e.open(model, "use", shop)
	e.open(state, "soil", freePen)
	wantCodes(t, e.diagnostics(state, 1), "invariant-violated")
	equal(t, e.definition(state, 0, 6)[0].TargetURI, model)

	e.close(state)
	wantCodes(t, e.published(state).Diagnostics)
}

func TestScriptsOfAnyOriginFindTheModelOnDisk(t *testing.T) {
	for address, language := range map[string]string{
		"file:///w/unsaved.soil": "soil",
		"untitled:/w/named.soil": "soil",
		"file:///w/state.cmd":    "bat",
		"file:///w/notes.txt":    "soil",
	} {
		t.Run(address, func(t *testing.T) {
			e := launch(t, files{"w/shop.use": shop})
			e.open(address, language, freePen)
			wantCodes(t, e.diagnostics(address, 1), "invariant-violated")
		})
	}
}

func TestAnOlderRevisionDoesNotHideTheFile(t *testing.T) {
	const older = "git:/w/shop.use?HEAD"
	e := launch(t, files{"w/shop.use": shop})
	e.open(older, "use", misspeltShop)
	wantCodes(t, e.diagnostics(older, 1), "unresolved")
	e.open(stateURI, "soil", freePen)
	wantCodes(t, e.diagnostics(stateURI, 1), "invariant-violated")
}

func TestOtherLanguagesAreLeftAlone(t *testing.T) {
	const notes = "file:///w/notes.md"
	e := launch(t, nil)
	e.open(notes, "markdown", shop)
	equal(t, e.hover(notes, 1, 7), nil)
}

func TestAByteOrderMarkInTheEditorsTextIsNoError(t *testing.T) {
	e := launch(t, files{"w/shop.use": shop})
	e.open(stateURI, "soil", "\ufeff"+freePen)
	wantCodes(t, e.diagnostics(stateURI, 1), "invariant-violated")
}

func TestAMarkdownFileGainsAndLosesItsDiagram(t *testing.T) {
	const address = "file:///w/README.md"
	e := launch(t, files{"w/README.md": "# Hens\n"})
	e.open(address, "markdown", "# Hens\n")
	e.change(address, 2, object{"text": "```mermaid\nclassDiagram\nHen <|-- Hen\n```\n"})
	wantCodes(t, e.diagnostics(address, 2), "well-formedness")
	e.change(address, 3, object{"text": "# Hens\n"})
	wantCodes(t, next(e, "textDocument/publishDiagnostics", func(p publication) bool { return len(p.Diagnostics) == 0 }).Diagnostics)
}
