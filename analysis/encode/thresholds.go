package encode

import (
	"math/big"
	"slices"

	"umlls/lang/expr"
	"umlls/lang/model"
	"umlls/lang/value"
	"umlls/solver/smt"
)

// Thresholds holds the constants that each attribute is compared with. They are guesses at the ends of its range:
// what is stated for one is true of any number, so a wrong guess only costs time.
type Thresholds map[*model.Property][]*big.Rat

// maxThresholds is the most that are kept for one attribute or expression.
const maxThresholds = 8

// ThresholdsIn gathers the thresholds of some expressions, if one of them has a sum.
func ThresholdsIn(roots ...expr.Expr) Thresholds {
	var comparisons []*expr.Apply
	sums := false
	for _, root := range roots {
		expr.Walk(root, func(x expr.Expr) {
			switch x := x.(type) {
			case *expr.Loop:
				sums = sums || x.Kind == expr.Iterate
			case *expr.Apply:
				sums = sums || x.Op == expr.Sum
				if x.Op.Compares() || x.Op == expr.Includes {
					comparisons = append(comparisons, x)
				}
			}
		})
	}
	if !sums {
		return nil
	}
	t := Thresholds{}
	// The second pass hands an attribute's thresholds on to those that it is compared with.
	for range 2 {
		for _, comparison := range comparisons {
			t.note(comparison, 0)
			t.note(comparison, 1)
		}
	}
	return t
}

// note takes what the other side of a comparison may come to for the attribute, if any, on one side.
func (t Thresholds) note(comparison *expr.Apply, side int) {
	read, ok := comparison.Arguments[side].(*expr.Attribute)
	if !ok || !model.IsNumber(read.Of) {
		return
	}
	// A strict bound on a whole number is the weak one next to it.
	step := map[expr.Op]int64{expr.Less: -1, expr.Greater: 1}[comparison.Op] * int64(1-2*side)
	for _, k := range t.values(comparison.Arguments[1-side], 0) {
		if step != 0 && read.Of == model.Integer {
			t[read.Property] = including(t[read.Property], new(big.Rat).Add(k, big.NewRat(step, 1)))
		}
		t[read.Property] = including(t[read.Property], k)
	}
}

// including keeps a list in order. Of too many it drops one in the middle, since the ends of a range lie further out.
func including(list []*big.Rat, more ...*big.Rat) []*big.Rat {
	for _, k := range more {
		if i, found := slices.BinarySearchFunc(list, k, (*big.Rat).Cmp); !found {
			list = slices.Insert(slices.Clone(list), i, k)
		}
		if len(list) > maxThresholds {
			list = slices.Delete(list, len(list)/2, len(list)/2+1)
		}
	}
	return list
}

// of gives the thresholds of an expression, and 0.
func (t Thresholds) of(x expr.Expr) []*big.Rat { return including(t.values(x, 0), new(big.Rat)) }

// maxThresholdCalls is how deep queries and derivations are followed.
const maxThresholdCalls = 3

func (t Thresholds) values(x expr.Expr, calls int) (values []*big.Rat) {
	switch x := x.(type) {
	case *expr.Literal:
		if k := exactly(x.Value); k != nil {
			return []*big.Rat{k}
		}
	case *expr.Attribute:
		values = t[x.Property]
	case *expr.If:
		return including(t.values(x.Then, calls), t.values(x.Else, calls)...)
	case *expr.Collection:
		expr.Children(x, func(item expr.Expr) { values = including(values, t.values(item, calls)...) })
	case *expr.Apply:
		return t.results(x, calls)
	}
	expr.Runs(x, func(code *model.Code) {
		if code != nil && calls < maxThresholdCalls {
			values = including(values, t.values(code.Expr, calls+1)...)
		}
	})
	return values
}

// results combines the thresholds of an operation's operands.
func (t Thresholds) results(x *expr.Apply, calls int) (results []*big.Rat) {
	combine := map[expr.Op]func(z, a, b *big.Rat) *big.Rat{
		expr.Add: (*big.Rat).Add, expr.Subtract: (*big.Rat).Sub, expr.Multiply: (*big.Rat).Mul,
		expr.Negate: func(z, a, _ *big.Rat) *big.Rat { return z.Neg(a) },
	}[x.Op]
	if combine == nil {
		return nil
	}
	left := t.values(x.Arguments[0], calls)
	right := left
	if len(x.Arguments) > 1 {
		right = t.values(x.Arguments[1], calls)
	}
	for _, a := range left {
		for _, b := range right {
			results = including(results, combine(new(big.Rat), a, b))
		}
	}
	return results
}

// exactly is the number that a value is, or nil.
func exactly(v value.Value) *big.Rat {
	e := &Encoder{Builder: smt.NewBuilder()}
	switch v.(type) {
	case value.Bool, value.String, value.Enum:
		return nil
	}
	n, ok := e.Constant(v)
	if !ok || n.Sort != NumberSort {
		return nil
	}
	k, _ := e.Const(n.Num)
	return k
}
