package consistency

import (
	"slices"

	"umlls/analysis/engine/bounds"
	"umlls/analysis/engine/constraint"
	"umlls/lang/core/model"
)

// group is some constraints that share no property with the others of their island. With the objects fixed, it can be solved alone.
type group struct {
	members constraints
	reads   *constraint.Footprint
	// concrete holds the classes whose direct instances it can touch.
	concrete []*model.Class
	// meaning is kept for the cache, which asks for it in each round.
	meaning *key
}

// newGroup counts what any goals read as read by the group.
func newGroup(members constraints, goals ...goal) *group {
	reads := footprintOf(members, goals...)
	return &group{members: members, reads: reads, concrete: concreteIn(reads)}
}

func membersOf(groups []*group) (members constraints) {
	for _, g := range groups {
		members = append(members, g.members...)
	}
	return members
}

// division is an island's groups, and the plain associations that none of them reads.
type division struct {
	groups []*group
	plain  []*model.Association
	// families joins each class to its superclasses.
	families partition
}

func (place *island) division() *division {
	if place.divided == nil {
		place.divided = &division{families: hierarchies(place.classes)}
		place.divided.add(place.binding)
	}
	return place.divided
}

// without gives an island less some constraints. Only the groups that lose a member are divided again.
func (place *island) without(gone constraints) *island {
	rest := &island{classes: place.classes, binding: bounds.Without(place.binding, gone), idle: place.idle}
	old := place.divided
	if old == nil {
		return rest
	}
	var lost constraint.Set[constraint.Constraint]
	lost.Add(gone...)
	isLost := func(a *model.Association) bool { return lost.Has(constraint.Constraint{Association: a}) }
	rest.divided = &division{families: old.families, plain: slices.DeleteFunc(slices.Clone(old.plain), isLost)}
	for _, g := range old.groups {
		if slices.ContainsFunc(g.members, lost.Has) {
			rest.divided.add(bounds.Without(g.members, gone))
		} else {
			rest.divided.groups = append(rest.divided.groups, g)
		}
	}
	return rest
}

// wholeOrPart joins the associations whose wholes and parts can be the same objects.
type wholeOrPart struct{ hierarchy any }

// add divides some constraints that share no property with those that are there.
func (d *division) add(list constraints) {
	read := entangled(list)
	p := partition{}
	var solved constraints
	for _, c := range list {
		if a := c.Association; a != nil && !read.Has(a) {
			d.plain = append(d.plain, a)
			continue
		}
		// A number is a cheaper key than a constraint.
		n := len(solved)
		solved = append(solved, c)
		footprint := constraint.FootprintOf(c)
		for _, attribute := range footprint.Attributes {
			p.join(n, attribute)
		}
		for _, a := range footprint.Associations {
			p.join(n, a)
			if a.Kind != model.PlainAssociation {
				p.join(n, wholeOrPart{d.families.root(a.Ends[0].Class())})
				p.join(n, wholeOrPart{d.families.root(a.Ends[1].Class())})
			}
		}
	}
	var lists []constraints
	index := map[any]int{}
	for n, c := range solved {
		root := p.root(n)
		if _, known := index[root]; !known {
			index[root] = len(lists)
			lists = append(lists, nil)
		}
		lists[index[root]] = append(lists[index[root]], c)
	}
	for _, members := range lists {
		d.groups = append(d.groups, newGroup(members))
	}
}
