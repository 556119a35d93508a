package names

import "slices"

// Outermost lists the units that a fully qualified name can start with.
func (s *Space) Outermost() []Ref {
	return append(Ref{Element: s.Root}.Offered(s.Root), Ref{Element: s.library}.Offered(s.Root)...)
}

// Offered lists the own, inherited and imported members that text in a scope can name after the element's name and `::`.
func (r Ref) Offered(scope *Element) (found []Ref) {
	for _, name := range r.memberNames(map[*Element]bool{}) {
		for _, member := range r.members(name, map[*Element]bool{}) {
			if member.VisibleFrom(scope) && !slices.ContainsFunc(found, func(f Ref) bool { return f.Element == member.Element }) {
				member.load()
				found = append(found, member)
			}
		}
	}
	return found
}

func (e *Element) memberNames(asked map[*Element]bool) (known []string) {
	asked[e] = true
	imports := e.resolveImports()
	for _, ancestor := range e.Ancestors() {
		for _, member := range ancestor.Members {
			known = append(known, member.Name)
		}
	}
	for _, line := range imports {
		if !line.all {
			known = append(known, line.name)
		} else if !asked[line.target.Element] {
			known = append(known, line.target.memberNames(asked)...)
		}
	}
	return known
}
