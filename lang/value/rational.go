package value

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Rational is an exact Real. Most have short terms, and cost no big number.
type Rational struct {
	// num and den are in lowest terms and below shortLimit in size, with den positive. They count only if long is nil.
	num, den int64
	long     *big.Rat
}

// shortLimit keeps the sum of two products of short terms within 64 bits.
const shortLimit = 1 << 31

// Fraction makes the Real num/den. den must not be 0.
func Fraction(num, den int64) Rational {
	if num == math.MinInt64 || den == math.MinInt64 {
		return Exactly(big.NewRat(num, den))
	}
	divisor := gcd(max(num, -num), max(den, -den))
	if den < 0 {
		divisor = -divisor
	}
	num, den = num/divisor, den/divisor
	if !isShort(num) || !isShort(den) {
		return Rational{long: big.NewRat(num, den)}
	}
	return Rational{num: num, den: den}
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func isShort(n int64) bool { return -shortLimit < n && n < shortLimit }

// Exactly makes a Real of a fraction, and takes that for its own.
func Exactly(n *big.Rat) Rational {
	if n.Num().IsInt64() && isShort(n.Num().Int64()) && n.Denom().IsInt64() && isShort(n.Denom().Int64()) {
		return Rational{num: n.Num().Int64(), den: n.Denom().Int64()}
	}
	return Rational{long: n}
}

// ShortTerms gives an Integer or an exact Real as a fraction whose terms can be multiplied without overflow, if it is one.
func ShortTerms(v Value) (num, den int64, ok bool) {
	switch v := v.(type) {
	case Int:
		return int64(v), 1, isShort(int64(v))
	case Rational:
		return v.num, v.den, v.long == nil
	}
	return 0, 0, false
}

// AsRat gives a finite number as a fraction that must not be changed, and nil for any other value.
// A float counts as the decimal that it prints as, so 0.1 is a tenth.
func AsRat(v Value) *big.Rat {
	switch v := v.(type) {
	case Int, BigInt:
		return new(big.Rat).SetInt(AsBig(v))
	case Rational:
		if v.long != nil {
			return v.long
		}
		return big.NewRat(v.num, v.den)
	case Real:
		n, _ := new(big.Rat).SetString(strconv.FormatFloat(float64(v), 'e', -1, 64))
		return n
	}
	return nil
}

// Float is the nearest float, which is infinite if the number is too large for one.
func (r Rational) Float() Real {
	if r.long == nil {
		return Real(float64(r.num) / float64(r.den))
	}
	nearest, _ := r.long.Float64()
	return Real(nearest)
}

// MaxDigits bounds the text of a number, and its exponent, since reading one takes more than linear time.
const MaxDigits = 10_000

// ParseDecimal reads a number with an optional sign, point and exponent. It refuses one past MaxDigits.
func ParseDecimal(text string) (r Rational, ok bool) {
	mantissa, exponent := text, 0
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		written, err := strconv.Atoi(text[e+1:])
		if err != nil || written < -MaxDigits || written > MaxDigits {
			return r, false
		}
		mantissa, exponent = text[:e], written
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	if len(mantissa) > MaxDigits || strings.ContainsAny(fraction, "+-") {
		return r, false
	}
	digits, power := whole+fraction, exponent-len(fraction)
	if n, err := strconv.ParseInt(digits, 10, 64); err == nil && -18 <= power && power <= 0 {
		return Fraction(n, int64(math.Pow10(-power))), true
	}
	n, ok := new(big.Int).SetString(digits, 10)
	if !ok {
		return r, false
	}
	scale := raised(10, max(power, -power))
	if power < 0 {
		return Exactly(new(big.Rat).SetFrac(n, scale)), true
	}
	return Exactly(new(big.Rat).SetInt(n.Mul(n, scale))), true
}

func raised(base int64, power int) *big.Int {
	return new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(power)), nil)
}

// places counts the digits after the point, and reports whether they end.
func (r Rational) places() (count int, ends bool) {
	den := AsRat(r).Denom()
	twos := den.TrailingZeroBits()
	rest := new(big.Int).Rsh(den, twos)
	// Only one power of 5 has as many binary digits as the rest.
	fives := int(math.Ceil(float64(rest.BitLen()-1) / math.Log2(5)))
	return max(int(twos), fives), raised(5, fives).Cmp(rest) == 0
}

// IsRecurring reports whether a value is a Real that no decimal spells, as 1/3 is.
func IsRecurring(v Value) bool {
	r, isRational := v.(Rational)
	if !isRational {
		return false
	}
	_, ends := r.places()
	return !ends
}

// floatDigits is the most digits that a float prints with.
const floatDigits = 17

// String gives all digits, in the form of a float unless there are more than a float has; or else a quotient.
func (r Rational) String() string {
	places, ends := r.places()
	if !ends {
		return AsRat(r).String()
	}
	plain := AsRat(r).FloatString(max(places, 1))
	unsigned := strings.TrimPrefix(plain, "-")
	all := strings.Replace(unsigned, ".", "", 1)
	fromFirst := strings.TrimLeft(all, "0")
	digits := strings.TrimRight(fromFirst, "0")
	exponent := strings.Index(unsigned, ".") - 1 - (len(all) - len(fromFirst))
	if digits == "" || -3 <= exponent && (exponent < 7 || len(digits) > floatDigits) {
		return plain
	}
	return strings.TrimSuffix(plain, unsigned) + digits[:1] + "." + cmp.Or(digits[1:], "0") + "E" + strconv.Itoa(exponent)
}
