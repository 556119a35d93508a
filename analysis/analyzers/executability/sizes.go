package executability

import (
	"iter"
	"maps"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/lang/core/model"
)

// maxObjects is the most objects of one class in a start state.
const maxObjects = 2000

// size is one closed scope to search.
type size struct {
	objects encode.Counts
	values  int
	// needed says that a search which cannot decide this size shows nothing, and doubled that it is only a guess.
	needed, doubled bool
	// lean says that it leaves out most classes, so that only a run which is found there says something.
	lean bool
}

func (a *analysis) scope(values, terms int) *encode.Scope {
	scope := *a.blank
	scope.Values = values
	scope.Mixins = a.book.mixins
	scope.Terms = terms
	return &scope
}

// maxTerms is the most terms in the formula of one size.
const maxTerms = 1_000_000

func (a *analysis) scopeOf(s size, w *world) *encode.Scope {
	scope := a.scope(s.values, maxTerms)
	if s.lean {
		// The sizes that count are still to come.
		scope.Terms = costlyTerms
		scope.AnyOrder = a.program.op.Notation == model.InRule
	}
	for _, class := range a.program.goneThrough() {
		// Renaming gives any state that order, as long as nothing else has singled out an atom of the class.
		alone := len(encode.Hierarchy(class)) == 1 && class != a.program.op.Owner && class.Association == nil
		if alone && s.objects[class] > allSmallSizes {
			if scope.InNameOrder == nil {
				scope.InNameOrder = map[*model.Class]bool{}
			}
			scope.InNameOrder[class] = true
		}
	}
	for _, class := range w.classes.List {
		scope.Atoms = append(scope.Atoms, slices.Repeat([]*model.Class{class}, s.objects[class])...)
	}
	return scope
}

func (s size) bounds() map[string]int {
	bounds := map[string]int{}
	for class, count := range s.objects {
		bounds[class.Name] = count
	}
	return bounds
}

func (s size) total() (objects int) {
	for _, count := range s.objects {
		objects += count
	}
	return objects + s.values
}

// within reports whether every state of one size is one of another.
func (s size) within(other size) bool {
	for class, count := range s.objects {
		if count > other.objects[class] {
			return false
		}
	}
	return s.values <= other.values
}

// How many small sizes there are, and how many are searched before a thorough proof is tried. Most faults show in those.
const firstSmallSizes, allSmallSizes = 2, 3

// smallSize has 1, 2 or 3 objects of each class that matters, with all that those must be linked to.
// Where a start needs more than one, it has that many besides.
func (s *search) smallSize(n int) size {
	small := size{objects: encode.Counts{}, values: max(n, s.least.values+n-1), needed: n <= firstSmallSizes}
	for i, class := range s.world.classes.List {
		small.objects[class] = max(n, s.least.objects[class]+n-1)
		if i >= s.world.core {
			small.objects[class] = max(1, n-1, s.least.objects[class])
		}
	}
	for _, parameter := range s.program.op.Parameters {
		if m := parameter.Multiplicity; m != nil && m.Lower() > 1 {
			small.raise(model.MemberOf(parameter.Type), m.Lower()+n-1)
		}
	}
	small.fitMatch(s.program.op, n-1)
	small.support(s.world, n-1)
	return small
}

// smallSizes yields some of the small sizes, which count from 0.
func (s *search) smallSizes(from, to int) iter.Seq[size] {
	return func(yield func(size) bool) {
		for n := from + 1; n <= to; n++ {
			if !yield(s.smallSize(n)) {
				return
			}
		}
	}
}

// largerSizes yields the sizes past the first small ones, for a question about some rules. After the last small one come
// the counts that its failed proof demands, and then ever more of the objects that were short or that something counts.
func (s *search) largerSizes(failed attempt, rules ...*rule) iter.Seq[size] {
	return func(yield func(size) bool) {
		last := s.smallSize(allSmallSizes)
		if !yield(last) {
			return
		}
		read := &constraint.Footprint{}
		read.Add(&s.program.footprint)
		for _, r := range rules {
			read.Add(r.footprint())
		}
		if s.onlyStart {
			for _, r := range s.world.rules.List {
				read.Add(r.footprint())
			}
		}
		offer := func(objects encode.Counts, values int, doubled bool) bool {
			next := size{objects: maps.Clone(objects), values: values, doubled: doubled}
			for class, count := range objects {
				next.objects[class] = min(count, maxObjects)
			}
			next.support(s.world, 1)
			return next.within(last) || yield(next)
		}
		demand := failed.demand()
		base := s.smallSize(1)
		demanded := demand.Over(base.objects)
		roomier := demand.Spread().Over(base.objects)
		for _, class := range s.world.classes.List[:s.world.core] {
			roomier[class]++
		}
		values := s.smallSize(2).values
		for _, reading := range demand.Variants() {
			if !offer(reading.Over(base.objects), values, false) {
				return
			}
		}
		if !offer(roomier, values, false) {
			return
		}
		if s.readsValues(read) {
			for _, more := range encode.MoreValues(read, last.values) {
				if !offer(base.objects, more, false) {
					return
				}
			}
		}
		for _, class := range s.program.goneThrough() {
			demand.Short = append(demand.Short, constraint.Concrete(class)...)
		}
		reached := max(allSmallSizes, most(demanded))
		for objects := range demand.Doublings(base.objects, read) {
			if reached > s.ceiling || !offer(objects, values, true) {
				return
			}
			reached = most(objects)
		}
	}
}

// readsValues reports whether the number of values in a collection, or of rounds in a loop, may matter.
func (s *search) readsValues(read *constraint.Footprint) bool {
	collects := func(parameter *model.Variable) bool { return model.IsCollection(parameter.Type) }
	return encode.CollectsValues(read) || slices.ContainsFunc(s.program.op.Parameters, collects) || !s.onlyStart && s.program.countsRounds()
}

func most(objects encode.Counts) (count int) {
	for _, own := range objects {
		count = max(count, own)
	}
	return count
}

// raise makes room for so many objects of a type, of whichever class they are.
func (s *size) raise(t model.Type, count int) (raised bool) {
	class := model.ObjectClass(t)
	if class == nil {
		return false
	}
	count = min(count, maxObjects)
	for _, own := range constraint.Concrete(class) {
		if known, inWorld := s.objects[own]; inWorld && known < count {
			s.objects[own] = count
			raised = true
		}
	}
	return raised
}

// support makes room for the partners that multiplicities demand, and for some to spare.
func (s *size) support(w *world, spare int) {
	// Subclasses make these sums overshoot, and round a circle of associations they would never settle.
	const passes = 3
	for pass, raised := 0, true; raised && pass < passes; pass++ {
		raised = false
		for _, r := range w.rules.List {
			end := r.Property
			if end == nil || end.Multiplicity.Lower() == 0 {
				continue
			}
			need := end.Multiplicity.Lower()
			if need > 1 {
				need += spare
			}
			if a := end.Association; a != nil && len(a.Ends) == 2 && end.Opposite().Multiplicity.Upper() != model.Many {
				near := end.Opposite()
				most := 0
				for _, own := range constraint.Concrete(near.Class()) {
					most = max(most, s.objects[own])
				}
				share := max(1, near.Multiplicity.Upper())
				need = max(need, (most*end.Multiplicity.Lower()+share-1)/share)
				if end.Multiplicity.Lower() > 1 && end.Multiplicity.Upper() != end.Multiplicity.Lower() {
					need = max(need, most*end.Multiplicity.Lower()/share+spare)
				}
			}
			raised = s.raise(model.MemberOf(end.Type), need) || raised
			if end.Association != nil && end.Association.Class != nil {
				s.raise(end.Association.Class, need)
			}
		}
	}
}
