package consistency

import (
	"context"
	"errors"
	"slices"

	"umlls/analysis/engine/bounds"
	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// search looks for a state for each of some goals, in a scope that grows.
type search struct {
	ctx         context.Context
	constraints constraints
	sizes       sizes
	// accept, if set, has the last word on each state found.
	accept func(*encode.Sketch) bool
	// balance, if set, adds what more objects of some classes need of the others.
	balance func(objects map[*model.Class]int)
	// blamed holds all that has stood in each goal's way. Widening for one core at a time could chase them in turn for ever.
	blamed map[goal]*constraint.Set[constraint.Constraint]
	// inhabited holds the classes that some valid state is known to have objects of.
	inhabited map[*model.Class]bool
	// widenedBlindly says that the scope has once grown with no core to go by.
	widenedBlindly bool
}

// obstacle is why a goal was not reached in the present scope.
type obstacle struct {
	goal
	core constraints
	// inexact says that states were found, but only by leaning on what the formula does not express.
	inexact bool
	// undecided, if set, says why the solver could not tell. The core then holds all the constraints.
	undecided error
}

// resembles reports whether one of some constraints is among those that an obstacle would be removed by.
func (o obstacle) resembles(others constraints) bool {
	return slices.ContainsFunc(bounds.Spent(o.core), func(c constraint.Constraint) bool { return slices.Contains(others, c) })
}

// maxWidenings is how often the scope of one search grows.
const maxWidenings = 24

// cover reaches all goals, or gives the first conflict, or else says why it could do neither.
func (s *search) cover(goals []goal) (*conflict, error) {
	var doubt error
	s.blamed = map[goal]*constraint.Set[constraint.Constraint]{}
	for range maxWidenings {
		scope, err := s.sizes.scope(footprintOf(s.constraints, goals...))
		if err != nil {
			return nil, err
		}
		q, err := newQuery(s.ctx, scope, s.constraints, goals, nil)
		if err != nil {
			return nil, err
		}
		obstacles, err := s.reach(q, goals)
		if err != nil {
			return nil, err
		}
		goals = nil
		grown := false
		// tried holds the cores that this round has widened for, and failed those of them for which that decided nothing.
		var tried, failed constraints
		for _, o := range obstacles {
			// One widening often clears many obstacles, so those like it, and after a few all, wait for the next round.
			if o.resembles(failed) {
				continue
			} else if grown && (len(goals) >= 8 || o.resembles(tried)) {
				goals = append(goals, o.goal)
				continue
			}
			found, err := s.overcome(q, o)
			tried = append(tried, o.core...)
			switch {
			case found != nil:
				return found, nil
			case err != nil:
				failed = append(failed, o.core...)
				doubt = errors.Join(doubt, err)
			default:
				grown = true
				goals = append(goals, o.goal)
			}
		}
		if len(goals) == 0 || s.ctx.Err() != nil {
			return nil, firstOf(doubt)
		}
		if s.balance != nil {
			s.balance(s.sizes.objects)
		}
	}
	return nil, errors.New("the search kept needing more objects")
}

func firstOf(err error) error {
	for {
		joined, ok := err.(interface{ Unwrap() []error })
		if !ok {
			return err
		}
		err = joined.Unwrap()[0]
	}
}

// reach finds states for as many goals as the scope allows, many at a time.
func (s *search) reach(q *query, goals []goal) ([]obstacle, error) {
	var obstacles []obstacle
	for len(goals) > 0 {
		together := slices.Clone(goals)
		for len(together) > 0 {
			facts := []smt.Bool{q.exact}
			for _, g := range together {
				facts = append(facts, q.reached[g])
			}
			result := q.check(facts...)
			if result == smt.Sat && s.accepted(q, facts) {
				break
			}
			if result == smt.Unknown && s.mayWidenBlindly(q) {
				// Too few objects make a pigeonhole problem, which more of them end.
				return append(obstacles, s.undecided(q, together, goals)...), nil
			} else if result == smt.Unknown && len(together) == 1 {
				return nil, q.whyUnknown()
			}
			blamed := together
			if result == smt.Unsat {
				core := q.solver.Core()
				blamed = slices.DeleteFunc(slices.Clone(together), func(g goal) bool { return !slices.Contains(core, q.reached[g]) })
			}
			switch {
			case len(blamed) > 1 && result != smt.Unsat:
				together = together[:len(together)/2]
			case len(blamed) > 1:
				together = without(together, blamed[len(blamed)-1])
			default:
				// With no goal in the core, not even the empty state is valid, and that stops each of them.
				stuck := append(blamed, together[0])[0]
				o, err := s.obstacleTo(q, stuck)
				if err != nil {
					return nil, err
				} else if o != nil {
					obstacles = append(obstacles, *o)
				}
				together, goals = without(together, stuck), without(goals, stuck)
			}
		}
		goals = without(goals, together...)
	}
	return obstacles, nil
}

// mayWidenBlindly reports whether a scope is worth widening for all constraints at once, after a check that gave no answer.
func (s *search) mayWidenBlindly(q *query) bool {
	return q.solver.WhyUnknown() == smt.OutOfBudget && len(s.constraints) <= maxProofConstraints && !s.widenedBlindly
}

// undecided makes an obstacle of each goal that is left, those that were asked for together first.
func (s *search) undecided(q *query, together, goals []goal) (obstacles []obstacle) {
	s.widenedBlindly = true
	for _, g := range slices.Concat(together, without(goals, together...)) {
		obstacles = append(obstacles, obstacle{goal: g, core: s.constraints, undecided: q.whyUnknown()})
	}
	return obstacles
}

func without(goals []goal, gone ...goal) []goal {
	return slices.DeleteFunc(slices.Clone(goals), func(g goal) bool { return slices.Contains(gone, g) })
}

// accepted follows a check that found a state. If the evaluator disagrees, it tries a few other states.
func (s *search) accepted(q *query, facts []smt.Bool) bool {
	for range 3 {
		decoder := q.Decoder(q.solver.Model())
		if s.accept == nil || s.accept(decoder.Sketch()) {
			return true
		}
		facts = append(slices.Clip(facts), decoder.Differs())
		if q.check(facts...) != smt.Sat {
			break
		}
	}
	return false
}

// obstacleTo finds why a goal has no exact state. It gives nil if a state that the formula is unsure of passes after all.
func (s *search) obstacleTo(q *query, g goal) (*obstacle, error) {
	switch q.check(q.reached[g]) {
	case smt.Unsat:
		return &obstacle{goal: g, core: q.selectors.In(q.solver.Core())}, nil
	case smt.Unknown:
		return nil, q.whyUnknown()
	}
	if s.accept != nil && s.accepted(q, []smt.Bool{q.reached[g]}) {
		return nil, nil
	}
	if q.check(q.reached[g], q.exact) != smt.Unsat {
		return nil, q.whyInexact()
	}
	return &obstacle{goal: g, core: q.selectors.In(q.solver.Core()), inexact: true}, nil
}

// root makes an obstacle minimal. If its class is dead only through another, it moves on to that one.
func (s *search) root(q *query, o obstacle) obstacle {
	suspects := []goal{o.goal}
	if o.class != nil {
		suspects = append(suspects, goalsFor(footprintOf(o.core).Classes)...)
	}
	for i, suspect := range suspects {
		if i > 0 && s.inhabited[suspect.class] {
			continue
		}
		reached, known := q.reached[suspect]
		if !known {
			reached = q.Initial.Inhabited(suspect.class)
		}
		if q.selectors.Check(s.ctx, q.solver, o.core, reached) == smt.Unsat {
			core := q.minimalCore()
			if i == 0 || len(core) < len(o.core) || o.class != suspect.class && o.class.Is(suspect.class) {
				o.goal = suspect
				o.core = core
			}
		}
	}
	return o
}
