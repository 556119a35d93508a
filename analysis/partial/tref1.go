package partial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"umlls/analysis/constraint"
	"umlls/analysis/eval"
	"umlls/lang/model"
	"umlls/lang/uncertain"
	"umlls/lang/value"
	"umlls/solver/smt"
)

// Counterexample is a consistent model that a rule makes inconsistent.
type Counterexample struct {
	Before, After *uncertain.Model
	// Outcome says why After has no concretization.
	Outcome Outcome
	// Smallest says that none has fewer objects, or as many and fewer links.
	Smallest bool
	rule     *uncertain.Rule
	found    match
}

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

// maxSites is the most choices of classes for a rule's objects.
const maxSites = 256

// effort is how many candidates one hunt may rule out singly, for want of a strategy. The sites of a rule share it, so that it can drop for all once one has run out.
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
// concretization from before. If the result is consistent after all, a strategy that explains this rules out every proposal that it mends.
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
	if outcome = sweep(ctx, sites, scope); errors.Is(outcome.Reason, errTooMany) {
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
			outcome.Scope, outcome.Bounds = size, bounds
		}
	}
	return outcome
}

// nextSize doubles a scope, since small ones find counterexamples and strategies cheaply. It skips one that is nearly the last.
func nextSize(size, last int) int {
	if size = max(1, 2*size); size > 1 && 2*size > last {
		return last
	}
	return size
}

func sitesOf(meta *model.Model, rule *uncertain.Rule) ([]*site, error) {
	objects, count := rule.From.Objects(), 1
	lists := make([][]*model.Class, len(objects))
	for i, object := range objects {
		if lists[i] = slices.Clone(meta.Classes); object.Class != nil {
			lists[i] = constraint.Concrete(object.Class)
		}
		lists[i] = slices.DeleteFunc(lists[i], func(c *model.Class) bool { return c.Abstract || c.Kind != model.PlainClass || c.Association != nil })
		if count *= len(lists[i]); count > maxSites {
			return nil, fmt.Errorf("its objects can match more than %d combinations of classes", maxSites)
		}
	}
	var sites []*site
	shared := new(thorough)
	// Complete models go first: they break more readily, and have fewer concretizations to explain.
	for _, world := range []uncertain.Mark{uncertain.Strict, uncertain.Loose} {
		for classes := range eval.Combinations(lists) {
			s := &site{meta: meta, rule: rule, world: world, effort: shared, classes: map[*uncertain.Atom]*model.Class{}}
			for i, object := range objects {
				s.classes[object] = classes[i]
			}
			if rule.From.Open.Admits(world) && s.wellTyped() {
				sites = append(sites, s)
			}
		}
	}
	return sites, nil
}

func (s *site) wellTyped() bool {
	for _, atom := range slices.Concat(s.rule.From.Atoms, s.rule.To.Atoms) {
		for i, end := range atom.Ends {
			if !s.classOf(end).Is(atom.Association.Ends[i].Class()) {
				return false
			}
		}
		if slices.ContainsFunc(s.rule.Origins(atom), func(origin *uncertain.Atom) bool { return s.classes[origin] != s.classOf(atom) }) {
			return false
		}
	}
	return true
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
	if example, _ = x.huntAmong(append(slices.Clip(facts), x.And(valueless...), x.And(strict...))); example != nil {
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
	if x.valuations++; x.valuations <= maxValuations {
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
					alike = append(alike, x.Implies(g.when, x.has(n, uncertain.Setting{Attribute: g.attribute, Value: witness.State.Value(member, g.attribute)})))
				}
			}
		}
	}
	x.Assume(x.And(alike...).Not())
}

func presences(nodes []*node) (facts []smt.Bool) {
	for _, n := range nodes {
		facts = append(facts, n.present)
	}
	return facts
}

// size counts the objects and the links that the extension adds.
func (c *Counterexample) size() (objects, links int) {
	return len(c.Before.Objects()) - len(c.rule.From.Objects()), len(c.Before.Links()) - len(c.rule.From.Links())
}

// smallest tries ever more objects until there is a counterexample, and then ever fewer links. If it is cut short, it gives the best so far.
func smallest(ctx context.Context, sites []*site, best *Counterexample) *Counterexample {
	for objects, complete := 0, true; ; objects++ {
		for _, s := range sites {
			x, err := s.extend(ctx, objects)
			for smaller := best; err == nil && smaller != nil; {
				best = smaller
				facts := []smt.Bool{x.AtMost(objects, presences(x.added)...)}
				if added, links := best.size(); added == objects {
					facts = append(facts, x.AtMost(links-1, presences(x.links)...))
				}
				smaller, err = x.hunt(facts...)
			}
			if complete = complete && err == nil; ctx.Err() != nil {
				return best
			}
		}
		if added, _ := best.size(); added == objects {
			best.Smallest = complete
			return best
		}
	}
}

// simplify takes away the values and the letters that a counterexample does not need.
func (c *Counterexample) simplify(ctx context.Context, meta *model.Model) {
	stillFails := func() bool {
		if !c.rule.From.Open.Admits(c.Before.Open) || !(matcher{ctx, c.rule, c.Before}).allows(c.found) ||
			slices.ContainsFunc(c.rule.From.Atoms, func(pattern *uncertain.Atom) bool { return !fits(pattern, c.found[pattern]) }) {
			return false
		}
		step, _ := rewrite(c.rule, c.Before, c.found)
		after := Subject{meta, step.To}.Check(ctx)
		if after.Core == nil || c.Outcome.Proved && !after.Proved || (Subject{meta, c.Before}).Check(ctx).Found == nil {
			return false
		}
		c.After, c.Outcome = step.To, after
		return true
	}
	tighten := func(mark *uncertain.Mark) {
		if *mark == uncertain.Loose {
			if *mark = uncertain.Strict; !stillFails() {
				*mark = uncertain.Loose
			}
		}
	}
	tighten(&c.Before.Open)
	for _, atom := range c.Before.Atoms {
		for axis := range atom.Marks {
			tighten(&atom.Marks[axis])
		}
		for i := len(atom.Settings) - 1; i >= 0; i-- {
			all := atom.Settings
			if atom.Settings = slices.Delete(slices.Clone(all), i, i+1); !stillFails() {
				atom.Settings = all
			}
		}
	}
}

// Slice is the pattern that keeps the rule from the counterexample: what the extension adds to the conflict. It is nil if that is nothing.
func (c *Counterexample) Slice() *uncertain.Model {
	blamed := Names(c.Outcome.Core.Atoms)
	pattern, copies := &uncertain.Model{}, match{}
	anyMarks := uncertain.Marks{uncertain.Either, uncertain.Either, uncertain.Either}
	include := func(object *uncertain.Atom) *uncertain.Atom {
		if copies[object] == nil {
			copies[object] = &uncertain.Atom{Named: object.Named, Marks: anyMarks, Class: object.Class, Settings: object.Settings}
			if own := c.rule.From.Object(object.Name); own == nil || len(object.Settings) > len(own.Settings) {
				pattern.Atoms = append(pattern.Atoms, copies[object])
			}
		}
		return copies[object]
	}
	for _, atom := range c.Before.Atoms {
		// A link at a matched object may have another name after the rule is applied.
		switch kept := slices.Contains(Names(c.After.Atoms), atom.Name); {
		case kept && !slices.Contains(blamed, atom.Name):
		case !atom.IsLink():
			include(atom)
		case !c.found.uses(atom):
			ends := make([]*uncertain.Atom, len(atom.Ends))
			for i, end := range atom.Ends {
				ends[i] = include(end)
			}
			pattern.Atoms = append(pattern.Atoms, uncertain.NewLink(atom.Association, anyMarks, ends...))
		}
	}
	if pattern.Atoms == nil {
		return nil
	}
	return pattern
}
