package analysis_test

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"umlls/analysis"
	"umlls/lang/source"
)

// Every prefix of a file is what the editor holds at some moment while it is typed.
func TestEveryPrefixOfEveryExampleCanBeAsked(t *testing.T) {
	disk := os.DirFS("../examples")
	names, err := fs.Glob(disk, "*/*.*")
	if err != nil || len(names) == 0 {
		t.Fatal("there are no examples: ", err)
	}
	for _, name := range names {
		text, err := fs.ReadFile(disk, name)
		if err != nil || !analysis.Notations.Handles(name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, offered := analysis.NewWorkspace(disk), 0
			for end := range len(text) + 1 {
				if utf8.Valid(text[:end]) {
					offered += askAll(t, w, name, string(text[:end]))
				}
			}
			if offered == 0 && text[0] != '<' {
				t.Error("no prefix has a completion")
			}
		})
	}
}

// askAll asks what an editor would at the end of a text, and counts the completions.
func askAll(t *testing.T, w *analysis.Workspace, name, text string) int {
	s, err := w.Check(t.Context(), analysis.Request{Paths: []string{path.Dir(name)}, Overlay: map[string]string{name: text}, Editor: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range s.Diagnostics() {
		if at := d.Span; !at.Known() || at.Start > at.End || at.End > len(at.File.Text) || d.Message == "" {
			t.Fatalf("after %d bytes, %q has no proper place", len(text), d.Message)
		}
	}
	file := s.File(name)
	cursor, whole := file.Span(len(text), len(text)), file.Span(0, len(text))
	s.Hover(name, len(text))
	s.Call(cursor)
	s.References(cursor, true)
	s.Hints(whole)
	s.Names(whole)
	s.Folds(file)
	for _, heading := range s.Outline(file) {
		if heading.Whole.Start > heading.Span.Start || heading.Whole.End < heading.Span.End {
			t.Fatalf("after %d bytes, the name %s lies outside its declaration", len(text), heading.Name)
		}
	}
	requireEnterChangesOnlyBlanks(t, name, text)
	return len(s.Complete(cursor).Items)
}

func requireEnterChangesOnlyBlanks(t *testing.T, name, text string) {
	if !analysis.Formattable(name) {
		return
	}
	file := source.NewFile(name, text+"\n")
	indented := source.Apply(file, analysis.IndentTyped(file.Span(len(file.Text), len(file.Text)), "\n"))
	if !slices.Equal(strings.Fields(indented), strings.Fields(text)) {
		t.Fatalf("Enter after %d bytes changes the text", len(text))
	}
}
