package consistency

import (
	"context"
	"errors"
	"maps"
	"slices"

	"umlls/analysis/bounds"
	"umlls/analysis/constraint"
	"umlls/analysis/encode"
	"umlls/lang/expr"
	"umlls/lang/model"
	"umlls/lang/value"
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
}

// obstacle is why a goal was not reached in the present scope.
type obstacle struct {
	goal
	core constraints
	// inexact says that states were found, but only by leaning on what the formula does not express.
	inexact bool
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
		for _, o := range obstacles {
			// One widening often clears many obstacles, so after a few the rest wait for the next round.
			if goals = append(goals, o.goal); grown && len(goals) > 8 {
				continue
			}
			found, err := s.overcome(q, o)
			switch {
			case found != nil:
				return found, nil
			case err != nil:
				goals, doubt = goals[:len(goals)-1], errors.Join(doubt, err)
			default:
				grown = true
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
		if facts = append(slices.Clip(facts), decoder.Differs()); q.check(facts...) != smt.Sat {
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
	return &obstacle{g, q.selectors.In(q.solver.Core()), true}, nil
}

// overcome widens the scope until an obstacle's core can be met. If no scope that it tries is enough, that is a conflict.
func (s *search) overcome(q *query, o obstacle) (*conflict, error) {
	base := q.Scope
	if !o.inexact {
		o = s.root(q, o)
		if core, proved := prove(s.ctx, o.core, o.goal); proved {
			return s.conflictOf(q, o.goal, core, nil), nil
		}
	}
	minimal := len(o.core)
	if s.blamed[o.goal] == nil {
		s.blamed[o.goal] = &constraint.Set[constraint.Constraint]{}
	}
	s.blamed[o.goal].Add(o.core...)
	o.core = s.blamed[o.goal].List
	footprint := footprintOf(o.core, o.goal)
	var tried []sizes
	var last *query
	for _, extra := range widenings(footprint) {
		wider := sizes{map[*model.Class]int{}, base.Values + extra}
		for _, class := range concreteIn(footprint) {
			wider.objects[class] = countOf(base.Atoms, class) + extra
		}
		attempt, result, err := s.attempt(o, wider, footprint)
		if result == smt.Sat {
			s.adopt(attempt, wider)
			return nil, nil
		} else if err != nil && (len(tried) < 2 || s.ctx.Err() != nil) {
			return nil, err
		} else if err != nil {
			break
		}
		// Each step costs several times the one before.
		if tried, last = append(tried, wider), attempt; len(tried) >= 2 && attempt.solver.Conflicts() > maxConflicts/20 {
			break
		}
	}
	if o.inexact || last.Narrowing() != nil {
		return nil, last.whyInexact()
	}
	if len(o.core) > minimal {
		o = s.root(last, o)
	}
	// A proof may go by other constraints. One that only adds to these is probably not minimal.
	if len(s.constraints) <= maxProofConstraints {
		if core, proved := prove(s.ctx, s.constraints, o.goal); proved && len(bounds.Without(o.core, core)) > 0 {
			return s.conflictOf(q, o.goal, core, nil), nil
		}
	}
	return s.conflictOf(q, o.goal, o.core, tried[len(tried)-1].objects), nil
}

const (
	maxProofConstraints = 100
	maxAttemptTerms     = 400_000
)

func countOf(atoms []*model.Class, class *model.Class) (count int) {
	for _, own := range atoms {
		if own == class {
			count++
		}
	}
	return count
}

func (s *search) attempt(o obstacle, wider sizes, footprint *constraint.Footprint) (*query, smt.Result, error) {
	scope, err := wider.scope(footprint)
	if err != nil {
		return nil, smt.Unknown, err
	}
	scope.Terms = maxAttemptTerms
	q, err := newQuery(s.ctx, scope, o.core, []goal{o.goal}, nil)
	if err != nil {
		return nil, smt.Unknown, err
	}
	facts := []smt.Bool{q.reached[o.goal]}
	if o.inexact {
		facts = append(facts, q.exact)
	}
	q.solver.Limits.Conflicts = maxConflicts / 3
	result := q.check(facts...)
	if result == smt.Unknown {
		err = q.whyUnknown()
	}
	return q, result, err
}

// adopt makes room for the state that an attempt found.
func (s *search) adopt(attempt *query, wider sizes) {
	used := map[*model.Class]int{}
	sketch := attempt.Decoder(attempt.solver.Model()).Sketch()
	for _, object := range sketch.Objects {
		used[object.Class]++
	}
	objects := maps.Clone(s.sizes.objects)
	for class, count := range used {
		objects[class] = max(objects[class], count)
	}
	if slices.ContainsFunc(sketch.Values, func(v encode.SketchValue) bool { _, depth := value.Measure(v.Value); return depth > 0 }) {
		s.sizes.values = max(s.sizes.values, wider.values)
	}
	s.sizes.objects = objects
}

// maxHint is the greatest number in a constraint that is taken for a count.
const maxHint = 100

// widenings lists how many more objects of each class to try. A rule that counts may name the number itself.
func widenings(f *constraint.Footprint) []int {
	steps, hint, counts := []int{1, 2, 4, 8}, 0, false
	for _, code := range f.Code {
		expr.Walk(code.Expr, func(e expr.Expr) {
			switch e := e.(type) {
			case *expr.Literal:
				if n, ok := e.Value.(value.Int); ok && n <= maxHint {
					hint = max(hint, int(n))
				}
			case *expr.Apply:
				counts = counts || e.Op == expr.Size || e.Op == expr.Count || e.Op == expr.Sum || e.Op == expr.At
			}
		})
	}
	for _, a := range f.Associations {
		for _, end := range a.Ends {
			for _, interval := range end.Multiplicity {
				hint, counts = max(hint, min(interval.Lower, maxHint)), counts || interval.Lower > 1
			}
		}
	}
	if counts && hint >= 8 {
		steps = append(steps, hint+1)
	}
	return steps
}

// root makes an obstacle minimal. If its class is dead only through another, it moves on to that one.
func (s *search) root(q *query, o obstacle) obstacle {
	suspects := []goal{o.goal}
	if o.class != nil {
		suspects = append(suspects, goalsFor(footprintOf(o.core).Classes)...)
	}
	for i, suspect := range suspects {
		reached, known := q.reached[suspect]
		if !known {
			reached = q.Initial.Inhabited(suspect.class)
		}
		if q.selectors.Check(s.ctx, q.solver, o.core, reached) == smt.Unsat {
			if core := q.minimalCore(); i == 0 || len(core) < len(o.core) {
				o.goal, o.core = suspect, core
			}
		}
	}
	return o
}
