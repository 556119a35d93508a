package smt

import (
	"math/rand/v2"
	"slices"
	"testing"

	"umlls/solver/rat"
)

const (
	boolVars = 4
	radius   = 2
	values   = 2*radius + 1
	worlds   = 1 << boolVars * values * values
)

// A world is one assignment to all the variables. A sample pairs a term with
// its value in every world, worked out without the builder.
type (
	formula struct {
		Bool
		in [worlds]bool
	}
	number struct {
		Num
		in [worlds]rat.Rat
	}
)

func newFormula(f Bool, in func(w int) bool) *formula {
	sample := &formula{Bool: f}
	for w := range worlds {
		sample.in[w] = in(w)
	}
	return sample
}

func newNumber(x Num, in func(w int) rat.Rat) *number {
	sample := &number{Num: x}
	for w := range worlds {
		sample.in[w] = in(w)
	}
	return sample
}

type generator struct {
	*Builder
	rng      *rand.Rand
	formulas []*formula // the variables come first
	numbers  []*number
	domain   []Bool
}

// newGenerator makes random terms over Booleans, an integer, and a real that
// is confined to halves.
func newGenerator(seed uint64, terms int) *generator {
	g := &generator{Builder: NewBuilder(), rng: rand.New(rand.NewPCG(seed, 0))}
	for i := range boolVars {
		g.formulas = append(g.formulas, newFormula(g.NewBool(), func(w int) bool { return w>>i&1 == 1 }))
	}
	whole, half := g.NewInt(), g.NewReal()
	g.numbers = []*number{
		newNumber(whole, func(w int) rat.Rat { return rat.Int(int64(w>>boolVars%values - radius)) }),
		newNumber(half, func(w int) rat.Rat { return rat.Int(int64(w>>boolVars/values - radius)).Quo(rat.Int(2)) }),
	}
	for _, x := range []Num{whole, g.Scale(2, half)} {
		g.domain = append(g.domain, g.Le(g.Int(-radius), x), g.Le(x, g.Int(radius)), g.Eq(x, g.Floor(x)))
	}
	for range terms {
		g.numbers = append(g.numbers, g.newNumber())
		g.formulas = append(g.formulas, g.newFormula())
	}
	return g
}

func (g *generator) formula() *formula {
	f := g.formulas[g.rng.IntN(len(g.formulas))]
	if g.rng.IntN(2) == 0 {
		return newFormula(f.Not(), func(w int) bool { return !f.in[w] })
	}
	return f
}

func (g *generator) constant() *number {
	k := rat.Int(g.rng.Int64N(8) - 3).Quo(rat.Int(1 + g.rng.Int64N(5)/4))
	return newNumber(g.Rat(k.Big()), func(int) rat.Rat { return k })
}

func (g *generator) number() *number {
	if g.rng.IntN(4) == 0 {
		return g.constant()
	}
	return g.numbers[g.rng.IntN(len(g.numbers))]
}

func (g *generator) newFormula() *formula {
	p := g.formula()
	q := g.formula()
	r := g.formula()
	x := g.numbers[len(g.numbers)-1]
	y := g.number()
	switch g.rng.IntN(10) {
	case 0:
		return newFormula(g.And(p.Bool, q.Bool), func(w int) bool { return p.in[w] && q.in[w] })
	case 1:
		return newFormula(g.Or(p.Bool, q.Bool, r.Bool), func(w int) bool { return p.in[w] || q.in[w] || r.in[w] })
	case 2:
		return newFormula(g.Xor(p.Bool, q.Bool), func(w int) bool { return p.in[w] != q.in[w] })
	case 3:
		return newFormula(g.Ite(p.Bool, q.Bool, r.Bool), func(w int) bool { return p.in[w] && q.in[w] || !p.in[w] && r.in[w] })
	case 4, 5:
		return newFormula(g.Le(x.Num, y.Num), func(w int) bool { return x.in[w].Cmp(y.in[w]) <= 0 })
	case 6, 7:
		return newFormula(g.Lt(x.Num, y.Num), func(w int) bool { return x.in[w].Cmp(y.in[w]) < 0 })
	}
	return newFormula(g.Eq(x.Num, y.Num), func(w int) bool { return x.in[w].Equal(y.in[w]) })
}

func (g *generator) newNumber() *number {
	x, y := g.number(), g.number()
	switch g.rng.IntN(12) {
	case 0:
		return newNumber(g.Add(x.Num, y.Num), func(w int) rat.Rat { return x.in[w].Add(y.in[w]) })
	case 1:
		return newNumber(g.Sub(x.Num, y.Num), func(w int) rat.Rat { return x.in[w].Sub(y.in[w]) })
	case 2:
		return newNumber(g.Mul(x.Num, y.Num), func(w int) rat.Rat { return x.in[w].Mul(y.in[w]) })
	case 3:
		return newNumber(g.Floor(x.Num), func(w int) rat.Rat { return x.in[w].Floor() })
	case 4, 5:
		return g.newDivision(x, y)
	case 6, 7, 8:
		return g.newCount()
	case 9:
		x, y = g.constant(), g.constant()
	}
	p := g.formula()
	return newNumber(g.IteNum(p.Bool, x.Num, y.Num), func(w int) rat.Rat {
		if p.in[w] {
			return x.in[w]
		}
		return y.in[w]
	})
}

// newDivision guards the division, as an encoder must.
func (g *generator) newDivision(x, y *number) *number {
	op := g.rng.IntN(3)
	result := []func(x, y Num) Num{g.Quo, g.Div, g.Mod}[op](x.Num, y.Num)
	return newNumber(g.IteNum(g.Eq(y.Num, Num{}), Num{}, result), func(w int) rat.Rat {
		if y.in[w].IsZero() {
			return y.in[w]
		}
		q := x.in[w].Quo(y.in[w])
		return []rat.Rat{q, q.Trunc(), x.in[w].Sub(q.Trunc().Mul(y.in[w]))}[op]
	})
}

func (g *generator) newCount() *number {
	var members []*formula
	for range 2 + g.rng.IntN(8) {
		members = append(members, g.formula())
	}
	return newNumber(g.Count(handles(members)...), func(w int) (count rat.Rat) {
		for _, f := range members {
			count = count.Add(indicator(f.in[w]))
		}
		return count
	})
}

func (g *generator) some(n int) (fs []*formula) {
	for range n {
		fs = append(fs, g.formula())
	}
	return fs
}

func (g *generator) solver() *Solver {
	s := NewSolver(g.Builder)
	s.Assert(g.domain...)
	return s
}

// checkModel requires the model to agree on every term with one world, in
// which the required formulas hold.
func (g *generator) checkModel(t *testing.T, seed uint64, m *Model, required []*formula) {
	t.Helper()
	for w := range worlds {
		if holdsIn(w, required) &&
			!slices.ContainsFunc(g.formulas, func(f *formula) bool { return m.Bool(f.Bool) != f.in[w] }) &&
			!slices.ContainsFunc(g.numbers, func(x *number) bool { return m.Num(x.Num).Cmp(x.in[w].Big()) != 0 }) {
			return
		}
	}
	t.Fatalf("seed %d: the model is wrong", seed)
}

func handles(samples []*formula) (fs []Bool) {
	for _, f := range samples {
		fs = append(fs, f.Bool)
	}
	return fs
}

func among(samples []*formula, fs []Bool) []*formula {
	return slices.DeleteFunc(slices.Clone(samples), func(f *formula) bool { return !slices.Contains(fs, f.Bool) })
}

func holdsIn(w int, fs []*formula) bool {
	return !slices.ContainsFunc(fs, func(f *formula) bool { return !f.in[w] })
}

func satisfiable(groups ...[]*formula) bool {
	fs := slices.Concat(groups...)
	for w := range worlds {
		if holdsIn(w, fs) {
			return true
		}
	}
	return false
}

func TestChecksAgreeWithBruteForce(t *testing.T) {
	results := map[Result]int{}
	for seed := range uint64(700) {
		g := newGenerator(seed, 14)
		s := g.solver()
		var asserted []*formula
		for query := range 8 {
			if query%4 == 3 {
				asserted = append(asserted, g.formula())
				s.Assert(asserted[len(asserted)-1].Bool)
			}
			assumed := g.some(g.rng.IntN(5))
			result := s.Check(t.Context(), handles(assumed)...)
			results[result]++
			switch result {
			case Sat:
				g.checkModel(t, seed, s.Model(), slices.Concat(asserted, assumed))
			case Unsat:
				if satisfiable(asserted, among(assumed, s.Core())) {
					t.Fatalf("seed %d: %v is no core", seed, s.Core())
				}
			default:
				t.Fatalf("seed %d: %v", seed, s.WhyUnknown())
			}
		}
	}
	if min(results[Sat], results[Unsat]) < 1000 {
		t.Errorf("the problems are one-sided: %v", results)
	}
}

func TestMinimalCoresAgreeWithBruteForce(t *testing.T) {
	for seed := range uint64(250) {
		g := newGenerator(seed, 14)
		assumed := slices.DeleteFunc(g.some(12), func(f *formula) bool { return f.Bool == False })
		s := g.solver()
		if s.Check(t.Context(), handles(assumed)...) != Unsat {
			continue
		}
		core, minimal := s.MinimalCore(t.Context())
		if !minimal || satisfiable(among(assumed, core)) {
			t.Fatalf("seed %d: core %v, minimal %t", seed, core, minimal)
		}
		for i := range core {
			if !satisfiable(among(assumed, slices.Concat(core[:i], core[i+1:]))) {
				t.Fatalf("seed %d: %v does not need %v", seed, core, core[i])
			}
		}
	}
}

// correctionSets returns the least sets of soft formulas that some world breaks.
func correctionSets(soft, hard []*formula) (sets [][]int) {
	for w := range worlds {
		if holdsIn(w, hard) {
			var broken []int
			for i, f := range soft {
				if !f.in[w] {
					broken = append(broken, i)
				}
			}
			sets = append(sets, broken)
		}
	}
	slices.SortFunc(sets, slices.Compare)
	slices.SortStableFunc(sets, func(a, b []int) int { return len(a) - len(b) })
	var least [][]int
	for _, set := range sets {
		outside := func(i int) bool { return !slices.Contains(set, i) }
		if !slices.ContainsFunc(least, func(smaller []int) bool { return !slices.ContainsFunc(smaller, outside) }) {
			least = append(least, set)
		}
	}
	return least
}

func TestCorrectionSetsAgreeWithEnumeration(t *testing.T) {
	for seed := range uint64(200) {
		g := newGenerator(seed, 12)
		soft := g.some(8)
		hard := g.some(1)
		s := g.solver()
		want := correctionSets(soft, hard)
		small := slices.DeleteFunc(slices.Clone(want), func(set []int) bool { return len(set) > 2 })
		got, complete := s.CorrectionSets(t.Context(), handles(soft), CorrectionLimits{MaxSize: 2}, handles(hard)...)
		if !slices.EqualFunc(got, small, slices.Equal) || complete != (len(small) == len(want)) {
			t.Fatalf("seed %d: up to size 2, got %v, complete %t, of %v", seed, got, complete, want)
		}
		got, complete = s.CorrectionSets(t.Context(), handles(soft), CorrectionLimits{MaxSets: 2}, handles(hard)...)
		if len(got) != min(2, len(want)) || complete != (len(want) <= 2) {
			t.Fatalf("seed %d: up to 2 sets, got %v, complete %t, of %v", seed, got, complete, want)
		}
		got, complete = s.CorrectionSets(t.Context(), handles(soft), CorrectionLimits{}, handles(hard)...)
		if !slices.EqualFunc(got, want, slices.Equal) || !complete {
			t.Fatalf("seed %d: got %v, complete %t, want %v", seed, got, complete, want)
		}
	}
}
