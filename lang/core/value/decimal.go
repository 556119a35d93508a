package value

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// MaxDigits bounds the text of a number, and its exponent, since reading one takes more than linear time.
const MaxDigits = 10_000

// ParseDecimal reads a number with an optional sign, point and exponent. It refuses one past MaxDigits.
func ParseDecimal(text string) (r Rational, ok bool) {
	mantissa := text
	exponent := 0
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		written, err := strconv.Atoi(text[e+1:])
		if err != nil || written < -MaxDigits || written > MaxDigits {
			return r, false
		}
		mantissa = text[:e]
		exponent = written
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	if len(mantissa) > MaxDigits || strings.ContainsAny(fraction, "+-") {
		return r, false
	}
	digits := whole + fraction
	power := exponent - len(fraction)
	if n, err := strconv.ParseInt(digits, 10, 64); err == nil && -18 <= power && power <= 0 {
		return Fraction(n, int64(math.Pow10(-power))), true
	}
	n, ok := new(big.Int).SetString(digits, 10)
	if !ok {
		return r, false
	}
	scale := raised(10, max(power, -power))
	if power < 0 {
		return quotient(n, scale), true
	}
	return quotient(n.Mul(n, scale), big.NewInt(1)), true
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

// Float is the nearest float, which is infinite if the number is too large for one.
func (r Rational) Float() Real {
	if r.long == nil {
		if max(r.num, -r.num, r.den) < 1<<53 {
			return Real(float64(r.num) / float64(r.den))
		}
		// A script's literals come this way, and strconv rounds them far sooner than math/big.
		if zeros := strconv.FormatInt(r.den, 10); strings.TrimRight(zeros, "0") == "1" {
			nearest, _ := strconv.ParseFloat(strconv.FormatInt(r.num, 10)+"e-"+strconv.Itoa(len(zeros)-1), 64)
			return Real(nearest)
		}
	}
	nearest, _ := AsRat(r).Float64()
	return Real(nearest)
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
