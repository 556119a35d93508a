package consistency

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/solver/smt"
)

const (
	maxProofConstraints = 100
	maxAttemptTerms     = 400_000
	// costlyConflicts marks a step after which the next would take too long, as each costs several times the one before.
	costlyConflicts = maxConflicts / 20
)

// widening is the attempts to get past one obstacle.
type widening struct {
	*search
	obstacle
	footprint *constraint.Footprint
	// refuted is the last scope that was shown too small, with its sizes. err says why the first that was not decided was not.
	refuted *query
	within  sizes
	err     error
	// costly counts the attempts that took long.
	costly int
}

// overcome widens the scope until an obstacle's core can be met. If no scope that it tries is enough, that is a conflict.
func (s *search) overcome(q *query, o obstacle) (*conflict, error) {
	if !o.inexact && o.undecided == nil {
		o = s.root(q, o)
	}
	attempt := prove(s.ctx, o.core, o.goal, nil)
	minimal := len(o.core)
	if s.blamed[o.goal] == nil {
		s.blamed[o.goal] = &constraint.Set[constraint.Constraint]{}
	}
	s.blamed[o.goal].Add(o.core...)
	// A core need not name the associations that it navigates, but their multiplicities tell how many objects it takes.
	read := footprintOf(o.core)
	for _, c := range s.constraints {
		if c.Association != nil && read.Has(c.Association) {
			s.blamed[o.goal].Add(c)
		}
	}
	o.core = s.blamed[o.goal].List
	if !attempt.proved && len(o.core) > minimal {
		attempt = prove(s.ctx, o.core, o.goal, nil)
	}
	if attempt.proved {
		return provedConflict(s.ctx, q, o.goal, attempt.core()), nil
	}
	if o.class != nil {
		if found := allOf(s.ctx, o.core).argue(); found != nil && found.rulesOut(o.class) {
			return found, nil
		}
	}

	w := &widening{search: s, obstacle: o, footprint: footprintOf(o.core, o.goal)}
	base := sizes{encode.Counts{}, q.Scope.Values}
	for _, class := range concreteIn(w.footprint) {
		base.objects[class] = countOf(q.Scope.Atoms, class)
	}
	demand := attempt.demand()
	// A chain of choices that never ends demands as many objects as it was followed for.
	if !attempt.tight && o.undecided == nil && w.try(steps(base, encode.Demand{}, 1, 2), 1) {
		return nil, nil
	}
	doublings := slices.Collect(w.doublings(base, demand))
	first := min(len(doublings), 2)
	nearest := slices.Concat(demanded(base, demand), steps(base, demand, 1), doublings[:first])
	if w.try(nearest, 2) || w.try(steps(base, demand, 2, 4, 8), 1) {
		return nil, nil
	}
	// A proof may go by other constraints, and costs less than the largest scopes.
	if len(s.constraints) <= maxProofConstraints && len(s.constraints) > len(o.core) {
		if whole := prove(s.ctx, s.constraints, o.goal, nil); whole.proved {
			return provedConflict(s.ctx, q, o.goal, whole.core()), nil
		}
	}
	if w.try(doublings[first:], 2) {
		return nil, nil
	}
	switch {
	case s.ctx.Err() != nil:
		return nil, ErrTimeOut
	case w.refuted == nil:
		return nil, cmp.Or(o.undecided, w.err)
	case o.inexact || w.refuted.Narrowing() != nil:
		return nil, w.refuted.whyInexact()
	case len(o.core) > minimal || o.undecided != nil:
		o = s.root(w.refuted, o)
	}
	return unprovedConflict(s.ctx, o.goal, o.core, w.within), nil
}

func countOf(atoms []*model.Class, class *model.Class) (count int) {
	for _, own := range atoms {
		if own == class {
			count++
		}
	}
	return count
}

// demanded lists the readings of a demand that ask for more than there is.
func demanded(base sizes, demand encode.Demand) (list []sizes) {
	for _, reading := range demand.Variants() {
		if objects := reading.Over(base.objects); !maps.Equal(objects, base.objects) {
			list = append(list, sizes{objects, base.values})
		}
	}
	return list
}

// steps lists what is demanded, each time with so many more objects of each class and values of each attribute.
func steps(base sizes, demand encode.Demand, extras ...int) (list []sizes) {
	for _, extra := range extras {
		wider := sizes{demand.Spread().Over(base.objects), base.values + extra}
		for class := range wider.objects {
			wider.objects[class] += extra
		}
		list = append(list, wider)
	}
	return list
}

// doublings yields room for as many values as the constraints name, and then ever more objects of the classes that are counted.
func (w *widening) doublings(base sizes, demand encode.Demand) iter.Seq[sizes] {
	return func(yield func(sizes) bool) {
		values := base.values + 1
		if encode.CollectsValues(w.footprint) {
			for _, more := range encode.MoreValues(w.footprint, base.values+2) {
				if !yield(sizes{demand.Over(base.objects), more}) {
					return
				}
			}
		}
		for objects := range demand.Doublings(base.objects, w.footprint) {
			if !yield(sizes{objects, values}) {
				return
			}
		}
	}
}

// try goes through some scopes until one has a state, for which it makes room, or until so many have been costly in all.
func (w *widening) try(scopes []sizes, costly int) (found bool) {
	for _, wider := range scopes {
		if w.costly >= costly || w.ctx.Err() != nil {
			break
		}
		if w.balance != nil {
			wider.objects = maps.Clone(wider.objects)
			w.balance(wider.objects)
		}
		q, result, err := w.attempt(wider)
		switch result {
		case smt.Sat:
			before := w.sizes
			w.adopt(q, wider)
			if before.values == w.sizes.values && maps.Equal(before.objects, w.sizes.objects) {
				// Then what stands in the way is not in the core.
				w.blamed[w.goal].Add(w.constraints[:min(len(w.constraints), maxProofConstraints)]...)
			}
			return true
		case smt.Unsat:
			if w.refuted == nil || len(q.Scope.Atoms) >= len(w.refuted.Scope.Atoms) {
				w.refuted = q
				w.within = wider
			}
		default:
			w.err = cmp.Or(w.err, err)
		}
		if result == smt.Unknown || q.solver.Conflicts() > costlyConflicts || q.Size() > maxAttemptTerms/3 {
			w.costly++
		}
	}
	return false
}

// attempt asks for the obstacle's goal under its core. The query is nil if the formula could not be made.
func (w *widening) attempt(wider sizes) (*query, smt.Result, error) {
	scope, err := wider.scope(w.footprint)
	if err != nil {
		return nil, smt.Unknown, err
	}
	scope.Terms = maxAttemptTerms
	q, err := newQuery(w.ctx, scope, w.core, []goal{w.goal}, nil)
	if err != nil {
		return nil, smt.Unknown, err
	}
	facts := []smt.Bool{q.reached[w.goal]}
	if w.inexact {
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
	used := encode.Counts{}
	sketch := attempt.Decoder(attempt.solver.Model()).Sketch()
	for _, object := range sketch.Objects {
		used[object.Class]++
	}
	objects := maps.Clone(s.sizes.objects)
	for class, count := range used {
		objects[class] = max(objects[class], count)
	}
	collects := slices.ContainsFunc(sketch.Values, func(v encode.SketchValue) bool { _, depth := value.Measure(v.Value); return depth > 0 })
	if collects || slices.ContainsFunc(sketch.Links, func(link encode.SketchLink) bool { return link.Association.Repeats() }) {
		s.sizes.values = max(s.sizes.values, wider.values)
	}
	s.sizes.objects = objects
}
