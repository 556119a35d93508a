package value

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestADecimalIsReadAndWrittenWithoutLoss(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	digits := func(most int) (text string) {
		for range 1 + random.IntN(most) {
			text += strconv.Itoa(random.IntN(10))
		}
		return text
	}
	for range 5000 {
		text := []string{"", "-"}[random.IntN(2)] + digits(12) + "." + digits(12)
		if random.IntN(2) == 0 {
			text += "e" + strconv.Itoa(random.IntN(80)-40)
		}
		want, _ := new(big.Rat).SetString(text)
		read, ok := ParseDecimal(text)
		if !ok || AsRat(read).Cmp(want) != 0 {
			t.Fatalf("%s is read as %v", text, read)
		}
		if again, ok := ParseDecimal(Format(read)); !ok || !Equal(again, read) {
			t.Fatalf("%s is written as %s", text, Format(read))
		}
		near := read.Float()
		if nearest, _ := want.Float64(); near != Real(nearest) {
			t.Fatalf("%s is rounded to %v", text, near)
		}
		if same := Exactly(AsRat(near)); Format(same) != Format(near) || !Equal(same, near) {
			t.Fatalf("the float %s differs from its decimal %s", Format(near), Format(same))
		}
	}
}

func TestWhatIsNoDecimalIsRefused(t *testing.T) {
	for _, text := range []string{"", ".", "-", "e5", "1e", ".-5", "1.2.3", "1_0", "0x10", "1/3", "NaN", "1e99999"} {
		if read, ok := ParseDecimal(text); ok {
			t.Errorf("%q is read as %v", text, read)
		}
	}
}

func TestArithmeticAgreesWithBigFractions(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	term := func() int64 { return random.Int64() >> random.IntN(63) }
	fraction := func() Rational { return Fraction(term()*(2*random.Int64N(2)-1), max(term(), 1)) }
	last := Fraction(math.MinInt64, 3)
	for range 20_000 {
		a, b := fraction(), fraction()
		if random.IntN(3) == 0 {
			a = last
		}
		x, y := AsRat(a), AsRat(b)
		agrees := func(got Rational, want *big.Rat) {
			nearest, _ := want.Float64()
			last = got
			if AsRat(got).Cmp(want) != 0 || got.Float() != Real(nearest) || Compare(got, b) != want.Cmp(y) {
				t.Fatalf("%v and %v give %v, and not %v", a, b, got, want)
			}
		}
		agrees(a.Times(b), new(big.Rat).Mul(x, y))
		if a.Sign() != 0 {
			agrees(a.Inverse(), new(big.Rat).Inv(x))
		}
		agrees(a.Plus(b.Negated()), new(big.Rat).Sub(x, y))
	}
}
