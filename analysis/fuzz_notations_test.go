package analysis_test

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/tools/txtar"

	"umlls/analysis"
)

func FuzzUSE(f *testing.F)          { fuzzNotation(f, ".use") }
func FuzzScript(f *testing.F)       { fuzzNotation(f, ".soil", ".cmd") }
func FuzzDocument(f *testing.F)     { fuzzNotation(f, ".ocl") }
func FuzzAlfFile(f *testing.F)      { fuzzNotation(f, ".alf") }
func FuzzATL(f *testing.F)          { fuzzNotation(f, ".atl") }
func FuzzGraphRules(f *testing.F)   { fuzzNotation(f, ".rules") }
func FuzzPartialModel(f *testing.F) { fuzzNotation(f, ".mavo") }
func FuzzEcore(f *testing.F)        { fuzzNotation(f, ".ecore") }
func FuzzUML(f *testing.F)          { fuzzNotation(f, ".uml") }
func FuzzXMIState(f *testing.F)     { fuzzNotation(f, ".xmi") }
func FuzzHenshin(f *testing.F)      { fuzzNotation(f, ".henshin") }
func FuzzPlantUML(f *testing.F)     { fuzzNotation(f, ".puml", ".iuml") }
func FuzzMermaid(f *testing.F)      { fuzzNotation(f, ".mmd") }
func FuzzMarkdown(f *testing.F)     { fuzzNotation(f, ".md") }
func FuzzStarUML(f *testing.F)      { fuzzNotation(f, ".mdj") }
func FuzzOCLinEcore(f *testing.F)   { fuzzNotation(f, ".oclinecore") }
func FuzzSettings(f *testing.F)     { fuzzNotation(f, ".toml") }

// seed is a file of an example or of a command-line case, among the other files of that.
type seed struct {
	origin, name string
	folder       fstest.MapFS
}

// fuzzNotation changes the text of one file, and leaves those around it as they are, so that its names resolve.
func fuzzNotation(f *testing.F, extensions ...string) {
	seeds := slices.DeleteFunc(allSeeds(f), func(s seed) bool { return !slices.Contains(extensions, path.Ext(s.name)) })
	if len(seeds) == 0 {
		f.Fatal("there is no seed")
	}
	for i, s := range seeds {
		f.Add(uint8(i), string(s.folder[s.name].Data))
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		s := seeds[int(which)%len(seeds)]
		t.Logf("as %s of %s", s.name, s.origin)
		// A script may rightly run until its limit, which would stall the search.
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		request := analysis.Request{Overlay: map[string]string{s.name: text}, Editor: true}
		if snapshot, err := analysis.NewWorkspace(s.folder).Check(ctx, request); err == nil {
			requirePlaced(t, snapshot.Diagnostics())
		} else if ctx.Err() == nil {
			t.Fatal(err)
		}
	})
}

var expectation = regexp.MustCompile(`\s*(?:<!--|--|//) (error|warning|information)\[.*`)

func allSeeds(t testing.TB) (seeds []seed) {
	t.Helper()
	add := func(origin string, files []txtar.File) {
		folder := fstest.MapFS{}
		for _, file := range files {
			if folder[file.Name] == nil && fs.ValidPath(file.Name) && !strings.Contains(file.Name, " ") {
				folder[file.Name] = &fstest.MapFile{Data: expectation.ReplaceAll(file.Data, nil)}
				seeds = append(seeds, seed{origin, file.Name, folder})
			}
		}
	}
	examples, _ := filepath.Glob("../examples/*")
	for _, example := range examples {
		var files []txtar.File
		entries, _ := os.ReadDir(example)
		for _, entry := range entries {
			data, _ := os.ReadFile(filepath.Join(example, entry.Name()))
			files = append(files, txtar.File{Name: entry.Name(), Data: data})
		}
		add(example, files)
	}
	archives, _ := filepath.Glob("../cmd/umlls/testdata/*/*.txtar")
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		add(name, archive.Files)
	}
	return seeds
}
