package smt

import (
	"math/rand/v2"
	"testing"
)

func TestLawsOfProductsHoldWithoutBounds(t *testing.T) {
	b := NewBuilder()
	x, y, z, w := b.NewInt(), b.NewInt(), b.NewInt(), b.NewInt()
	r, s := b.NewReal(), b.NewReal()
	on := b.NewBool()
	k := b.Int
	differ := func(x, y Num) Bool { return b.Eq(x, y).Not() }
	for name, fs := range map[string][]Bool{
		"distributive":   {differ(b.Mul(x, b.Add(y, z)), b.Add(b.Mul(y, x), b.Mul(z, x)))},
		"associative":    {differ(b.Mul(b.Mul(x, y), r), b.Mul(x, b.Mul(r, y)))},
		"binomial":       {differ(b.Mul(b.Add(r, s), b.Sub(r, s)), b.Sub(b.Mul(r, r), b.Mul(s, s)))},
		"by cases":       {on, differ(b.Mul(x, b.IteNum(on, b.Add(y, k(1)), z)), b.Add(b.Mul(x, y), x))},
		"equal factors":  {b.Eq(x, y), b.Eq(z, w), differ(b.Mul(x, z), b.Mul(y, w))},
		"one more":       {b.Eq(z, b.Add(y, k(1))), differ(b.Mul(x, z), b.Add(b.Mul(x, y), x))},
		"monotonic":      {b.Le(k(0), r), b.Le(x, y), b.Lt(b.Mul(r, y), b.Mul(r, x))},
		"at least once":  {b.Lt(k(0), x), b.Le(k(0), r), b.Lt(b.Mul(x, r), r)},
		"percentage":     {b.Le(k(0), r), b.Le(s, k(100)), b.Lt(r, b.Quo(b.Mul(r, s), k(100)))},
		"whole percent":  {b.Le(k(0), x), b.Le(k(0), y), b.Le(y, k(100)), b.Lt(x, b.Div(b.Mul(x, y), k(100)))},
		"two ranges":     {b.Le(k(0), r), b.Le(r, k(30)), b.Le(k(0), s), b.Le(s, k(7)), b.Lt(k(210), b.Mul(r, s))},
		"real cancels":   {differ(s, k(0)), differ(b.Quo(b.Mul(r, s), s), r)},
		"whole cancels":  {b.Lt(k(0), y), differ(b.Div(b.Mul(x, y), y), x)},
		"share is less":  {b.Le(k(0), r), b.Le(k(1), x), b.Lt(r, b.Quo(r, x))},
		"share is whole": {b.Lt(k(0), x), differ(b.Mul(b.Quo(r, x), x), r)},
	} {
		t.Run(name, func(t *testing.T) { decide(t, b, Unsat, fs...) })
	}
}

// polynomial pairs a term with its value at a planted point.
type polynomial struct {
	Num
	value int64
}

func randomPolynomial(b *Builder, rng *rand.Rand, variables []polynomial, depth int) polynomial {
	if depth == 0 {
		k := rng.Int64N(9) - 4
		if rng.IntN(5) == 0 {
			return polynomial{b.Int(k), k}
		}
		return variables[rng.IntN(len(variables))]
	}
	p, q := randomPolynomial(b, rng, variables, depth-1), randomPolynomial(b, rng, variables, rng.IntN(depth))
	switch choice := rng.IntN(8); {
	case choice == 0:
		return polynomial{b.Add(p.Num, q.Num), p.value + q.value}
	case choice == 1:
		return polynomial{b.Sub(p.Num, q.Num), p.value - q.value}
	case choice == 2:
		return polynomial{b.IteNum(b.Le(p.Num, q.Num), p.Num, q.Num), min(p.value, q.value)}
	case choice == 3 && q.value != 0:
		return polynomial{b.Div(p.Num, q.Num), p.value / q.value}
	}
	return polynomial{b.Mul(p.Num, q.Num), p.value * q.value}
}

// The variables have no bounds, and every fact holds at one point, so a lemma that is no law would show as an Unsat.
func TestProductsNeverRefuteAPlantedPoint(t *testing.T) {
	const seeds = 300
	found := 0
	for seed := range uint64(seeds) {
		b, rng := NewBuilder(), rand.New(rand.NewPCG(seed, 1))
		var variables []polynomial
		for _, v := range []Num{b.NewInt(), b.NewInt(), b.NewReal()} {
			variables = append(variables, polynomial{v, rng.Int64N(13) - 6})
		}
		s := NewSolver(b)
		s.Limits = Limits{Conflicts: 500, IntegerSteps: 5000, Refinements: 8}
		for range 4 {
			p := randomPolynomial(b, rng, variables, rng.IntN(3))
			s.Assert(b.Le(b.Int(p.value-rng.Int64N(2)), p.Num), b.Le(p.Num, b.Int(p.value+rng.Int64N(2))))
		}
		result := s.Check(t.Context())
		if result == Sat {
			found++
		}
		// What the search has learned must still allow the point itself.
		var pins []Bool
		for _, v := range variables {
			pins = append(pins, b.Eq(v.Num, b.Int(v.value)))
		}
		if result == Unsat || s.Check(t.Context(), pins...) == Unsat {
			t.Fatalf("seed %d: the planted point is refuted", seed)
		}
	}
	if found < seeds*2/3 {
		t.Errorf("only %d of %d problems are solved", found, seeds)
	}
}
