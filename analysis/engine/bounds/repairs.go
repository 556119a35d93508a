package bounds

import (
	"cmp"
	"context"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/model"
	"umlls/lang/parallel"
	"umlls/solver/lia"
)

// Repair is a wider multiplicity for one end, with which a conflict is gone.
type Repair struct {
	End *model.Property
	To  model.Multiplicity
	// Whole says that it was checked against the rest of the model too.
	Whole bool
}

// reshapes reports whether navigating the end would give a collection where it gave one object, which can break the OCL that uses it.
func (r Repair) reshapes() bool { return r.End.Multiplicity.Upper() <= 1 && r.To.Upper() > 1 }

// mayNavigate reports whether some code of the model may navigate an end.
func (a *Analysis) mayNavigate(end *model.Property) bool {
	for _, class := range a.Classes {
		hasCode := func(p *model.Property) bool { return p.Derive != nil || p.Init != nil }
		if len(class.Operations) > 0 || slices.ContainsFunc(class.Attributes, hasCode) {
			return true
		}
	}
	return a.navigated().Has(end.Association)
}

// widening is one way to widen a multiplicity by steps, up to a last one.
type widening struct {
	end  *model.Property
	by   func(steps int) model.Multiplicity
	last int
}

func widenings(end *model.Property) []widening {
	lower, upper := end.Multiplicity.Lower(), end.Multiplicity.Upper()
	var ways []widening
	if lower > 0 {
		lowered := func(steps int) model.Multiplicity { return model.Multiplicity{{Lower: lower - steps, Upper: upper}} }
		ways = append(ways, widening{end, lowered, lower})
	}
	const unbounded = 1 << 20
	if upper != model.Many {
		ways = append(ways, widening{end, func(steps int) model.Multiplicity {
			if steps == unbounded {
				return model.Multiplicity{{Lower: lower, Upper: model.Many}}
			}
			return model.Multiplicity{{Lower: lower, Upper: upper + steps}}
		}, unbounded})
	}
	return ways
}

// least finds the fewest steps, from some on, that pass a test which further steps also pass. It gives 0 if none do.
func (w widening) least(from int, try func(steps int) bool) int {
	if try(from) {
		return from
	}
	if from == w.last || !try(w.last) {
		return 0
	}
	failing, passing := from, w.last
	for passing-failing > 1 {
		middle := min(2*failing, failing+(passing-failing)/2)
		if try(middle) {
			passing = middle
		} else {
			failing = middle
		}
	}
	return passing
}

// candidate is a widening with the fewest steps that resolve a conflict, were there no other constraints.
type candidate struct {
	widening
	steps int
}

// maxRepairs is the most that one conflict gets. Each association of a long ring would give some.
const maxRepairs = 24

func localRepairs(ctx context.Context, conflict *Conflict, resolves func(change) bool) (found []candidate) {
	// The last declared is the likeliest to be new.
	for _, member := range slices.Backward(conflict.Members) {
		if len(found) >= maxRepairs || ctx.Err() != nil {
			break
		}
		if member.Association == nil {
			continue
		}
		for _, end := range member.Association.Ends {
			for _, way := range widenings(end) {
				if steps := way.least(1, func(steps int) bool { return resolves(change{end, way.by(steps)}) }); steps > 0 {
					found = append(found, candidate{way, steps})
				}
			}
		}
	}
	return found
}

// repairBudget is how many rules the checks of one conflict's repairs against the whole model may go through.
const repairBudget = 60_000

const manyRules = 5000

// briefly is the steps in which counts that exist are found: a few passes. To prove that there are none takes far longer,
// and changes nothing for a repair.
func briefly(rules []*rule) int64 { return 6 * int64(len(rules)) }

// repairs finds the smallest changes to one multiplicity that resolve a conflict, the best first.
func (a *Analysis) repairs(ctx context.Context, conflict *Conflict) []Repair {
	feasible := func(s *system) bool { return s.Solve(ctx).Status == lia.Feasible }
	involved := constraint.FootprintOf(conflict.Members...).Classes
	locally := func(c change) bool {
		rules := rulesOf(conflict.Members, c)
		s := newSystem(rules, involved)
		if len(conflict.Members) > maxShrunkAgain {
			s.Steps = briefly(rules)
		}
		return feasible(s)
	}
	globally := func(c change) bool {
		s := newSystem(a.wholeRules(conflict, c), a.Classes)
		if len(a.whole.rules) > manyRules {
			s.Steps = briefly(a.whole.rules)
		}
		return feasible(s)
	}
	candidates := localRepairs(ctx, conflict, locally)
	checks := 1 + repairBudget/(1+len(a.whole.rules))
	// The steps that resolve the conflict alone mostly do for the whole model too, so those are checked on all cores.
	suffices := make([]bool, min(checks, len(candidates)))
	parallel.Each(1+len(suffices), func(i int) {
		if i == 0 {
			a.navigated()
		} else {
			c := candidates[i-1]
			suffices[i-1] = globally(change{c.end, c.by(c.steps)})
		}
	})
	var found []Repair
	for i, c := range candidates {
		enough := c.least(c.steps, func(steps int) bool {
			checks--
			if checks < 0 {
				return false
			}
			if steps == c.steps {
				return suffices[i]
			}
			return globally(change{c.end, c.by(steps)})
		})
		found = append(found, Repair{c.end, c.by(cmp.Or(enough, c.steps)), enough != 0})
	}
	drawbacks := func(r Repair) (sum int) {
		for _, has := range []bool{!r.Whole, r.reshapes() && a.mayNavigate(r.End), r.To.Lower() == 0 && r.End.Multiplicity.Lower() > 0} {
			sum *= 2
			if has {
				sum++
			}
		}
		return sum
	}
	slices.SortStableFunc(found, func(x, y Repair) int { return drawbacks(x) - drawbacks(y) })
	return found
}

// wholeRules are those of the model with one conflict put back in, and one multiplicity changed.
func (a *Analysis) wholeRules(conflict *Conflict, c change) []*rule {
	if rules := a.whole.with(c); rules != nil {
		return deleteRulesOf(rules, Without(a.dropped, conflict.Members))
	}
	return rulesOf(slices.Concat(Without(a.Active, slices.Concat(a.Exclusive, conflict.Members)), conflict.Members), c)
}
