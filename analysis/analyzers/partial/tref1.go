package partial

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
	"umlls/lang/core/value"
	"umlls/solver/smt"
)

// RuleOutcome is what a search of a rule's extensions came to.
type RuleOutcome struct {
	Counterexample *Counterexample
	// Scope is the greatest that was searched to its end, or 0. Bounds holds it for each class that was added.
	Scope  int
	Bounds map[string]int
	// Vacuous says that the rule passes only because no extension within the scope is consistent.
	Vacuous bool
	// Reason says why the search stopped short of the scope that was asked for.
	Reason error
}

// effort is how many candidates one hunt may rule out singly, for want of a strategy.
// The sites of a rule share it, so that it can drop for all once one has run out.
type effort int

const (
	glance   effort = 8
	middling effort = 40
	thorough effort = 200
)

var errTooMany = errors.New("the models around the rule are too many to try one by one, and no general argument covers them")

// TRef1 searches the ground extensions of a rule, with up to scope further objects of each class, for one that it makes inconsistent.
//
// That asks for a model with no concretization, which one formula cannot say. So the solver proposes an extension with a
// concretization from before. If the result is consistent after all, some strategy builds a concretization of it,
// and every proposal for which that strategy works is ruled out.
func TRef1(ctx context.Context, meta *model.Model, rule *uncertain.Rule, scope int) (outcome RuleOutcome) {
	sites, err := sitesOf(meta, rule)
	if err != nil {
		return RuleOutcome{Reason: err}
	}
	if len(sites) == 0 {
		return RuleOutcome{Scope: scope, Vacuous: true}
	}
	// A glance at every site and scope comes first, so that a hard one does not hide a plain counterexample at the next.
	*sites[0].effort = glance
	outcome = sweep(ctx, sites, scope)
	if errors.Is(outcome.Reason, errTooMany) {
		*sites[0].effort = thorough
		outcome = sweep(ctx, sites, scope)
	}
	if outcome.Counterexample != nil {
		*sites[0].effort = middling
		outcome.Counterexample = smallest(ctx, sites, outcome.Counterexample)
		outcome.Counterexample.simplify(ctx, meta)
	}
	outcome.Vacuous = outcome.Reason == nil && !slices.ContainsFunc(sites, func(s *site) bool { return s.applies })
	return outcome
}

// sweep hunts at every site, at ever greater scopes.
func sweep(ctx context.Context, sites []*site, scope int) (outcome RuleOutcome) {
	for size := 0; size < scope; {
		size = nextSize(size, scope)
		bounds := map[string]int{}
		for _, s := range sites {
			if s.abandoned != nil {
				outcome.Reason = cmp.Or(outcome.Reason, s.abandoned)
				continue
			}
			x, err := s.extend(ctx, size)
			if err == nil {
				outcome.Counterexample, err = x.hunt()
			}
			switch {
			case outcome.Counterexample != nil:
				return RuleOutcome{Counterexample: outcome.Counterexample}
			case err != nil && ctx.Err() != nil:
				outcome.Reason = ctx.Err()
				return outcome
			case !errors.Is(err, errTooMany):
				s.abandoned = err
			}
			outcome.Reason = cmp.Or(outcome.Reason, err)
			for _, class := range s.further() {
				bounds[class.Name] = size
			}
		}
		if outcome.Reason == nil {
			outcome.Scope = size
			outcome.Bounds = bounds
		}
	}
	return outcome
}

// nextSize doubles a scope, since small ones find counterexamples and strategies cheaply. It skips one that is nearly the last.
func nextSize(size, last int) int {
	size = max(1, 2*size)
	if size > 1 && 2*size > last {
		return last
	}
	return size
}

// hunt gives a counterexample in which some facts hold, or nil if there is none.
func (x *extensions) hunt(facts ...smt.Bool) (*Counterexample, error) {
	example, err := x.huntAmong(facts)
	if !errors.Is(err, errTooMany) {
		return example, err
	}
	// The solver may have dwelt on loose letters and on values, of which there is no end.
	var valueless, strict []smt.Bool
	for _, n := range x.nodes {
		for _, g := range n.values[len(n.Settings):] {
			valueless = append(valueless, g.when.Not())
		}
		for axis, mark := range n.Marks {
			if mark == uncertain.Either {
				strict = append(strict, n.loose[axis].Not())
			}
		}
	}
	example, _ = x.huntAmong(append(slices.Clip(facts), x.And(valueless...), x.And(strict...)))
	if example != nil {
		return example, nil
	}
	return nil, err
}

func (x *extensions) huntAmong(facts []smt.Bool) (*Counterexample, error) {
	for singly := effort(0); singly < *x.effort; {
		switch result := x.check(facts...); {
		case result == smt.Unknown:
			return nil, x.whyUnknown()
		case result == smt.Unsat && x.Narrowing() != nil:
			return nil, x.whyInexact()
		case result == smt.Unsat:
			return nil, nil
		}
		solution := x.solver.Model()
		x.applies = true
		c := x.decode(solution)
		step, made := rewrite(x.rule, c.Model, c.found)
		after := Subject{x.site.meta, step.To}.Check(x.ctx)
		if after.Reason != nil {
			return nil, after.Reason
		}
		if after.Found == nil {
			if before := (Subject{x.site.meta, c.Model}).Check(x.ctx); before.Found == nil {
				return nil, cmp.Or(before.Reason, x.whyInexact())
			}
			return &Counterexample{Before: c.Model, After: step.To, Outcome: after, rule: x.rule, found: c.found}, nil
		}
		known := len(x.learnt)
		if err := x.Try(func() { x.learn(solution, c, step, made, after.Found) }); err != nil {
			return nil, err
		}
		if len(x.learnt) == known {
			singly++
		}
	}
	*x.effort = glance
	return nil, errTooMany
}

// maxValuations is how many witnesses at one scope lend their values to the strategies.
const maxValuations = 6

// learn rules out a candidate whose result has a concretization, and with it as many others as it can.
func (x *extensions) learn(solution *smt.Model, c candidate, step *uncertain.Refinement, made match, witness *Concretization) {
	values := map[*uncertain.Atom]map[*model.Property]value.Value{}
	for _, to := range x.rule.To.Objects() {
		if members := witness.Members[made[to]]; len(members) > 0 && members[0].Class == x.Scope.Atoms[x.homes[to]] {
			values[to] = map[*model.Property]value.Value{}
			for _, cell := range witness.State.Cells(members[0]) {
				if cell.Value != nil {
					values[to][cell.Property] = cell.Value
				}
			}
		}
	}
	// Values that differ each time would have every strategy built again and again.
	x.valuations++
	if x.valuations <= maxValuations {
		x.lent = values
	}
	for s := range x.strategies(x.lent) {
		if works := x.succeeds(s); solution.Bool(works) {
			x.Assume(works.Not())
			x.learnt = append(x.learnt, s)
			break
		}
	}
	// The witness also does for the same atoms with any values that it has.
	same := func(fact smt.Bool) smt.Bool { return x.Iff(fact, constant(solution.Bool(fact))) }
	var alike []smt.Bool
	for _, n := range x.nodes {
		alike = append(alike, same(n.present), same(n.loose[0]), same(n.loose[1]), same(n.loose[2]))
		for _, g := range n.values[len(n.Settings):] {
			for _, image := range step.Images(c.atoms[n]) {
				for _, member := range witness.Members[image] {
					setting := uncertain.Setting{Attribute: g.attribute, Value: witness.State.Value(member, g.attribute)}
					alike = append(alike, x.Implies(g.when, x.has(n, setting)))
				}
			}
		}
	}
	x.Assume(x.And(alike...).Not())
}
