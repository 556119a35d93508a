package comparison

import (
	"fmt"
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/source"
)

// dictionary leads from the elements of each of two models to their counterparts in the other.
type dictionary struct {
	types map[model.Type]model.Type
	ends  map[*model.Property]*model.Property
}

func (d *dictionary) class(of *model.Class) *model.Class {
	class, _ := d.types[of].(*model.Class)
	return class
}

// matching is the work of pairing the elements of a reference and of another model. Its sentences speak of the other as "it".
type matching struct {
	*dictionary
	reference, other  *model.Model
	mismatches, notes []string
	// renamed holds the element of the other model that a missing one was probably meant to be. It spares follow-up messages.
	renamed map[any]any
}

func match(reference, other *model.Model) *matching {
	m := &matching{reference: reference, other: other, renamed: map[any]any{}}
	m.dictionary = &dictionary{types: map[model.Type]model.Type{}, ends: map[*model.Property]*model.Property{}}
	m.enums()
	m.classes()
	for _, class := range reference.Classes {
		if twin := m.class(class); twin != nil {
			m.ancestors(class, twin)
			m.attributes(class, twin)
		}
	}
	m.associations()
	return m
}

func (m *matching) differ(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(m.mismatches, text) {
		m.mismatches = append(m.mismatches, text)
	}
}

// pairing is some elements of the two models, paired by name.
type pairing[T any] struct {
	pairs          [][2]T
	missing, extra []T
}

func pairByName[T model.Declaration](ours, theirs []T) (p pairing[T]) {
	p.extra = slices.Clone(theirs)
	for _, own := range ours {
		i := slices.IndexFunc(p.extra, func(other T) bool { return other.Called() == own.Called() })
		if i < 0 {
			p.missing = append(p.missing, own)
			continue
		}
		p.pairs = append(p.pairs, [2]T{own, p.extra[i]})
		p.extra = slices.Delete(p.extra, i, i+1)
	}
	return p
}

// nearest finds the extra element that stands for a missing one: by its spelling, or because nothing else is left. It may give -1.
func nearest[T model.Declaration](missing T, alone bool, extra []T) int {
	var names []string
	for _, e := range extra {
		names = append(names, e.Called())
	}
	if name, _ := source.Nearest(missing.Called(), names); name != "" {
		return slices.Index(names, name)
	}
	if alone && len(extra) == 1 {
		return 0
	}
	return -1
}

// reportUnpaired tells of what is missing, with the nearest name, and of what is extra.
func reportUnpaired[T model.Declaration](m *matching, p pairing[T], title func(T) string) {
	for _, lacking := range p.missing {
		i := nearest(lacking, len(p.missing) == 1, p.extra)
		if i < 0 {
			m.differ("it lacks the %s", title(lacking))
			continue
		}
		m.differ("it lacks the %s; the nearest name is %s", title(lacking), p.extra[i].Called())
		m.renamed[lacking] = p.extra[i]
		p.extra = slices.Delete(p.extra, i, i+1)
	}
	for _, added := range p.extra {
		m.differ("it adds the %s", title(added))
	}
}

func (m *matching) enums() {
	p := pairByName(m.reference.Enums, m.other.Enums)
	for _, pair := range p.pairs {
		m.types[pair[0]], m.types[pair[1]] = pair[1], pair[0]
		reportUnpaired(m, pairByName(pair[0].Literals, pair[1].Literals), func(l *model.Literal) string { return "literal " + l.Signature() })
	}
	reportUnpaired(m, p, func(e *model.Enum) string { return "enumeration " + e.Name })
}

func (m *matching) classes() {
	hasValues := func(list []*model.Class) []*model.Class {
		return slices.DeleteFunc(slices.Clone(list), func(c *model.Class) bool { return c.Kind == model.Signal })
	}
	p := pairByName(hasValues(m.reference.Classes), hasValues(m.other.Classes))
	for _, pair := range p.pairs {
		ours, theirs := pair[0], pair[1]
		m.types[ours], m.types[theirs] = theirs, ours
		if kindOf(ours) != kindOf(theirs) {
			m.differ("its %s is %s, but the reference's is %s", ours.Name, source.WithArticle(kindOf(theirs)), source.WithArticle(kindOf(ours)))
		}
	}
	// An abstract class has no objects of its own, so a model can do without it by repeating its features.
	aside := func(verb string) func(*model.Class) bool {
		return func(class *model.Class) bool {
			if class.Abstract && class.Kind == model.PlainClass {
				m.notes = append(m.notes, fmt.Sprintf("it %s the abstract class %s", verb, class.Name))
			}
			return class.Abstract && class.Kind == model.PlainClass
		}
	}
	p.missing = slices.DeleteFunc(p.missing, aside("lacks"))
	p.extra = slices.DeleteFunc(p.extra, aside("adds"))
	reportUnpaired(m, p, func(c *model.Class) string { return c.Kind.String() + " " + c.Name })
}

func kindOf(class *model.Class) string {
	switch {
	case class.Open:
		return "abstract class with no subclass"
	case class.Association != nil:
		return "association class"
	case class.Abstract && class.Kind != model.PlainClass:
		return "abstract " + class.Kind.String()
	}
	return class.Kind.String()
}

func (m *matching) ancestors(ours, theirs *model.Class) {
	for _, ancestor := range ours.Lineage() {
		if twin := m.class(ancestor); twin != nil && !theirs.Is(twin) {
			m.differ("it lacks the generalization %s < %s", ours.Name, ancestor.Name)
		}
	}
	for _, ancestor := range theirs.Lineage() {
		if twin := m.class(ancestor); twin != nil && !ours.Is(twin) {
			m.differ("it adds the generalization %s < %s", ours.Name, ancestor.Name)
		}
	}
}

// attributes compares what the objects of a class store, wherever that is declared.
func (m *matching) attributes(ours, theirs *model.Class) {
	if ours.Abstract && theirs.Abstract {
		return
	}
	p := pairByName(ours.AllAttributes(), theirs.AllAttributes())
	for _, pair := range p.pairs {
		own, other := pair[0], pair[1]
		switch {
		case own.Derive != nil && other.Derive != nil:
		case own.Derive != nil:
			m.differ("it stores %s, which the reference derives", other.FullName())
		case other.Derive != nil:
			m.differ("it derives %s, which the reference stores", other.FullName())
		case m.typeText(own) != m.typeText(other):
			m.differ("its %s is of type %s, but the reference's is of type %s", other.FullName(), m.typeText(other), m.typeText(own))
		}
	}
	for _, lacking := range p.missing {
		if note := "it lacks the derived attribute " + lacking.FullName(); lacking.Derive != nil && !slices.Contains(m.notes, note) {
			m.notes = append(m.notes, note)
		}
	}
	derived := func(a *model.Property) bool { return a.Derive != nil }
	p.missing, p.extra = slices.DeleteFunc(p.missing, derived), slices.DeleteFunc(p.extra, derived)
	reportUnpaired(m, p, func(a *model.Property) string { return "attribute " + a.FullName() })
}

// typeText writes an attribute's type. One that is many-valued cannot be null or hold null, so it differs from a plain collection.
func (m *matching) typeText(attribute *model.Property) string {
	text := attribute.Type.String()
	if meant, renamed := m.renamed[attribute.Type].(model.Type); renamed {
		text = meant.String()
	}
	if attribute.ManyValued() {
		text += " without null"
	}
	return text
}

// private reports whether an association only gives a name to an expression, so that it is no part of a state.
func private(a *model.Association) bool {
	return a.DerivedEnd() != nil && a.Class == nil && !entangled(a)
}

// entangled reports whether an association shares links with another.
func entangled(a *model.Association) bool {
	inherits := a.Class != nil && slices.ContainsFunc(a.Class.Lineage()[1:], func(c *model.Class) bool { return c.Association != nil })
	return inherits || a.IsUnion() || len(a.Specials)+len(a.Subsetters) > 0 ||
		slices.ContainsFunc(a.Ends, func(end *model.Property) bool { return len(end.Subsets)+len(end.Redefined) > 0 })
}

// associations pairs them by their ends. Their own names only choose among several that fit.
func (m *matching) associations() {
	missing := slices.DeleteFunc(slices.Clone(m.reference.Associations), private)
	extra := slices.DeleteFunc(slices.Clone(m.other.Associations), private)
	pairOff := func(fits func(ours, theirs *model.Association) bool) {
		missing = slices.DeleteFunc(missing, func(ours *model.Association) bool {
			i := slices.IndexFunc(extra, func(theirs *model.Association) bool { return fits(ours, theirs) })
			if i >= 0 {
				m.association(ours, extra[i])
				extra = slices.Delete(extra, i, i+1)
			}
			return i >= 0
		})
	}
	linesUp := func(alike func(ours, theirs *model.Property) bool) func(ours, theirs *model.Association) bool {
		return func(ours, theirs *model.Association) bool { return lineUp(ours, theirs, alike) != nil }
	}
	pairOff(func(ours, theirs *model.Association) bool {
		return ours.Name == theirs.Name && linesUp(m.sameEnd)(ours, theirs)
	})
	pairOff(linesUp(m.sameEnd))
	pairOff(linesUp(sameRole))
	pairOff(func(ours, theirs *model.Association) bool {
		return ours.Name == theirs.Name && linesUp(m.sameClass)(ours, theirs)
	})
	pairOff(linesUp(m.sameClass))
	for _, a := range missing {
		m.differ("it lacks the %s", describe(a))
	}
	for _, a := range extra {
		m.differ("it adds the %s", describe(a))
	}
	for _, a := range m.reference.Associations {
		if private(a) && !slices.ContainsFunc(m.other.Associations, func(b *model.Association) bool { return linesUp(sameRole)(a, b) }) {
			m.notes = append(m.notes, "it lacks the derived "+describe(a))
		}
	}
}

func describe(a *model.Association) string {
	var ends []string
	for _, end := range a.Ends {
		ends = append(ends, fmt.Sprintf("%s (role %s)", end.Type, end.Name))
	}
	return "association " + a.FullName() + " between " + source.List(ends, "and", 6)
}

// sameRole lets a name that nobody wrote stand for any.
func sameRole(ours, theirs *model.Property) bool {
	return ours.Name == theirs.Name || ours.Implicit || theirs.Implicit
}

func (m *matching) sameClass(ours, theirs *model.Property) bool {
	return m.types[ours.Type] == theirs.Type || m.renamed[ours.Type] == theirs.Type
}

func (m *matching) sameEnd(ours, theirs *model.Property) bool {
	return sameRole(ours, theirs) && m.sameClass(ours, theirs) && (ours.Name == theirs.Name || !bothWaysImplicit(ours, theirs))
}

// bothWaysImplicit reports whether two one-way references would be lined up against each other, so that no written name is shared.
func bothWaysImplicit(ours, theirs *model.Property) bool {
	binary := len(ours.Association.Ends) == 2 && len(theirs.Association.Ends) == 2
	return binary && (ours.Implicit && theirs.Opposite().Implicit || theirs.Implicit && ours.Opposite().Implicit)
}

// lineUp gives, for each of our ends, one of theirs that is alike; or nil. Ends of one name go together first.
func lineUp(ours, theirs *model.Association, alike func(ours, theirs *model.Property) bool) []*model.Property {
	if len(ours.Ends) != len(theirs.Ends) {
		return nil
	}
	lined := make([]*model.Property, len(ours.Ends))
	for _, byName := range []bool{true, false} {
		for i, own := range ours.Ends {
			for _, end := range theirs.Ends {
				if lined[i] == nil && !slices.Contains(lined, end) && alike(own, end) && (!byName || own.Name == end.Name) {
					lined[i] = end
				}
			}
		}
	}
	if slices.Contains(lined, nil) {
		return nil
	}
	return lined
}

func (m *matching) association(ours, theirs *model.Association) {
	var lined []*model.Property
	for _, alike := range []func(ours, theirs *model.Property) bool{m.sameEnd, m.sameClass, sameRole} {
		if lined == nil {
			lined = lineUp(ours, theirs, alike)
		}
	}
	bothPlain := ours.Class == nil && theirs.Class == nil
	bothClasses := ours.Class != nil && theirs.Class != nil
	if !bothPlain && (!bothClasses || m.class(ours.Class) != theirs.Class && m.renamed[ours.Class] != theirs.Class) {
		m.differ("its %s and the reference's %s are not of the same association class", theirs.FullName(), ours.FullName())
	}
	for i, own := range ours.Ends {
		end := lined[i]
		m.ends[own], m.ends[end] = end, own
		switch {
		case !m.sameClass(own, end):
			m.differ("its %s is of the class %s, but the reference's is of %s", end.FullName(), end.Type, own.Type)
		case !m.sameEnd(own, end):
			m.differ("it lacks the role %s; the nearest name is %s", own.FullName(), end.Name)
		case traits(own) != traits(end):
			m.differ("its %s is %s, but the reference's is %s", end.FullName(), traits(end), traits(own))
		}
	}
}

// traits writes what an end adds to a state besides its links.
func traits(end *model.Property) string {
	words := []string{"unordered"}
	if end.Ordered {
		words[0] = "ordered"
	}
	if end.Repeats() {
		words = append(words, "nonunique")
	}
	if end.Association.Computed() {
		words = append(words, "derived")
	}
	var keys []string
	for _, qualifier := range end.Qualifiers {
		keys = append(keys, qualifier.Type.String())
	}
	if keys != nil {
		words = append(words, "qualified by "+strings.Join(keys, ", "))
	}
	return source.List(words, "and", 4)
}
