// Package rat is exact rational arithmetic that allocates nothing while
// numerator and denominator fit in 64 bits, and overflows into math/big.
//
// It knows nothing of solving, and must never round.
package rat

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// Rat is an immutable rational number. The zero value is 0. Compare with
// [Rat.Cmp] or [Rat.Equal], not ==.
type Rat struct {
	num      int64    // never MinInt64, so that it can be negated
	denLess1 int64    // the denominator less one, so that the zero value is valid
	large    *big.Rat // set only when the number does not fit the fields above
}

// Int returns n.
func Int(n int64) Rat {
	if n == math.MinInt64 {
		return Rat{large: new(big.Rat).SetInt64(n)}
	}
	return Rat{num: n}
}

// FromBig returns the value of r, which it does not retain.
func FromBig(r *big.Rat) Rat { return adopt(new(big.Rat).Set(r)) }

// FromBigInt returns the value of n, which it does not retain.
func FromBigInt(n *big.Int) Rat { return adopt(new(big.Rat).SetInt(n)) }

func adopt(r *big.Rat) Rat {
	if num, den := r.Num(), r.Denom(); num.BitLen() < 64 && den.BitLen() < 64 {
		return Rat{num: num.Int64(), denLess1: den.Int64() - 1}
	}
	return Rat{large: r}
}

func (a Rat) den() int64 { return a.denLess1 + 1 }

// view returns a as a big.Rat that must not be changed.
func (a Rat) view() *big.Rat {
	switch {
	case a.large != nil:
		return a.large
	case a.denLess1 == 0:
		return new(big.Rat).SetInt64(a.num)
	}
	return big.NewRat(a.num, a.den())
}

// Big returns a as a new big.Rat.
func (a Rat) Big() *big.Rat { return new(big.Rat).Set(a.view()) }

// Int64 returns a, and whether it is an integer that fits.
func (a Rat) Int64() (int64, bool) {
	if a.large != nil {
		return a.large.Num().Int64(), a.large.IsInt() && a.large.Num().IsInt64()
	}
	return a.num, a.denLess1 == 0
}

// String spells a as "3" or "-1/2".
func (a Rat) String() string {
	if n, ok := a.Int64(); ok {
		return strconv.FormatInt(n, 10)
	}
	return a.view().RatString()
}

// Hash returns a number that is the same for equal values.
func (a Rat) Hash() uint64 {
	if a.large != nil {
		return uint64(a.large.Num().Bits()[0])*31 + uint64(a.large.Denom().Bits()[0])
	}
	return uint64(a.num) + uint64(a.denLess1)<<32
}

// BitLen returns the length of the longer of a's numerator and denominator.
func (a Rat) BitLen() int {
	if a.large != nil {
		return max(a.large.Num().BitLen(), a.large.Denom().BitLen())
	}
	return bits.Len64(magnitude(a.num) | uint64(a.den()))
}

// Sign returns -1, 0 or 1.
func (a Rat) Sign() int {
	if a.large != nil {
		return a.large.Sign()
	}
	return cmp.Compare(a.num, 0)
}

// IsZero reports whether a is 0.
func (a Rat) IsZero() bool { return a.num == 0 && a.large == nil }

// IsOne reports whether a is 1.
func (a Rat) IsOne() bool { return a.num == 1 && a.denLess1 == 0 }

// IsInt reports whether a is an integer.
func (a Rat) IsInt() bool { return a.denLess1 == 0 && (a.large == nil || a.large.IsInt()) }

// Equal reports whether a and b are the same number.
func (a Rat) Equal(b Rat) bool {
	return a == b || a.large != nil && b.large != nil && a.large.Cmp(b.large) == 0
}

// Cmp returns the sign of a - b.
func (a Rat) Cmp(b Rat) int {
	if a.large == nil && b.large == nil {
		if a.denLess1 == b.denLess1 {
			return cmp.Compare(a.num, b.num)
		}
		left, ok1 := multiply(a.num, b.den())
		right, ok2 := multiply(b.num, a.den())
		if ok1 && ok2 {
			return cmp.Compare(left, right)
		}
	}
	return a.view().Cmp(b.view())
}

// Neg returns -a.
func (a Rat) Neg() Rat {
	if a.large != nil {
		return Rat{large: new(big.Rat).Neg(a.large)}
	}
	return Rat{num: -a.num, denLess1: a.denLess1}
}

// Abs returns the absolute value of a.
func (a Rat) Abs() Rat {
	if a.Sign() < 0 {
		return a.Neg()
	}
	return a
}

// Add returns a + b.
func (a Rat) Add(b Rat) Rat {
	if a.large == nil && b.large == nil {
		if a.denLess1|b.denLess1 == 0 {
			if sum, ok := add(a.num, b.num); ok {
				return Rat{num: sum}
			}
		} else if sum, ok := addFractions(a, b); ok {
			return sum
		}
	}
	return adopt(new(big.Rat).Add(a.view(), b.view()))
}

func addFractions(a, b Rat) (Rat, bool) {
	shared := gcd(a.den(), b.den())
	left, ok1 := multiply(a.num, b.den()/shared)
	right, ok2 := multiply(b.num, a.den()/shared)
	den, ok3 := multiply(a.den(), b.den()/shared)
	num, ok4 := add(left, right)
	if !ok1 || !ok2 || !ok3 || !ok4 {
		return Rat{}, false
	}
	g := gcd(num, shared)
	return Rat{num: num / g, denLess1: den/g - 1}, true
}

// Sub returns a - b.
func (a Rat) Sub(b Rat) Rat { return a.Add(b.Neg()) }

// Mul returns a * b.
func (a Rat) Mul(b Rat) Rat {
	if a.large == nil && b.large == nil {
		if a.denLess1|b.denLess1 == 0 {
			if product, ok := multiply(a.num, b.num); ok {
				return Rat{num: product}
			}
		}
		g, h := gcd(a.num, b.den()), gcd(b.num, a.den())
		num, ok1 := multiply(a.num/g, b.num/h)
		den, ok2 := multiply(a.den()/h, b.den()/g)
		if ok1 && ok2 {
			return Rat{num: num, denLess1: den - 1}
		}
	}
	return adopt(new(big.Rat).Mul(a.view(), b.view()))
}

// Inv returns 1 / a. It panics if a is 0.
func (a Rat) Inv() Rat {
	switch {
	case a.num > 0:
		return Rat{num: a.den(), denLess1: a.num - 1}
	case a.num < 0:
		return Rat{num: -a.den(), denLess1: -a.num - 1}
	}
	return adopt(new(big.Rat).Inv(a.view()))
}

// Quo returns a / b. It panics if b is 0.
func (a Rat) Quo(b Rat) Rat { return a.Mul(b.Inv()) }

// Floor returns the greatest integer not above a.
func (a Rat) Floor() Rat {
	switch {
	case a.IsInt():
		return a
	case a.large != nil:
		return FromBigInt(new(big.Int).Div(a.large.Num(), a.large.Denom()))
	case a.num < 0:
		return Int(a.num/a.den() - 1)
	}
	return Int(a.num / a.den())
}

// Ceil returns the least integer not below a.
func (a Rat) Ceil() Rat { return a.Neg().Floor().Neg() }

// Trunc rounds a toward zero.
func (a Rat) Trunc() Rat {
	if a.Sign() < 0 {
		return a.Ceil()
	}
	return a.Floor()
}

// GCD returns the greatest number of which a and b are both whole multiples,
// or 0 if both are 0.
func GCD(a, b Rat) Rat {
	if a.large == nil && b.large == nil && a.denLess1|b.denLess1 == 0 {
		return Rat{num: gcd(a.num, b.num)}
	}
	for !b.IsZero() {
		a, b = b, a.Sub(a.Quo(b).Floor().Mul(b))
	}
	return a.Abs()
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return uint64(-n)
	}
	return uint64(n)
}

func gcd(a, b int64) int64 {
	x, y := magnitude(a), magnitude(b)
	for y > 1 {
		x, y = y, x%y
	}
	if y == 1 {
		return 1
	}
	return int64(x)
}

func add(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (sum > a) == (b > 0) && sum != math.MinInt64
}

func multiply(a, b int64) (int64, bool) {
	high, low := bits.Mul64(magnitude(a), magnitude(b))
	return a * b, high == 0 && low <= math.MaxInt64
}
