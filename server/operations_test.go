package server

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"umlls/lang/source"
)

const lensEditor = `{"workspace": {"workspaceEdit": {"documentChanges": true}, "codeLens": {"refreshSupport": true}}}`

// buffer is a document in an editor whose solver runs at once.
type buffer struct {
	*editor
	address, text string
	version       int
	// found is what the solver's pass has published for the text.
	found []diagnostic
}

func openSolved(t *testing.T, onDisk files, name, text string) *buffer {
	e := connect(t, onDisk, func(s *server) { s.checker.pause = 0 }).initialize(lensEditor, "file:///w")
	b := &buffer{editor: e, address: "file:///w/" + name, text: text, version: 1}
	e.open(b.address, "alf", text)
	b.await()
	return b
}

// await waits for the end of the solver's pass.
func (b *buffer) await() {
	const refresh = "workspace/codeLens/refresh"
	b.found = b.diagnostics(b.address, b.version)
	b.unread = slices.DeleteFunc(b.unread, func(m message) bool { return m.method == refresh })
	next[any](b.editor, refresh, nil)
	for slices.ContainsFunc(b.unread, func(m message) bool {
		return m.method == "textDocument/publishDiagnostics" && strings.Contains(string(m.params), `"uri":"`+b.address+`","version"`)
	}) {
		b.found = b.published(b.address).Diagnostics
	}
}

func (b *buffer) set(text string) {
	b.text, b.version = text, b.version+1
	b.change(b.address, b.version, object{"text": text})
	b.await()
}

func (b *buffer) apply(action codeAction) {
	b.Helper()
	change, text := action.Edit.DocumentChanges[0], b.text
	equal(b, change.TextDocument["uri"], any(b.address))
	for _, edit := range slices.Backward(change.Edits) {
		at := spanOf(source.NewFile("", b.text), edit.Range)
		text = text[:at.Start] + edit.NewText + text[at.End:]
	}
	b.set(text)
}

var everywhere = span(0, 0, 999, 0)

// fix finds the quick fix with a title.
func (b *buffer) fix(title string) codeAction {
	b.Helper()
	var titles []string
	for _, action := range b.codeActions(b.address, everywhere) {
		titles = append(titles, action.Title)
		if action.Title == title {
			return action
		}
	}
	b.Fatalf("there is no fix %q, only\n%s\nfor %+v", title, strings.Join(titles, "\n"), b.found)
	return codeAction{}
}

func (e *editor) lenses(address string) (titles []string) {
	var lenses []protocol.CodeLens
	e.call("textDocument/codeLens", object{"textDocument": object{"uri": address}}, &lenses)
	for _, lens := range lenses {
		titles = append(titles, lens.Command.Title)
	}
	return titles
}

var kettle = files{
	"w/Kitchen.alf": "package Kitchen { public class Kettle { public litres: Integer; public label: String; } }",
	"w/Kitchen.ocl": "context Kettle inv fits: litres <= 2",
}

const kettleSheet = `context Kettle
activity name(in text: String) {
	this.label = text;
}
activity pour(in more: Integer) {
	this.litres += more;
}
activity buy() {
	k = new Kettle();
}
activity look(): Integer { return this.litres; }
`

func TestLensesShowTheTablesVerdictsFirst(t *testing.T) {
	const address = "file:///w/sheet.alf"
	e := launch(t, kettle)
	e.open(address, "alf", kettleSheet)
	wantCodes(t, e.diagnostics(address, 1), "always-violates", "always-violates")
	equal(t, e.lenses(address), []string{"never breaks the model (strong, proved)", "can never make a valid change (non-executable, proved)"})

	b := openSolved(t, kettle, "sheet.alf", kettleSheet)
	wantCodes(t, b.found, "may-violate", "always-violates", "always-violates", "always-violates")
	equal(t, b.lenses(address), []string{
		"never breaks the model (strong, proved)", "can break the model (weak, proved)", "can never make a valid change (non-executable, proved)",
	})
}

func TestFixAllGoesOnToAFixedPoint(t *testing.T) {
	b := openSolved(t, kettle, "sheet.alf", crlf(kettleSheet))
	for _, action := range b.codeActions(b.address, everywhere) {
		equal(t, action.Kind, "quickfix")
	}
	all := b.codeActions(b.address, everywhere, "source.fixAll")
	equal(t, len(all), 1)
	b.apply(all[0])
	contains(t, b.text, crlf("\n\tif (this.litres + more > 2) {\n\t\treturn false;\n\t}\n"), crlf("\n\tk.litres = litres;\n"))
	wantCodes(t, b.found)
	equal(t, slices.Compact(b.lenses(b.address)), []string{"never breaks the model (strong, proved)"})
	equal(t, b.codeActions(b.address, everywhere, "source"), []codeAction{})
}

func TestAMissingOperationIsWrittenWhenAskedFor(t *testing.T) {
	b := openSolved(t, files{"w/Kitchen.ocl": kettle["w/Kitchen.ocl"]}, "Kitchen.alf", `package Kitchen {
  public class Kettle {
    public litres: Integer;
    public scrap() { this.destroy(); }
  }
}
`)
	wantCodes(t, b.found, "incomplete")
	create := b.fix("Add the operation Kettle::createKettle, which creates an object of Kettle")
	equal(t, create.IsPreferred, false)
	b.apply(create)
	contains(t, b.text, `
    public createKettle(in litres: Integer): Boolean {
      if (litres > 2) {
        return false;
      }
      Kettle kettle = new Kettle();
      kettle.litres = litres;
      return true;
    }
  }
`)
	wantCodes(t, b.found)
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func TestAllThatAModelLacksIsOneEntryWhichLeadsToEachFix(t *testing.T) {
	b := openSolved(t, nil, "Yard.alf", `package Yard {
  public class Cart { public scrap() { this.destroy(); } }
  public class Shed { }
}
`)
	wantCodes(t, b.found, "incomplete")
	equal(t, b.found[0].Range, span(0, 8, 0, 12))
	contains(t, fmt.Sprint(b.found[0].Message), "3 things are not covered yet")
	equal(t, len(b.codeActions(b.address, b.found[0].Range)), 3)
	onCart := b.codeActions(b.address, span(1, 16, 1, 16))
	equal(t, len(onCart), 1)
	contains(t, onCart[0].Title, "creates an object of Cart")
}
