package consistency

import (
	"maps"
	"slices"
	"sync"

	"umlls/analysis/engine/bounds"
	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/lang/core/model"
)

// Limits on the candidates of one conflict: their invariants, their number, and the searches for them.
const (
	maxCandidateSize     = 3
	maxCandidates        = 12
	maxCandidateSearches = 40
)

// revival reports whether a class has an object once some invariants are given up. If it is proved to have none, it gives the conflict.
type revival func(class *model.Class, removed constraints) (lives bool, next *conflict)

// addCandidates gives each conflict that the solver found in an island its candidates. all holds every conflict of the model.
func (c *checker) addCandidates(place *island, found finding, all []*conflict) {
	if len(found.conflicts) == 0 {
		return
	}
	// The island lacks what the conflicts among the counts took out.
	if len(c.counts.Conflicts) > 0 {
		islands := islandsOf(c.counts.Classes, constraint.Of(c.model))
		place = islands[slices.IndexFunc(islands, func(whole *island) bool { return slices.Contains(whole.classes, place.classes[0]) })]
	}
	revives := c.bySearch(place, found.sizes)
	if len(place.classes) > smallIsland {
		revives = c.byGroups(place, found)
	}
	for _, one := range found.conflicts {
		one.candidates = candidatesOf(one, all, revives)
	}
}

// candidatesOf lists the smallest sets of invariants without which a conflict's first class has an object. Each must have
// a member of every conflict that rules the class out, so they are found as Reiter's hitting sets.
func candidatesOf(own *conflict, all []*conflict, revives revival) (candidates []constraints) {
	class := own.dead[0]
	obstacles := []*conflict{own}
	for _, other := range all {
		if other != own && other.rulesOut(class) {
			obstacles = append(obstacles, other)
		}
	}
	queue := []constraints{nil}
	searches := 0
	for i := 0; i < len(queue) && len(candidates) < maxCandidates && searches < maxCandidateSearches; i++ {
		removed := queue[i]
		within := func(set constraints) bool { return len(bounds.Without(set, removed)) == 0 }
		repeats := func(set constraints) bool { return len(set) == len(removed) && within(set) }
		if slices.ContainsFunc(candidates, within) || slices.ContainsFunc(queue[:i], repeats) {
			continue
		}
		left := slices.IndexFunc(obstacles, func(o *conflict) bool { return o.survives(removed) })
		if left < 0 {
			searches++
			lives, next := revives(class, removed)
			if lives {
				constraint.Sort(removed)
				candidates = append(candidates, removed)
			}
			if next == nil {
				continue
			}
			left = len(obstacles)
			obstacles = append(obstacles, next)
		}
		for _, member := range obstacles[left].members {
			if member.Invariant != nil && len(removed) < maxCandidateSize && len(queue) < maxCandidateSearches*maxCandidates {
				queue = append(queue, append(slices.Clone(removed), member))
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b constraints) int {
		if len(a) != len(b) {
			return len(a) - len(b)
		}
		return slices.Compare(constraint.Names(a), constraint.Names(b))
	})
	return candidates
}

// survives reports whether a conflict has none of some constraints.
func (c *conflict) survives(removed constraints) bool {
	return !slices.ContainsFunc(removed, func(gone constraint.Constraint) bool { return slices.Contains(c.members, gone) })
}

// bySearch looks for a state that the evaluator accepts.
func (c *checker) bySearch(place *island, size sizes) revival {
	least := c.leastSizes(place)
	maps.Copy(least.objects, size.objects)
	size.objects = least.objects
	return func(class *model.Class, removed constraints) (bool, *conflict) {
		rest := place.without(removed)
		// A search would spend its whole budget on what an argument rules out.
		argued := newPremises(c.ctx, rest.binding, rest.binding).argue()
		if argued != nil && slices.Contains(c.counts.DeadThrough(argued.dead), class) {
			return false, argued
		}
		s := &search{ctx: c.ctx, constraints: rest.binding, sizes: roomy(size), balance: c.balance}
		s.accept = func(sketch *encode.Sketch) bool { return c.replays(rest, draftOf(sketch)) }
		found, doubt := c.memory.search(s, []goal{{class: class}})
		if found != nil && found.proved() {
			return false, found
		}
		return found == nil && doubt == nil && c.ctx.Err() == nil, nil
	}
}

// byGroups is for an island too large to search whole.
// It looks for one state with all the classes, by solving again the groups that had none.
func (c *checker) byGroups(place *island, found finding) revival {
	size := found.sizes
	if len(c.counts.Conflicts) > 0 || c.counts.Counts == nil || place.sprawls(size) {
		return func(*model.Class, constraints) (bool, *conflict) { return false, nil }
	}
	failed := sync.OnceValue(func() []*group {
		_, groups := c.atFixedCounts(place, size)
		return groups
	})
	return func(_ *model.Class, removed constraints) (bool, *conflict) {
		if slices.ContainsFunc(found.conflicts, func(other *conflict) bool { return other.survives(removed) }) {
			return false, nil
		}
		var changed []*group
		for _, g := range failed() {
			rest := bounds.Without(g.members, removed)
			if len(rest) == len(g.members) {
				return false, nil
			}
			changed = append(changed, newGroup(rest))
		}
		return !slices.Contains(c.memory.sketches(changed, size, c.solveGroups), nil), nil
	}
}
