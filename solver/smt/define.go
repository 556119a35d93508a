package smt

import "umlls/solver/rat"

// opaque makes comparisons that treat each term as a variable. Definitions need
// them: Le and Eq would unfold the very term being defined, and say nothing.
type opaque struct{ *Builder }

func (b opaque) le(x, y Num) Bool { return b.compareBySimplex(b.difference(x, y), atMost) }
func (b opaque) lt(x, y Num) Bool { return b.le(y, x).Not() }
func (b opaque) eq(x, y Num) Bool { return b.compareBySimplex(b.difference(x, y), equal) }

// definition returns the formula that ties the simplex variable of a term to
// its operands. It can be met whatever their values, so it is always asserted.
// For a product it is only a first approximation.
func (b opaque) definition(x Num) Bool {
	args := b.argsOf(x.ref)
	switch b.node(x.ref).kind {
	case kindTally:
		return b.defineTally(x)
	case kindNumIte:
		if b.isChoice(x) {
			return b.defineChoice(x)
		}
		cond := Bool(args[0])
		return b.And(b.Implies(cond, b.eq(x, Num{args[1]})), b.Or(cond, b.eq(x, Num{args[2]})))
	case kindFloor:
		return b.And(b.le(x, Num{args[0]}), b.lt(Num{args[0]}, b.Add(x, b.Int(1))))
	case kindDiv:
		return b.defineDiv(x, Num{args[0]}, Num{args[1]})
	case kindQuo:
		dividend, divisor := Num{args[0]}, Num{args[1]}
		return b.Ite(b.Eq(divisor, Num{}), b.eq(x, Num{}), b.eq(b.Mul(x, divisor), dividend))
	case kindMul:
		return b.And(b.tangent(b.multiplicationOf(x.ref), rat.Rat{}, rat.Rat{}), b.eq(x, b.multipliedOut(x)))
	}
	return True
}

func (b opaque) defineTally(x Num) Bool {
	if !b.isNarrowTally(x.ref) {
		var sum form
		for i, arg := range b.argsOf(x.ref) {
			b.accumulate(&sum, b.numbersOf(x.ref)[i], b.Count(Bool(arg)))
		}
		return b.eq(x, b.number(sum))
	}
	var steps []Bool
	least, most := b.tallyRange(x.ref)
	for k := least.Sub(rat.Int(1)); k.Cmp(most) <= 0; k = k.Add(rat.Int(1)) {
		steps = append(steps, b.Iff(b.le(x, b.constant(k)), b.limit(x.ref, k)))
	}
	return b.And(steps...)
}

// defineChoice also states the range, which simplex can use before any
// condition is decided.
func (b opaque) defineChoice(x Num) Bool {
	outcomes := b.outcomes(x.ref)
	least, most := valueRange(outcomes)
	parts := []Bool{b.le(b.constant(least), x), b.le(x, b.constant(most))}
	for _, o := range outcomes {
		parts = append(parts, b.Implies(o.when, b.eq(x, b.constant(o.value))))
	}
	return b.And(parts...)
}

// defineDiv says that the remainder has the dividend's sign and is smaller than
// the divisor.
func (b opaque) defineDiv(quotient, dividend, divisor Num) Bool {
	var zero Num
	rest := b.Sub(dividend, b.Mul(divisor, quotient))
	within := func(size Num) Bool { return b.And(b.lt(rest, size), b.lt(b.Neg(size), rest)) }
	positive, negative := b.Lt(zero, divisor), b.Lt(divisor, zero)
	definition := b.And(
		b.Implies(positive, within(divisor)),
		b.Implies(negative, within(b.Neg(divisor))),
		b.Or(positive, negative, b.eq(quotient, zero)),
		b.Ite(b.Le(zero, dividend), b.le(zero, rest), b.le(rest, zero)),
	)
	if n := b.node(divisor.ref); n.finite || !n.integer {
		return definition
	}
	// Linearisation cannot discover that a quotient never outgrows its dividend.
	size := b.IteNum(b.Le(zero, dividend), dividend, b.Neg(dividend))
	return b.And(definition, b.le(quotient, size), b.le(b.Neg(size), quotient))
}

// tangent relates a product x * y to its tangent plane at (p, q). The product
// exceeds the plane by (x - p)(y - q), whose sign is known from its factors.
func (b opaque) tangent(m multiplication, p, q rat.Rat) Bool {
	var zero Num
	x, y, product := m.x, m.y, m.product
	dx, dy := b.Sub(x, b.constant(p)), b.Sub(y, b.constant(q))
	excess := b.Add(product, b.scale(q.Neg(), x), b.scale(p.Neg(), y), b.constant(p.Mul(q)))
	right := b.lt(zero, dx)
	left := b.lt(dx, zero)
	up := b.lt(zero, dy)
	down := b.lt(dy, zero)
	positive, negative := b.lt(zero, excess), b.lt(excess, zero)
	return b.And(
		b.Iff(positive, b.Or(b.And(right, up), b.And(left, down))),
		b.Iff(negative, b.Or(b.And(right, down), b.And(left, up))),
	)
}
