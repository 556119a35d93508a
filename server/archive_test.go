package server

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"golang.org/x/tools/txtar"

	"umlls/lang/source"
)

var update = flag.Bool("update", false, "write the answers into the archives")

const fullEditor = `{"workspace": {"workspaceEdit": {"documentChanges": true, "resourceOperations": ["rename"]}}, "textDocument": {
	"completion": {"completionItem": {"snippetSupport": true}}, "rename": {"prepareSupport": true},
	"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
	"signatureHelp": {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": true}}},
	"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}
}}`

// TestArchives asks the questions in testdata, as its README describes, of each workspace as it is and with CRLF line ends.
func TestArchives(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		for name, lineEnd := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
			t.Run(filepath.Base(path)+"/"+name, func(t *testing.T) {
				archive, err := txtar.ParseFile(path)
				if err != nil {
					t.Fatal(err)
				}
				expect := &archive.Files[len(archive.Files)-1]
				got := interview(t, archive.Files[:len(archive.Files)-1], string(expect.Data), lineEnd)
				if !*update {
					equal(t, got, string(expect.Data))
				} else {
					expect.Data = []byte(got)
					if lineEnd == "\n" {
						equal(t, os.WriteFile(path, txtar.Format(archive), 0o600), nil)
					}
				}
			})
		}
	}
}

// asker puts one archive's questions to a server.
type asker struct {
	*editor
	written files // by name, with the place to type at
	texts   map[string]*source.File
}

func interview(t *testing.T, workspace []txtar.File, questions, lineEnd string) string {
	a, onDisk := &asker{written: files{}, texts: map[string]*source.File{}}, files{}
	for _, file := range workspace {
		a.written[file.Name] = strings.ReplaceAll(string(file.Data), "\n", lineEnd)
		a.texts[file.Name] = source.NewFile(file.Name, strings.ReplaceAll(a.written[file.Name], "…", ""))
		onDisk["w/"+file.Name] = a.texts[file.Name].Text
	}
	a.editor = connect(t, onDisk).initialize(fullEditor, "file:///w")
	var out strings.Builder
	for line := range strings.Lines(questions) {
		if question, asks := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "> "); asks {
			fmt.Fprintf(&out, "%s%s\n", line, strings.Join(append(a.ask(question), ""), "\n"))
		}
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func (a *asker) ask(question string) []string {
	request, rest, _ := strings.Cut(question, " ")
	typing, argument := request == "type", ""
	if typing {
		request, rest, _ = strings.Cut(rest, " ")
	}
	if request == "rename" || request == "search" {
		argument, rest, _ = strings.Cut(rest, " ")
	}
	name, piece, _ := strings.Cut(rest, " ")
	address, file := "file:///w/"+name, a.texts[name]
	piece = strings.ReplaceAll(piece, `\n`, "\n")
	before, after, _ := strings.Cut(piece, "‸")
	offset := 0
	if typing {
		offset = strings.Index(a.written[name], "…") + len(before)
		file = source.NewFile(name, strings.Replace(a.written[name], "…", before+after, 1))
		a.open(address, "", file.Text)
		defer a.close(address)
	} else if piece != "" {
		if offset = strings.Index(file.Text, before+after) + len(before); offset < len(before) {
			a.Fatalf("%s does not hold %q", name, before+after)
		}
	}
	params := object{
		"textDocument": object{"uri": address},
		"newName":      argument,
		"query":        argument,
		"context":      object{"includeDeclaration": true, "triggerKind": 1},
	}
	if file != nil {
		params["position"], params["range"] = positionOf(file, offset), rangeOf(file.Span(0, len(file.Text)))
	}
	return answerers[request](a, params, file)
}

func result[T any](a *asker, method string, params any) (answer T) {
	a.call(method, params, &answer)
	return answer
}

func each[T any](list []T, line func(T) string) (lines []string) {
	for _, item := range list {
		lines = append(lines, line(item))
	}
	return lines
}

// marked is the line of a place, with the place in brackets.
func (a *asker) marked(at location) string {
	file := a.texts[strings.TrimPrefix(at.URI, "file:///w/")]
	place := spanOf(file, at.Range)
	line := file.Line(place.Line())
	return fmt.Sprintf("%s: %s",
		file.Path, strings.TrimSpace(file.Text[line.Start:place.Start]+"«"+place.Text()+"»"+file.Text[place.End:max(place.End, line.End)]))
}

type (
	symbol struct {
		Name, Detail, ContainerName, URI string
		Range, SelectionRange            protocol.Range
		Location                         location
		Children                         []symbol
	}
	completionItem struct {
		Label, Detail, Documentation string
		Kind                         protocol.CompletionItemKind
		TextEdit                     textEdit
	}
)

func locations(method string) func(*asker, object, *source.File) []string {
	return func(a *asker, params object, _ *source.File) []string {
		return each(result[[]location](a, method, params), a.marked)
	}
}

func relatives(method string) func(*asker, object, *source.File) []string {
	return func(a *asker, params object, _ *source.File) []string {
		items := result[[]json.RawMessage](a, "textDocument/prepareTypeHierarchy", params)
		return each(result[[]symbol](a, method, object{"item": items[0]}), func(s symbol) string {
			return a.marked(location{s.URI, s.SelectionRange})
		})
	}
}

var answerers = map[string]func(*asker, object, *source.File) []string{
	"definition":     locations("textDocument/definition"),
	"typeDefinition": locations("textDocument/typeDefinition"),
	"references":     locations("textDocument/references"),
	"supertypes":     relatives("typeHierarchy/supertypes"),
	"subtypes":       relatives("typeHierarchy/subtypes"),
	"rename":         (*asker).renamed,
	"diagnostics":    (*asker).found,
	"fixes":          (*asker).offered,
	"tokens":         (*asker).coloured,
	"highlights": func(a *asker, params object, file *source.File) []string {
		return each(result[[]location](a, "textDocument/documentHighlight", params), func(at location) string {
			return a.marked(location{file.Path, at.Range})
		})
	},
	"hover": func(a *asker, params object, _ *source.File) []string {
		return strings.Split(strings.ReplaceAll(result[hover](a, "textDocument/hover", params).Contents.Value, "\n\n", "\n"), "\n")
	},
	"complete": func(a *asker, params object, _ *source.File) []string {
		items := result[struct{ Items []completionItem }](a, "textDocument/completion", params).Items
		shown := each(items[:min(len(items), 10)], func(item completionItem) string { return item.TextEdit.NewText })
		if len(items) > len(shown) {
			shown = append(shown, "…")
		}
		return []string{cmp.Or(strings.Join(shown, "  "), "nothing")}
	},
	"signature": func(a *asker, params object, _ *source.File) (lines []string) {
		help := result[struct {
			ActiveParameter int
			Signatures      []struct {
				Label, Documentation string
				Parameters           []struct{ Label [2]int }
			}
		}](a, "textDocument/signatureHelp", params)
		for _, s := range help.Signatures {
			if help.ActiveParameter < len(s.Parameters) {
				at := s.Parameters[help.ActiveParameter].Label
				s.Label = s.Label[:at[0]] + "«" + s.Label[at[0]:at[1]] + "»" + s.Label[at[1]:]
			}
			lines = append(lines, strings.TrimSpace(s.Label+"  "+s.Documentation))
		}
		return lines
	},
	"outline": func(a *asker, params object, _ *source.File) []string {
		return outlineLines(result[[]symbol](a, "textDocument/documentSymbol", params), "")
	},
	"search": func(a *asker, params object, _ *source.File) []string {
		return each(result[[]symbol](a, "workspace/symbol", params), func(s symbol) string { return a.marked(s.Location) })
	},
	"folds": func(a *asker, params object, _ *source.File) []string {
		folds := result[[]struct{ StartLine, EndLine int }](a, "textDocument/foldingRange", params)
		return []string{strings.Join(each(folds, func(f struct{ StartLine, EndLine int }) string {
			return fmt.Sprintf("%d-%d", f.StartLine+1, f.EndLine+1)
		}), " ")}
	},
	"hints": func(a *asker, params object, file *source.File) []string {
		type hint struct {
			Position protocol.Position
			Label    string
		}
		return each(result[[]hint](a, "textDocument/inlayHint", params), func(h hint) string {
			return strings.Replace(a.marked(location{file.Path, protocol.Range{Start: h.Position, End: h.Position}}), "«»", "«"+h.Label+"»", 1)
		})
	},
}

func outlineLines(symbols []symbol, indent string) (lines []string) {
	for _, s := range symbols {
		line := fmt.Sprintf("%s%d-%d %s %s", indent, s.Range.Start.Line+1, s.Range.End.Line+1, s.Name, s.Detail)
		lines = append(append(lines, strings.TrimRight(line, " ")), outlineLines(s.Children, indent+"  ")...)
	}
	return lines
}

// found opens a file, and lists what is published for it first.
func (a *asker) found(_ object, file *source.File) []string {
	address := "file:///w/" + file.Path
	a.open(address, "", file.Text)
	defer a.close(address)
	return each(a.diagnostics(address, 1), func(d diagnostic) string {
		return fmt.Sprintf("%s  %v", a.marked(location{address, d.Range}), d.Message)
	})
}

// offered lists the quick fixes of a file, with the lines that they change.
func (a *asker) offered(params object, file *source.File) (lines []string) {
	params["context"] = object{"diagnostics": []object{}, "only": []string{"quickfix"}}
	type action struct {
		Title string
		Edit  struct {
			Changes         map[string][]textEdit
			DocumentChanges []struct{ Edits []textEdit }
		}
	}
	address := "file:///w/" + file.Path
	for _, fix := range result[[]action](a, "textDocument/codeAction", params) {
		edits := fix.Edit.Changes[address]
		for _, changed := range fix.Edit.DocumentChanges {
			edits = append(edits, changed.Edits...)
		}
		lines = append(lines, fix.Title)
		for _, edit := range edits {
			lines = append(lines, "  "+strings.Replace(a.marked(location{address, edit.Range}), "»", "→"+edit.NewText+"»", 1))
		}
	}
	return lines
}

func (a *asker) renamed(params object, _ *source.File) (lines []string) {
	var edit struct {
		DocumentChanges []struct {
			TextDocument   struct{ URI string }
			Edits          []textEdit
			OldURI, NewURI string
		}
	}
	err := a.try("textDocument/prepareRename", params, nil)
	if err == nil {
		err = a.try("textDocument/rename", params, &edit)
	}
	if err != nil {
		return []string{"refused: " + err.Error()}
	}
	for _, file := range edit.DocumentChanges {
		for _, change := range file.Edits {
			lines = append(lines, strings.Replace(a.marked(location{file.TextDocument.URI, change.Range}), "»", "→"+change.NewText+"»", 1))
		}
		if file.OldURI != "" {
			lines = append(lines, file.OldURI+" moves to "+file.NewURI)
		}
	}
	return lines
}

func (a *asker) coloured(params object, file *source.File) []string {
	legend, byLine := tokenLegend(), map[uint32]string{}
	var at protocol.Position
	for token := range slices.Chunk(result[struct{ Data []uint32 }](a, "textDocument/semanticTokens/full", params).Data, 5) {
		at.Line += token[0]
		if token[0] > 0 {
			at.Character = 0
		}
		at.Character += token[1]
		byLine[at.Line] += " " + spanOf(file, span(at.Line, at.Character, at.Line, at.Character+token[2])).Text() +
			":" + legend.TokenTypes[token[3]]
		for bit, modifier := range legend.TokenModifiers {
			if token[4]&(1<<bit) != 0 {
				byLine[at.Line] += "." + modifier
			}
		}
	}
	return each(slices.Sorted(maps.Keys(byLine)), func(line uint32) string { return fmt.Sprint(line+1, byLine[line]) })
}
