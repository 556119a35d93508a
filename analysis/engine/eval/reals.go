package eval

import (
	"math"
	"math/big"

	"umlls/lang/core/expr"
	"umlls/lang/core/value"
)

// onReals applies an operation exactly, as far as its result is rational. It gives nil where there is no proper result.
func (e *Evaluator) onReals(x *expr.Apply, op expr.Op, a, b value.Value) value.Value {
	p, pFinite := value.AsRational(a)
	q, qFinite := value.AsRational(b)
	if !pFinite || !qFinite {
		return onNonFinite(op, a, b)
	}
	words := (p.Bits() + q.Bits()) / 64
	e.Spend(4*words + words*words/8)
	result := p
	switch op {
	case expr.Add:
		result = p.Plus(q)
	case expr.Subtract:
		result = p.Plus(q.Negated())
	case expr.Multiply:
		result = p.Times(q)
	case expr.Divide:
		if q.Sign() == 0 {
			return nil
		}
		result = p.Times(q.Inverse())
	case expr.Negate, expr.Abs:
		if op == expr.Negate || p.Sign() < 0 {
			result = p.Negated()
		}
	case expr.Min, expr.Max:
		if (value.Compare(a, b) < 0) != (op == expr.Min) {
			result = q
		}
	case expr.Floor:
		return p.Floor()
	case expr.Round:
		return p.Plus(value.Fraction(1, 2)).Floor()
	case expr.SquareRoot:
		return orNone(squareRoot(value.AsRat(p)))
	case expr.Power:
		return orNone(e.power(x, value.AsRat(p), value.AsRat(q)))
	}
	limitDigits(x, result.Bits())
	return result
}

func orNone(n *big.Rat) value.Value {
	if n == nil {
		return nil
	}
	return value.Exactly(n)
}

func bitsOf(n *big.Rat) int { return max(n.Num().BitLen(), n.Denom().BitLen()) }

// squareRoot is exact for the square of a fraction, and else has a float's precision.
func squareRoot(n *big.Rat) *big.Rat {
	if n.Sign() < 0 {
		return nil
	}
	root := new(big.Rat).SetFrac(new(big.Int).Sqrt(n.Num()), new(big.Int).Sqrt(n.Denom()))
	if new(big.Rat).Mul(root, root).Cmp(n) == 0 {
		return root
	}
	near := new(big.Float).SetPrec(53).SetRat(n)
	root, _ = root.SetString(near.Sqrt(near).Text('e', -1))
	return root
}

// power is exact for a whole exponent, unless the result has too many digits. Else it has a float's precision.
func (e *Evaluator) power(x *expr.Apply, base, exponent *big.Rat) *big.Rat {
	times := new(big.Int).Abs(exponent.Num())
	if !exponent.IsInt() || times.BitLen() > 31 || times.Int64()*int64(bitsOf(base)) > MaxIntegerBits {
		p, _ := base.Float64()
		q, _ := exponent.Float64()
		near := math.Pow(p, q)
		if near == 0 && base.Sign() != 0 {
			limitDigits(x, math.MaxInt)
		}
		return value.AsRat(value.Real(near))
	}
	num := new(big.Int).Exp(base.Num(), times, nil)
	den := new(big.Int).Exp(base.Denom(), times, nil)
	if exponent.Sign() < 0 {
		num, den = den, num
	}
	if den.Sign() == 0 {
		return nil
	}
	e.Spend(num.BitLen() + den.BitLen())
	return new(big.Rat).SetFrac(num, den)
}

// onNonFinite follows IEEE 754 where an operand is infinite or NaN, as a double in an EMF file can be.
func onNonFinite(op expr.Op, a, b value.Value) value.Value {
	p, _ := value.AsFloat(a)
	q, _ := value.AsFloat(b)
	if op == expr.Floor || op == expr.Round || op == expr.Divide && q == 0 {
		return nil
	}
	result := value.Real(onFloats(op, p, q))
	if exact, isFinite := value.AsRational(result); isFinite {
		return exact
	}
	return result
}

// inFloats applies an operation as USE does. It gives nil where the result is not finite.
func inFloats(op expr.Op, a, b value.Value) value.Value {
	p, _ := value.AsFloat(a)
	q, _ := value.AsFloat(b)
	result := finite(onFloats(op, p, q))
	if whole, ok := result.(value.Real); ok && (op == expr.Floor || op == expr.Round) {
		exact, _ := big.NewFloat(float64(whole)).Int(nil)
		return value.Integer(exact)
	}
	return result
}

func onFloats(op expr.Op, a, b float64) float64 {
	switch op {
	case expr.Add:
		return a + b
	case expr.Subtract:
		return a - b
	case expr.Multiply:
		return a * b
	case expr.Divide:
		return a / b
	case expr.Negate:
		return -a
	case expr.Abs:
		return math.Abs(a)
	case expr.Min:
		return min(a, b)
	case expr.Max:
		return max(a, b)
	case expr.Power:
		return math.Pow(a, b)
	case expr.SquareRoot:
		return math.Sqrt(a)
	case expr.Floor, expr.Round:
		whole := math.Floor(a)
		if op == expr.Round && a-whole >= 0.5 {
			whole++
		}
		return whole
	}
	return math.NaN()
}

func finite(f float64) value.Value {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return nil
	}
	return value.Real(f)
}

func isNaN(v value.Value) bool {
	f, isFloat := v.(value.Real)
	return isFloat && math.IsNaN(float64(f))
}
