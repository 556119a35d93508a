package consistency

import (
	"context"
	"slices"

	"umlls/analysis/engine/bounds"
	"umlls/analysis/engine/constraint"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// maxCombinations is the most combinations of objects that an invariant may go through before single objects are tried first.
const maxCombinations = 5000

// totals counts the objects of each class, those of its subclasses included.
func (s sizes) totals() map[*model.Class]float64 {
	totals := map[*model.Class]float64{}
	for class, count := range s.objects {
		for _, ancestor := range class.Lineage() {
			totals[ancestor] += float64(count)
		}
	}
	return totals
}

// nestsDeeply reports whether some invariant's loops over all objects make the formula for a state large.
func nestsDeeply(list constraints, size sizes) bool {
	totals := size.totals()
	var combinations func(e expr.Expr) float64
	combinations = func(e expr.Expr) float64 {
		most := 1.0
		expr.Children(e, func(child expr.Expr) { most = max(most, combinations(child)) })
		if loop, ok := e.(*expr.Loop); ok {
			if all, ok := loop.Source.(*expr.AllInstances); ok {
				for range loop.Variables {
					most *= totals[all.Class]
				}
			}
		}
		return most
	}
	return slices.ContainsFunc(list, func(c constraint.Constraint) bool {
		return c.Invariant != nil && totals[c.Invariant.Class]*combinations(c.Invariant.Code.Expr) > maxCombinations
	})
}

// loner is an open scope whose one atom is a direct instance of a class. Any such object of any state can be that atom.
type loner struct {
	*query
	// there says that the atom is an object of the class in question.
	there smt.Bool
}

// newLoner gives nil if the formula cannot serve as a proof.
func newLoner(ctx context.Context, own *model.Class, list constraints, g goal, heirs inheritance) *loner {
	scope := openScope(footprintOf(list, g))
	scope.Atoms = []*model.Class{own}
	scope.Terms = maxAttemptTerms / 10
	q, err := newQuery(ctx, scope, list, nil, heirs)
	if err != nil || q.Narrowing() != nil {
		return nil
	}
	q.solver.Limits = proofLimits
	l := &loner{q, q.Initial.Is(0, g.class)}
	q.solver.Assert(q.Axioms()...)
	return l
}

func (l *loner) refutedBy(on constraints) bool {
	return l != nil && l.selectors.Check(l.ctx, l.solver, on, l.there) == smt.Unsat
}

// loneConflicts finds the independent conflicts that show on one object, whatever else there is. That takes one small
// formula for each class, however wide the hierarchy and however deep the loops.
func (c *checker) loneConflicts(place *island) (conflicts []*conflict) {
	invariants := slices.DeleteFunc(slices.Clone(place.binding), func(c constraint.Constraint) bool { return c.Invariant == nil })
	loners := map[*model.Class]*loner{}
	for _, own := range place.classes {
		if !own.Abstract {
			applying := slices.DeleteFunc(slices.Clone(invariants), func(c constraint.Constraint) bool { return !own.Is(c.Invariant.Class) })
			loners[own] = newLoner(c.ctx, own, applying, goal{class: own}, nil)
		}
	}
	rulesOut := func(core constraints, class *model.Class) bool {
		return !slices.ContainsFunc(constraint.Concrete(class), func(own *model.Class) bool { return !loners[own].refutedBy(core) })
	}
	// A conflict is found at the most general class that has it.
	generalFirst := func(a, b *model.Class) int { return len(a.Lineage()) - len(b.Lineage()) }
	for _, own := range slices.SortedStableFunc(slices.Values(place.classes), generalFirst) {
		for loners[own].refutedBy(invariants) {
			core := loners[own].minimalCore()
			if len(core) == 0 || !rulesOut(core, own) {
				break
			}
			found := &conflict{members: slices.Concat(core, loneGeneralizations(c.ctx, core, own)), dead: []*model.Class{own}}
			for _, class := range footprintOf(core).Classes {
				if class != own && rulesOut(core, class) {
					found.dead = append(found.dead, class)
				}
			}
			constraint.Sort(found.members)
			conflicts = append(conflicts, found)
			invariants = bounds.Without(invariants, core)
		}
	}
	return conflicts
}

// loneGeneralizations finds those with which a core leaves a class without objects.
func loneGeneralizations(ctx context.Context, core constraints, class *model.Class) constraints {
	g := goal{class: class}
	heirs := inheritanceIn(core, g)
	if heirs == nil {
		return nil
	}
	var cases []*loner
	// A subclass that the core does not name goes with its superclasses.
	for _, own := range namedIn(core, g).List {
		if own.Is(class) && !own.Abstract {
			cases = append(cases, newLoner(ctx, own, core, g, heirs))
		}
	}
	return constraint.Minimal(allGeneralizations(core, g), func(on constraints) bool {
		return !slices.ContainsFunc(cases, func(l *loner) bool { return !l.refutedBy(slices.Concat(core, on)) })
	})
}
