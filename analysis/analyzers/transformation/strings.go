package transformation

import (
	"math"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/core/value"
)

// A transformation runs on Java's strings, whose operations stop it where OCL's have no value, with the differences that are noted here.

// hazardsOfString gives those of a `substring` or a conversion to a number, given that its operands have values.
func (b *builder) hazardsOfString(x *expr.Apply, s *scope) []hazard {
	text := b.expand(x.Arguments[0], s)
	operand := quote(x.Arguments[0].Span())
	integer := repair.Apply(model.Integer, expr.ToInteger, text)
	switch x.Op {
	case expr.Substring:
		return unless(b.holds(inText(text, b.expand(x.Arguments[1], s), b.expand(x.Arguments[2], s))), x.At, quote(x.At)+" is out of range")
	case expr.ToInteger:
		fits := and(atMost(repair.Integer(math.MinInt32), integer), atMost(integer, repair.Integer(math.MaxInt32)))
		isInteger := b.isDefined(integer)
		overflow := unless(or(not(isInteger), b.holds(fits)), x.At, operand+" is an integer of more than 32 bits")
		return append(unless(isInteger, x.At, operand+" is not an integer"), overflow...)
	}
	// The solver reads no reals, but an empty text is none, and the text of an integer is one.
	empty := unless(b.holds(atMost(repair.Integer(1), length(text))), x.At, operand+" is empty")
	return append(empty, onlyIf(not(b.isDefined(integer)), mayStop(x.At))...)
}

// inText says whether two positions mark a part of a text. That part is empty if the first is just after the last.
func inText(text, first, last expr.Expr) expr.Expr {
	return and(atMost(repair.Integer(1), first), atMost(first, after(last)), atMost(last, length(text)))
}

// allowingEmpty gives an expanded `substring` the empty result that OCL's lacks.
func allowingEmpty(x *expr.Apply) expr.Expr {
	text, first, last := x.Arguments[0], x.Arguments[1], x.Arguments[2]
	isEmpty := and(repair.Test(expr.Equal, first, after(last)), inText(text, first, last))
	return repair.Choose(isEmpty, &expr.Literal{Node: x.Node, Value: value.String("")}, x)
}

func atMost(a, b expr.Expr) expr.Expr { return repair.Test(expr.LessOrEqual, a, b) }
func after(n expr.Expr) expr.Expr     { return repair.Apply(model.Integer, expr.Add, n, repair.Integer(1)) }
func length(text expr.Expr) expr.Expr { return repair.Apply(model.Integer, expr.Length, text) }
