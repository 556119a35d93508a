package consistency

import (
	"context"
	"slices"

	"umlls/analysis/engine/bounds"
	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// provedConflict completes the core of a proof. closed, which may be nil, is a query with its constraints whose states spare some proofs.
func provedConflict(ctx context.Context, closed *query, g goal, core constraints) *conflict {
	ruledOut := func(list constraints, g goal) proof {
		if closed != nil && g.class != nil &&
			closed.selectors.Check(ctx, closed.solver, list, closed.Initial.Inhabited(g.class)) == smt.Sat {
			return proof{}
		}
		return prove(ctx, list, g, nil)
	}
	// A core is minimal for one open formula, but a proof with other choices may do with less.
	for _, member := range slices.Backward(core) {
		if len(core) <= maxSharpened && slices.Contains(core, member) {
			if fewer := ruledOut(bounds.Without(core, constraints{member}), g); fewer.proved {
				core = fewer.core()
			}
		}
	}
	found := &conflict{members: slices.Clone(core)}
	if g.class != nil {
		found.dead = []*model.Class{g.class}
		for _, class := range footprintOf(core).Classes {
			if class != g.class && len(found.dead) <= maxProofAtoms && ruledOut(core, goal{class: class}).proved {
				found.dead = append(found.dead, class)
			}
		}
	}
	found.members = append(found.members, generalizationsFor(ctx, core, g)...)
	constraint.Sort(found.members)
	return found
}

// generalizationsFor finds those that the core of a proof needs.
func generalizationsFor(ctx context.Context, core constraints, g goal) constraints {
	heirs := inheritanceIn(core, g)
	if heirs == nil {
		return nil
	}
	if again := prove(ctx, core, g, heirs); again.proved {
		return again.last.generalizations(core, g)
	}
	return allGeneralizations(core, g)
}

// unprovedConflict completes a core that no state within some sizes meets.
func unprovedConflict(ctx context.Context, g goal, core constraints, within sizes) *conflict {
	found := &conflict{members: slices.Clone(core), within: encode.Counts{}}
	footprint := footprintOf(core, g)
	for _, class := range concreteIn(footprint) {
		found.within[class] = within.objects[class]
	}
	if g.class != nil {
		found.dead = []*model.Class{g.class}
	}
	if heirs := inheritanceIn(core, g); heirs != nil {
		needed := allGeneralizations(core, g)
		if scope, err := within.scope(footprint); err == nil {
			if q, err := newQuery(ctx, scope, core, []goal{g}, heirs); err == nil {
				needed = q.generalizations(core, g)
			}
		}
		found.members = append(found.members, needed...)
	}
	constraint.Sort(found.members)
	return found
}

// maxSharpened is the longest core whose members are each tried by a proof of their own.
const maxSharpened = 30

// sharpened gives a conflict among the counts, or a smaller one among its members. The counts see only a part of an invariant.
func (c *checker) sharpened(counted *bounds.Conflict) *conflict {
	members := slices.DeleteFunc(slices.Clone(counted.Members), func(member constraint.Constraint) bool { return member.Sub != nil })
	hasInvariant := slices.ContainsFunc(members, func(member constraint.Constraint) bool { return member.Invariant != nil })
	if hasInvariant && len(members) > 1 && len(members) <= maxSharpened {
		g := goal{class: counted.Dead[0]}
		for _, member := range members {
			if fewer := prove(c.ctx, bounds.Without(members, constraints{member}), g, nil); fewer.proved {
				return provedConflict(c.ctx, nil, g, fewer.core())
			}
		}
	}
	return &conflict{members: counted.Members, dead: counted.Dead, counted: counted}
}

// namedIn lists the classes that a core and its goal speak of.
func namedIn(core constraints, g goal) *constraint.Set[*model.Class] {
	footprint := footprintOf(core, g)
	named := &constraint.Set[*model.Class]{}
	named.Add(footprint.Classes...)
	for _, root := range footprint.Roots() {
		expr.Walk(root, func(x expr.Expr) {
			if test, ok := x.(*expr.TypeTest); ok && model.ObjectClass(test.Target) != nil {
				named.Add(model.ObjectClass(test.Target))
			}
		})
	}
	return named
}

// allGeneralizations lists those that lie between the classes that a core names.
func allGeneralizations(core constraints, g goal) constraints {
	named := namedIn(core, g)
	var all constraint.Set[constraint.Constraint]
	for _, class := range named.List {
		for _, sub := range class.Lineage() {
			for _, super := range sub.Supers {
				if slices.ContainsFunc(super.Class.Lineage(), named.Has) {
					all.Add(constraint.Constraint{Sub: sub, Super: super.Class})
				}
			}
		}
	}
	return all.List
}

// inheritanceIn gives a switch to each of allGeneralizations, or is nil if there are none.
// A subclass that the core does not name simply goes with its superclasses.
func inheritanceIn(core constraints, g goal) inheritance {
	if allGeneralizations(core, g) == nil {
		return nil
	}
	named := namedIn(core, g)
	return func(selectors *constraint.Selectors) encode.Reach {
		return func(own, class *model.Class) smt.Bool {
			for _, nearest := range own.Lineage() {
				if named.Has(nearest) && nearest.Is(class) {
					return selectors.Inherits(nearest, class)
				}
			}
			return smt.True
		}
	}
}

// generalizations finds those that a core needs, in a query that has switches for them and no solution.
func (q *query) generalizations(core constraints, g goal) constraints {
	for _, member := range core {
		q.solver.Assert(q.selectors.Of(member))
	}
	q.solver.Assert(q.reached[g])
	if q.selectors.Check(q.ctx, q.solver, bounds.Without(q.selectors.Constraints, core)) != smt.Unsat {
		return allGeneralizations(core, g)
	}
	return q.minimalCore()
}
