package eval

import (
	"math"

	"umlls/lang/core/expr"
	"umlls/lang/core/value"
)

var transcendentals = map[expr.Op]func(float64) float64{
	expr.Sine: math.Sin, expr.Cosine: math.Cos, expr.Tangent: math.Tan,
	expr.ArcSine: math.Asin, expr.ArcCosine: math.Acos, expr.ArcTangent: math.Atan,
	expr.Logarithm: math.Log, expr.Exponential: math.Exp,
	expr.NormalBelow: func(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 },
}

// transcendental computes on floats even where Reals are exact. It gives nil where the result is not finite.
func transcendental(x *expr.Apply, operand value.Value) value.Value {
	near, _ := value.AsFloat(operand)
	result := finite(transcendentals[x.Op](near))
	if exact, isFinite := value.AsRational(result); isFinite && !x.Float {
		return exact
	}
	return result
}
