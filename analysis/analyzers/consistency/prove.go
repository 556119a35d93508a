package consistency

import (
	"context"
	"slices"

	"umlls/analysis/engine/encode"
	"umlls/solver/smt"
)

// The size at which an attempt at a proof is given up.
const (
	maxProofAtoms  = 24
	maxRefinements = 8
)

var proofLimits = smt.Limits{Conflicts: 1000, IntegerSteps: 100_000, Refinements: 20}

// proof is an attempt to show that no state of any size meets some constraints and a goal.
type proof struct {
	proved bool
	goal   goal
	// last is the tightest open formula that was decided, or nil.
	last *query
	// tight says that no refinement would change it.
	tight bool
}

// prove refines an open scope until it has no solution, or is too large.
func prove(ctx context.Context, list constraints, g goal, heirs inheritance) proof {
	attempt := proveWithin(ctx, list, g, heirs, maxProofAtoms, maxRefinements)
	if attempt.proved || g.stated == nil || !g.stated.Rewords {
		return attempt
	}
	footprint := footprintOf(list, g)
	scope := openScope(footprint)
	scope.BeThorough(footprint.Roots()...)
	if thorough := proveIn(ctx, scope, list, g, heirs, maxProofAtoms, maxRefinements); thorough.proved {
		return thorough
	}
	return attempt
}

func proveWithin(ctx context.Context, list constraints, g goal, heirs inheritance, atoms, refinements int) proof {
	return proveIn(ctx, openScope(footprintOf(list, g)), list, g, heirs, atoms, refinements)
}

func proveIn(ctx context.Context, scope *encode.Scope, list constraints, g goal, heirs inheritance, atoms, refinements int) proof {
	scope.Terms = maxAttemptTerms / 10
	if g.stated != nil {
		scope.Atoms = slices.Clone(g.stated.Atoms)
		atoms += len(scope.Atoms)
	}
	p := proof{goal: g}
	for range refinements {
		q, err := newQuery(ctx, scope, list, []goal{g}, heirs)
		if err != nil {
			break
		}
		q.solver.Limits = proofLimits
		result := q.check(q.reached[g])
		if result == smt.Unsat && q.Narrowing() == nil {
			p.proved = true
			p.last = q
		}
		if result != smt.Sat {
			break
		}
		p.last = q
		if !q.Refine(q.solver.Model(), atoms) {
			p.tight = len(scope.Atoms) < atoms/2
			break
		}
	}
	return p
}

// core gives the constraints that a proof takes.
func (p proof) core() constraints { return p.last.minimalCore() }

// demand says where a proof that failed points to: the fewest objects that its formula allows.
func (p proof) demand() encode.Demand {
	q := p.last
	if q == nil {
		return encode.Demand{}
	}
	facts := append([]smt.Bool{q.reached[p.goal]}, q.selectors.Switches...)
	if d := q.Demand(q.ctx, q.solver, append(facts, q.exact)...); d.Counts != nil {
		return d
	}
	return q.Demand(q.ctx, q.solver, facts...)
}
