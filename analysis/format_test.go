package analysis_test

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"umlls/analysis"
	"umlls/analysis/check"
	"umlls/lang/notation"
	"umlls/lang/source"
)

var sharedFolder = flag.String("shared", "../../shared", "the folder that holds the corpus")

func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, text)
}

// formatted holds the formatter to changing only whitespace, once, and to refusing only what has an error.
func formatted(t *testing.T, file *source.File) (text string, done bool) {
	t.Helper()
	edits, refusal := analysis.Format(file)
	if refusal != nil {
		requirePlaced(t, []source.Diagnostic{*refusal})
		if refusal.Code == source.Unsupported && !strings.HasPrefix(t.Name(), "Fuzz") {
			t.Errorf("%s: line %d: %s", file.Path, refusal.Span.Line(), refusal.Message)
		}
		return file.Text, false
	}
	text = source.Apply(file, edits)
	if visible(text) != visible(file.Text) {
		t.Errorf("%s: more than whitespace changed:\n%s", file.Path, cmp.Diff(file.Text, text))
	}
	again := source.NewFile(file.Path, text)
	if edits, refusal = analysis.Format(again); refusal != nil || edits != nil {
		t.Errorf("%s: a second run gives %v:\n%s", file.Path, refusal, cmp.Diff(text, source.Apply(again, edits)))
	}
	return text, true
}

// meaning writes a snapshot's findings, placed by the visible characters before them.
func meaning(s *analysis.Snapshot) (lines []string) {
	at, counted := 0, source.Span{}
	for _, d := range s.Diagnostics() {
		if d.Span.File != counted.File {
			at, counted = 0, d.Span.File.Span(0, 0)
		}
		at, counted = at+len(visible(d.Span.File.Text[counted.Start:d.Span.Start])), d.Span
		lines = append(lines, fmt.Sprint(d.Span.File.Path, at, d.Severity, d.Code, d.Subject, d.Object, d.Cause))
	}
	for _, m := range check.All[*notation.Model](s.Snapshot) {
		lines = append(lines, fmt.Sprint(m.File.Path, m.Counts))
	}
	for _, v := range s.Verdicts() {
		lines = append(lines, fmt.Sprint(v.Kind, v.Subject, v.Verdict))
	}
	slices.Sort(lines)
	return lines
}

func requireSameMeaning(t *testing.T, fsys fs.FS, folder string) (done, refused int) {
	t.Helper()
	request := analysis.Request{Paths: []string{folder}, Overlay: map[string]string{}}
	before, err := analysis.NewWorkspace(fsys).Check(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range before.Files() {
		if !analysis.Formattable(file.Path) {
			continue
		}
		if text, ok := formatted(t, file); ok {
			request.Overlay[file.Path] = text
		} else {
			refused++
		}
	}
	after, err := analysis.NewWorkspace(fsys).Check(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(meaning(before), meaning(after)); diff != "" {
		t.Errorf("formatting changed the findings:\n%s", diff)
	}
	return len(request.Overlay), refused
}

func TestFormattingKeepsTheMeaningOfEachCase(t *testing.T) {
	folders := map[string]fstest.MapFS{}
	for _, s := range allSeeds(t) {
		folders[s.origin] = s.folder
	}
	for origin, folder := range folders {
		t.Run(path.Base(origin), func(t *testing.T) { requireSameMeaning(t, folder, ".") })
	}
}

func TestFormattingKeepsTheMeaningOfTheCorpus(t *testing.T) {
	if _, err := os.Stat(*sharedFolder); err != nil {
		t.Skip("there is no corpus")
	}
	for _, folder := range []string{"corpus", "acceptance"} {
		done, refused := requireSameMeaning(t, os.DirFS(*sharedFolder), folder)
		t.Logf("%s: %d files formatted, %d left alone", folder, done, refused)
		if refused*10 > done {
			t.Error("too many are left alone")
		}
	}
}

func TestFormattingKeepsLineEndsAndAByteOrderMark(t *testing.T) {
	for _, s := range allSeeds(t) {
		if text := string(s.folder[s.name].Data); analysis.Formattable(s.name) && !strings.ContainsAny(text, "\r\ufeff") {
			windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
			plain, _ := formatted(t, source.NewFile(s.name, text))
			if got, _ := formatted(t, source.NewFile(s.name, windows(text))); got != windows(plain) {
				t.Errorf("%s of %s:\n%s", s.name, s.origin, cmp.Diff(windows(plain), got))
			}
		}
	}
}

func FuzzFormat(f *testing.F) {
	for _, s := range allSeeds(f) {
		if analysis.Formattable(s.name) {
			f.Add(path.Ext(s.name), string(s.folder[s.name].Data))
		}
	}
	f.Fuzz(func(t *testing.T, extension, text string) {
		if analysis.Formattable(extension) {
			formatted(t, source.NewFile("f"+extension, strings.ToValidUTF8(text, "\ufffd")))
		}
	})
}
