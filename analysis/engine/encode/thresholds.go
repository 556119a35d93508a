package encode

import (
	"math/big"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// Thresholds holds the constants that each attribute, or the number of partners at an end, is compared with. They are
// guesses at the ends of its range: what is stated for one is true of any number, so a wrong guess only costs time.
type Thresholds map[*model.Property][]*big.Rat

// maxThresholds is the most that are kept for one attribute or expression.
const maxThresholds = 8

// thresholdsIn gathers the thresholds of some expressions, if one of them has a sum.
func thresholdsIn(roots ...expr.Expr) Thresholds {
	var comparisons []*expr.Apply
	sums := false
	for _, root := range roots {
		expr.Walk(root, func(x expr.Expr) {
			switch x := x.(type) {
			case *expr.Loop:
				sums = sums || x.Kind == expr.Iterate
			case *expr.Apply:
				sums = sums || x.Op == expr.Sum || x.Op == expr.Size && collectsPartners(sameMembers(x.Arguments[0])) != nil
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
	own := comparison.Arguments[side]
	property := measuredBy(own)
	if property == nil {
		return
	}
	// A strict bound on a whole number is the weak one next to it.
	step := map[expr.Op]int64{expr.Less: -1, expr.Greater: 1}[comparison.Op] * int64(1-2*side)
	for _, k := range t.values(comparison.Arguments[1-side], 0) {
		if step != 0 && own.Type() == model.Integer {
			t.Add(property, new(big.Rat).Add(k, big.NewRat(step, 1)))
		}
		t.Add(property, k)
	}
}

// Add gives a property one more threshold. It does nothing where there are no sums.
func (t Thresholds) Add(property *model.Property, k *big.Rat) {
	if t != nil && k != nil {
		t[property] = including(t[property], k)
	}
}

// measuredBy is the number-valued attribute that an expression reads, or the end whose partners it counts, or nil.
func measuredBy(x expr.Expr) *model.Property {
	switch x := x.(type) {
	case *expr.Attribute:
		if model.IsNumber(x.Of) {
			return x.Property
		}
	case *expr.Apply:
		if x.Op == expr.Size {
			return endOf(x.Arguments[0])
		}
	}
	return nil
}

// endOf is the end of a binary association that an expression navigates to, or nil.
func endOf(x expr.Expr) *model.Property {
	step, ok := x.(*expr.Navigate)
	if !ok || len(step.Role.Association.Ends) != 2 || step.Role.From == model.LinkObject {
		return nil
	}
	return step.Role.Association.Ends[1-step.Role.From]
}

// sizes gives the thresholds of a collection's size.
func (t Thresholds) sizes(collection expr.Expr) []*big.Rat {
	end := endOf(collection)
	if end == nil {
		return nil
	}
	sizes := including(t[end], big.NewRat(int64(end.Multiplicity.Lower()), 1))
	if upper := end.Multiplicity.Upper(); upper != model.Many {
		sizes = including(sizes, big.NewRat(int64(upper), 1))
	}
	return sizes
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
		if model.IsNumber(x.Of) && value.AsRat(x.Value) != nil {
			return []*big.Rat{value.AsRat(x.Value)}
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
		expr.Add: (*big.Rat).Add, expr.Subtract: (*big.Rat).Sub, expr.Multiply: (*big.Rat).Mul, expr.Sum: (*big.Rat).Mul,
		expr.Negate: func(z, a, _ *big.Rat) *big.Rat { return z.Neg(a) },
	}[x.Op]
	var left, right []*big.Rat
	switch added := collectsOne(x.Arguments[0]); {
	case x.Op == expr.Size:
		return t.sizes(x.Arguments[0])
	case x.Op == expr.Sum && added != nil:
		left = t.sizes(added.Source)
		right = t.values(added.Body, calls)
	case combine != nil:
		left = t.values(x.Arguments[0], calls)
		right = left
		if len(x.Arguments) > 1 {
			right = t.values(x.Arguments[1], calls)
		}
	}
	for _, a := range left {
		for _, b := range right {
			results = including(results, combine(new(big.Rat), a, b))
		}
	}
	return results
}
