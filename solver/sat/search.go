package sat

import (
	"context"

	"umlls/preempt"
)

const (
	// pollInterval is how many decisions and conflicts pass between looks at the context.
	pollInterval = 16
	// maxBackjump is the most levels that one conflict may undo. A longer jump
	// mostly discards unrelated work, which makes large easy problems quadratic,
	// so the search then goes back one level only (chronological backtracking).
	maxBackjump = 100
)

// Solve searches for a model in which the assumptions hold. They last for this
// call only. It returns Unknown when ctx ends, the budget runs out or the
// theory gives up; the solver stays usable and keeps what it learned.
func (s *Solver) Solve(ctx context.Context, assumptions ...Lit) Result {
	s.backtrack(0)
	s.core = s.core[:0]
	s.refuted = s.refuted || s.propagate() != nil
	if s.refuted {
		return Unsat
	}
	if !s.assume(assumptions) {
		return Unsat
	}
	return s.search(ctx)
}

func (s *Solver) assume(assumptions []Lit) bool {
	s.openLevel()
	for _, l := range assumptions {
		switch s.values[l] {
		case isFalse:
			s.core = append(s.core, l)
			s.blameAssumptions([]Lit{l})
			return false
		case unassigned:
			s.assign(l, assumptionLevel, noReason)
			if conflict := s.propagate(); conflict != nil {
				s.blameAssumptions(conflict)
				return false
			}
		}
	}
	return true
}

func (s *Solver) search(ctx context.Context) Result {
	start := s.conflicts
	s.schedule.begin(s.conflicts, s.undone)
	for step := 0; ; step++ {
		if step%pollInterval == 0 && preempt.Err(ctx) != nil {
			return Unknown
		}
		result, conflict := s.deduce()
		switch {
		case result == Unknown:
			return Unknown
		case result == Unsat:
			if !s.learn(conflict) {
				return Unsat
			}
			if s.budget > 0 && s.conflicts-start >= s.budget {
				return Unknown
			}
		case s.complete():
			return Sat
		case s.level() > assumptionLevel && s.schedule.restartDue(s.conflicts, s.undone, s.searchDepth()):
			s.backtrack(assumptionLevel)
			s.schedule.restarted(s.conflicts, s.undone)
		case s.schedule.reductionDue(s.conflicts):
			s.reduce()
			s.schedule.reduced(s.conflicts, len(s.assignments))
		default:
			s.decide()
		}
	}
}

func (s *Solver) complete() bool { return len(s.trail) == len(s.assignments) }

// searchDepth is the number of assignments that a restart would undo.
func (s *Solver) searchDepth() int { return len(s.trail) - int(s.levelStarts[assumptionLevel]) }

// deduce propagates and consults the theory. Sat means no conflict so far.
func (s *Solver) deduce() (Result, []Lit) {
	if conflict := s.propagate(); conflict != nil {
		return Unsat, conflict
	}
	if s.theory == nil {
		return Sat, nil
	}
	return s.theory.Check(s.trail, s.complete())
}

func (s *Solver) decide() {
	v := s.order.next(s.values)
	value := s.phases[v]
	if s.theory != nil {
		if suggested, chosen := s.theory.Phase(v); chosen {
			value = suggested
		}
	}
	s.openLevel()
	s.assign(v.Lit(value), s.level(), noReason)
}

// learn turns a conflict into a clause and asserts it. It reports false, and
// records the core, if no decision is to blame.
func (s *Solver) learn(conflict []Lit) bool {
	s.conflicts++
	level := s.highestLevel(conflict)
	if level <= assumptionLevel {
		s.blameAssumptions(conflict)
		return false
	}
	s.backtrack(level)
	clause, glue := s.analyze(conflict)
	s.schedule.observe(glue)
	s.order.decay(s.schedule.decay())

	implied := s.highestLevel(clause[1:])
	if level-implied > maxBackjump {
		s.backtrack(level - 1)
	} else {
		s.backtrack(max(implied, assumptionLevel))
	}
	why := noReason
	if len(clause) > 1 {
		why = s.attach(clause, glue)
	}
	s.assign(clause[0], implied, why)
	return true
}
