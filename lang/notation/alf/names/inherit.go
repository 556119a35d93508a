package names

import (
	"slices"

	"umlls/lang/source"
)

// Supers lists what a classifier specializes, or a template parameter's bound.
func (e *Element) Supers() []Ref {
	e.load()
	if e.resolved.supers {
		return e.supers
	}
	e.resolved.supers = true
	e.space.resolving++
	var supers []Ref
	var places []source.Span
	place := Place{e, e.Definition().Piece}
	for _, path := range e.superPaths {
		super, at := e.space.Type(place, path), place.Piece.Span(path.At)
		switch {
		case super.IsBroken():
		case e.Kind == TemplateParameter && super.IsAny():
			continue
		case super.IsAny() || e.Kind != TemplateParameter && super.Kind != e.Kind:
			e.space.Report.Errorf(at, source.WellFormedness, "%s is %s, so it can only specialize another %s, and `%s` is none",
				e.Name, e.Kind.WithArticle(), e.Kind, super)
		case super.reaches(e, map[*Element]bool{}):
			e.space.Report.Errorf(at, source.WellFormedness, "%s cannot specialize %s, because that would make it its own ancestor", e.Name, super)
		case slices.ContainsFunc(supers, func(other Ref) bool { return other.Element == super.Element }):
			e.space.Report.Errorf(at, source.WellFormedness, "%s already specializes %s", e.Name, super)
			continue
		default:
			supers, places = append(supers, super), append(places, at)
			continue
		}
		e.incomplete = true
	}
	e.space.resolving--
	e.supers, e.SupersAt = supers, places
	return supers
}

func (e *Element) reaches(target *Element, seen map[*Element]bool) bool {
	if e == target || seen[e] {
		return e == target
	}
	seen[e] = true
	return slices.ContainsFunc(e.supers, func(super Ref) bool { return super.reaches(target, seen) })
}

// Ancestors lists the element and all that it specializes, the nearest first, in terms of its own template parameters.
func (e *Element) Ancestors() []Ref {
	if e.resolved.ancestors {
		return e.ancestors
	}
	ancestors := []Ref{{Element: e}}
	if len(e.Supers()) > 0 {
		seen := map[*Element]bool{e: true}
		for i := 0; i < len(ancestors); i++ {
			for _, super := range ancestors[i].Supers() {
				if !seen[super.Element] {
					seen[super.Element], ancestors = true, append(ancestors, ancestors[i].Bind(super))
				}
			}
		}
	}
	// While some list of supertypes is half read, the answer may lack a part.
	e.ancestors, e.resolved.ancestors = ancestors, e.space.resolving == 0
	return ancestors
}

// Inherited lists a classifier's own and inherited members of a name, without those that others of them redefine.
func (r Ref) Inherited(name string) []Ref {
	var found []Ref
	for _, ancestor := range r.Ancestors() {
		for _, member := range ancestor.Own(name) {
			if member.Kind == Class {
				member.load()
			}
			found = append(found, r.Bind(ancestor).Member(member))
		}
	}
	if len(found) < 2 {
		return found
	}
	return slices.DeleteFunc(slices.Clone(found), func(old Ref) bool {
		return slices.ContainsFunc(found, func(newer Ref) bool { return Redefines(newer, old) })
	})
}

// Redefines reports whether one member takes the place of an inherited one. Both must be seen from one classifier.
func Redefines(newer, old Ref) bool {
	switch {
	case newer.Owner == old.Owner || newer.Kind != old.Kind || !newer.Owner.Specializes(old.Owner):
		return false
	case newer.Kind != Operation:
		return newer.Name == old.Name
	}
	return slices.Contains(newer.Redefined(), old.Element) || newer.Name == old.Name && SameParameters(newer, old)
}

// SameParameters reports whether the parameters of two operations or activities have the same types, in order.
func SameParameters(a, b Ref) bool {
	return slices.EqualFunc(a.Parameters, b.Parameters, func(x, y *Element) bool {
		return Same(a.Member(x).Type().Of, b.Member(y).Type().Of)
	})
}

// SameResult reports whether two operations or activities return the same type, or both nothing.
func SameResult(a, b Ref) bool {
	if a.Result == nil || b.Result == nil {
		return a.Result == b.Result
	}
	return Same(a.Member(a.Result).Type().Of, b.Member(b.Result).Type().Of)
}

// Redefined lists the operations that an operation names after `redefines`.
func (e *Element) Redefined() []*Element {
	if e.resolved.redefined || e.Written.Member == nil || e.Written.Feature == nil {
		return e.redefined
	}
	e.resolved.redefined = true
	place := Place{e.Owner, e.Written.Piece}
	for _, path := range e.Written.Feature.Redefines {
		if len(path.Segments) == 1 {
			for _, super := range e.Owner.Supers() {
				e.addRedefined(super.Inherited(path.Last().Text))
			}
			if len(e.redefined) > 0 {
				continue
			}
		}
		e.addRedefined(e.space.Resolve(place, path, Wanted{"operation", func(m *Element) bool { return m.Kind == Operation && m != e }}))
	}
	return e.redefined
}

func (e *Element) addRedefined(candidates []Ref) {
	for _, candidate := range candidates {
		if candidate.Kind == Operation && (len(candidates) == 1 || SameParameters(Ref{Element: e}, candidate)) {
			e.redefined = append(e.redefined, candidate.Element)
		}
	}
}

// Attributes lists a classifier's own attributes, and then the inherited ones.
func (r Ref) Attributes() []Ref {
	var all []Ref
	for _, ancestor := range r.Ancestors() {
		for _, attribute := range ancestor.Ends() {
			all = append(all, r.Bind(ancestor).Member(attribute))
		}
	}
	return all
}

// Reachable lists the association ends of a name that a value of a type can be navigated to.
func (s *Space) Reachable(from Ref, name string) []Ref {
	var found []Ref
	for _, end := range s.ends[name] {
		if ends := end.Owner.Ends(); len(ends) == 2 {
			near := ends[1-slices.Index(ends, end)].Typed().Of
			if !near.IsBroken() && Conforms(from, near) {
				found = append(found, Ref{Element: end})
			}
		}
	}
	if found == nil && s.adopted != nil && !from.IsAny() && from.CoreClass() != nil {
		return s.adoptRoles(from.CoreClass(), name)
	}
	return found
}

// FeatureNames lists the names that can follow a value of a type and a dot.
func (s *Space) FeatureNames(of Ref) []string {
	if of.IsAny() {
		return nil
	}
	var known []string
	for _, ancestor := range of.Ancestors() {
		for _, member := range ancestor.Members {
			known = append(known, member.Name)
		}
	}
	if class := of.CoreClass(); class != nil {
		known = append(known, class.FeatureNames()...)
	}
	return known
}

// Received is the signal of a reception, or of a `receive signal`. For any other element it is the zero Ref.
func (s *Space) Received(e *Element) Ref {
	switch {
	case e.Kind == Signal && e.Written.Member != nil && e.Written.Receive:
		return Ref{Element: e}
	case e.Kind == Reception && e.signal.IsAny():
		e.signal = s.One(Place{e.Owner, e.Written.Piece}, e.Written.Feature.Name, Only("signal", Signal))
	}
	return e.signal
}

// View is an inherited member as a classifier sees it, with the template arguments that it gives the member's owner.
func (e *Element) View(member *Element) Ref {
	for _, ancestor := range e.Ancestors() {
		if ancestor.Element == member.Owner {
			return ancestor.Member(member)
		}
	}
	return Ref{Element: member}
}

// Overrides reports whether the element is an operation that takes the place of an inherited one.
func (e *Element) Overrides(old *Element) bool {
	return e.Kind == Operation && (e.Name == old.Name || e.Redefined() != nil) && Redefines(Ref{Element: e}, e.Owner.View(old))
}
