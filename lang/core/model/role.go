package model

import (
	"strings"

	"umlls/lang/source"
)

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
