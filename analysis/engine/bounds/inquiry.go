package bounds

import (
	"context"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/model"
	"umlls/solver/lia"
	"umlls/solver/smt"
)

// maxInquiry is the most rules that an inquiry takes.
const maxInquiry = 5000

// inquiry asks which classes some rules leave without objects. Unlike a system, it lets classes be
// absent, and it can switch each constraint and generalization off.
type inquiry struct {
	*smt.Builder
	selectors *constraint.Selectors
	// shares[C][K] counts the direct instances of K among the objects of C.
	shares map[*model.Class]map[*model.Class]smt.Num
	totals map[*model.Class]smt.Num
	facts  []smt.Bool
}

var zero smt.Num

func (q *inquiry) total(class *model.Class) smt.Num {
	if total, known := q.totals[class]; known {
		return total
	}
	shares := map[*model.Class]smt.Num{}
	var all []smt.Num
	for _, own := range constraint.Concrete(class) {
		shares[own] = q.NewInt()
		all = append(all, shares[own])
		q.facts = append(q.facts, q.Le(zero, shares[own]))
	}
	q.shares[class] = shares
	q.totals[class] = q.Add(all...)
	return q.totals[class]
}

// relate ties the shares of the classes together. An object counts for an ancestor if the generalizations
// between are on, and may if they are off: so switching one off never adds a constraint.
func (q *inquiry) relate(classes []*model.Class) {
	for _, class := range classes {
		for _, other := range classes {
			if other == class || !other.Is(class) {
				continue
			}
			inherits := q.selectors.Inherits(other, class)
			for _, own := range constraint.Concrete(other) {
				below, above := q.shares[other][own], q.shares[class][own]
				q.facts = append(q.facts, q.Le(above, below), q.Implies(inherits, q.Le(below, above)))
			}
		}
	}
}

func (q *inquiry) present(class *model.Class) smt.Bool { return q.Lt(zero, q.total(class)) }

func (q *inquiry) holds(r *rule) smt.Bool {
	left := q.Int(-r.bound)
	for _, t := range r.terms {
		left = q.Add(left, q.Scale(t.factor, q.total(t.class)))
	}
	claim := q.Le(zero, left)
	if r.modulus != 0 {
		claim = q.Eq(left, q.Scale(r.modulus, q.NewInt()))
	}
	for _, class := range r.when {
		claim = q.Implies(q.present(class), claim)
	}
	return claim
}

func (q *inquiry) solver() *smt.Solver {
	solver := smt.NewSolver(q.Builder)
	solver.Limits = smt.Limits{Conflicts: 20_000, IntegerSteps: 2_000_000}
	solver.Assert(q.facts...)
	return solver
}

// maxShrunkAgain is the longest conflict whose members are tried one by one for each class that it rules out.
const maxShrunkAgain = 50

// findConflict looks among some classes for one that the rules leave without objects. It prefers the
// one that takes the fewest constraints, since the others are dead only through it.
func findConflict(ctx context.Context, rules []*rule, suspects []*model.Class) *Conflict {
	b := smt.NewBuilder()
	q := &inquiry{
		Builder:   b,
		selectors: constraint.NewSelectors(b),
		shares:    map[*model.Class]map[*model.Class]smt.Num{},
		totals:    map[*model.Class]smt.Num{},
	}
	var spoken constraint.Set[*model.Class]
	spoken.Add(mentioned(rules)...)
	spoken.Add(suspects...)
	classes := spoken.List
	for _, class := range classes {
		q.total(class)
	}
	q.relate(classes)
	solver := q.solver()
	claims := make([]smt.Bool, len(rules))
	for i, r := range rules {
		claims[i] = q.holds(r)
		on := smt.True
		for _, member := range r.members {
			on = b.And(on, q.selectors.Of(member))
		}
		solver.Assert(b.Implies(on, claims[i]))
	}
	conflict := &Conflict{}
	members := q.selectors.Constraints
	for _, class := range suspects {
		if ctx.Err() != nil {
			break
		}
		if q.selectors.Check(ctx, solver, members, q.present(class)) != smt.Unsat {
			continue
		}
		core := solver.Core()
		// To shrink a long core again for each class of a ring would take cubic time.
		if conflict.Dead == nil || len(members) <= maxShrunkAgain || len(q.selectors.In(core)) < len(members) {
			core, _ = solver.MinimalCore(ctx)
		}
		if fewer := q.selectors.In(core); len(fewer) < len(members) {
			members = fewer
			conflict.Dead = nil
		}
		conflict.Dead = append(conflict.Dead, class)
	}
	if conflict.Dead == nil {
		return nil
	}
	conflict.Members = slices.Clone(members)
	constraint.Sort(conflict.Members)
	conflict.explain(q.decisive(ctx, rules, claims, conflict))
	return conflict
}

// RulesOut gives a conflict among the counts of some constraints that leaves a class without objects, or nil if it finds none.
func RulesOut(ctx context.Context, list []constraint.Constraint, class *model.Class) *Conflict {
	rules := rulesOf(list, change{})
	if len(rules) > maxInquiry {
		return nil
	}
	return findConflict(ctx, rules, []*model.Class{class})
}

// AnyConflict gives a conflict among the counts of some constraints, or nil if it finds none.
func AnyConflict(ctx context.Context, list []constraint.Constraint) *Conflict {
	rules := rulesOf(list, change{})
	classes := mentioned(rules)
	if len(rules) > maxInquiry || newSystem(rules, classes).Solve(ctx).Status == lia.Feasible {
		return nil
	}
	return findConflict(ctx, rules, classes)
}

// decisive picks the rules that make up a conflict's argument.
func (q *inquiry) decisive(ctx context.Context, rules []*rule, claims []smt.Bool, conflict *Conflict) []*rule {
	solver := q.solver()
	solver.Assert(q.present(conflict.Dead[0]))
	for _, member := range conflict.Members {
		solver.Assert(q.selectors.Of(member))
	}
	var switches []smt.Bool
	bySwitch := map[smt.Bool]*rule{}
	var members constraint.Set[constraint.Constraint]
	members.Add(conflict.Members...)
	for i, r := range rules {
		if !slices.ContainsFunc(r.members, func(c constraint.Constraint) bool { return !members.Has(c) }) {
			on := q.NewBool()
			solver.Assert(q.Implies(on, claims[i]))
			switches = append(switches, on)
			bySwitch[on] = r
		}
	}
	if solver.Check(ctx, switches...) == smt.Unsat {
		switches = solver.Core()
		// Nobody reads a longer argument to its end.
		if len(switches) <= 4*maxShrunkAgain {
			switches, _ = solver.MinimalCore(ctx)
		}
	}
	needed := make([]*rule, len(switches))
	for i, on := range switches {
		needed[i] = bySwitch[on]
	}
	return needed
}
