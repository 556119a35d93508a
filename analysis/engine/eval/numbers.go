package eval

import (
	"math"
	"math/big"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// onNumbers applies an operation to defined operands. It gives nil where there is no proper result.
func (e *Evaluator) onNumbers(x *expr.Apply, a, b value.Value) value.Value {
	if x.Of == model.Boolean && (isNaN(a) || isNaN(b)) {
		return value.False
	}
	switch x.Op {
	case expr.Less:
		return value.Bool(value.Compare(a, b) < 0)
	case expr.LessOrEqual:
		return value.Bool(value.Compare(a, b) <= 0)
	case expr.Greater:
		return value.Bool(value.Compare(a, b) > 0)
	case expr.GreaterOrEqual:
		return value.Bool(value.Compare(a, b) >= 0)
	}
	if b == nil {
		b = value.Int(0)
	}
	return e.arithmetic(x.Op, a, b, x)
}

func (e *Evaluator) arithmetic(op expr.Op, a, b value.Value, x *expr.Apply) value.Value {
	switch {
	case a == value.Unlimited{} || b == value.Unlimited{}:
		// A negative operand makes it an operation on Integers, of which `*` is none.
		if op != expr.Min && op != expr.Max || isNegative(a) || isNegative(b) {
			return nil
		}
		if (value.Compare(a, b) < 0) == (op == expr.Min) {
			return a
		}
		return b
	case op.Transcendental():
		return transcendental(x, a)
	case isReal(a) || isReal(b) || op == expr.Divide || op == expr.Power || op == expr.SquareRoot:
		if x.Float {
			return inFloats(op, a, b)
		}
		return e.onReals(x, op, a, b)
	}
	return e.onWhole(x, op, a, b)
}

// onWhole applies an operation to Integers.
func (e *Evaluator) onWhole(x expr.Expr, op expr.Op, a, b value.Value) value.Value {
	if i, ok := a.(value.Int); ok {
		if j, ok := b.(value.Int); ok && isSmall(i) && isSmall(j) {
			switch op {
			case expr.Add:
				return i + j
			case expr.Subtract:
				return i - j
			case expr.Multiply:
				return i * j
			}
		}
	}
	result := onIntegers(op, value.AsBig(a), value.AsBig(b))
	if result == nil {
		return nil
	}
	limitDigits(x, result.BitLen())
	e.Spend(2 + result.BitLen()/64)
	return value.Integer(result)
}

func isNegative(v value.Value) bool { return value.Compare(v, value.Int(0)) < 0 }

func isReal(v value.Value) bool {
	switch v.(type) {
	case value.Real, value.Rational:
		return true
	}
	return false
}

func limitDigits(x expr.Expr, bits int) {
	if bits > MaxIntegerBits {
		Stop(PastLimit, x.Span(), "`%s` has more than %d binary digits, which is the limit", x.Span().Excerpt(40), MaxIntegerBits)
	}
}

// isSmall reports whether any sum or product of two such numbers fits 64 bits.
func isSmall(i value.Int) bool { return math.MinInt32 <= i && i <= math.MaxInt32 }

func onIntegers(op expr.Op, a, b *big.Int) *big.Int {
	result := new(big.Int)
	switch op {
	case expr.Add:
		return result.Add(a, b)
	case expr.Subtract:
		return result.Sub(a, b)
	case expr.Multiply:
		return result.Mul(a, b)
	case expr.Negate:
		return result.Neg(a)
	case expr.Abs:
		return result.Abs(a)
	case expr.Div, expr.Mod:
		if b.Sign() == 0 {
			return nil
		}
		if op == expr.Div {
			return result.Quo(a, b)
		}
		return result.Rem(a, b)
	case expr.Min, expr.Max:
		if (a.Cmp(b) < 0) != (op == expr.Min) {
			return b
		}
	}
	return a
}
