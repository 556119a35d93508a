package lia

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"umlls/solver/rat"
)

func ints(n int) *Problem { return &Problem{integer: slices.Repeat([]bool{true}, n)} }

// add adds a constraint, tagged with its index, with one coefficient per variable.
func add(p *Problem, relation Relation, bound int64, coefs ...int64) {
	p.Add(Constraint{dense(coefs...), relation, rat.Int(bound), len(p.constraints)})
}

func dense(coefs ...int64) []Term {
	terms := make([]Term, len(coefs))
	for v, coef := range coefs {
		terms[v] = Var(v).Times(coef)
	}
	return terms
}

func holds(c Constraint, point []rat.Rat) bool {
	order := sum(c.Terms).at(point).Cmp(c.Bound)
	return [...]bool{AtLeast: order >= 0, Above: order > 0, AtMost: order <= 0, Below: order < 0, Equal: order == 0}[c.Relation]
}

func solves(p *Problem, point []rat.Rat) bool {
	for v, integer := range p.integer {
		if integer && !point[v].IsInt() {
			return false
		}
	}
	return !slices.ContainsFunc(p.constraints, func(c Constraint) bool { return !holds(c, point) })
}

func only(p *Problem, tags []int) *Problem {
	part := &Problem{integer: p.integer}
	for _, tag := range tags {
		part.Add(p.constraints[tag])
	}
	return part
}

// solutions visits the solutions that are integers within the radius.
func solutions(p *Problem, radius int64, visit func([]rat.Rat)) {
	point := make([]rat.Rat, len(p.integer))
	var fill func(v int)
	fill = func(v int) {
		if v == len(point) {
			if solves(p, point) {
				visit(point)
			}
			return
		}
		for k := -radius; k <= radius; k++ {
			point[v] = rat.Int(k)
			fill(v + 1)
		}
	}
	fill(0)
}

func randomCoefs(rng *rand.Rand, n int, size int64) []int64 {
	coefs := make([]int64, n)
	for i := range coefs {
		if rng.IntN(4) > 0 {
			coefs[i] = rng.Int64N(2*size+1) - size
		}
	}
	return coefs
}

// randomProblem favours thin slabs, which have real solutions but few whole ones.
func randomProblem(rng *rand.Rand, vars int) *Problem {
	p := ints(vars)
	for range 1 + rng.IntN(4) {
		coefs := randomCoefs(rng, vars, 7)
		bound := rng.Int64N(21) - 10
		if rng.IntN(2) == 0 {
			add(p, Relation(rng.IntN(5)), bound, coefs...)
		} else {
			add(p, AtLeast, bound, coefs...)
			add(p, AtMost, bound+rng.Int64N(4), coefs...)
		}
	}
	return p
}

func box(p *Problem, radius int64) {
	for v := range p.integer {
		coefs := append(make([]int64, v), 1)
		add(p, AtLeast, -radius, coefs...)
		add(p, AtMost, radius, coefs...)
	}
}

func checkCertificate(t *testing.T, p *Problem, multiples []Multiple) {
	t.Helper()
	var terms []Term
	var bound rat.Rat
	strict := false
	for _, m := range multiples {
		c := p.constraints[m.Constraint]
		if !m.Factor.IsInt() || m.Factor.IsZero() || !c.Relation.limits(lower.through(m.Factor)) {
			t.Fatalf("%v cannot be multiplied by %v", c, m.Factor)
		}
		terms = append(terms, sum(c.Terms).scaled(m.Factor)...)
		bound = bound.Add(c.Bound.Mul(m.Factor))
		strict = strict || c.Relation.strict()
	}
	if len(newSum(terms)) > 0 || bound.Sign() < 0 || bound.IsZero() && !strict {
		t.Fatalf("%v adds up to %v >= %v", multiples, newSum(terms), bound)
	}
}

func TestAnswersComeWithEvidence(t *testing.T) {
	kinds := map[string]int{}
	for seed := range uint64(3000) {
		rng := rand.New(rand.NewPCG(seed, 0))
		p := randomProblem(rng, 2+rng.IntN(2))
		p.integer[0] = seed%4 > 0
		switch r := p.Solve(t.Context()); {
		case r.Status == Feasible && solves(p, r.Values):
			kinds["solution"]++
		case r.Status != Infeasible:
			t.Fatalf("seed %d: %+v", seed, r)
		case r.Farkas != nil:
			kinds["certificate"]++
			checkCertificate(t, p, r.Farkas)
		default:
			kinds["integer clash"]++
			solutions(only(p, r.Tags), 8, func(point []rat.Rat) { t.Fatalf("seed %d: %v meets %v", seed, point, r.Tags) })
			for i := range r.Tags {
				if only(p, slices.Concat(r.Tags[:i], r.Tags[i+1:])).Solve(t.Context()).Status != Feasible {
					t.Fatalf("seed %d: %v does not need %d", seed, r.Tags, r.Tags[i])
				}
			}
		}
	}
	if min(kinds["solution"], kinds["certificate"], kinds["integer clash"]) < 100 {
		t.Errorf("the problems are one-sided: %v", kinds)
	}
}

// Branching wins most races, so elimination is also tested alone.
func TestEliminationAgreesWithBranching(t *testing.T) {
	for seed := range uint64(2000) {
		rng := rand.New(rand.NewPCG(seed, 1))
		p := randomProblem(rng, 3)
		p.integer[1] = seed%4 > 0
		box(p, 6)
		budget := NewBudget(t.Context(), 0)
		var s loaded
		s.scales = map[int]rat.Rat{}
		if !s.load(p, p.everything(), true) || s.Check(budget) != Feasible {
			continue
		}
		start := s.values()
		want := s.branch(budget, maxDepth)
		s.restore(start)
		got := s.eliminateFractions(budget)
		if got != want || got == Feasible && !solves(p, s.Solution()) {
			t.Fatalf("seed %d: got %v, want %v with a valid solution", seed, got, want)
		}
		if got == Infeasible && only(p, s.blamed()).Solve(t.Context()).Status != Infeasible {
			t.Fatalf("seed %d: %v do not clash", seed, s.blamed())
		}
	}
}

func TestMinimizeAgreesWithBruteForce(t *testing.T) {
	const radius = 4
	for seed := range uint64(1000) {
		rng := rand.New(rand.NewPCG(seed, 2))
		p := randomProblem(rng, 3)
		objective := newSum(dense(randomCoefs(rng, 3, 5)...))
		box(p, radius)
		var values []rat.Rat
		solutions(p, radius, func(point []rat.Rat) { values = append(values, objective.at(point)) })
		r := p.Minimize(t.Context(), objective)
		if len(values) == 0 {
			if r.Status != Infeasible {
				t.Fatalf("seed %d: %+v", seed, r)
			}
			continue
		}
		least := slices.MinFunc(values, rat.Rat.Cmp)
		if !r.Optimal || !solves(p, r.Values) || !objective.at(r.Values).Equal(least) {
			t.Fatalf("seed %d: %+v, want %v", seed, r, least)
		}
	}
}

func TestUnboundedIntegerClashesAreRefuted(t *testing.T) {
	for name, build := range map[string]func(*Problem){
		"2x = 2y + 1":  func(p *Problem) { add(p, Equal, 1, 2, -2) },
		"even and odd": func(p *Problem) { add(p, Equal, 0, 1, -2); add(p, Equal, 1, 1, 0, -2) },
		"a multiple of 6 but not of 3": func(p *Problem) {
			add(p, Equal, 0, 1, -6)
			add(p, AtLeast, 1, 1, 0, -3)
			add(p, AtMost, 2, 1, 0, -3)
		},
		"an endless prism with no equality": func(p *Problem) {
			add(p, AtLeast, 27, 11, 13, -24)
			add(p, AtMost, 45, 11, 13, -24)
			add(p, AtLeast, -10, 7, -9, 2)
			add(p, AtMost, 4, 7, -9, 2)
		},
	} {
		p := ints(3)
		build(p)
		if r := p.Solve(t.Context()); r.Status != Infeasible || r.Farkas != nil || len(r.Tags) != len(p.constraints) {
			t.Errorf("%s: %+v", name, r)
		}
	}
}

func TestMinimizeSaysWhenThereIsNoMinimum(t *testing.T) {
	p := ints(2)
	add(p, AtMost, 3, 2, -1)
	if r := p.Minimize(t.Context(), dense(1)); !r.Unbounded || r.Optimal || !solves(p, r.Values) {
		t.Errorf("unbounded: %+v", r)
	}
	p = &Problem{}
	p.NewReal()
	add(p, Above, 0, 1)
	if r := p.Minimize(t.Context(), dense(1)); r.Unbounded || r.Optimal || !solves(p, r.Values) {
		t.Errorf("open: %+v", r)
	}
}

func TestNumbersOutgrowInt64(t *testing.T) {
	const n = 30
	p := ints(n)
	add(p, AtLeast, 1, 1)
	for v := range n - 1 {
		add(p, Equal, 0, append(make([]int64, v), 1000, -7)...)
	}
	if r := p.Solve(t.Context()); r.Status != Feasible || !solves(p, r.Values) {
		t.Errorf("%+v", r)
	}
}

func TestBudgetAndCancellationGiveUnknown(t *testing.T) {
	p := classModel(100, 700, false)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if r := p.Solve(cancelled); r.Status != Unknown {
		t.Errorf("cancelled: %v", r.Status)
	}
	p.Steps = 10
	if r := p.Solve(t.Context()); r.Status != Unknown {
		t.Errorf("out of budget: %v", r.Status)
	}
}
