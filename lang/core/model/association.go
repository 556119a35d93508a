package model

import (
	"slices"
	"strings"

	"umlls/lang/source"
)

// Property is an attribute or an association end.
type Property struct {
	Named
	// Type is, for an end, its class. An attribute that holds at most one value has a plain type, and null
	// means no value. One that holds several has a collection type, and reads as empty while it is unset.
	Type Type

	Owner  *Class // for an attribute, and for an end that is a feature of its class alone, as an Ecore reference is
	Init   *Code
	Derive *Code // over self, or for an end over the objects at the other ends

	// Multiplicity counts an end's links or an attribute's values. It is nil for an attribute
	// of a notation that gives it none, as USE: that may be null, whatever its type.
	Multiplicity Multiplicity
	// MultiplicityAt is the text between the brackets or, if there are none, the empty span where they would go.
	MultiplicityAt source.Span
	// SetMultiplicity gives the edits that change the multiplicity, in a notation that writes it in no brackets.
	// It gives none if that cannot be written.
	SetMultiplicity func(Multiplicity) []source.Edit
	// CountsNull says that a null in an attribute's list counts as a value, as it does in EMF.
	CountsNull bool
	// Range, if set, holds the Integers that an attribute's declared type has.
	Range *Range
	// Static marks a property that has one value for all objects. Its front end gives the invariant that says so.
	Static bool

	Association *Association // for an end
	Index       int
	Ordered     bool
	Union       bool
	// NonUnique makes an end read as a Bag or a Sequence. Repeats says whether it can hold an object twice.
	NonUnique bool
	// Supplied marks a property that is derived by code which the model does not hold.
	Supplied bool
	// Implicit marks an end that nobody declared: the way back along a one-way reference.
	Implicit bool
	// Qualifiers are the keys by which an object at this end tells its links apart.
	Qualifiers []*Variable
	Subsets    []*Property
	Redefined  []*Property
}

// Unchangeable is the SetMultiplicity of a property whose multiplicity no text says.
func Unchangeable(Multiplicity) []source.Edit { return nil }

// Class is the class at an association end.
func (p *Property) Class() *Class {
	class, _ := p.Type.(*Class)
	return class
}

// ManyValued reports whether the property's multiplicity allows more than one value.
func (p *Property) ManyValued() bool { return p.Multiplicity.Upper() > 1 }

// AllowsAll reports whether an attribute may hold any number of any values of its type.
func (p *Property) AllowsAll() bool {
	return p.Multiplicity == nil || p.Multiplicity.Free() && p.Range == nil
}

// Repeats reports whether an end holds a partner once for each of several links, so that its multiplicity counts
// links. Any other end holds and counts each partner once.
func (p *Property) Repeats() bool {
	return p.NonUnique && p.Association != nil && p.Association.Repeats()
}

// Opposite is the other end of a binary association.
func (p *Property) Opposite() *Property { return p.Association.Ends[1-p.Index] }

// Role makes the role that leads to an end of a binary association.
func (p *Property) Role() *Role {
	return &Role{Name: p.Name, Association: p.Association, From: 1 - p.Index, To: p.Index}
}

// FullName is "Class::attribute", "Class::reference" or "Association::role".
func (p *Property) FullName() string {
	if p.Owner == nil {
		return p.Association.Name + "::" + p.Name
	}
	return p.Owner.Name + "::" + p.Name
}

// Signature is the declaration in one line.
func (p *Property) Signature() string {
	text := p.FullName() + " : " + p.Type.String()
	if p.Association != nil || p.Multiplicity != nil && !p.Multiplicity.IsOne() {
		text += "[" + p.Multiplicity.String() + "]"
	}
	if p.Ordered {
		text += " ordered"
	}
	if p.Repeats() {
		text += " nonunique"
	}
	if p.Derive != nil {
		text += " derived = " + p.Derive.Expr.Span().Excerpt(80)
	}
	return text
}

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

// LinkObject stands in a Role for the object of an association class, in place of an end's index.
const LinkObject = -1

// Role is one way to navigate an association: from one end, or the link object, to another.
type Role struct {
	Name        string
	Association *Association
	From, To    int
}

// Target is the class that the role leads to.
func (r *Role) Target() *Class {
	if r.To == LinkObject {
		return r.Association.Class
	}
	return r.Association.Ends[r.To].Class()
}

// Symbol is the declaration that gives the role its name.
func (r *Role) Symbol() source.Symbol {
	if r.To == LinkObject {
		return r.Association.Class
	}
	return r.Association.Ends[r.To]
}

// Qualifiers are the keys that a navigation along the role may give.
func (r *Role) Qualifiers() []*Variable {
	if r.From == LinkObject {
		return nil
	}
	return r.Association.Ends[r.From].Qualifiers
}

// Shape says what a navigation along the role gives: a single object, or a collection of some kind.
func (r *Role) Shape(qualified bool) (kind Kind, single bool) {
	ends := r.Association.Ends
	switch {
	case r.From == LinkObject:
		return Set, true
	case len(ends) > 2:
		return KindOf(r.To != LinkObject && ends[r.To].Ordered, true), false
	}
	far := ends[1-r.From]
	if len(r.Qualifiers()) > 0 && !qualified {
		return KindOf(far.Ordered, false), false
	}
	if r.To == LinkObject && r.Association.Repeats() && !far.NonUnique {
		// The multiplicity counts partners, and each can have several link objects.
		return KindOf(far.Ordered, true), false
	}
	// An object that the far end knows under several keys is linked to it several times.
	return KindOf(far.Ordered, !far.NonUnique && (qualified || len(far.Qualifiers) == 0)), far.Multiplicity.Upper() <= 1
}

// Type is that of a navigation along the role which gives no qualifiers.
func (r *Role) Type() Type {
	if kind, single := r.Shape(false); !single {
		return CollectionOf(kind, r.Target())
	}
	return r.Target()
}

// Connect adds the association's roles to the classes at its ends. linkName names the step to the link object.
// Ends that are inherited have their roles already.
func (a *Association) Connect(linkName string, inherited bool) {
	for from, start := range a.Ends {
		for to, end := range a.Ends {
			if from != to && !inherited {
				start.Class().AddRole(&Role{end.Name, a, from, to})
			}
		}
		if a.Class != nil {
			start.Class().AddRole(&Role{linkName, a, from, LinkObject})
		}
		if a.Class != nil && !inherited {
			a.Class.AddRole(&Role{start.Name, a, LinkObject, from})
		}
	}
}

// RoleName is the role that an end gets if it names none.
func RoleName(class string) string {
	return source.Small(class[strings.LastIndex(class, "#")+1:])
}
