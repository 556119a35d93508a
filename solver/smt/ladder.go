package smt

import (
	"cmp"
	"slices"
)

// ladder lists the upper bounds on one number, tightest first. Each implies the
// next by a clause, so that propagation alone orders them.
type ladder struct {
	rungs   []ref
	counter []Bool // for a tally with many limits
}

type ladderKey struct {
	number  ref
	counted bool
}

func (c *clausifier) addRung(r ref) *ladder {
	key := ladderKey{c.b.argsOf(r)[0], c.b.node(r).kind == kindLimit}
	l := c.ladders[key]
	if l == nil {
		l = &ladder{}
		c.ladders[key] = l
	}
	i, _ := slices.BinarySearchFunc(l.rungs, r, func(p, q ref) int {
		return cmp.Or(c.b.numbersOf(p)[0].Cmp(c.b.numbersOf(q)[0]), cmp.Compare(c.b.node(q).kind, c.b.node(p).kind))
	})
	own := c.literal(Bool(r))
	if i > 0 {
		c.sat.Add(c.literal(Bool(l.rungs[i-1])).Not(), own)
	}
	if i < len(l.rungs) {
		c.sat.Add(own.Not(), c.literal(Bool(l.rungs[i])))
	}
	l.rungs = slices.Insert(l.rungs, i, r)
	return l
}

// counterRungs is how many limits on one tally suggest that its value, and not
// just a bound on it, matters.
const counterRungs = 6

// addCounter ties the limits of such a tally to a counting circuit, whose
// partial totals give the search short proofs about it.
func (c *clausifier) addCounter(l *ladder, newest ref) {
	tally := c.b.argsOf(newest)[0]
	unlinked := []ref{newest}
	if len(l.rungs) == counterRungs && c.b.isNarrowTally(tally) {
		l.counter = c.b.counter(tally)
		unlinked = l.rungs
	}
	if l.counter == nil {
		return
	}
	least, _ := c.b.tallyRange(tally)
	for _, r := range unlinked {
		k, _ := c.b.numbersOf(r)[0].Sub(least).Int64()
		c.unasserted = append(c.unasserted, c.b.Xor(Bool(r), l.counter[k+1]))
	}
}
