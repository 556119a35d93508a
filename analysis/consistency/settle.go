package consistency

import (
	"maps"
	"slices"

	"umlls/analysis/bounds"
	"umlls/analysis/encode"
	"umlls/lang/model"
	"umlls/solver/smt"
)

// finding is what there is to say of one island.
type finding struct {
	conflicts []*conflict
	// doubt says why some class was neither given an object nor ruled out.
	doubt error
	// whole, if set, is a valid state with all the island's classes.
	whole *draft
	// sizes is the scope that the search came to.
	sizes sizes
}

// An island past this many classes is not searched whole until its groups have been searched apart.
const smallIsland = 30

const maxRounds = 50

// settle finds an island's independent conflicts: it takes each one out and starts again.
func (c *checker) settle(place *island) finding {
	rest := *place
	found := finding{sizes: c.leastSizes(place)}
	tainted := len(c.counts.Conflicts) > 0
	raised := 0
	for range maxRounds {
		whole, failed := c.atFixedCounts(&rest, found.sizes)
		// Once constraints have been taken out, a state is only a sign that there are no more conflicts.
		if whole != nil && (tainted || c.replays(&rest, whole)) {
			if !tainted {
				found.whole = whole
			}
			return found
		}
		var next []*conflict
		before := maps.Clone(found.sizes.objects)
		if len(place.classes) > smallIsland && raised < 4 {
			next = c.searchGroups(failed, &found.sizes)
		}
		if next == nil && !maps.Equal(before, found.sizes.objects) {
			raised++
			continue
		} else if next == nil {
			var one *conflict
			if one, found.doubt = c.searchIsland(&rest, &found.sizes, tainted); one == nil {
				return found
			}
			next = append(next, one)
		}
		for _, one := range next {
			spent := bounds.Spent(one.members)
			if found.conflicts, tainted = append(found.conflicts, one), true; len(spent) == 0 {
				return found
			}
			rest.binding = bounds.Without(rest.binding, spent)
		}
	}
	return found
}

func (c *checker) leastSizes(place *island) sizes {
	least := sizes{map[*model.Class]int{}, 2}
	for _, class := range place.classes {
		if counts := c.counts.Counts; counts != nil {
			least.objects[class] = counts.Own[class]
		} else if !class.Abstract {
			least.objects[class] = 1
		}
	}
	return least
}

// balance raises some counts to ones that meet the multiplicities, if there are any.
func (c *checker) balance(objects map[*model.Class]int) {
	if counts := c.counts.AtLeast(c.ctx, objects); counts != nil {
		for class := range objects {
			objects[class] = max(objects[class], counts.Own[class])
		}
	}
}

// atFixedCounts looks for a state with just so many objects. If there is none, it gives the groups that failed.
func (c *checker) atFixedCounts(place *island, size sizes) (*draft, []constraints) {
	groups, plain := place.groups()
	whole := &draft{objects: size.objects, plain: plain}
	var failed []constraints
	for _, group := range groups {
		if sketch := c.memory.sketch(group, size, c.solveGroup); sketch != nil {
			whole.sketches = append(whole.sketches, sketch)
		} else {
			failed = append(failed, group)
		}
	}
	if failed != nil || c.counts.Counts == nil {
		return nil, failed
	}
	return whole, nil
}

// solveGroup gives a group's state, or nil. settled says that more time would not change that.
func (c *checker) solveGroup(group constraints, size sizes) (sketch *encode.Sketch, settled bool) {
	scope, err := size.scope(footprintOf(group))
	if err != nil {
		return nil, true
	}
	scope.Full = true
	q, err := newQuery(c.ctx, scope, group, nil, nil)
	if err != nil {
		return nil, c.ctx.Err() == nil
	}
	q.solver.Assert(append(q.selectors.Switches, q.exact)...)
	if q.solver.Limits.Conflicts = maxConflicts / 6; q.solver.Check(c.ctx) != smt.Sat {
		return nil, c.ctx.Err() == nil
	}
	return numbered(q.Decoder(q.solver.Model()).Sketch()), true
}

// roomy gives every class that can have objects room for one of its own.
func roomy(size sizes) sizes {
	size.objects = maps.Clone(size.objects)
	for class, count := range size.objects {
		if !class.Abstract {
			size.objects[class] = max(count, 1)
		}
	}
	return size
}

// searchGroups searches each group alone. What one rules out, the island does; and the room that one needs, the island needs.
func (c *checker) searchGroups(groups []constraints, size *sizes) []*conflict {
	var conflicts []*conflict
	grown := sizes{maps.Clone(size.objects), size.values}
	for _, group := range groups {
		s := &search{ctx: c.ctx, constraints: group, sizes: roomy(*size)}
		start := s.sizes.objects
		found, _ := c.memory.search(s, goalsFor(footprintOf(group).Classes))
		if found != nil {
			conflicts = append(conflicts, found)
		}
		for class, count := range s.sizes.objects {
			if count > start[class] {
				grown.objects[class] = max(grown.objects[class], count)
			}
		}
		grown.values = max(grown.values, s.sizes.values)
	}
	if conflicts == nil && !maps.Equal(grown.objects, size.objects) {
		c.balance(grown.objects)
		*size = grown
	}
	return conflicts
}

func (c *checker) searchIsland(place *island, size *sizes, tainted bool) (*conflict, error) {
	s := &search{ctx: c.ctx, constraints: place.binding, sizes: roomy(*size), balance: c.balance}
	if !tainted {
		s.accept = func(sketch *encode.Sketch) bool { return c.replays(place, draftOf(sketch)) }
	}
	found, err := c.memory.search(s, goalsFor(slices.Clone(place.classes)))
	if found == nil {
		*size = s.sizes
	}
	return found, err
}
