package encode

import (
	"context"
	"math/big"
	"slices"

	"umlls/solver/smt"
)

// What making a state plain may cost. It is a courtesy, so it stops early.
const (
	maxPlainTerms     = 50_000
	maxPlainChecks    = 40
	maxPlainConflicts = 300
)

// Plainer gives further models of some facts, each more like what a person would pick than the one before: with no negative
// number, then no object, link or member, and then no large or broken number that the facts can do without.
// found is a model of the facts, and inputs holds the values besides the initial state that will be shown.
func (e *Encoder) Plainer(ctx context.Context, solver *smt.Solver, found *smt.Model, facts []smt.Bool, inputs ...Value) []*smt.Model {
	if e.Size() > maxPlainTerms {
		return nil
	}
	defer func(limits smt.Limits) { solver.Limits = limits }(solver.Limits)
	solver.Limits = smt.Limits{Conflicts: maxPlainConflicts, IntegerSteps: 20_000, Refinements: 10}
	w := &wisher{ctx: ctx, solver: solver, found: found, granted: slices.Clone(facts)}
	shown := e.shownParts(inputs)
	for _, n := range shown.numbers {
		w.wish(e.Implies(n.when, e.Le(zero, n.Num)))
	}
	// The first atoms of a class are the ones in use, so the last must go first.
	for _, exists := range slices.Backward(e.exists) {
		w.wish(exists.Not())
	}
	for _, t := range e.linkOrder {
		w.wish(e.links[t].Not())
	}
	for _, present := range shown.optional {
		w.wish(present.Not())
	}
	for _, n := range shown.numbers {
		if !w.wish(e.isAmong(n, big.NewInt(0), big.NewInt(1), big.NewInt(-1))) {
			w.wish(e.And(e.Le(e.Int(-10), n.Num), e.Le(n.Num, e.Int(10))))
			now := w.found.Num(n.Num)
			below := new(big.Int).Div(now.Num(), now.Denom())
			w.wish(e.isAmong(n, below, new(big.Int).Add(below, big.NewInt(1))))
		}
	}
	return w.models
}

// wisher grants wishes in the order of their coming, each unless the earlier ones rule it out.
type wisher struct {
	ctx     context.Context
	solver  *smt.Solver
	granted []smt.Bool
	// found is the last of the models, or else the one that it began with.
	found  *smt.Model
	models []*smt.Model
	checks int
}

func (w *wisher) wish(f smt.Bool) (granted bool) {
	if !w.found.Bool(f) {
		if f == smt.False || w.checks == maxPlainChecks {
			return false
		}
		w.checks++
		if w.solver.Check(w.ctx, append(slices.Clip(w.granted), f)...) != smt.Sat {
			return false
		}
		w.found = w.solver.Model()
		w.models = append(w.models, w.found)
	}
	w.granted = append(w.granted, f)
	return true
}

// shownNumber is a number that a reader sees under a condition.
type shownNumber struct {
	smt.Num
	when smt.Bool
}

func (e *Encoder) isAmong(n shownNumber, wholes ...*big.Int) smt.Bool {
	ways := []smt.Bool{n.when.Not()}
	for _, whole := range wholes {
		ways = append(ways, e.Eq(n.Num, e.Rat(new(big.Rat).SetInt(whole))))
	}
	return e.Or(ways...)
}

// parts is what some values are made of.
type parts struct {
	numbers []shownNumber
	// optional says when each member of a collection is there, and when each attribute refers to an object.
	optional []smt.Bool
}

func (e *Encoder) shownParts(inputs []Value) *parts {
	shown := &parts{}
	for _, input := range inputs {
		shown.add(e, input, smt.True)
	}
	for _, slot := range e.slotOrder {
		v := e.slots[slot]
		shown.add(e, v, e.exists[slot.Atom])
		if v.Sort == ObjectSort && slot.Property.Association == nil {
			shown.optional = append(shown.optional, e.And(e.exists[slot.Atom], v.Null.Not()))
		}
	}
	return shown
}

func (p *parts) add(e *Encoder, v Value, when smt.Bool) {
	when = e.And(when, v.Null.Not())
	switch v.Sort {
	case NumberSort:
		p.numbers = append(p.numbers, shownNumber{v.Num, when})
	case CollectionSort:
		for _, member := range slices.Backward(v.Members) {
			present := e.And(when, member.When)
			p.optional = append(p.optional, present)
			p.add(e, member.Value, present)
		}
	case RecordSort:
		for _, part := range v.Parts {
			p.add(e, part, when)
		}
	}
}
