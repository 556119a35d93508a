package lia

import (
	"context"
	"slices"

	"umlls/solver/rat"
)

// Relation compares the two sides of a constraint.
type Relation int8

// The relations >=, >, <=, < and =.
const (
	AtLeast Relation = iota
	Above
	AtMost
	Below
	Equal
)

func (r Relation) strict() bool { return r == Above || r == Below }

// limits reports whether the relation bounds its sum on the given side.
func (r Relation) limits(d side) bool {
	return r == Equal || (d == lower) == (r == AtLeast || r == Above)
}

// Constraint says that the sum of Terms stands in Relation to Bound.
type Constraint struct {
	Terms    []Term
	Relation Relation
	Bound    rat.Rat
	// Tag names the constraint in explanations. Several may share one.
	Tag int
}

// Problem is a conjunction of constraints. The zero value is ready to use, and
// solving does not change it.
type Problem struct {
	// Steps is the budget of each Solve or Minimize; 0 means [DefaultSteps].
	Steps int64

	integer     []bool
	constraints []Constraint // with their terms in the form of a sum
}

// Multiple is one line of a Farkas certificate.
type Multiple struct {
	// Constraint is the index that Add returned.
	Constraint int
	// Factor is an integer: positive for AtLeast and Above, negative for AtMost
	// and Below, and either for Equal.
	Factor rat.Rat
}

// Result is the answer to a problem.
type Result struct {
	Status Status

	// Values holds a solution, indexed by variable, when Feasible.
	Values []rat.Rat
	// Optimal says that Minimize proved that no solution is better.
	Optimal bool
	// Unbounded says that Minimize proved that the objective has no lower bound.
	Unbounded bool

	// Tags holds, in order, the tags of constraints that clash, when Infeasible.
	// No constraint in the clash is spare, if the budget sufficed to check that,
	// but a tag can be when several constraints share it.
	Tags []int
	// Farkas is set when the clash holds over the reals too. Adding up these
	// multiples cancels every variable and leaves 0 >= c for a positive c, or
	// 0 > 0.
	Farkas []Multiple
}

// NewInt adds an unbounded integer variable.
func (p *Problem) NewInt() Var { return p.newVar(true) }

// NewReal adds an unbounded real variable.
func (p *Problem) NewReal() Var { return p.newVar(false) }

func (p *Problem) newVar(integer bool) Var {
	p.integer = append(p.integer, integer)
	return Var(len(p.integer) - 1)
}

// Add adds a constraint and returns its index, counting from 0.
func (p *Problem) Add(c Constraint) int {
	c.Terms = newSum(c.Terms)
	p.constraints = append(p.constraints, c)
	return len(p.constraints) - 1
}

// Solve finds a solution or explains why there is none.
func (p *Problem) Solve(ctx context.Context) Result {
	return p.solve(NewBudget(ctx, p.Steps), newClimb(p))
}

func (p *Problem) solve(budget *Budget, c *climb) Result {
	for patience := fewRaises; c.patience < maxRaises; patience *= 4 {
		if c.run(budget, patience) {
			return Result{Status: Feasible, Values: c.point}
		}
		// What stopped the climb usually holds the clash, and is far smaller than the whole.
		if t, status := p.check(budget, c.culprits(), false); status == Infeasible {
			return p.farkas(t)
		}
	}
	if t, status := p.check(budget, p.everything(), false); status == Infeasible {
		return p.farkas(t)
	}
	t, status := p.check(budget, p.everything(), true)
	switch status {
	case Feasible:
		return Result{Status: Feasible, Values: t.Solution()[:len(p.integer)]}
	case Infeasible:
		return Result{Status: Infeasible, Tags: p.tags(p.shrink(budget, t.blamed()))}
	}
	return Result{}
}

func (p *Problem) everything() []int {
	all := make([]int, len(p.constraints))
	for i := range all {
		all[i] = i
	}
	return all
}

// loaded is a simplex that holds constraints of a problem, each with its index
// as reason.
type loaded struct {
	Simplex
	scales map[int]rat.Rat // the bounded variable is this times the constraint's sum
}

// check decides some constraints, over the reals unless integral is set.
func (p *Problem) check(budget *Budget, subset []int, integral bool) (*loaded, Status) {
	t := &loaded{scales: make(map[int]rat.Rat, len(subset))}
	if !budget.spend(len(subset) + len(p.integer)) {
		return t, Unknown
	}
	if !t.load(p, subset, integral) {
		return t, Infeasible
	}
	return t, t.CheckIntegers(budget)
}

// load reports false if two bounds clash outright.
func (t *loaded) load(p *Problem, subset []int, integral bool) bool {
	for _, integer := range p.integer {
		t.NewVar(integer && integral)
	}
	for _, i := range subset {
		c := p.constraints[i]
		v, scale := t.name(c.Terms)
		t.scales[i] = scale
		limit := c.Bound.Mul(scale)
		strict := c.Relation.strict()
		if c.Relation.limits(lower.through(scale)) && !t.AssertLower(v, limit, strict, i) ||
			c.Relation.limits(upper.through(scale)) && !t.AssertUpper(v, limit, strict, i) {
			return false
		}
	}
	return true
}

// name returns a variable that equals scale * terms.
func (t *loaded) name(terms sum) (v Var, scale rat.Rat) {
	if len(terms) == 1 {
		return terms[0].Var, terms[0].Coef.Inv()
	}
	scale = terms.primitiveFactor()
	v = t.Define(terms.scaled(scale))
	// An empty sum is integral, but rounding its bounds would spoil a certificate.
	t.vars[v].integer = t.vars[v].integer && len(terms) > 0
	return v, scale
}

func (t *loaded) blamed() []int {
	var indices []int
	for _, b := range t.conflict {
		indices = append(indices, b.Reason)
	}
	return union(indices, nil)
}

func (p *Problem) farkas(t *loaded) Result {
	var multiples []Multiple
	var divisor rat.Rat
	for _, b := range t.conflict {
		factor := b.Multiplier.Mul(t.scales[b.Reason])
		multiples = append(multiples, Multiple{b.Reason, factor})
		divisor = rat.GCD(divisor, factor)
	}
	for i := range multiples {
		multiples[i].Factor = multiples[i].Factor.Quo(divisor)
	}
	slices.SortFunc(multiples, func(a, b Multiple) int { return a.Constraint - b.Constraint })
	return Result{Status: Infeasible, Tags: p.tags(t.blamed()), Farkas: multiples}
}

// shrink drops the constraints that an integer clash can do without.
func (p *Problem) shrink(budget *Budget, clash []int) []int {
	for _, candidate := range slices.Clone(clash) {
		if i, present := slices.BinarySearch(clash, candidate); present {
			if t, status := p.check(budget, slices.Concat(clash[:i], clash[i+1:]), true); status == Infeasible {
				clash = t.blamed()
			}
		}
	}
	return clash
}

func (p *Problem) tags(indices []int) []int {
	tags := make([]int, len(indices))
	for i, index := range indices {
		tags[i] = p.constraints[index].Tag
	}
	return union(tags, nil)
}

// Reserve makes room for some more constraints.
func (p *Problem) Reserve(constraints int) { p.constraints = slices.Grow(p.constraints, constraints) }
