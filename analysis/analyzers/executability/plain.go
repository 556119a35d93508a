package executability

import (
	"slices"

	"umlls/solver/smt"
)

// plainest gives a run that is as easy to read as the solver can make it, for a counterexample. That too is replayed,
// and must be alike in what it shows. Else the run stays as it is.
func (s *search) plainest(p *closedProblem, run *replay, alike func(*replay) bool) *replay {
	facts := slices.Clone(run.facts)
	// Nulls are weighed first: a run has none that it can do without.
	for _, defined := range p.defined {
		if run.found.Bool(defined) {
			facts = append(facts, defined)
		}
	}
	plainer := p.Plainer(p.ctx, p.solver, run.found, facts, append(slices.Clip(p.inputs[1:]), p.chosenIn(p.log)...)...)
	for _, found := range slices.Backward(plainer[max(0, len(plainer)-maxReplays):]) {
		if plain := s.replay(p.problem, found, s.onlyStart); plain != nil && alike(plain) {
			return plain
		}
	}
	return run
}

// blamePlainly is blame with the plainest counterexample that is put down to the same action.
func (s *search) blamePlainly(p *closedProblem, run *replay, r *rule, breaches []breach, musts []smt.Bool) violation {
	blame := func(run *replay) violation {
		atom := noAtom
		if i := slices.IndexFunc(musts, run.found.Bool); i >= 0 {
			atom = breaches[i].atom
		}
		return s.blame(p.problem, run, r, atom)
	}
	v := blame(run)
	s.plainest(p, run, func(plain *replay) bool {
		if plain.breaks(r, noAtom) == nil {
			return false
		}
		other := blame(plain)
		if other.Action != v.Action || v.effective && !other.effective {
			return false
		}
		v.Counterexample = other.Counterexample
		return true
	})
	return v
}
