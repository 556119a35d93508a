package layout

import (
	"context"
	"math"

	"umlls/preempt"
)

// program is a linear program whose constraints each bound the difference of two variables. Both ranks and x are found by one.
type program struct {
	constraints []constraint
	// costs holds what one unit of each variable costs.
	costs []int
}

// constraint says that one variable exceeds another by at least so much.
type constraint struct{ from, to, least int }

func (p *program) variable() int {
	p.costs = append(p.costs, 0)
	return len(p.costs) - 1
}

// require keeps to at least so far beyond from. Each unit of their distance costs the weight.
func (p *program) require(from, to, least, weight int) {
	p.constraints = append(p.constraints, constraint{from, to, least})
	p.costs[from] -= weight
	p.costs[to] += weight
}

// prefer charges the weight for each unit by which to misses from + offset.
func (p *program) prefer(from, to, offset, weight int) {
	lesser := p.variable()
	p.require(lesser, from, 0, weight)
	p.require(lesser, to, offset, weight)
}

// simplexBudget bounds the steps of a solve. Every constraint holds throughout, so to stop early only leaves lines longer.
const simplexBudget = 200_000_000

// solve gives the cheapest values, none of them below 0, by the network simplex method. The constraints must have a solution.
func (p *program) solve(ctx context.Context) []int {
	t := newTightTree(p)
	for improved := true; improved; {
		improved = false
		for v := 0; v < t.root && t.steps < simplexBudget; v++ {
			if direction := t.gainfulDirection(v); direction != 0 && preempt.Err(ctx) == nil {
				t.pivot(v, direction)
				improved = true
			}
		}
	}
	return t.values[:t.root]
}

// tightTree spans the variables with constraints that have no slack. Its root is an added variable, which stays 0.
type tightTree struct {
	constraints []constraint
	incident    [][]int
	root        int
	values      []int
	// up is the constraint that joins each variable to its parent, and subtreeCosts what it costs to raise it with all below it.
	up, subtreeCosts []int
	moving           []bool
	subtree          []int
	steps            int
}

// newTightTree starts with each variable as low as it can be.
func newTightTree(p *program) *tightTree {
	n := len(p.costs)
	t := &tightTree{
		constraints: p.constraints, root: n, incident: make([][]int, n+1), moving: make([]bool, n+1),
		values: make([]int, n+1), up: make([]int, n+1), subtreeCosts: make([]int, n+1),
	}
	queue := make([]int, n)
	queued := make([]bool, n)
	for v := range n {
		t.up[v] = len(t.constraints)
		t.constraints = append(t.constraints, constraint{t.root, v, 0})
		queue[v] = v
		queued[v] = true
	}
	t.up[t.root] = -1
	for i, c := range t.constraints {
		t.incident[c.from] = append(t.incident[c.from], i)
		t.incident[c.to] = append(t.incident[c.to], i)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		queued[queue[0]] = false
		for _, i := range t.incident[queue[0]] {
			if c := t.constraints[i]; c.from == queue[0] && t.slack(i) < 0 {
				t.values[c.to] -= t.slack(i)
				t.up[c.to] = i
				if !queued[c.to] {
					queued[c.to] = true
					queue = append(queue, c.to)
				}
			}
		}
	}
	all := t.below(t.root)
	for i := n; i > 0; i-- {
		v := all[i]
		t.subtreeCosts[v] += p.costs[v]
		t.subtreeCosts[t.across(t.up[v], v)] += t.subtreeCosts[v]
	}
	return t
}

func (t *tightTree) slack(i int) int {
	c := t.constraints[i]
	return t.values[c.to] - t.values[c.from] - c.least
}

// across is the other variable of a constraint.
func (t *tightTree) across(i, v int) int { return t.constraints[i].from + t.constraints[i].to - v }

// below lists a subtree, parents first. The list lasts until the next call.
func (t *tightTree) below(top int) []int {
	t.subtree = append(t.subtree[:0], top)
	for next := 0; next < len(t.subtree); next++ {
		v := t.subtree[next]
		t.steps += len(t.incident[v])
		for _, i := range t.incident[v] {
			if other := t.across(i, v); t.up[other] == i {
				t.subtree = append(t.subtree, other)
			}
		}
	}
	return t.subtree
}

// gainfulDirection is 1 or -1 if it pays to move a subtree away from its parent, and else 0.
func (t *tightTree) gainfulDirection(v int) int {
	direction := -1
	if t.constraints[t.up[v]].to == v {
		direction = 1
	}
	if direction*t.subtreeCosts[v] < 0 {
		return direction
	}
	return 0
}

// pivot moves a subtree until some constraint stops it, and hangs it from that one.
func (t *tightTree) pivot(top, direction int) {
	subtree := t.below(top)
	for _, v := range subtree {
		t.moving[v] = true
	}
	stop, stopped, distance := 0, 0, math.MaxInt
	for _, v := range subtree {
		for _, i := range t.incident[v] {
			ahead := (t.constraints[i].from == v) == (direction > 0)
			if ahead && !t.moving[t.across(i, v)] && t.slack(i) < distance {
				stop = i
				stopped = v
				distance = t.slack(i)
			}
		}
	}
	for _, v := range subtree {
		t.values[v] += direction * distance
		t.moving[v] = false
	}
	t.rehang(top, stopped, stop)
}

// rehang cuts a subtree off at its top, and joins one of its variables to the rest by a constraint.
func (t *tightTree) rehang(top, v, joint int) {
	cost := t.subtreeCosts[top]
	t.charge(t.across(t.up[top], top), -cost)
	t.charge(t.across(joint, v), cost)
	// The path from v to the old top is turned round.
	for passed := 0; ; {
		oldJoint, oldCost := t.up[v], t.subtreeCosts[v]
		t.up[v] = joint
		t.subtreeCosts[v] = cost - passed
		if v == top {
			return
		}
		v = t.across(oldJoint, v)
		joint = oldJoint
		passed = oldCost
	}
}

// charge adds a cost to the subtrees of a variable and of all above it.
func (t *tightTree) charge(v, cost int) {
	for ; v != t.root; v = t.across(t.up[v], v) {
		t.subtreeCosts[v] += cost
		t.steps++
	}
}
