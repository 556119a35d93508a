package smt

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"
)

// queries holds scripts for one run of z3, with the answer that each must get.
type queries struct {
	scripts []string
	wanted  []bool
}

func (q *queries) add(t *testing.T, s *Solver, satisfiable bool, assumptions ...Bool) {
	var text strings.Builder
	if err := s.WriteSMTLIB(&text, assumptions...); err != nil {
		t.Fatal(err)
	}
	q.scripts = append(q.scripts, text.String())
	q.wanted = append(q.wanted, satisfiable)
}

func (q *queries) confirm(t *testing.T) {
	if _, err := exec.LookPath("z3"); err != nil {
		t.Skip("z3 is not on PATH")
	}
	z3 := exec.CommandContext(t.Context(), "z3", "-in", "rlimit=200000")
	// A scope for each script is much quicker than a (reset).
	batch := strings.ReplaceAll(strings.Join(q.scripts, "(pop)\n"), "(set-logic ALL)", "(push)")
	z3.Stdin = strings.NewReader(batch)
	output, err := z3.CombinedOutput()
	answers := strings.Fields(string(output))
	if err != nil || len(answers) != len(q.scripts) {
		t.Fatalf("%v: %s", err, output)
	}
	undecided := 0
	for i, answer := range answers {
		if answer == "unknown" {
			undecided++
		} else if (answer == "sat") != q.wanted[i] {
			t.Errorf("z3 says %s to\n%s", answer, q.scripts[i])
		}
	}
	if 10*undecided > len(answers) {
		t.Errorf("z3 leaves %d of %d undecided", undecided, len(answers))
	}
}

// In a fixed world, z3 must give every term the value that was worked out without the builder.
func TestSMTLIBKeepsTheValuesOfTerms(t *testing.T) {
	var q queries
	for seed := range uint64(30) {
		g := newGenerator(seed, 20)
		w := g.rng.IntN(worlds)
		var values []Bool
		for _, x := range g.numbers {
			values = append(values, g.Eq(x.Num, g.Rat(x.in[w].Big())))
		}
		for _, f := range g.formulas {
			values = append(values, g.Iff(f.Bool, truth(f.in[w])))
		}
		s := NewSolver(g.Builder)
		s.Assert(values[:2]...)
		s.Assert(values[len(g.numbers):][:boolVars]...)
		q.add(t, s, true, g.And(values...))
		q.add(t, s, false, g.And(values...).Not())
	}
	q.confirm(t)
}

func TestSMTLIBDividesAsTheBuilderDoes(t *testing.T) {
	var q queries
	b := NewBuilder()
	for _, fresh := range []func() Num{b.NewInt, b.NewReal} {
		x, y := fresh(), fresh()
		for _, c := range [][3]int64{{7, 2, 3}, {-7, 2, -3}, {7, -2, -3}, {-7, -2, 3}} {
			s := NewSolver(b)
			s.Assert(b.Eq(x, b.Int(c[0])), b.Eq(y, b.Int(c[1])))
			right := b.And(b.Eq(b.Div(x, y), b.Int(c[2])), b.Eq(b.Mod(x, y), b.Int(c[0]-c[1]*c[2])))
			q.add(t, s, true, right)
			q.add(t, s, false, right.Not())
		}
		s := NewSolver(b)
		s.Assert(b.Eq(y, Num{}))
		q.add(t, s, true, b.Eq(b.Div(x, y), b.Int(5)), b.Eq(b.Quo(x, y), b.Int(6)), b.Eq(b.Mod(x, y), b.Int(7)))
	}
	q.add(t, NewSolver(b), true, True)
	q.add(t, NewSolver(b), false, False)
	q.confirm(t)
}

func TestSMTLIBWritesASharedTermOnce(t *testing.T) {
	const depth = 20_000
	b := NewBuilder()
	f := b.NewBool()
	for range depth {
		f = b.Xor(b.And(f, b.NewBool()), b.Or(f, b.NewBool()))
	}
	var text bytes.Buffer
	if err := NewSolver(b).WriteSMTLIB(&text, f); err != nil {
		t.Fatal(err)
	}
	if got := bytes.Count(text.Bytes(), []byte("(xor ")); got != depth {
		t.Errorf("%d terms are written as %d", depth, got)
	}
}
