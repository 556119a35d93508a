package value

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// Rational is an exact Real. It is not kept in lowest terms, since finding them would take most of the time
// of a sum of decimals. So only Compare tells whether two are equal.
type Rational struct {
	// num and den count only if long is nil. Neither is math.MinInt64, and a denominator is positive.
	num, den int64
	long     *longTerms
}

type longTerms struct{ num, den *big.Int }

// reducedBits is the size past which a fraction is put in lowest terms.
const reducedBits = 256

// Fraction makes the Real num/den. den must be positive.
func Fraction(num, den int64) Rational {
	if num == math.MinInt64 {
		return quotient(big.NewInt(num), big.NewInt(den))
	}
	return Rational{num: num, den: den}
}

// Exactly makes a Real of a fraction, and takes that for its own.
func Exactly(n *big.Rat) Rational { return ofTerms(n.Num(), n.Denom()) }

func ofTerms(num, den *big.Int) Rational {
	if num.BitLen() < 64 && den.BitLen() < 64 {
		return Rational{num: num.Int64(), den: den.Int64()}
	}
	return Rational{long: &longTerms{num, den}}
}

func quotient(num, den *big.Int) Rational {
	if max(num.BitLen(), den.BitLen()) > reducedBits {
		return Exactly(new(big.Rat).SetFrac(num, den))
	}
	return ofTerms(num, den)
}

func (r Rational) terms() (num, den *big.Int) {
	if r.long != nil {
		return r.long.num, r.long.den
	}
	return big.NewInt(r.num), big.NewInt(r.den)
}

// AsRational gives any finite number as an exact Real. A float counts as the decimal that it prints as, so 0.1 is a tenth.
func AsRational(v Value) (r Rational, finite bool) {
	switch v := v.(type) {
	case Rational:
		return v, true
	case Int:
		return Fraction(int64(v), 1), true
	case BigInt:
		return ofTerms(v.Int, big.NewInt(1)), true
	case Real:
		return ParseDecimal(strconv.FormatFloat(float64(v), 'e', -1, 64))
	}
	return r, false
}

// AsRat gives what AsRational does as a new fraction in lowest terms, or nil.
func AsRat(v Value) *big.Rat {
	r, finite := AsRational(v)
	if !finite {
		return nil
	}
	return new(big.Rat).SetFrac(r.terms())
}

// Bits is the length of the longer term.
func (r Rational) Bits() int {
	if r.long != nil {
		return max(r.long.num.BitLen(), r.long.den.BitLen())
	}
	return bits.Len64(uint64(max(r.num, -r.num, r.den)))
}

// Sign is -1, 0 or 1.
func (r Rational) Sign() int {
	if r.long != nil {
		return r.long.num.Sign()
	}
	return cmp.Compare(r.num, 0)
}

// Negated is -r.
func (r Rational) Negated() Rational {
	if r.long != nil {
		return ofTerms(new(big.Int).Neg(r.long.num), r.long.den)
	}
	return Rational{num: -r.num, den: r.den}
}

// Inverse is 1/r. r must not be 0.
func (r Rational) Inverse() Rational {
	switch {
	case r.Sign() < 0:
		return r.Negated().Inverse().Negated()
	case r.long != nil:
		return ofTerms(r.long.den, r.long.num)
	}
	return Rational{num: r.den, den: r.num}
}

// Plus is the sum.
func (r Rational) Plus(other Rational) Rational {
	if a, b, den, short := overOneDenominator(r, other); short {
		return Rational{num: a + b, den: den}
	}
	aNum, aDen := r.terms()
	bNum, bDen := other.terms()
	num := product(aNum, bDen)
	return quotient(num.Add(num, product(bNum, aDen)), product(aDen, bDen))
}

// Times is the product.
func (r Rational) Times(other Rational) Rational {
	if r.long == nil && other.long == nil && fitsProduct(r.num, other.num) && fitsProduct(r.den, other.den) {
		return Rational{num: r.num * other.num, den: r.den * other.den}
	}
	aNum, aDen := r.terms()
	bNum, bDen := other.terms()
	return quotient(product(aNum, bNum), product(aDen, bDen))
}

// Floor is the greatest Integer that is no greater.
func (r Rational) Floor() Value { return Integer(new(big.Int).Div(r.terms())) }

func (r Rational) compare(other Rational) int {
	if r.long != nil || other.long != nil {
		aNum, aDen := r.terms()
		bNum, bDen := other.terms()
		return product(aNum, bDen).Cmp(product(bNum, aDen))
	}
	if bySign := cmp.Compare(r.Sign(), other.Sign()); bySign != 0 {
		return bySign
	}
	aHigh, aLow := bits.Mul64(size(r.num), size(other.den))
	bHigh, bLow := bits.Mul64(size(other.num), size(r.den))
	return r.Sign() * cmp.Or(cmp.Compare(aHigh, bHigh), cmp.Compare(aLow, bLow))
}

// overOneDenominator gives the numerators of two fractions over a common denominator, if 64 bits hold them and their sum.
func overOneDenominator(x, y Rational) (a, b, den int64, short bool) {
	if x.long != nil || y.long != nil {
		return 0, 0, 0, false
	}
	xFactor, yFactor := y.den, x.den
	if x.den%y.den == 0 {
		xFactor = 1
		yFactor = x.den / y.den
	} else if y.den%x.den == 0 {
		xFactor = y.den / x.den
		yFactor = 1
	}
	short = fitsProduct(x.num, xFactor) && fitsProduct(y.num, yFactor) && fitsProduct(x.den, xFactor)
	return x.num * xFactor, y.num * yFactor, x.den * xFactor, short
}

// fitsProduct leaves a bit to spare, for a sum.
func fitsProduct(a, b int64) bool {
	high, low := bits.Mul64(size(a), size(b))
	return high == 0 && low < 1<<62
}

func size(n int64) uint64 { return uint64(max(n, -n)) }

func product(a, b *big.Int) *big.Int { return new(big.Int).Mul(a, b) }
