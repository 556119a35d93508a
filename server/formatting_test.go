package server

import (
	"regexp"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"umlls/lang/source"
)

// formatted opens a text and gives it after the edits that the server sends, for all of it or for a range.
func (e *editor) formatted(address, language, text string, selected ...protocol.Range) string {
	e.Helper()
	e.open(address, language, text)
	method, params := "textDocument/formatting", object{
		"textDocument": object{"uri": address}, "options": object{"tabSize": 8, "insertSpaces": false},
	}
	if selected != nil {
		method, params["range"] = "textDocument/rangeFormatting", selected[0]
	}
	var sent []textEdit
	e.call(method, params, &sent)
	file, edits := source.NewFile("", text), []source.Edit(nil)
	for _, edit := range sent {
		edits = append(edits, source.Edit{Span: spanOf(file, edit.Range), Text: edit.NewText})
	}
	return source.Apply(file, edits)
}

func TestFormatting(t *testing.T) {
	const (
		untidy = "model M\nclass A\n attributes\ns:String init:'𝄞'+'é'\nt:String \n end"
		tidy   = "model M\nclass A\nattributes\n  s : String init: '𝄞' + 'é'\n  t : String\nend\n"
		partly = "model M\nclass A\n attributes\n  s : String init: '𝄞' + 'é'\nt:String \n end"
	)
	e := launch(t, nil)
	equal(t, e.formatted(modelURI, "use", untidy), tidy)
	equal(t, e.formatted(modelURI, "use", crlf(untidy)), crlf(tidy))
	equal(t, e.formatted("untitled:Untitled-1", "use", untidy), tidy)
	equal(t, e.formatted(modelURI, "use", untidy, span(3, 2, 3, 2)), partly)
	equal(t, e.formatted(modelURI, "use", untidy, span(3, 0, 4, 0)), partly)
	equal(t, e.formatted(modelURI, "use", untidy, span(0, 0, 99, 0)), tidy)
	equal(t, e.formatted(stateURI, "soil", "!new   A"), "!new   A")

	equal(t, e.formatted(modelURI, "use", untidy+" ("), untidy+" (")
	contains(t, next[struct{ Message string }](e, "window/showMessage", nil).Message, "shop.use is not formatted: line 6")
}

func TestFormattingIsRegisteredOnlyForItsNotations(t *testing.T) {
	var result struct{ Capabilities object }
	e := connect(t, nil)
	e.call("initialize", object{"capabilities": object{"textDocument": object{"formatting": object{"dynamicRegistration": true}}}}, &result)
	equal(t, result.Capabilities["documentFormattingProvider"], nil)
	equal(t, result.Capabilities["documentRangeFormattingProvider"], true)

	e.notify("initialized", object{})
	got := next[struct {
		Registrations []struct {
			Method          string
			RegisterOptions struct{ DocumentSelector []map[string]string }
		}
	}](e, "client/registerCapability", nil).Registrations[0]
	equal(t, got.Method, "textDocument/formatting")
	equal(t, got.RegisterOptions.DocumentSelector[0]["language"], "use")
}

// typeKeys types at the end of a text, in an editor that gives a new line the indentation of the last, and gives the result.
func (e *editor) typeKeys(address, text, keys string) string {
	for _, key := range keys {
		line := text[strings.LastIndex(text, "\n")+1:]
		text += string(key)
		if key == '\n' {
			text += line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		} else if key != 'd' {
			continue
		}
		e.open(address, "", text)
		file := source.NewFile("", text)
		params := object{"textDocument": object{"uri": address}, "position": positionOf(file, len(text)), "ch": string(key), "options": object{}}
		var sent []textEdit
		e.call("textDocument/onTypeFormatting", params, &sent)
		var edits []source.Edit
		for _, edit := range sent {
			edits = append(edits, source.Edit{Span: spanOf(file, edit.Range), Text: edit.NewText})
		}
		text = source.Apply(file, edits)
	}
	return text
}

func TestTypedLinesGetTheFormattersIndentation(t *testing.T) {
	e := launch(t, nil)
	for _, name := range []string{"port.use", "more.ocl", "sheet.alf", "unit/Yard.alf", "moves.rules", "plans.mavo"} {
		address, text := "file:///w/"+name, withoutMark(namings[name])
		keys := regexp.MustCompile(`(?m)^ +`).ReplaceAllString(text, "")
		equal(t, strings.TrimRight(e.typeKeys(address, "", keys), " "), e.formatted(address, "", text))
	}
}

func TestEndOutdentsAndOtherStylesStay(t *testing.T) {
	const (
		ours   = "model M\nclass A\nattributes\n  x : Integer\n  "
		theirs = "model M\nclass A\n    attributes\n        x : Integer\n        "
		body   = "model M\nclass A\noperations\n  f(a : Integer,\n        "
	)
	e := launch(t, nil)
	for _, c := range []struct{ text, keys, want string }{
		{ours, "end", strings.TrimRight(ours, " ") + "end"},
		{ours, "ending : Real\n", ours + "ending : Real\n  "},
		{ours, "-- end\n\n", ours + "-- end\n\n  "},
		{theirs, "ending : Real\nend\n", theirs + "ending : Real\nend\n"},
		{body, "b : Real)\n", body + "b : Real)\n        "},
		{ours, "/*\nend\n", ours + "/*\n  end\n  "},
		{"model M\n)\n  ", "end\n", "model M\n)\n  end\n  "},
	} {
		equal(t, e.typeKeys(modelURI, c.text, c.keys), c.want)
	}
}
