package consistency

import (
	"context"
	"errors"
	"maps"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/solver/smt"
)

// Goal is something that a caller wants of a valid state, as a formula.
type Goal struct {
	Reads *constraint.Footprint
	// Atoms are those that an open scope starts with. A proof takes them to be the objects that make the goal true.
	Atoms []*model.Class
	Truth func(*encode.Encoder) encode.Truth
	// Rewords says that a constraint may rule the goal out in other words, so that a second, thorough proof is worth its cost.
	Rewords bool

	// given says that each of Atoms is one particular object, which a closed scope has too, before the others of its class.
	given bool
	// values is the least room that each collection needs.
	values int
	// extras, if set, lists what a state should have few of, after objects and links.
	extras func(*encode.Encoder) []smt.Bool
}

func (g goal) labelsAtoms() bool { return g.stated != nil && g.stated.given }

// Outcome is what a search for a goal came to. One field is set.
type Outcome struct {
	State *state.State
	// Impossible says that no valid state of any size meets the goal.
	Impossible bool
	// Within holds the most objects of each class with which none does.
	Within map[string]int
	Doubt  error
}

// Smallest finds the valid state with the fewest objects, and then links, that meets a goal. accept has the last word on each.
func Smallest(ctx context.Context, m *model.Model, wanted *Goal, accept func(*state.State) bool) Outcome {
	created := asCreated(m)
	outcome := smallest(ctx, created, wanted, accept)
	if created == m || outcome.State != nil || outcome.Doubt != nil {
		return outcome
	}
	// Only objects in their first states can be shown, but a proof must cover them all.
	if outcome = smallest(ctx, inSomeState(m), wanted, accept); outcome.State != nil {
		return Outcome{Doubt: errors.New("the search does not move objects through their state machines")}
	}
	return outcome
}

func smallest(ctx context.Context, m *model.Model, wanted *Goal, accept func(*state.State) bool) Outcome {
	c := newChecker(ctx, m, nil)
	var best *state.State
	obstacle, doubt := c.least(wanted, func(sketch *encode.Sketch) bool {
		built := c.witness(m, draftOf(sketch))
		if built == nil || !accept(built) {
			return false
		}
		best = built
		return true
	})
	switch {
	case best != nil:
		return Outcome{State: best}
	case obstacle == nil:
		return Outcome{Doubt: doubt}
	case obstacle.proved():
		return Outcome{Impossible: true}
	}
	return Outcome{Within: boundsByName(obstacle.within)}
}

// maxBalanced is the most objects for which a search starts with room for all classes, and not only for those of its goal.
const maxBalanced = 60

// least offers states that meet a goal, of which the last one accepted is the smallest. If there is none, it says why.
func (c *checker) least(wanted *Goal, accept func(*encode.Sketch) bool) (*conflict, error) {
	var objects int
	s := &search{ctx: c.ctx, constraints: constraint.Of(c.model), sizes: sizes{wanted.givenCounts(), max(2, wanted.values)}}
	s.accept = func(sketch *encode.Sketch) bool {
		accepted := accept(sketch)
		if accepted {
			objects = len(sketch.Objects)
		}
		return accepted
	}
	read := concreteIn(wanted.Reads)
	for _, class := range concreteIn(footprintOf(s.constraints, goal{stated: wanted})) {
		s.sizes.objects[class] = max(s.sizes.objects[class], countOf(read, class))
	}
	balanced := maps.Clone(s.sizes.objects)
	c.balance(balanced)
	if total(balanced) <= total(s.sizes.objects)+maxBalanced {
		s.sizes.objects = balanced
	}
	if obstacle, doubt := s.cover([]goal{{stated: wanted}}); obstacle != nil || doubt != nil {
		if c.ctx.Err() != nil && obstacle == nil {
			doubt = ErrTimeOut
		}
		return obstacle, doubt
	}
	s.shrink(wanted, s.sizes, objects)
	// The scope may have had too few objects of some class for a state that is smaller in all.
	if wider := wanted.roomBelow(s.sizes, objects); !maps.Equal(wider.objects, s.sizes.objects) {
		s.shrink(wanted, wider, objects-1)
	}
	return nil, nil
}

func (g *Goal) givenCounts() encode.Counts {
	counts := encode.Counts{}
	if g.given {
		for _, class := range g.Atoms {
			counts[class]++
		}
	}
	return counts
}

func total(counts encode.Counts) (objects int) {
	for _, count := range counts {
		objects += count
	}
	return objects
}

// maxSpare is the most objects that each class gets, besides the given ones, only in case they make a smaller state.
const maxSpare = 6

// roomBelow widens a scope to hold the states with fewer than some objects.
func (g *Goal) roomBelow(size sizes, objects int) sizes {
	given := g.givenCounts()
	spare := min(objects-total(given)-1, maxSpare)
	size.objects = maps.Clone(size.objects)
	for class, count := range size.objects {
		if !class.Abstract {
			size.objects[class] = max(count, given[class]+spare)
		}
	}
	return size
}

// maxShrinkConflicts is the budget for one step to a smaller state.
const maxShrinkConflicts = 2000

// shrink offers the smallest and plainest state of a scope that has at most some objects.
func (s *search) shrink(wanted *Goal, size sizes, most int) {
	g := goal{stated: wanted}
	footprint := footprintOf(s.constraints, g)
	scope, err := size.scope(footprint)
	if err != nil {
		return
	}
	scope.Terms = maxAttemptTerms
	q, err := newQuery(s.ctx, scope, s.constraints, []goal{g}, nil)
	var costs [][]smt.Bool
	if err != nil || q.Try(func() { costs = q.costs(footprint, wanted) }) != nil {
		return
	}
	q.solver.Assert(slices.Concat(q.Axioms(), q.selectors.Switches, []smt.Bool{q.exact, q.reached[g], q.AtMost(most, costs[0]...)})...)
	q.solver.Limits.Conflicts = maxShrinkConflicts
	if q.solver.Check(s.ctx) != smt.Sat {
		return
	}
	models := []*smt.Model{q.solver.Model()}
	for _, cost := range costs {
		count := holding(models[len(models)-1], cost)
		for count > 0 && q.solver.Check(s.ctx, q.AtMost(count-1, cost...)) == smt.Sat {
			models = append(models, q.solver.Model())
			count = holding(q.solver.Model(), cost)
		}
		q.solver.Assert(q.AtMost(count, cost...))
	}
	models = append(models, q.Plainer(s.ctx, q.solver, models[len(models)-1], nil)...)
	for _, found := range slices.Backward(models) {
		if s.accept(q.Decoder(found).Sketch()) {
			return
		}
	}
}

// costs lists, the dearest first, the things that a state should have few of.
func (q *query) costs(f *constraint.Footprint, wanted *Goal) [][]smt.Bool {
	var objects, links, extras []smt.Bool
	for atom := range q.Scope.Atoms {
		objects = append(objects, q.Initial.Is(atom, nil))
	}
	for _, a := range f.Associations {
		if a.Computed() {
			continue
		}
		for t := range q.Tuples(a, nil, 0) {
			for _, repeated := range q.Initial.Copies(t) {
				links = append(links, q.Initial.Stored(repeated))
			}
		}
	}
	if wanted.extras != nil {
		extras = wanted.extras(q.Encoder)
	}
	return [][]smt.Bool{objects, links, extras}
}

func holding(found *smt.Model, formulas []smt.Bool) (count int) {
	for _, f := range formulas {
		if found.Bool(f) {
			count++
		}
	}
	return count
}
