package consistency

import (
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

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

// showing follows a check that found a state with some facts. It asks for one with a few more traits, if there is one,
// and gives all that holds in it. It drops each trait that it finds impossible.
func (q *query) showing(facts []smt.Bool, unseen *[]smt.Bool, most int) ([]smt.Bool, *smt.Model) {
	defer func(limits smt.Limits) { q.solver.Limits = limits }(q.solver.Limits)
	q.solver.Limits.Conflicts = maxShrinkConflicts / 4
	found, asked := q.solver.Model(), len(facts)
	for _, trait := range slices.Clone((*unseen)[:min(len(*unseen), maxTraitChecks)]) {
		more := append(slices.Clip(facts), trait)
		switch {
		case len(facts) == asked+most:
		case q.solver.Check(q.ctx, more...) == smt.Sat:
			facts, found = more, q.solver.Model()
		case len(facts) == asked:
			*unseen = slices.DeleteFunc(*unseen, func(other smt.Bool) bool { return other == trait })
		}
	}
	return facts, found
}
