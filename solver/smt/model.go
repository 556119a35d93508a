package smt

import (
	"math/big"
	"slices"

	"umlls/solver/rat"
)

// Model gives a value to every term of a Builder, even one made later. A
// variable that the solver never saw is false or 0.
type Model struct {
	b      *Builder
	values nodeTable[evaluated]
}

// evaluated holds the value of a node, which for a formula is 0 or 1.
type evaluated struct {
	value rat.Rat
	known bool
}

// solution returns the values of the simplex variables after a Sat.
func (c *clausifier) solution() []rat.Rat {
	if c.theory == nil {
		return nil
	}
	return c.theory.simplex.Solution()
}

func (c *clausifier) model(point []rat.Rat) *Model {
	m := &Model{b: c.b}
	for _, r := range c.inputs {
		if e := c.encodings.at(r); e.hasVar {
			*m.values.at(r) = evaluated{point[e.variable], true}
		} else if c.sat.Value(e.lit) {
			*m.values.at(r) = evaluated{indicator(true), true}
		}
	}
	return m
}

// Bool returns the value of f.
func (m *Model) Bool(f Bool) bool {
	m.evaluate(ref(f))
	return m.holds(ref(f))
}

// Num returns the value of x, as a new big.Rat.
func (m *Model) Num(x Num) *big.Rat {
	m.evaluate(x.ref)
	return m.value(x.ref).Big()
}

func (m *Model) evaluate(root ref) {
	postOrder(root, m.b.argsOf, func(r ref) bool { return m.values.at(r).known }, func(r ref) {
		*m.values.at(r) = evaluated{m.apply(r), true}
	})
}

func (m *Model) value(r ref) rat.Rat { return m.values.at(r).value }

func (m *Model) holds(r ref) bool { return m.value(r).IsZero() == r.negated() }

func indicator(holds bool) rat.Rat {
	if holds {
		return rat.Int(1)
	}
	return rat.Rat{}
}

// apply computes a node from the values of its operands.
func (m *Model) apply(r ref) rat.Rat {
	args := m.b.argsOf(r)
	numbers := m.b.numbersOf(r)
	var total rat.Rat
	switch kind := m.b.node(r).kind; kind {
	case kindLinear, kindTally:
		if kind == kindLinear {
			total = numbers[len(args)]
		}
		for i, arg := range args {
			total = total.Add(numbers[i].Mul(m.value(arg)))
		}
	case kindNumIte:
		return m.value(m.chosen(args))
	case kindFloor:
		return m.value(args[0]).Floor()
	case kindMul:
		return m.value(args[0]).Mul(m.value(args[1]))
	case kindDiv, kindQuo:
		if divisor := m.value(args[1]); !divisor.IsZero() {
			total = m.value(args[0]).Quo(divisor)
		}
		if kind == kindDiv {
			return total.Trunc()
		}
	case kindAnd:
		return indicator(!slices.ContainsFunc(args, func(arg ref) bool { return !m.holds(arg) }))
	case kindXor:
		return indicator(m.holds(args[0]) != m.holds(args[1]))
	case kindIte:
		return indicator(m.holds(m.chosen(args)))
	case kindAtMost, kindLimit:
		return indicator(m.value(args[0]).Cmp(numbers[0]) <= 0)
	case kindBelow:
		return indicator(m.value(args[0]).Cmp(numbers[0]) < 0)
	}
	return total
}

func (m *Model) chosen(conditional []ref) ref {
	if m.holds(conditional[0]) {
		return conditional[1]
	}
	return conditional[2]
}
