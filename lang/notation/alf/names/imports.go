package names

import (
	"slices"
	"strings"

	"umlls/lang/notation/alf/syntax"
	"umlls/lang/source"
)

type importLine struct {
	*syntax.Import
	piece source.Piece
}

// imported is one element under a name, or with all the public members of a package.
type imported struct {
	target      Ref
	name        string
	all, public bool
}

func (e *Element) addImports(tree syntax.Placed) {
	for _, line := range tree.Imports {
		e.importLines = append(e.importLines, importLine{line, tree.Piece})
	}
}

// resolveImports starts each name at the outermost units, since an import's name is fully qualified.
func (e *Element) resolveImports() []imported {
	e.load()
	if e.resolved.imports || len(e.importLines) == 0 {
		return e.imports
	}
	e.resolved.imports = true
	s := e.space
	quiet, start := s.quiet, s.Root
	s.quiet = false
	if e.InLibrary {
		start = s.library
	}
	for _, line := range e.importLines {
		wanted, name := Anything, line.Path.Last().Text
		if line.All {
			wanted, name = Only("package", Package), "*"
		} else if line.Alias != nil {
			name = line.Alias.Text
		}
		found := s.resolveFrom(start, Place{e, line.piece}, line.Path, wanted)
		if len(found) == 0 {
			e.Hide(name)
		}
		for _, target := range found {
			e.imports = append(e.imports, imported{target, name, line.All, line.Visibility == "public"})
		}
	}
	s.quiet = quiet
	return e.imports
}

func (i imported) members(name string, asked map[*Element]bool) []Ref {
	switch {
	case !i.all && i.name == name:
		return []Ref{i.target}
	case !i.all || asked[i.target.Element]:
		return nil
	case asked == nil:
		asked = map[*Element]bool{}
	}
	asked[i.target.Element] = true
	return slices.DeleteFunc(i.target.members(name, asked), func(m Ref) bool {
		return m.Visibility != "public" && m.Owner == i.target.Element
	})
}

// declaredElsewhere finds a public element of some package that an import would make usable.
func (s *Space) declaredElsewhere(name string, wanted Wanted) *Element {
	if len(s.Report.Diagnostics) > source.MaxSuggestions {
		return nil
	}
	for _, e := range s.Elements {
		if e.Name == name && e.Visibility == "public" && e.Owner.Kind == Package && wanted.Fits(e) {
			return e
		}
	}
	return nil
}

func notImported(at source.Span, e *Element) source.Diagnostic {
	var quoted []string
	for _, name := range e.Path() {
		quoted = append(quoted, syntax.Quote(name))
	}
	full := strings.Join(quoted, "::")
	d := source.Errorf(at, source.Unresolved, "`%s` lies in the package %s; import it, or write `%s`", e.Name, e.Owner.Name, full)
	d.Fixes = []source.Fix{source.ChangeTo(at, full, false)}
	return d
}
