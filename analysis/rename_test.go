package analysis_test

import (
	"flag"
	"io/fs"
	"os"
	"path"
	"testing"

	"umlls/analysis"
	"umlls/analysis/ide"
	"umlls/analysis/ide/index"
)

var (
	renameIn    = flag.String("rename-in", "../examples", "a folder of folders, in each of which names are renamed")
	renameLimit = flag.Int("rename-limit", 1000, "the most names to rename in each")
)

// A fresh name clashes with nothing, so a refusal means that the index lacks a use.
func TestEveryDeclarationCanBeGivenAFreshName(t *testing.T) {
	disk := os.DirFS(*renameIn)
	folders, err := fs.ReadDir(disk, ".")
	if err != nil {
		t.Fatal(err)
	}
	renamed := 0
	for _, folder := range folders {
		request := analysis.Request{Paths: []string{path.Clean(folder.Name())}, Editor: true}
		before, err := analysis.NewWorkspace(disk).Check(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		uses, tried := before.Index().All(), map[index.Key]bool{}
		for i := 0; i < len(uses); i += 1 + len(uses) / *renameLimit {
			use := uses[i]
			if _, err := before.Renamable(use.Span); err != nil || tried[use.Key] {
				continue
			}
			tried[use.Key] = true
			done, err := analysis.NewWorkspace(disk).Rename(t.Context(), request, before,
				ide.RenameRequest{At: use.Span, Name: "Zq" + use.Name, MayMove: true})
			renamed++
			if err != nil || len(done.Edits) == 0 {
				t.Errorf("%s:%d: %s: %v", use.Span.File.Path, use.Span.Line(), use.Kind, err)
			}
		}
	}
	t.Log(renamed, "names were renamed")
	if renamed < 100 {
		t.Errorf("only %d names were found", renamed)
	}
}
