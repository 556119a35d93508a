package model

import (
	"slices"
	"strings"
)

// AssociationKind says whether the first end is a whole and the second its part.
type AssociationKind uint8

// The kinds of association.
const (
	PlainAssociation AssociationKind = iota
	Aggregation
	Composition
)

func (k AssociationKind) String() string {
	return [...]string{"association", "aggregation", "composition"}[k]
}

// Association relates two or more classes.
type Association struct {
	Named
	Kind AssociationKind
	Ends []*Property
	// Reversed says that the two ends are declared the other way round, with the part before the whole.
	Reversed bool
	// Class is set for an association class.
	Class *Class
	// LinksOnce says that the notation allows no second link between the same objects, whatever the ends declare.
	LinksOnce bool

	// Specials are the associations that redefine or specialise this one. Their links are its links too.
	Specials []View
	// Subsetters are the associations with an end that subsets one of this one's.
	Subsetters []View
}

// View lines the ends of an association up with those of a more general one.
type View struct {
	Association *Association
	// Ends[i] is the index of the end that stands for end i of the general association.
	Ends []int
}

// Align lines up two associations, given one pair of ends. It gives nil if the classes do not fit.
func Align(general, special *Association, generalEnd, specialEnd int) *View {
	if len(general.Ends) != len(special.Ends) {
		return nil
	}
	view := &View{Association: special}
	for i := range special.Ends {
		if i != specialEnd {
			view.Ends = append(view.Ends, i)
		}
	}
	view.Ends = slices.Insert(view.Ends, generalEnd, specialEnd)
	for i, end := range general.Ends {
		if !Conforms(special.Ends[view.Ends[i]].Type, end.Type) {
			return nil
		}
	}
	return view
}

// AddView adds a view to a list, unless that has one of the same association.
func AddView(views []View, view *View) []View {
	if slices.ContainsFunc(views, func(v View) bool { return v.Association == view.Association }) {
		return views
	}
	return append(views, *view)
}

// Reference is the Ecore reference that declares the association, or nil.
func (a *Association) Reference() *Property {
	if len(a.Ends) == 2 && a.Ends[1].Owner != nil && a.Ends[1].At == a.At {
		return a.Ends[1]
	}
	return nil
}

// FullName is how a message names the association: by its name, or as "Class::reference".
func (a *Association) FullName() string {
	if reference := a.Reference(); reference != nil {
		return reference.FullName()
	}
	return a.Name
}

// Signature is the declaration in one line.
func (a *Association) Signature() string {
	ends := make([]string, len(a.Ends))
	for i, end := range a.Ends {
		ends[i] = end.Type.String() + "[" + end.Multiplicity.String() + "] role " + end.Name
	}
	return a.Kind.String() + " " + a.Name + " between " + strings.Join(ends, ", ")
}

// Repeats reports whether the same objects can be linked more than once: so they can, in UML, if one end is not unique.
func (a *Association) Repeats() bool {
	return !a.LinksOnce && slices.ContainsFunc(a.Ends, func(end *Property) bool { return end.NonUnique && end.ManyValued() })
}

// Qualified reports whether an end has qualifiers.
func (a *Association) Qualified() bool {
	return slices.ContainsFunc(a.Ends, func(end *Property) bool { return len(end.Qualifiers) > 0 })
}

// DerivedEnd is the end whose expression gives the association's links, or nil.
func (a *Association) DerivedEnd() *Property {
	for _, end := range a.Ends {
		if end.Derive != nil {
			return end
		}
	}
	return nil
}

// IsUnion reports whether the association's links are just those of its subsetters.
func (a *Association) IsUnion() bool {
	return slices.ContainsFunc(a.Ends, func(end *Property) bool { return end.Union })
}

// Computed reports whether the association has no links of its own.
func (a *Association) Computed() bool { return a.IsUnion() || a.DerivedEnd() != nil }

// Simple reports whether the association has its own links and no others.
func (a *Association) Simple() bool { return len(a.Specials) == 0 && !a.Computed() }

// SimpleBinary reports whether it is Simple, has two ends, and is no class.
func (a *Association) SimpleBinary() bool { return a.Simple() && len(a.Ends) == 2 && a.Class == nil }

// Sources lists the associations whose links, stored or derived, make up this one's.
func (a *Association) Sources() []View {
	identity := make([]int, len(a.Ends))
	for i := range identity {
		identity[i] = i
	}
	views := []View{{a, identity}}
	for i := 0; i < len(views); i++ {
		general := views[i]
		below := general.Association.Specials
		if general.Association.IsUnion() {
			below = slices.Concat(below, general.Association.Subsetters)
		}
		for _, special := range below {
			view := View{special.Association, make([]int, len(a.Ends))}
			for end, generalEnd := range general.Ends {
				view.Ends[end] = special.Ends[generalEnd]
			}
			if !slices.ContainsFunc(views, view.equal) {
				views = append(views, view)
			}
		}
	}
	return slices.DeleteFunc(views, func(v View) bool { return v.Association.IsUnion() })
}

func (v View) equal(other View) bool {
	return v.Association == other.Association && slices.Equal(v.Ends, other.Ends)
}

// Generalises reports whether other redefines or subsets the association, directly or not.
func (a *Association) Generalises(other *Association) bool {
	below := []*Association{a}
	for i := 0; i < len(below); i++ {
		for _, view := range slices.Concat(below[i].Specials, below[i].Subsetters) {
			if !slices.Contains(below, view.Association) {
				below = append(below, view.Association)
			}
		}
	}
	return slices.Contains(below[1:], other)
}
