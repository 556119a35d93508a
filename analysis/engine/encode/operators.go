package encode

import (
	"math/big"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

func (e *Encoder) apply(x *expr.Apply, f *Frame) Value {
	if x.Op == expr.And || x.Op == expr.Or || x.Op == expr.Implies {
		return e.connective(x, f)
	}
	if folded, ok := e.foldFloats(x); ok {
		return folded
	}
	if x.Op == expr.AsSingleton || x.Op == expr.IsDefined || x.Op == expr.IsUndefined {
		if set, ok := e.partnersOf(x.Arguments[0], f); ok && x.Op == expr.AsSingleton {
			return set
		} else if ok && set.Sort == CollectionSort {
			some := e.And(e.Defined(set), e.nonEmpty(set, nil, ""))
			return e.blurred(Boolean(e.Iff(some, constant(x.Op == expr.IsDefined))), set)
		}
	}
	if x.Op == expr.Sum || x.Op == expr.Size {
		if loop := e.Scope.asSum(x); loop != nil {
			return e.rounded(x, e.sum(loop, f, f.at(x)))
		}
	}
	operands := e.EvalAll(x.Arguments, f)
	first := operands[0]
	switch {
	case x.Op == expr.IsDefined:
		return e.blurred(Boolean(e.Defined(first)), first)
	case x.Op == expr.IsUndefined:
		return e.blurred(Boolean(e.Defined(first).Not()), first)
	case x.Op == expr.IsInvalid:
		return e.blurred(Boolean(first.Invalid), first)
	case x.Op.OnCollections():
		return e.unlessInvalid(e.rounded(x, e.onCollection(x, operands, f)), operands...)
	case x.Op.OnNumbers() || x.Op.OnStrings():
		return e.strictly(e.rounded(x, e.onSimple(x, operands, f.Dialect), operands...), f.Dialect, operands...)
	}
	return e.unlessInvalid(e.onAny(x, operands, f), operands...)
}

// unlessInvalid makes a result invalid if an operand is, and unknown if one is.
func (e *Encoder) unlessInvalid(result Value, operands ...Value) Value {
	for _, operand := range operands {
		result = e.undefinedIf(operand.Invalid, result, model.OCL)
	}
	return e.blurred(result, operands...)
}

func negation(v Value) Value {
	v.Bool = v.Bool.Not()
	return v
}

func (e *Encoder) connective(x *expr.Apply, f *Frame) Value {
	// All three are conjunctions, with some signs turned.
	left := e.Eval(x.Arguments[0], f)
	if x.Op == expr.Or {
		left = negation(left)
	}
	result := Boolean(smt.False)
	if e.And(e.isFalse(left), left.Unknown.Not()) != smt.True {
		right := e.Eval(x.Arguments[1], f)
		if x.Op != expr.And {
			right = negation(right)
		}
		result = e.conjunction(left, right)
	}
	if x.Op != expr.And {
		return negation(result)
	}
	return result
}

// conjunction is false if one operand is, whatever the others are.
func (e *Encoder) conjunction(operands ...Value) Value {
	var refuted, nulls, invalids, unknowns []smt.Bool
	for _, v := range operands {
		refuted = append(refuted, e.And(e.isFalse(v), v.Unknown.Not()))
		nulls = append(nulls, v.Null)
		invalids = append(invalids, v.Invalid)
		unknowns = append(unknowns, v.Unknown)
	}
	open := e.Or(refuted...).Not()
	invalid := e.Or(invalids...)
	return Value{
		Sort: BoolSort, Bool: open, Unknown: e.And(open, e.Or(unknowns...)),
		Invalid: e.And(open, invalid), Null: e.And(open, invalid.Not(), e.Or(nulls...)),
	}
}

func (e *Encoder) onAny(x *expr.Apply, operands []Value, f *Frame) Value {
	first := operands[0]
	switch x.Op {
	case expr.Not:
		return negation(first)
	case expr.Xor:
		return e.Choose(e.Or(first.Null, operands[1].Null), null, Boolean(e.Xor(first.Bool, operands[1].Bool)))
	case expr.Equal:
		return e.equalFloats(x, first, operands[1])
	case expr.NotEqual:
		return negation(e.equalFloats(x, first, operands[1]))
	case expr.AsSingleton:
		member := Member{e.Defined(first), first}
		return e.gather(&List{Kind: x.Of.(*model.Collection).Kind, Members: []Member{member}})
	case expr.IsNew:
		var ways []smt.Bool
		for _, option := range first.Options {
			ways = append(ways, e.And(option.When, f.stateFor(true).Is(option.Index, nil).Not()))
		}
		return Boolean(e.Or(ways...))
	}
	return e.unsupported(x)
}

// onSimple applies an operation on numbers or strings, as if its operands were defined.
func (e *Encoder) onSimple(x *expr.Apply, operands []Value, dialect model.Dialect) Value {
	for _, operand := range operands {
		if operand.Sort == NoSort {
			return null
		}
	}
	if operands[0].Sort == StringSort {
		return e.onString(x, operands, dialect)
	}
	a, b := operands[0].Num, operands[len(operands)-1].Num
	switch x.Op {
	case expr.Less:
		return Boolean(e.Lt(a, b))
	case expr.LessOrEqual:
		return Boolean(e.Le(a, b))
	case expr.Greater:
		return Boolean(e.Lt(b, a))
	case expr.GreaterOrEqual:
		return Boolean(e.Le(b, a))
	case expr.Divide, expr.Div, expr.Mod:
		divide := map[expr.Op]func(a, b smt.Num) smt.Num{expr.Divide: e.Quo, expr.Div: e.Div, expr.Mod: e.Mod}[x.Op]
		return e.undefinedIf(e.Eq(b, zero), number(divide(a, b)), dialect)
	case expr.Power:
		return e.power(x, a, b)
	case expr.SquareRoot:
		root := e.NewReal()
		e.Assume(e.Le(zero, root), e.Or(e.Lt(a, zero), e.Eq(e.Mul(root, root), a)))
		return e.undefinedIf(e.Lt(a, zero), number(root), dialect)
	}
	return number(e.arithmetic(x.Op, a, b))
}

func (e *Encoder) arithmetic(op expr.Op, a, b smt.Num) smt.Num {
	switch op {
	case expr.Add:
		return e.Add(a, b)
	case expr.Subtract:
		return e.Sub(a, b)
	case expr.Multiply:
		return e.Mul(a, b)
	case expr.Negate:
		return e.Neg(a)
	case expr.Abs:
		return e.IteNum(e.Lt(a, zero), e.Neg(a), a)
	case expr.Floor:
		return e.Floor(a)
	case expr.Round:
		return e.Floor(e.Add(a, e.Rat(big.NewRat(1, 2))))
	case expr.Min:
		return e.IteNum(e.Le(a, b), a, b)
	case expr.Max:
		return e.IteNum(e.Le(a, b), b, a)
	}
	return a
}

func (e *Encoder) power(x *expr.Apply, base, exponent smt.Num) Value {
	times, ok := e.smallConstant(exponent)
	if !ok || times < 0 || times > 8 {
		return e.unsupported(x)
	}
	product := e.Int(1)
	for range times {
		product = e.Mul(product, base)
	}
	return number(product)
}

func (e *Encoder) smallConstant(n smt.Num) (int, bool) {
	c, ok := e.Const(n)
	if !ok || !c.IsInt() || c.Num().BitLen() > 30 {
		return 0, false
	}
	return int(c.Num().Int64()), true
}
