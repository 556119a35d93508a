package document

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// Import is a file or URI that a document names.
type Import struct {
	Name string
	At   source.Span
}

// Imports lists what the document imports.
func (d *Document) Imports() []Import {
	var imports []Import
	for _, it := range d.items {
		if it.Import != nil && !it.broken {
			imports = append(imports, Import{scan.Unquote(it.Import.File.Value), source.Piece{File: d.Source}.Span(scan.RangeOf(it.Import.File))})
		}
	}
	return imports
}

// Namespace gives what a document can name outside any `package` line: the packages that it imports, by alias or as they are.
func (d *Document) Namespace(m *model.Model) ocl.Namespace {
	names := ocl.Namespace{Aliases: map[string][]*model.Package{}}
	for _, it := range d.items {
		if it.Import == nil || it.broken {
			continue
		}
		file, fragment, _ := strings.Cut(scan.Unquote(it.Import.File.Value), "#")
		packages := chosen(rootsOf(m, file, path.Dir(d.Source.Path)), fragment, m)
		if alias := ocl.NameOf(it.Import.Alias).Text; alias != "" {
			names.Aliases[alias] = packages
		}
		names.Packages = append(names.Packages, packages...)
	}
	return names
}

// rootsOf finds the outermost packages that an import names: by URI, by path, or else by the file's name alone.
func rootsOf(m *model.Model, name, folder string) []*model.Package {
	inFile := func(same func(file string) bool) func(*model.Package) bool {
		return func(p *model.Package) bool { return p.Parent == nil && p.At.Known() && same(p.At.File.Path) }
	}
	for _, named := range []func(*model.Package) bool{
		func(p *model.Package) bool { return p.URI == name },
		inFile(func(file string) bool { return file == path.Join(folder, name) }),
		inFile(func(file string) bool { return path.Base(file) == path.Base(name) }),
	} {
		if found := slices.DeleteFunc(slices.Clone(m.Packages), func(p *model.Package) bool { return !named(p) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// chosen narrows a file's packages to the one that a fragment such as `/1` or `//inner` leads to.
// The core keeps no identifiers, so any other fragment may stand for each package of the file.
func chosen(roots []*model.Package, fragment string, m *model.Model) []*model.Package {
	steps, isPath := strings.CutPrefix(fragment, "/")
	if fragment == "" || len(roots) == 0 {
		return roots
	}
	if !isPath {
		inside := slices.DeleteFunc(slices.Clone(m.Packages), func(p *model.Package) bool { return p.At.File != roots[0].At.File })
		spelt := func(p *model.Package) bool {
			return strings.HasSuffix("-"+strings.ReplaceAll(p.QualifiedName(), "::", "-"), "-"+fragment)
		}
		if i := slices.IndexFunc(inside, spelt); i >= 0 {
			return inside[i : i+1]
		}
		return inside
	}
	first, rest, _ := strings.Cut(steps, "/")
	at := roots[0]
	if n, err := strconv.Atoi(first); err == nil && 0 <= n && n < len(roots) {
		at = roots[n]
	}
	for name := range strings.SplitSeq(rest, "/") {
		if i := slices.IndexFunc(at.Packages, func(p *model.Package) bool { return p.Name == name }); i >= 0 {
			at = at.Packages[i]
		}
	}
	return []*model.Package{at}
}

// enter gives the namespace after a `package` line. With tell, it reports a package that the model lacks.
func (a *Additions) enter(outer ocl.Namespace, line *packageLine, piece source.Piece, tell bool) ocl.Namespace {
	name, _ := line.Name.(ocl.Name)
	found := outer.FindPackages(a.model, name.Text)
	_, aliased := outer.Aliases[name.Text]
	switch at := piece.Span(line.Name.Range()); {
	case !tell:
	case len(found) > 0:
		a.report.Refer(at, found[0])
	case len(a.model.Packages) > 0 && !aliased && name.Text != "ocl" && !a.model.Hides(name.Text):
		a.report.Warningf(at, source.Unresolved, "there is no package `%s`, so the names below it are looked for in the whole model", name.Text)
	}
	return ocl.Namespace{Packages: slices.Concat(found, outer.Packages), Prefix: name.Text, Aliases: outer.Aliases}
}
