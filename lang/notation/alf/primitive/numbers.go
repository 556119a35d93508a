// Package primitive has those of Alf's functions on values that OCL has no counterpart for. Only a run uses them.
// Each takes null for an empty argument, and gives null for an empty result. It must not know syntax or states.
package primitive

import (
	"errors"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/value"
)

// bitLength is that of every BitString. Its value is the Integer with those bits, in two's complement.
const bitLength = 64

// Functions holds the library's primitive behaviours, each by its package's name and its own.
var Functions = map[string]expr.Function{
	"BooleanFunctions::ToBoolean":                   ofText(parseBoolean),
	"IntegerFunctions::ToInteger":                   ofText(parseInteger),
	"IntegerFunctions::ToNatural":                   ofText(parseNatural),
	"IntegerFunctions::ToUnlimitedNatural":          Keep("Natural"),
	"IntegerFunctions::ToReal":                      ToReal,
	"RealFunctions::Inv":                            each(inverse),
	"RealFunctions::ToInteger":                      ToInteger,
	"RealFunctions::ToString":                       each(text),
	"RealFunctions::ToReal":                         ofText(parseReal),
	"UnlimitedNaturalFunctions::ToString":           each(text),
	"UnlimitedNaturalFunctions::ToInteger":          Keep("Integer"),
	"UnlimitedNaturalFunctions::ToUnlimitedNatural": ofText(parseUnlimited),
	"BitStringFunctions::BitLength":                 onBits(func(_, _ int64) value.Value { return value.Int(bitLength) }),
	"BitStringFunctions::IsSet":                     onBits(func(b, n int64) value.Value { return value.Bool(uint64(b)>>uint64(n)&1 == 1) }),
	"BitStringFunctions::ToBitString":               onBits(func(b, _ int64) value.Value { return value.Int(b) }),
	"BitStringFunctions::ToInteger":                 ToInteger,
	"BitStringFunctions::ToHexString":               digits(16),
	"BitStringFunctions::ToOctalString":             digits(8),
	"BitStringFunctions::~":                         onBits(func(b, _ int64) value.Value { return value.Int(^b) }),
	"BitStringFunctions::&":                         onBits(func(a, b int64) value.Value { return value.Int(a & b) }),
	"BitStringFunctions::|":                         onBits(func(a, b int64) value.Value { return value.Int(a | b) }),
	"BitStringFunctions::^":                         onBits(func(a, b int64) value.Value { return value.Int(a ^ b) }),
	"BitStringFunctions::<<":                        onBits(func(b, n int64) value.Value { return value.Int(b << uint64(n)) }),
	"BitStringFunctions::>>":                        onBits(func(b, n int64) value.Value { return value.Int(b >> uint64(n)) }),
	"BitStringFunctions::>>>":                       onBits(func(b, n int64) value.Value { return value.Int(uint64(b) >> uint64(n)) }),
}

// ToReal converts Integers, and ToInteger cuts the fraction off Reals. Each takes one value or several.
var (
	ToReal    = each(toReal)
	ToInteger = each(toInteger)
)

func toReal(v value.Value) value.Value {
	if r, isNumber := value.AsRational(v); isNumber {
		return r
	}
	return v
}

func toInteger(v value.Value) value.Value {
	if r, isReal := v.(value.Rational); isReal {
		exact := value.AsRat(r)
		return value.Integer(new(big.Int).Quo(exact.Num(), exact.Denom()))
	}
	return v
}

func inverse(v value.Value) value.Value {
	if r, _ := value.AsRational(v); r.Sign() != 0 {
		return r.Inverse()
	}
	return nil
}

// exactBits is the size up to which a Real is exact. Each round of an approximation could otherwise double it.
const exactBits = 256

// Shorten rounds a long Real to the precision of a float.
func Shorten(arguments []value.Value) (value.Value, error) {
	r, isReal := arguments[0].(value.Rational)
	if !isReal || r.Bits() <= exactBits {
		return arguments[0], nil
	}
	near, isFinite := value.AsRational(r.Float())
	if !isFinite {
		return nil, errors.New("it computes a Real that is too large; the limit is about 1.8E308")
	}
	return near, nil
}

// text writes a Real with at most the digits of a float.
func text(v value.Value) value.Value {
	if r, isReal := v.(value.Rational); isReal && !math.IsInf(float64(r.Float()), 0) {
		v = r.Float()
	}
	return value.String(value.Format(v))
}

// Keep gives the function that keeps the values of one of the library's types of numbers.
func Keep(kind string) expr.Function {
	return each(func(v value.Value) value.Value {
		_, isReal := v.(value.Rational)
		whole := value.AsBig(v)
		fits := whole != nil
		switch kind {
		case "Real":
			fits = isReal
		case "Natural", "UnlimitedNatural":
			fits = fits && whole.Sign() >= 0 || kind != "Natural" && v == value.Unlimited{}
		}
		if !fits {
			return nil
		}
		return v
	})
}

func ofText(parse func(string) value.Value) expr.Function {
	return each(func(v value.Value) value.Value { return parse(string(v.(value.String))) })
}

func parseBoolean(written string) value.Value {
	return map[string]value.Value{"true": value.True, "false": value.False}[strings.ToLower(written)]
}

func parseInteger(written string) value.Value { return parseWhole(written, 10) }

func parseWhole(written string, base int) value.Value {
	if len(written) > value.MaxDigits {
		return nil
	}
	if n, ok := new(big.Int).SetString(written, base); ok {
		return value.Integer(n)
	}
	return nil
}

// parseNatural reads a literal as Alf writes it, in any of its bases.
func parseNatural(written string) value.Value {
	if strings.ContainsAny(written, "+-oO") {
		return nil
	}
	return parseWhole(written, 0)
}

func parseUnlimited(written string) value.Value {
	switch {
	case written == "*":
		return value.Unlimited{}
	case strings.HasPrefix(written, "-"):
		return nil
	}
	return parseInteger(written)
}

var decimal = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

func parseReal(written string) value.Value {
	if !decimal.MatchString(written) {
		return nil
	}
	if r, fits := value.ParseDecimal(written); fits {
		return r
	}
	return nil
}

var allBits = new(big.Int).SetUint64(math.MaxUint64)

// onBits makes a function of at most two BitStrings or Integers.
func onBits(apply func(a, b int64) value.Value) expr.Function {
	return func(arguments []value.Value) (value.Value, error) {
		if slices.Contains(arguments, nil) {
			return nil, nil
		}
		var bits [2]int64
		for i, argument := range arguments {
			bits[i] = int64(new(big.Int).And(value.AsBig(argument), allBits).Uint64())
		}
		return apply(bits[0], bits[1]), nil
	}
}

func digits(base int) expr.Function {
	return onBits(func(b, _ int64) value.Value { return value.String(strconv.FormatUint(uint64(b), base)) })
}
