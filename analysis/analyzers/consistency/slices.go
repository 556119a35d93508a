package consistency

import (
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/model"
)

// partition groups things that are joined, directly or not.
type partition map[any]any

func (p partition) root(thing any) any {
	for {
		parent, joined := p[thing]
		if !joined {
			return thing
		}
		if grandparent, ok := p[parent]; ok {
			p[thing] = grandparent
		}
		thing = parent
	}
}

func (p partition) join(a, b any) {
	a, b = p.root(a), p.root(b)
	if a != b {
		p[a] = b
	}
}

// hierarchies joins each class to its superclasses.
func hierarchies(classes []*model.Class) partition {
	p := partition{}
	for _, class := range classes {
		for _, super := range class.Supers {
			p.join(class, super.Class)
		}
	}
	return p
}

// island is some classes with all that constrains their objects. Valid states of two islands can be put side by side.
type island struct {
	classes []*model.Class
	// binding holds the constraints that a state must be built for, and idle the associations that it can leave without links.
	binding constraints
	idle    []*model.Association
	// divided is nil until the groups are asked for.
	divided *division
}

// isPlain reports whether counts alone decide if an association's links can be laid.
func isPlain(a *model.Association) bool {
	if len(a.Ends) != 2 || a.Kind != model.PlainAssociation || a.Class != nil || !a.Simple() || a.Subsetters != nil {
		return false
	}
	return !slices.ContainsFunc(a.Ends, func(end *model.Property) bool {
		return len(end.Multiplicity) > 1 || end.Qualifiers != nil || end.Subsets != nil || end.Redefined != nil
	})
}

// demandsLinks reports whether a state could break an association's constraints without storing any link of it.
func demandsLinks(a *model.Association) bool {
	return a.Class != nil || slices.ContainsFunc(a.Ends, func(end *model.Property) bool {
		derivedSubset := end.Derive != nil && (end.Subsets != nil || end.Redefined != nil || end.Opposite().Subsets != nil)
		return end.Multiplicity.Lower() > 0 || derivedSubset || a.DerivedEnd() != nil && !end.Multiplicity.Free()
	})
}

// entangled is the footprint of all the constraints that need a solver.
func entangled(list constraints) *constraint.Footprint {
	return constraint.FootprintOf(slices.DeleteFunc(slices.Clone(list), func(c constraint.Constraint) bool {
		return c.Association != nil && (isPlain(c.Association) || !demandsLinks(c.Association))
	})...)
}

func islandsOf(classes []*model.Class, list constraints) []*island {
	p := hierarchies(classes)
	read := entangled(list)
	anchors := make([]*model.Class, len(list))
	binds := func(c constraint.Constraint) bool {
		return c.Association == nil || read.Has(c.Association) || demandsLinks(c.Association)
	}
	for i, c := range list {
		var touched []*model.Class
		if a := c.Association; a != nil && (isPlain(a) || !binds(c)) {
			touched = []*model.Class{a.Ends[0].Class(), a.Ends[1].Class()}
		} else {
			touched = constraint.FootprintOf(c).Classes
		}
		anchors[i] = touched[0]
		if binds(c) {
			for _, class := range touched[1:] {
				p.join(class, touched[0])
			}
		}
	}
	var islands []*island
	byRoot := map[any]*island{}
	of := func(class *model.Class) *island {
		root := p.root(class)
		if byRoot[root] == nil {
			byRoot[root] = &island{}
			islands = append(islands, byRoot[root])
		}
		return byRoot[root]
	}
	for _, class := range classes {
		of(class).classes = append(of(class).classes, class)
	}
	for i, c := range list {
		place := of(anchors[i])
		if binds(c) {
			place.binding = append(place.binding, c)
		} else {
			place.idle = append(place.idle, c.Association)
		}
	}
	return islands
}
