package encode

import (
	"slices"

	"umlls/analysis/eval"
	"umlls/lang/expr"
	"umlls/lang/model"
	"umlls/lang/state"
	"umlls/lang/value"
)

// foldFloats has the evaluator decide a comparison or a rounding of constant floats, on which exact numbers may disagree.
// A result that is itself a Real stays exact: that stands in for USE's tolerance, by which 0.1 + 0.2 equals 0.3.
func (e *Encoder) foldFloats(x *expr.Apply) (Value, bool) {
	isReal := func(operand expr.Expr) bool { return operand.Type() == model.Real }
	if !x.Float || isReal(x) || !slices.ContainsFunc(x.Arguments, isReal) || !isConstantArithmetic(x) {
		return Value{}, false
	}
	var result value.Value
	evaluator := eval.New(e.ctx, state.New())
	if evaluator.Try(func() { result = evaluator.Run(&model.Code{Expr: x, Dialect: model.USE}) }) != nil {
		return Value{}, false
	}
	return e.Constant(result)
}

func isConstantArithmetic(x expr.Expr) bool {
	switch x := x.(type) {
	case *expr.Literal:
		return model.IsNumber(x.Of)
	case *expr.Apply:
		for _, operand := range x.Arguments {
			if !isConstantArithmetic(operand) {
				return false
			}
		}
		return x.Op.OnNumbers() || x.Op == expr.Equal || x.Op == expr.NotEqual
	}
	return false
}
