package lia

import (
	"slices"

	"umlls/solver/rat"
)

// row says that a basic variable equals a sum of non-basic ones.
type row struct {
	basic Var
	terms sum
	stamp int64 // for weeding repeats out of a column
}

// addRow makes a newly defined variable basic.
func (s *Simplex) addRow(v Var) {
	var terms []Term
	for _, t := range s.vars[v].definition {
		if r := s.vars[t.Var].row; r != noRow {
			terms = append(terms, s.rows[r].terms.scaled(t.Coef)...)
		} else {
			terms = append(terms, t)
		}
	}
	index := int32(len(s.rows))
	s.rows = append(s.rows, row{basic: v, terms: newSum(terms)})
	s.vars[v].row = index
	for _, t := range s.rows[index].terms {
		s.enterColumn(t.Var, index)
	}
}

func (s *Simplex) enterColumn(v Var, index int32) {
	x := &s.vars[v]
	x.uses++
	x.column = append(x.column, index)
	if len(x.column) > 4*int(x.uses)+16 {
		s.column(v)
	}
}

// column returns the rows that mention a non-basic variable. Entries are weeded
// here rather than when a term cancels, which would need a search.
func (s *Simplex) column(v Var) []int32 {
	x := &s.vars[v]
	if len(x.column) > int(x.uses) {
		s.stamp++
		x.column = slices.DeleteFunc(x.column, func(index int32) bool {
			r := &s.rows[index]
			repeated := r.stamp == s.stamp
			r.stamp = s.stamp
			return repeated || r.terms.coef(v).IsZero()
		})
	}
	return x.column
}

// move sets a non-basic variable, and with it the basic ones that depend on it.
func (s *Simplex) move(v Var, to value) {
	change := to.sub(s.vars[v].value)
	s.vars[v].value = to
	for _, index := range s.column(v) {
		r := &s.rows[index]
		basic := &s.vars[r.basic]
		basic.value = basic.value.add(change.times(r.terms.coef(v)))
		s.suspect(r.basic)
	}
}

// pivotCost estimates the steps of a pivot, where long numbers count for more.
func (s *Simplex) pivotCost(r *row, entering Var) int {
	weight := 0
	for _, t := range r.terms {
		weight += 1 + t.Coef.BitLen()/32*8
	}
	cost := 0
	for _, index := range s.column(entering) {
		cost += weight + len(s.rows[index].terms)
	}
	return cost
}

// pivotTo brings a basic variable to a target by moving one term of its row,
// whose variable becomes basic in its place.
func (s *Simplex) pivotTo(leaving Var, target value, entering Term) {
	index := s.vars[leaving].row
	v := entering.Var
	inverse := entering.Coef.Inv()
	s.move(v, s.vars[v].value.add(target.sub(s.vars[leaving].value).times(inverse)))

	// zero is the row solved for v, less v: adding a multiple of it replaces v.
	zero := appendCombination(nil, sum{{inverse, leaving}}, inverse.Neg(), s.rows[index].terms)
	for _, other := range s.column(v) {
		if other != index {
			s.addToRow(other, s.rows[other].terms.coef(v), zero)
		}
	}
	s.rows[index].basic = v
	s.rows[index].terms = slices.DeleteFunc(zero, func(t Term) bool { return t.Var == v })
	s.vars[v].row = index
	s.vars[v].column = s.vars[v].column[:0]
	s.vars[v].uses = 0
	s.vars[leaving].row = noRow
	s.enterColumn(leaving, index)
	s.suspect(v)
}

// addToRow adds factor * addend to a row and keeps the columns in step.
func (s *Simplex) addToRow(index int32, factor rat.Rat, addend sum) {
	old := s.rows[index].terms
	s.buffer = appendCombination(s.buffer[:0], old, factor, addend)
	s.rows[index].terms = s.buffer
	rest := old
	for _, t := range s.buffer {
		for ; len(rest) > 0 && rest[0].Var < t.Var; rest = rest[1:] {
			s.vars[rest[0].Var].uses--
		}
		if len(rest) > 0 && rest[0].Var == t.Var {
			rest = rest[1:]
		} else {
			s.enterColumn(t.Var, index)
		}
	}
	for _, t := range rest {
		s.vars[t.Var].uses--
	}
	s.rows[index].terms = append(old[:0], s.buffer...)
}

// varHeap yields the least variable first, as Bland's rule requires.
type varHeap []Var

func (h *varHeap) push(v Var) {
	heap := append(*h, v)
	for i := len(heap) - 1; i > 0 && heap[i] < heap[(i-1)/2]; i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], heap[i]
	}
	*h = heap
}

func (h *varHeap) pop() Var {
	heap := *h
	size := len(*h) - 1
	least := heap[0]
	heap[0] = heap[size]
	for i, child := 0, 1; child < size; i, child = child, 2*child+1 {
		if child+1 < size && heap[child+1] < heap[child] {
			child++
		}
		if heap[i] <= heap[child] {
			break
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
	*h = heap[:size]
	return least
}
