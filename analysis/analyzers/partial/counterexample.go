package partial

import (
	"context"
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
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

// smallest tries ever more objects until there is a counterexample, and then ever fewer links.
// If it is cut short, it gives the best so far.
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
			complete = complete && err == nil
			if ctx.Err() != nil {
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
		c.After = step.To
		c.Outcome = after
		return true
	}
	tighten := func(mark *uncertain.Mark) {
		if *mark == uncertain.Loose {
			*mark = uncertain.Strict
			if !stillFails() {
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
			atom.Settings = slices.Delete(slices.Clone(all), i, i+1)
			if !stillFails() {
				atom.Settings = all
			}
		}
	}
}

// Slice is the pattern that keeps the rule from the counterexample: what the extension adds to the conflict. It is nil if that is nothing.
func (c *Counterexample) Slice() *uncertain.Model {
	blamed := Names(c.Outcome.Core.Atoms)
	pattern := &uncertain.Model{}
	copies := match{}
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
