package smt

import "umlls/solver/rat"

// Mul returns x * y. It is linear, and so decided exactly, when either side is
// built from constants, counts and conditionals over those. Any other product
// may make a check end in Unknown.
func (b *Builder) Mul(x, y Num) Num {
	if x.ref > y.ref {
		x, y = y, x
	}
	if k, ok := b.constantOf(x); ok {
		return b.scale(k, y)
	}
	if k, ok := b.constantOf(y); ok {
		return b.scale(k, x)
	}
	if b.node(x.ref).finite {
		return b.distribute(x, y)
	}
	if b.node(y.ref).finite {
		return b.distribute(y, x)
	}
	n := node{kind: kindMul, integer: b.node(x.ref).integer && b.node(y.ref).integer}
	return Num{b.intern(n, []ref{x.ref, y.ref})}
}

// distribute multiplies y by a finite number.
func (b *Builder) distribute(finite, y Num) Num {
	if b.isChoice(finite) {
		product, _ := b.byCases(finite, func(k Num) Num { return b.Mul(k, y) })
		return product
	}
	w := b.weights(b.formOf(finite))
	var f form
	b.accumulate(&f, w.constant, y)
	for _, t := range w.terms {
		b.accumulate(&f, t.coef, b.IteNum(Bool(t.ref), y, Num{}))
	}
	return b.number(f)
}

// Floor returns the greatest integer not above x.
func (b *Builder) Floor(x Num) Num {
	if b.node(x.ref).integer {
		return x
	}
	if k, ok := b.constantOf(x); ok {
		return b.constant(k.Floor())
	}
	if result, ok := b.byCases(x, b.Floor); ok {
		return result
	}
	return Num{b.intern(node{kind: kindFloor, integer: true}, []ref{x.ref})}
}

// division names the three operations that are undefined for a zero divisor.
type division int64

const (
	realQuotient division = iota
	wholeQuotient
	remainder
)

// Quo returns the real quotient x / y, or an unconstrained number if y is 0.
// It is exact when y is of the kind that makes Mul exact.
func (b *Builder) Quo(x, y Num) Num { return b.divide(realQuotient, x, y) }

// Div returns x / y rounded toward zero, or an unconstrained integer if y is 0.
// It is exact when y is of the kind that makes Mul exact.
func (b *Builder) Div(x, y Num) Num { return b.divide(wholeQuotient, x, y) }

// Mod returns x - y * Div(x, y), which has the sign of x, or an unconstrained
// number if y is 0.
func (b *Builder) Mod(x, y Num) Num { return b.divide(remainder, x, y) }

func (b *Builder) divide(op division, x, y Num) Num {
	if y == (Num{}) {
		return b.undefined(op, x, y)
	}
	if k, ok := b.constantOf(y); ok {
		return b.divideByConstant(op, x, k)
	}
	result, split := b.byCases(y, func(k Num) Num {
		if k == (Num{}) {
			return k
		}
		return b.divide(op, x, k)
	})
	if !split {
		result = b.quotient(op, x, y)
	}
	return b.IteNum(b.Eq(y, Num{}), b.undefined(op, x, y), result)
}

func (b *Builder) divideByConstant(op division, x Num, k rat.Rat) Num {
	exact := b.scale(k.Inv(), x)
	y := b.constant(k)
	if op == realQuotient {
		return exact
	}
	if q, ok := b.constantOf(exact); ok {
		exact = b.constant(q.Trunc())
	}
	if b.node(exact.ref).integer {
		return b.fromQuotient(op, x, y, exact)
	}
	if result, ok := b.byCases(x, func(value Num) Num { return b.divideByConstant(op, value, k) }); ok {
		return result
	}
	return b.quotient(op, x, y)
}

// quotient divides through a new term, which the solver defines.
func (b *Builder) quotient(op division, x, y Num) Num {
	args := []ref{x.ref, y.ref}
	if op == realQuotient {
		branches := saturate(4 * int64(b.node(x.ref).branches) * int64(b.node(y.ref).branches))
		return Num{b.intern(node{kind: kindQuo, branches: branches}, args)}
	}
	return b.fromQuotient(op, x, y, Num{b.intern(node{kind: kindDiv, integer: true}, args)})
}

func (b *Builder) fromQuotient(op division, x, y, quotient Num) Num {
	if op == remainder {
		return b.Sub(x, b.Mul(y, quotient))
	}
	return quotient
}

func (b *Builder) undefined(op division, x, y Num) Num {
	integer := op == wholeQuotient || op == remainder && b.node(x.ref).integer && b.node(y.ref).integer
	return Num{b.intern(node{kind: kindUndefined, integer: integer}, []ref{x.ref, y.ref}, rat.Int(int64(op)))}
}
