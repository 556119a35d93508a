package ocl

import (
	"cmp"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

var operators = map[string]expr.Op{
	"not": expr.Not, "and": expr.And, "or": expr.Or, "xor": expr.Xor, "implies": expr.Implies,
	"=": expr.Equal, "<>": expr.NotEqual, "<": expr.Less, "<=": expr.LessOrEqual, ">": expr.Greater, ">=": expr.GreaterOrEqual,
	"+": expr.Add, "-": expr.Subtract, "*": expr.Multiply, "/": expr.Divide, "div": expr.Div,
}

func (c *Checker) operation(e *operation, at source.Span) expr.Expr {
	sign, operands := e.operator.Value, c.checkAll(e.operands)
	op := operators[cmp.Or(twoValued[sign], sign)]
	switch {
	case op <= expr.Implies:
		for i, operand := range operands {
			operands[i] = c.Require(operand, model.Boolean, "an operand of `"+sign+"`")
		}
		if twoValued[sign] != "" {
			return twoValuedLogic(op, operands, at)
		}
		return apply(at, model.Boolean, op, operands...)
	case anyBroken(operands...):
		return bad(at)
	case len(operands) == 1:
		return c.signed(sign, operands[0], at)
	}
	left, right := operands[0].Type(), operands[1].Type()
	of, numbers := arithmetic(left, right), c.isNumber(left) && c.isNumber(right)
	texts := c.is(left, model.String) && c.is(right, model.String)
	switch op {
	case expr.Equal, expr.NotEqual:
		return c.equality(op, operands, at)
	case expr.Less, expr.LessOrEqual, expr.Greater, expr.GreaterOrEqual:
		of, numbers = model.Boolean, numbers || texts
	case expr.Divide:
		of = model.Real
	case expr.Div:
		numbers = numbers && of == model.Integer
	}
	switch {
	case numbers:
		return c.compute(at, of, op, operands...)
	case op == expr.Add && texts:
		return apply(at, model.String, expr.Concat, operands...)
	case op == expr.Subtract && isUnique(left) && isUnique(right):
		return apply(at, left, expr.Difference, operands...)
	}
	if first, ok := operands[0].(*expr.Apply); ok && isOrdering(op) && isOrdering(first.Op) && first.At.Start == at.Start {
		middle := first.Arguments[1].Span()
		d := source.Errorf(at, source.Type, "comparisons cannot be chained; write `%s and %s %s %s`",
			excerpt(first), middle.Excerpt(50), sign, excerpt(operands[1]))
		d.Fixes = []source.Fix{
			{Title: "Split it with `and`", Edits: []source.Edit{{Span: at.File.Span(first.At.End, first.At.End), Text: " and " + middle.Text()}}},
		}
		c.Report.Add(d)
		return bad(at)
	}
	return c.fail(at, "`%s` cannot be applied to `%s` of type %s and `%s` of type %s",
		sign, excerpt(operands[0]), left, excerpt(operands[1]), right)
}

// twoValuedLogic spells out `and2` and its kin, which go from left to right and are invalid on null, as `if` is.
func twoValuedLogic(op expr.Op, operands []expr.Expr, at source.Span) expr.Expr {
	yes, no := constant(at, value.True), constant(at, value.False)
	first, last := operands[0], operands[len(operands)-1]
	switch op {
	case expr.Not:
		return choice(at, first, no, yes)
	case expr.And:
		return choice(at, first, choice(at, last, yes, no), no)
	case expr.Or:
		return choice(at, first, yes, choice(at, last, yes, no))
	case expr.Implies:
		return choice(at, first, choice(at, last, yes, no), yes)
	}
	return apply(at, model.Boolean, expr.Xor, choice(at, first, yes, no), choice(at, last, yes, no))
}

func isOrdering(op expr.Op) bool { return expr.Less <= op && op <= expr.GreaterOrEqual }

func (c *Checker) signed(sign string, operand expr.Expr, at source.Span) expr.Expr {
	switch {
	case !c.isNumber(operand.Type()):
		return c.fail(at, "`%s` needs a number, but `%s` is of type %s", sign, excerpt(operand), operand.Type())
	case sign == "+":
		return operand
	}
	return c.compute(at, arithmetic(operand.Type(), model.Integer), expr.Negate, operand)
}

func (c *Checker) equality(op expr.Op, operands []expr.Expr, at source.Span) expr.Expr {
	left, right := operands[0].Type(), operands[1].Type()
	if c.common(left, right) == nil {
		return c.fail(at, "`%s` of type %s cannot be compared with `%s` of type %s", excerpt(operands[0]), left, excerpt(operands[1]), right)
	}
	apart := model.IsCollection(left) && model.IsCollection(right) && model.IsMap(left) != model.IsMap(right)
	if apart || disjoint(left, right) {
		c.Report.Warningf(at, source.Type, "`%s` is of type %s and `%s` of type %s, so they are equal only if both are undefined",
			excerpt(operands[0]), left, excerpt(operands[1]), right)
	}
	if !apart {
		return c.compute(at, model.Boolean, op, operands...)
	}
	// A map is stored as a set, so an empty one would equal `Set{}`.
	return c.hold(operands[0], at, func(held expr.Expr) expr.Expr {
		alike := apply(at, model.Boolean, expr.Equal, held, operands[1])
		return choice(at, alike, apply(at, model.Boolean, op, held, null(at)), constant(at, value.Bool(op == expr.NotEqual)))
	})
}

// disjoint reports whether two types have no defined value in common, empty collections aside.
func disjoint(a, b model.Type) bool {
	if model.Conforms(a, b) || model.Conforms(b, a) {
		return false
	}
	x, aIsCollection := a.(*model.Collection)
	y, bIsCollection := b.(*model.Collection)
	if aIsCollection && bIsCollection {
		return x.Kind != y.Kind && x.Kind != model.AnyKind && y.Kind != model.AnyKind || disjoint(x.Member, y.Member)
	}
	if class, ok := a.(*model.Class); ok {
		for _, descendant := range class.Family() {
			if model.Conforms(descendant, b) {
				return false
			}
		}
	}
	return model.Common(a, b) == model.Any
}

// is reports whether a value of type t can be an operand of type want. In USE, the bare null cannot.
func (c *Checker) is(t, want model.Type) bool {
	return model.Conforms(t, want) && (t != model.Void || c.Dialect == model.OCL)
}

func (c *Checker) isNumber(t model.Type) bool { return c.is(t, model.Real) }

func arithmetic(a, b model.Type) model.Type {
	if a == model.Real || b == model.Real {
		return model.Real
	}
	return model.Integer
}

func isUnique(t model.Type) bool {
	collection, ok := t.(*model.Collection)
	return ok && collection.Kind.Unique()
}
