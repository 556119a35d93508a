package docs_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// layer is a row of the table of imports.
type layer struct {
	name             string
	packages, others []string
}

func layersOf(page string) (layers []layer) {
	_, section, _ := strings.Cut(page, "## Imports")
	section, _, _ = strings.Cut(section, "\n## ")
	for line := range strings.Lines(section) {
		if cells := strings.Split(line, "|"); len(cells) == 5 && strings.Contains(cells[2], "`") {
			layers = append(layers, layer{
				strings.TrimSpace(cells[1]), strings.Fields(strings.ReplaceAll(cells[2], "`", "")), strings.Split(strings.TrimSpace(cells[3]), ", "),
			})
		}
	}
	return layers
}

func layerOf(layers []layer, pkg string) *layer {
	for i, l := range layers {
		if slices.ContainsFunc(l.packages, func(pattern string) bool {
			folder, below := strings.CutSuffix(pattern, "/...")
			return pkg == folder || below && strings.HasPrefix(pkg, folder+"/")
		}) {
			return &layers[i]
		}
	}
	return nil
}

func TestImportsKeepToTheLayers(t *testing.T) {
	checkout := os.DirFS("..")
	page, err := fs.ReadFile(checkout, "docs/internals/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	layers, documented := layersOf(string(page)), map[string]bool{}
	err = fs.WalkDir(checkout, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name() == "node_modules" || entry.Name() == ".git") && entry.IsDir() {
			return fs.SkipDir
		} else if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../"+name, nil, parser.ImportsOnly|parser.ParseComments)
		own := layerOf(layers, path.Dir(name))
		if err != nil || own == nil {
			t.Errorf("%s is in no layer, or cannot be read: %v", name, err)
			return nil
		}
		documented[path.Dir(name)] = documented[path.Dir(name)] || file.Doc != nil
		for _, line := range file.Imports {
			imported := layerOf(layers, strings.TrimPrefix(strings.Trim(line.Path.Value, `"`), "umlls/"))
			if imported != nil && imported != own && !slices.Contains(own.others, imported.name) {
				t.Errorf("%s imports %s, but the layer %q may not import %q", name, line.Path.Value, own.name, imported.name)
			}
		}
		return nil
	})
	if err != nil || len(documented) == 0 {
		t.Fatal("no package was read: ", err)
	}
	for pkg, has := range documented {
		if !has {
			t.Errorf("%s has no doc comment", pkg)
		}
	}
}
