package lia

import (
	"slices"

	"umlls/solver/rat"
)

// climb looks for a solution without pivoting: it starts each variable at its
// lower bound and raises one whenever a constraint is broken. If every
// constraint can only be mended by raising one particular variable, as in
// q·x >= p·y or x >= y + z, this finds the least solution of all.
type climb struct {
	problem  *Problem
	demands  []demand
	strained [][]int32 // by variable: the demands that raising it can break
	point    []rat.Rat
	raises   []int
	raisedBy []int32 // by variable: the demand that last raised it, if any did
	stuck    int32   // the demand that ended the climb

	// floor, if set, is a lower bound on each variable in every solution.
	floor []rat.Rat
}

// demand is one direction of a constraint, as terms >= least.
type demand struct {
	terms      sum
	least      value
	constraint int
	remedies   int // the number of positive terms
}

const (
	noDemand = -1
	// maxRaises is how often one variable may rise before the climb is taken to
	// be going round a cycle.
	maxRaises = 64
)

func newClimb(p *Problem) *climb {
	n := len(p.integer)
	c := &climb{
		problem: p, stuck: noDemand, demands: make([]demand, 0, len(p.constraints)),
		strained: make([][]int32, n), point: make([]rat.Rat, n), raises: make([]int, n),
		raisedBy: slices.Repeat([]int32{noDemand}, n),
	}
	for i, constraint := range p.constraints {
		terms, strict := sum(constraint.Terms), constraint.Relation.strict()
		if constraint.Relation.limits(lower) {
			c.add(demand{terms: terms, least: above(constraint.Bound, strict), constraint: i})
		}
		if constraint.Relation.limits(upper) {
			c.add(demand{terms: terms.scaled(rat.Int(-1)), least: above(constraint.Bound.Neg(), strict), constraint: i})
		}
	}
	return c
}

func (c *climb) add(d demand) {
	for _, t := range d.terms {
		if t.Coef.Sign() > 0 {
			d.remedies++
		} else {
			c.strained[t.Var] = append(c.strained[t.Var], int32(len(c.demands)))
		}
	}
	c.demands = append(c.demands, d)
}

// run reports whether it reached a solution. It makes the forced moves first,
// so that the point before its first guess is a floor.
func (c *climb) run(budget *Budget) bool {
	grounded := c.start()
	if !c.settle(budget, false) {
		return false
	}
	if grounded {
		c.floor = slices.Clone(c.point)
	}
	return c.settle(budget, true)
}

// start puts the variables at their lower bounds and reports whether all have one.
func (c *climb) start() bool {
	bounded := make([]bool, len(c.point))
	for _, d := range c.demands {
		if len(d.terms) == 1 && d.remedies == 1 {
			v := d.terms[0].Var
			least := c.round(v, d.least.times(d.terms[0].Coef.Inv())).real
			if !bounded[v] || least.Cmp(c.point[v]) > 0 {
				c.point[v], bounded[v] = least, true
			}
		}
	}
	return !slices.Contains(bounded, false)
}

func (c *climb) round(v Var, x value) value {
	if c.problem.integer[v] {
		return x.ceil()
	}
	return x
}

// settle mends demands until none is broken. Unless it may guess, it leaves
// alone those with a choice of remedy.
func (c *climb) settle(budget *Budget, guess bool) bool {
	var queue []int32
	queued := make([]bool, len(c.demands))
	enqueue := func(i int32) {
		if !queued[i] && (guess || c.demands[i].remedies <= 1) {
			queued[i] = true
			queue = append(queue, i)
		}
	}
	for i, d := range c.demands {
		if guess == (d.remedies > 1) {
			enqueue(int32(i))
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		i := queue[0]
		queued[i] = false
		d := &c.demands[i]
		if !budget.spend(len(d.terms)) {
			return false
		}
		shortfall := d.least.sub(value{real: d.terms.at(c.point)})
		if shortfall.cmp(value{}) <= 0 {
			continue
		}
		v, raised := c.mend(d, shortfall)
		if !raised {
			c.stuck = i
			return false
		}
		c.raisedBy[v] = i
		for _, other := range c.strained[v] {
			enqueue(other)
		}
	}
	return true
}

// mend raises one variable of a demand: the one raised least often, so that a
// bad guess is not repeated, and then the one that strains fewest others.
func (c *climb) mend(d *demand, shortfall value) (Var, bool) {
	var remedy *Term
	for i, t := range d.terms {
		if t.Coef.Sign() > 0 && (remedy == nil || c.reluctance(t.Var) < c.reluctance(remedy.Var)) {
			remedy = &d.terms[i]
		}
	}
	if remedy == nil || c.raises[remedy.Var] == maxRaises {
		return 0, false
	}
	v := remedy.Var
	step := c.round(v, shortfall.times(remedy.Coef.Inv()))
	c.point[v] = c.point[v].Add(step.real)
	c.raises[v]++
	return v, step.delta.IsZero()
}

func (c *climb) reluctance(v Var) int { return c.raises[v]*len(c.demands) + len(c.strained[v]) }

// culprits returns the constraints that led to the one that ended the climb,
// with the bounds of their variables.
func (c *climb) culprits() []int {
	if c.stuck == noDemand {
		return nil
	}
	involved := make([]bool, len(c.point))
	var indices []int
	for chain := []int32{c.stuck}; len(chain) > 0; chain = chain[1:] {
		d := c.demands[chain[0]]
		indices = append(indices, d.constraint)
		for _, t := range d.terms {
			if !involved[t.Var] && c.raisedBy[t.Var] != noDemand {
				chain = append(chain, c.raisedBy[t.Var])
			}
			involved[t.Var] = true
		}
	}
	for _, d := range c.demands {
		if len(d.terms) == 1 && involved[d.terms[0].Var] {
			indices = append(indices, d.constraint)
		}
	}
	return union(indices, nil)
}
