package encode

import (
	"math/big"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

var zero smt.Num

func (f *Formula) positive(count smt.Num) smt.Bool { return f.Lt(zero, count) }

// newNumber is a variable of a number type.
func (f *Formula) newNumber(of model.Type) smt.Num {
	if of == model.Integer {
		return f.NewInt()
	}
	return f.NewReal()
}

func (f *Formula) arithmetic(op expr.Op, a, b smt.Num) smt.Num {
	switch op {
	case expr.Add:
		return f.Add(a, b)
	case expr.Subtract:
		return f.Sub(a, b)
	case expr.Multiply:
		return f.Mul(a, b)
	case expr.Negate:
		return f.Neg(a)
	case expr.Abs:
		return f.IteNum(f.Lt(a, zero), f.Neg(a), a)
	case expr.Floor:
		return f.Floor(a)
	case expr.Round:
		return f.Floor(f.Add(a, f.Rat(big.NewRat(1, 2))))
	case expr.Min:
		return f.IteNum(f.Le(a, b), a, b)
	case expr.Max:
		return f.IteNum(f.Le(a, b), b, a)
	}
	return a
}

func (f *Formula) smallConstant(n smt.Num) (int, bool) {
	c, ok := f.Const(n)
	if !ok || !c.IsInt() || c.Num().BitLen() > 30 {
		return 0, false
	}
	return int(c.Num().Int64()), true
}

// ranked says when the first of two things comes before the second. first breaks a tie.
func (f *Formula) ranked(a, b smt.Num, first bool) smt.Bool {
	if first {
		return f.Le(a, b)
	}
	return f.Lt(a, b)
}

func (f *Formula) allows(m model.Multiplicity, count smt.Num) smt.Bool {
	ways := make([]smt.Bool, len(m))
	for i, interval := range m {
		ways[i] = f.Le(f.Int(int64(interval.Lower)), count)
		if interval.Upper != model.Many {
			ways[i] = f.And(ways[i], f.Le(count, f.Int(int64(interval.Upper))))
		}
	}
	return f.Or(ways...)
}
