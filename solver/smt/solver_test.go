package smt

import (
	"bytes"
	"context"
	"math/big"
	"runtime/debug"
	"slices"
	"testing"

	gophersat "github.com/crillab/gophersat/solver"
)

// decide checks the formulas, and requires a model to satisfy them.
func decide(t *testing.T, b *Builder, want Result, fs ...Bool) *Solver {
	t.Helper()
	s := NewSolver(b)
	s.Limits.Conflicts = 20_000
	s.Assert(fs...)
	if got := s.Check(t.Context()); got != want {
		t.Fatalf("got %v (%v), want %v", got, s.WhyUnknown(), want)
	}
	if want == Sat && !s.Model().Bool(b.And(fs...)) {
		t.Fatal("the model breaks an assertion")
	}
	return s
}

func bools(b *Builder, n int) []Bool {
	fs := make([]Bool, n)
	for i := range fs {
		fs[i] = b.NewBool()
	}
	return fs
}

func TestEquivalentTermsShareAHandle(t *testing.T) {
	b := NewBuilder()
	p := b.NewBool()
	q := b.NewBool()
	x := b.NewInt()
	y := b.NewInt()
	one, two := b.Int(1), b.Int(2)
	for name, pair := range map[string][2]Bool{
		"order":          {b.And(p, q, True, p), b.And(q, p)},
		"excluded third": {b.Or(p, q, p.Not()), True},
		"absorption":     {b.And(p, b.Or(p, q)), p},
		"strictness":     {b.Lt(x, two), b.Le(x, one)},
		"scaling":        {b.Le(b.Scale(2, x), b.Add(y, y, one)), b.Le(x, y)},
		"parity":         {b.Eq(b.Scale(2, x), b.Add(y, y, one)), False},
		"choice":         {b.Eq(b.IteNum(p, one, two), two), p.Not()},
		"empty count":    {b.AtMost(0, p, q), b.Or(p, q).Not()},
		"count range":    {b.AtLeast(3, p, q), False},
		"truncation":     {b.Eq(b.Div(b.Int(-7), two), b.Int(-3)), True},
		"remainder":      {b.Eq(b.Mod(b.Int(-7), two), b.Neg(one)), True},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s: handles %d and %d", name, pair[0], pair[1])
		}
	}
	size := b.Size()
	b.And(p, q)
	if b.Size() != size {
		t.Error("a repeated term made the builder grow")
	}
	if k, ok := b.Const(b.Sub(b.Add(x, two), x)); !ok || k.RatString() != "2" {
		t.Errorf("x + 2 - x is %v", k)
	}
	if _, ok := p.Const(); ok {
		t.Error("a variable is constant")
	}
}

func TestCountsNeedNoSimplex(t *testing.T) {
	b := NewBuilder()
	p := b.NewBool()
	as := b.Count(bools(b, 9)...)
	bs := b.Count(bools(b, 9)...)
	cs := b.Count(bools(b, 100)...)
	long := b.Int(0)
	for i, f := range bools(b, 2*maxBranches) {
		long = b.IteNum(f, b.Int(int64(i)), long)
	}
	s := decide(t, b, Sat,
		b.Lt(as, bs),
		b.Eq(b.Add(as, bs, b.IteNum(p, b.Int(5), b.Int(7))), b.Sub(cs, b.Int(20))),
		b.Eq(b.IteNum(p, as, b.Int(0)), b.Int(3)),
		b.Eq(b.Mod(bs, b.Int(4)), b.Int(3)),
		b.Lt(b.Int(300), long), b.Lt(cs, long),
	)
	if s.encoder.theory != nil {
		t.Error("simplex was used")
	}
}

func TestFactsAboutCountsChain(t *testing.T) {
	b := NewBuilder()
	all := bools(b, 24)
	selected := make([]Bool, len(all))
	for i, f := range all {
		selected[i] = b.And(f, b.NewBool())
	}
	other := b.Count(bools(b, 24)...)
	decide(t, b, Unsat, b.AtMost(11, all...), b.AtLeast(13, all...))
	decide(t, b, Unsat, b.AtMost(11, all...), b.Le(other, b.Count(all...)), b.Le(b.Int(13), other))
	decide(t, b, Unsat, b.Lt(b.Count(all...), b.Count(selected...)))
}

func TestWideCountsMeetArithmetic(t *testing.T) {
	b := NewBuilder()
	fs := bools(b, 2*maxUnary)
	x := b.NewInt()
	decide(t, b, Sat, b.Eq(b.Count(fs...), b.Scale(3, x)), b.Lt(b.Int(20), x))
	decide(t, b, Unsat, b.Eq(b.Count(fs...), x), b.Lt(b.Int(2*maxUnary), x))

	huge := new(big.Int).Lsh(big.NewInt(1), 80)
	heavy := b.Add(b.IteNum(fs[0], b.BigInt(huge), Num{}), b.Count(fs[1:4]...), b.Count(fs[4]))
	decide(t, b, Sat, b.Eq(heavy, b.Add(b.BigInt(huge), b.Int(2))))
	decide(t, b, Unsat, b.Eq(heavy, b.Int(5)))
}

func TestUnboundedArithmetic(t *testing.T) {
	b := NewBuilder()
	x := b.NewInt()
	y := b.NewInt()
	r := b.NewReal()
	k := b.Int
	mod := func(x Num, m, rest int64) Bool { return b.Eq(b.Mod(x, k(m)), k(rest)) }
	past := b.Add(x, k(9))
	for name, c := range map[string]struct {
		want Result
		fs   []Bool
	}{
		"even and odd":       {Unsat, []Bool{mod(x, 4, 1), mod(x, 6, 2)}},
		"odd neighbours":     {Unsat, []Bool{mod(x, 2, 1), mod(b.Add(x, k(1)), 2, 1)}},
		"sum of evens":       {Unsat, []Bool{mod(x, 2, 0), mod(y, 2, 0), mod(b.Add(x, y), 2, 0).Not()}},
		"remainders":         {Sat, []Bool{mod(x, 101, 17), mod(x, 103, 5), mod(x, 107, 99)}},
		"floor":              {Unsat, []Bool{b.Lt(b.Add(b.Floor(r), x), b.Floor(b.Add(r, x)))}},
		"factors":            {Sat, []Bool{b.Eq(b.Mul(x, y), k(391)), b.Lt(k(1), x), b.Lt(k(1), y)}},
		"prime":              {Unsat, []Bool{b.Eq(b.Mul(x, y), k(13)), b.Lt(k(1), x), b.Lt(k(1), y)}},
		"negative square":    {Unsat, []Bool{b.Lt(b.Mul(r, r), k(0))}},
		"whole root":         {Sat, []Bool{b.Eq(b.Mul(x, x), k(1369))}},
		"no whole root":      {Unsat, []Bool{b.Eq(b.Mul(x, x), k(50))}},
		"real root":          {Sat, []Bool{b.Eq(b.Mul(r, r), k(49))}},
		"reciprocal":         {Sat, []Bool{b.Eq(b.Quo(k(1), r), k(3)), b.Lt(k(0), r)}},
		"constant dividend":  {Unsat, []Bool{b.Eq(b.Div(k(10), x), k(4)), b.Lt(k(0), x)}},
		"variable divisor":   {Sat, []Bool{b.Eq(b.Mod(x, y), k(5)), b.Eq(b.Div(x, y), k(7)), b.Lt(k(0), y)}},
		"division by zero":   {Sat, []Bool{b.Eq(y, k(0)), b.Eq(b.Div(x, y), k(4)), b.Eq(b.Mod(x, y), past), b.Eq(b.Quo(x, y), k(-1))}},
		"constant zero":      {Sat, []Bool{b.Eq(b.Div(k(1), k(0)), k(4))}},
		"beyond 64 bits":     {Sat, []Bool{b.Lt(k(1<<62), x), b.Eq(y, b.Scale(1<<62, x))}},
		"between neighbours": {Unsat, []Bool{b.Lt(x, y), b.Lt(y, b.Add(x, k(1)))}},
	} {
		t.Run(name, func(t *testing.T) { decide(t, b, c.want, c.fs...) })
	}
}

func TestModelsAreReadable(t *testing.T) {
	b := NewBuilder()
	low := b.NewInt()
	high := b.NewInt()
	free := b.NewInt()
	x := b.NewInt()
	y := b.NewInt()
	open := b.NewReal()
	narrow := b.NewReal()
	k := b.Int
	p, q := b.NewBool(), b.NewBool()
	m := decide(t, b, Sat,
		b.Le(k(7), low), b.Eq(low, k(7)).Not(), b.Lt(high, k(-4)), b.Eq(free, k(500)).Not(),
		b.Lt(x, y), b.Le(k(3), x), b.Lt(k(2), open), b.Lt(k(0), narrow), b.Lt(narrow, k(1)),
		b.Or(b.And(p.Not(), b.Le(free, k(9))), q),
	).Model()
	var got []string
	for _, n := range []Num{low, high, free, x, y, open, narrow, b.Count(p, q), b.NewInt()} {
		got = append(got, m.Num(n).RatString())
	}
	if want := []string{"8", "-5", "0", "3", "4", "3", "1/2", "0", "0"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestModelOutlivesLaterChecks(t *testing.T) {
	b := NewBuilder()
	p := b.NewBool()
	q := b.NewBool()
	x := b.NewInt()
	s := NewSolver(b)
	s.Prefer(q)
	s.Check(t.Context(), p, b.Eq(x, b.Int(4)))
	if err := s.WriteDIMACS(new(bytes.Buffer)); err != nil {
		t.Fatal(err)
	}
	m := s.Model()
	s.Check(t.Context(), p.Not(), b.Eq(x, b.Int(5)))
	if !m.Bool(p) || !m.Bool(q) || m.Num(x).RatString() != "4" {
		t.Errorf("p = %t, q = %t, x = %v", m.Bool(p), m.Bool(q), m.Num(x))
	}
}

func TestUnknownSaysWhy(t *testing.T) {
	b := NewBuilder()
	r := b.NewReal()
	if s := decide(t, b, Unknown, b.Eq(b.Mul(r, r), b.Int(2))); s.WhyUnknown() != Nonlinear || s.Model() != nil {
		t.Errorf("the root of 2: %v", s.WhyUnknown())
	}
	s := NewSolver(b)
	hard := pigeonhole(b, 12)
	s.Limits.Conflicts = 50
	if s.Check(t.Context(), hard) != Unknown || s.WhyUnknown() != OutOfBudget {
		t.Errorf("with a budget: %v", s.WhyUnknown())
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if s.Check(cancelled, hard) != Unknown || s.WhyUnknown() != Cancelled {
		t.Errorf("when cancelled: %v", s.WhyUnknown())
	}
}

func TestEncodingResumesAfterCancellation(t *testing.T) {
	b := NewBuilder()
	s := NewSolver(b)
	fs := bools(b, 4*pollInterval)
	s.Assert(b.And(fs...))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	first, second := s.Check(cancelled), s.Check(t.Context(), fs[len(fs)-1].Not())
	if first != Unknown || second != Unsat {
		t.Errorf("got %v, then %v", first, second)
	}
}

func TestMinimalCoreAdmitsDoubt(t *testing.T) {
	b := NewBuilder()
	p := b.NewBool()
	s := NewSolver(b)
	hard := pigeonhole(b, 12)
	s.Limits.Conflicts = 50
	s.Assert(b.Implies(p, hard.Not()))
	s.Check(t.Context(), p, hard)
	if core, minimal := s.MinimalCore(t.Context()); minimal || !slices.Equal(core, []Bool{p, hard}) {
		t.Errorf("core %v, minimal %t", core, minimal)
	}
}

func TestLongChainsNeedNoStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	const length = 20_000
	b := NewBuilder()
	formula := b.NewBool()
	sum := Num{}
	choice := Num{}
	for i, f := range bools(b, length) {
		formula = b.Xor(b.And(formula, f), b.NewBool())
		sum = b.IteNum(f, b.Add(sum, b.Int(1)), sum)
		choice = b.IteNum(f, b.Int(int64(i)), choice)
	}
	m := decide(t, b, Sat, formula, b.Eq(sum, b.Int(3)), b.Eq(choice, b.Int(77))).Model()
	if m.Num(sum).RatString() != "3" || m.Num(choice).RatString() != "77" || b.Size() > 100*length {
		t.Errorf("sum %v, choice %v, size %d", m.Num(sum), m.Num(choice), b.Size())
	}
}

func TestDIMACSHoldsTheAssumptions(t *testing.T) {
	b := NewBuilder()
	s := NewSolver(b)
	p := b.NewBool()
	s.Assert(b.Implies(p, pigeonhole(b, 4)))
	for assumption, want := range map[Bool]gophersat.Status{p: gophersat.Unsat, p.Not(): gophersat.Sat} {
		var text bytes.Buffer
		if err := s.WriteDIMACS(&text, assumption); err != nil {
			t.Fatal(err)
		}
		problem, err := gophersat.ParseCNF(&text)
		if err != nil {
			t.Fatal(err)
		}
		if got := gophersat.New(problem).Solve(); got != want {
			t.Errorf("assuming %d: got %v, want %v", assumption, got, want)
		}
	}
}
