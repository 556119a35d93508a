package memo_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"umlls/analysis/memo"
)

// sheet is a spreadsheet. Its first cells are inputs, and each later one reads earlier cells, which their values choose.
type sheet struct {
	db       memo.DB
	inputs   []int
	computed int
	// interrupt, if set, is called in each computation.
	interrupt func()
}

const (
	inputCells = 6
	cells      = 30
)

func formula(cell int, get func(int) int) int {
	first := get(cell / 2)
	return (first + get((first+cell/3)%cell)) % 4
}

func (s *sheet) fresh(cell int) int {
	if cell < inputCells {
		return s.inputs[cell]
	}
	return formula(cell, s.fresh)
}

func (s *sheet) query(cell int) memo.Query {
	same := func(a, b int) bool { return a == b }
	compute := func(c *memo.Context) int {
		s.computed++
		if s.interrupt != nil {
			s.interrupt()
		}
		return formula(cell, func(read int) int { return c.Get(s.query(read)).(int) })
	}
	switch {
	case cell < inputCells:
		return memo.Typed(memo.Input, "cell", cell, func(*memo.Context) int { return s.inputs[cell] }, same)
	case cell%3 == 0:
		return memo.Typed(memo.Fact, "cell", cell, compute, same)
	}
	return memo.Typed(memo.Derived, "cell", cell, compute, nil)
}

func (s *sheet) ask(ctx context.Context, db *memo.DB, cell int) (value int, run *memo.Context, err error) {
	run, err = db.Run(ctx, func(c *memo.Context) { value = c.Get(s.query(cell)).(int) })
	return value, run, err
}

func TestResultsAreThoseOfAFreshComputation(t *testing.T) {
	for seed := range uint64(200) {
		random, s := rand.New(rand.NewPCG(seed, 1)), &sheet{inputs: make([]int, inputCells)}
		for step := range 100 {
			changed := random.IntN(inputCells)
			s.inputs[changed] = random.IntN(4)
			s.db.Invalidate(s.query(changed).Key)
			ctx, cancel := context.WithCancel(t.Context())
			s.interrupt = func() {
				if random.IntN(30) == 0 {
					cancel()
				}
			}
			cell := random.IntN(cells)
			got, run, err := s.ask(ctx, &s.db, cell)
			cancel()
			if err != nil {
				continue
			}
			if got != s.fresh(cell) {
				t.Fatalf("seed %d, step %d: cell %d is %d, want %d", seed, step, cell, got, s.fresh(cell))
			}
			if random.IntN(10) == 0 {
				s.db.Sweep(run)
			}
		}
	}
}

func TestAnInputThatComesOutTheSameCostsNothing(t *testing.T) {
	s := &sheet{inputs: []int{1, 2, 3, 0, 1, 2}}
	before, _, _ := s.ask(t.Context(), &s.db, cells-1)
	s.computed = 0
	s.db.InvalidateAll()
	if after, _, _ := s.ask(t.Context(), &s.db, cells-1); after != before || s.computed > 0 {
		t.Errorf("%d became %d, after %d computations", before, after, s.computed)
	}
}

func TestAForkLeavesItsParentAsItIs(t *testing.T) {
	s := &sheet{inputs: []int{1, 2, 3, 0, 1, 2}}
	// This cell reads two inputs, and no fact.
	const cell = 7
	before, _, _ := s.ask(t.Context(), &s.db, cell)
	tried := &sheet{inputs: slices.Clone(s.inputs)}
	tried.inputs[3] = 1
	fork := s.db.Fork(nil)
	fork.Set(s.query(3), 1)
	if got, _, _ := s.ask(t.Context(), fork, cell); got != tried.fresh(cell) || got == before {
		t.Errorf("the fork gives %d, want %d", got, tried.fresh(cell))
	}
	if after, _, _ := s.ask(t.Context(), &s.db, cell); after != before {
		t.Errorf("the parent gives %d, want %d", after, before)
	}
}
