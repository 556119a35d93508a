package consistency

import (
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// showcase shares out some traits among several states, so that together they show all.
type showcase struct {
	*query
	unseen []smt.Bool
	share  int
	// filled says that each attribute has a value.
	filled smt.Bool
}

func (c *showcase) plan(f *constraint.Footprint, attributes []*model.Property, states int) {
	c.unseen = c.traits(f, attributes)
	c.share = len(c.unseen)/states + 1
	for _, attribute := range attributes {
		for _, atom := range c.Could(attribute.Owner) {
			c.filled = c.And(c.filled, c.Initial.Get(atom, attribute).Null.Not())
		}
	}
}

// traits lists the cases that a reader of several states wants to have seen: at each end an object with some partner,
// with several and with none, and each literal and truth value of each attribute.
func (q *query) traits(f *constraint.Footprint, attributes []*model.Property) []smt.Bool {
	some := func(class *model.Class, has func(atom int) smt.Bool) (found smt.Bool) {
		for _, atom := range q.Could(class) {
			found = q.Or(found, q.And(q.Initial.Is(atom, class), has(atom)))
		}
		return found
	}
	var all []smt.Bool
	for _, partners := range []model.Interval{{Lower: 1, Upper: model.Many}, {Lower: 2, Upper: model.Many}, {}} {
		for _, a := range f.Associations {
			for _, near := range a.Ends {
				if a.Simple() && len(a.Ends) == 2 && near.Opposite().Multiplicity.Upper() >= partners.Lower {
					all = append(all, some(near.Class(), func(atom int) smt.Bool {
						return q.Values.Counted(q.Initial.Partners(atom, near), model.Multiplicity{partners}).Must
					}))
				}
			}
		}
	}
	for _, attribute := range attributes {
		having := func(is func(encode.Value) smt.Bool) {
			all = append(all, some(attribute.Owner, func(atom int) smt.Bool { return is(q.Initial.Get(atom, attribute)) }))
		}
		if enum, isEnum := attribute.Type.(*model.Enum); isEnum {
			for literal := range enum.Literals {
				having(func(v encode.Value) smt.Bool { return v.Is(literal) })
			}
		} else if attribute.Type == model.Boolean {
			having(func(v encode.Value) smt.Bool { return q.And(v.Null.Not(), v.Bool) })
			having(func(v encode.Value) smt.Bool { return q.And(v.Null.Not(), v.Bool.Not()) })
		}
	}
	return all
}

// maxTraitChecks bounds the checks for one state.
const maxTraitChecks = 40

// next follows a check that found a state with some facts. It asks for one with values and with a share of the unseen traits,
// as far as there is one, and gives all that holds in it. It drops each trait that it finds impossible.
func (c *showcase) next(facts []smt.Bool) ([]smt.Bool, *smt.Model) {
	defer func(limits smt.Limits) { c.solver.Limits = limits }(c.solver.Limits)
	c.solver.Limits.Conflicts = maxShrinkConflicts / 4
	found := c.solver.Model()
	grant := func(wish smt.Bool) bool {
		more := append(slices.Clip(facts), wish)
		if !found.Bool(wish) {
			if c.solver.Check(c.ctx, more...) != smt.Sat {
				return false
			}
			found = c.solver.Model()
		}
		facts = more
		return true
	}
	grant(c.filled)
	shown := 0
	for _, trait := range slices.Clone(c.unseen[:min(len(c.unseen), maxTraitChecks)]) {
		switch {
		case shown == c.share:
		case grant(trait):
			shown++
		case shown == 0:
			c.unseen = slices.DeleteFunc(c.unseen, func(other smt.Bool) bool { return other == trait })
		}
	}
	return facts, found
}
