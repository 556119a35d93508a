package smt

import (
	"context"
	"slices"

	"umlls/preempt"
	"umlls/solver/lia"
	"umlls/solver/sat"
)

// encoding is what a solver has made of one node.
type encoding struct {
	lit      sat.Lit
	variable lia.Var
	hasLit   bool
	hasVar   bool
	// By the negation bit: the literal implies the formula's meaning.
	required [2]bool
	// By the negation bit: the formula is asserted.
	asserted [2]bool
}

// clausifier turns formulas into clauses, cardinality constraints and bounds.
// A literal implies its formula only in the polarities that are used (Plaisted
// and Greenbaum), so a model must be read from the variables alone.
type clausifier struct {
	b         *Builder
	sat       *sat.Solver
	theory    *arithmetic // nil until there is a bound
	encodings nodeTable[encoding]
	ladders   map[ladderKey]*ladder

	unasserted []Bool // assertions and definitions that wait for flush
	conjuncts  []ref  // what is left of the assertion being encoded
	undefined  []Bool // required literals whose clauses wait for flush

	inputs   []ref // the variables of both sorts that have been encoded
	products []ref
}

// pollInterval is how many formulas are encoded between looks at the context.
const pollInterval = 256

// flush encodes all that is waiting, and whatever that needs in turn. If ctx
// ends it reports false, and the next flush carries on.
func (c *clausifier) flush(ctx context.Context) bool {
	for step := 1; len(c.unasserted)+len(c.conjuncts)+len(c.undefined) > 0; step++ {
		if step%pollInterval == 0 && preempt.Err(ctx) != nil {
			return false
		}
		// Assertions go first, so that the clauses of gates are simplified by their units.
		switch {
		case len(c.conjuncts) > 0:
			c.assert(pop(&c.conjuncts))
		case len(c.unasserted) > 0:
			f := c.unasserted[0]
			c.unasserted = c.unasserted[1:]
			c.assert(ref(f))
		default:
			c.define(pop(&c.undefined))
		}
	}
	return true
}

func pop[T any](stack *[]T) T {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}

// assert needs no variable for the conjunctions and disjunctions at the top.
func (c *clausifier) assert(r ref) {
	asserted := &c.encodings.at(r).asserted[r&1]
	if *asserted {
		return
	}
	*asserted = true
	switch {
	case c.b.node(r).kind != kindAnd:
		c.sat.Add(c.require(Bool(r)))
	case r.negated():
		c.addNand(c.b.argsOf(r))
	default:
		for _, arg := range slices.Backward(c.b.argsOf(r)) {
			c.conjuncts = append(c.conjuncts, arg)
		}
	}
}

// addNand requires one of args to fail, or one of the escapes to hold.
func (c *clausifier) addNand(args []ref, escapes ...sat.Lit) {
	lits := append(make([]sat.Lit, 0, 8), escapes...)
	for _, arg := range args {
		lits = append(lits, c.require(Bool(arg).Not()))
	}
	c.sat.Add(lits...)
}

// require returns a literal that, after the next flush, implies f.
func (c *clausifier) require(f Bool) sat.Lit {
	l := c.literal(f)
	if required := &c.encodings.at(ref(f)).required[f&1]; !*required {
		*required = true
		if c.b.node(ref(f)).kind != kindBoolVar {
			c.undefined = append(c.undefined, f)
		}
	}
	return l
}

// literal returns f's literal. Operands get their variables first, so that the
// search decides inputs and leaves gates to propagation.
func (c *clausifier) literal(f Bool) sat.Lit {
	e := c.encodings.at(ref(f))
	if !e.hasLit {
		postOrder(ref(f), c.subformulas, func(r ref) bool { return c.encodings.at(r).hasLit }, c.allocate)
	}
	if ref(f).negated() {
		return e.lit.Not()
	}
	return e.lit
}

func (c *clausifier) subformulas(r ref) []ref {
	switch c.b.node(r).kind {
	case kindAtMost, kindBelow:
		return nil
	case kindLimit:
		return c.b.argsOf(c.b.argsOf(r)[0])
	}
	return c.b.argsOf(r)
}

func (c *clausifier) allocate(r ref) {
	e := c.encodings.at(r)
	e.lit = c.sat.NewVar().Lit(true)
	e.hasLit = true
	switch kind := c.b.node(r).kind; kind {
	case kindLinear: // the node that False shares with the number 0
		c.sat.Add(e.lit.Not())
	case kindBoolVar:
		c.inputs = append(c.inputs, r)
	case kindAtMost, kindBelow:
		if c.theory == nil {
			c.theory = &arithmetic{}
			c.sat.SetTheory(c.theory)
		}
		c.theory.addBound(e.lit.Var(), c.variable(c.b.argsOf(r)[0]), c.b.numbersOf(r)[0], kind == kindBelow)
		c.addRung(r)
	case kindLimit:
		c.addCounter(c.addRung(r), r)
	}
}

// define makes f's literal imply f.
func (c *clausifier) define(f Bool) {
	l := c.literal(f)
	args := c.b.argsOf(ref(f))
	flip := f & 1
	// When a gate's turn comes its inputs are decided, so it is free to hold
	// unless it was propagated false. Deciding it false would burden its parents.
	c.sat.Prefer(l)
	unless := l.Not()
	either := func(p, q Bool) { c.sat.Add(unless, c.require(p), c.require(q)) }
	switch c.b.node(ref(f)).kind {
	case kindAnd:
		if ref(f).negated() {
			c.addNand(args, unless)
			return
		}
		for _, arg := range args {
			c.sat.Add(unless, c.require(Bool(arg)))
		}
	case kindXor:
		p := Bool(args[0])
		q := Bool(args[1]) ^ flip
		either(p, q)
		either(p.Not(), q.Not())
	case kindIte:
		cond := Bool(args[0])
		then := Bool(args[1]) ^ flip
		otherwise := Bool(args[2]) ^ flip
		either(cond.Not(), then)
		either(cond, otherwise)
		either(then, otherwise)
	case kindAtMost, kindBelow:
		c.theory.enforce(l)
	case kindLimit:
		c.defineLimit(f, l)
	}
}

func (c *clausifier) defineLimit(f Bool, guard sat.Lit) {
	tally := c.b.argsOf(ref(f))[0]
	if c.ladders[ladderKey{tally, true}].counter != nil {
		return // it would propagate first, and keep the circuit out of learned clauses
	}
	limit, _ := c.b.numbersOf(ref(f))[0].Int64()
	sign := int64(1)
	if ref(f).negated() {
		sign = -1
		limit = -limit - 1
	}
	terms := make([]sat.Term, len(c.b.argsOf(tally)))
	for i, arg := range c.b.argsOf(tally) {
		weight, _ := c.b.numbersOf(tally)[i].Int64()
		weight *= sign
		// The constraint leans on the polarity that keeps the total low.
		if weight > 0 {
			c.require(Bool(arg).Not())
		} else {
			c.require(Bool(arg))
		}
		terms[i] = sat.Term{Lit: c.literal(Bool(arg)), Weight: weight}
	}
	c.sat.AddWeighted(limit, terms, guard)
}

// variable returns the simplex variable of a term or of an expanded sum.
func (c *clausifier) variable(r ref) lia.Var {
	e := c.encodings.at(r)
	n := c.b.node(r)
	if e.hasVar {
		return e.variable
	}
	e.hasVar = true
	if n.kind == kindLinear {
		terms := make([]lia.Term, len(c.b.argsOf(r)))
		for i, arg := range c.b.argsOf(r) {
			terms[i] = lia.Term{Coef: c.b.numbersOf(r)[i], Var: c.variable(arg)}
		}
		e.variable = c.theory.simplex.Define(terms)
		return e.variable
	}
	e.variable = c.theory.simplex.NewVar(n.integer)
	switch n.kind {
	case kindNumVar, kindUndefined:
		c.inputs = append(c.inputs, r)
		return e.variable
	case kindMul:
		c.products = append(c.products, r)
	}
	c.unasserted = append(c.unasserted, opaque{c.b}.definition(Num{r}))
	return e.variable
}
