package rat

import (
	"math"
	"math/big"
	"testing"
)

// samples straddle every size at which the representation changes.
func samples() []*big.Rat {
	huge := new(big.Int).Lsh(big.NewInt(3), 70)
	parts := []*big.Int{huge, new(big.Int).Lsh(big.NewInt(1), 63)}
	for _, n := range []int64{1, 2, 6, 1 << 32, 3037000500, math.MaxInt64 - 1, math.MaxInt64} {
		parts = append(parts, big.NewInt(n))
	}
	all := []*big.Rat{new(big.Rat)}
	for _, num := range parts {
		for _, den := range parts {
			r := new(big.Rat).SetFrac(num, den)
			all = append(all, r, new(big.Rat).Neg(r))
		}
	}
	return all
}

func TestArithmeticAgreesWithMathBig(t *testing.T) {
	all := samples()
	for _, x := range all {
		for _, y := range all {
			a, b := FromBig(x), FromBig(y)
			expect := func(op string, got Rat, want *big.Rat) {
				if same := FromBig(want); !got.Equal(same) || got.Hash() != same.Hash() || got.Big().Cmp(want) != 0 {
					t.Fatalf("%v %s %v = %v, want %v", a, op, b, got, want)
				}
			}
			expect("+", a.Add(b), new(big.Rat).Add(x, y))
			expect("-", a.Sub(b), new(big.Rat).Sub(x, y))
			expect("*", a.Mul(b), new(big.Rat).Mul(x, y))
			if !b.IsZero() {
				expect("/", a.Quo(b), new(big.Rat).Quo(x, y))
			}
			if a.Cmp(b) != x.Cmp(y) {
				t.Fatalf("Cmp(%v, %v) = %d", a, b, a.Cmp(b))
			}
		}
	}
}

func TestRounding(t *testing.T) {
	for _, x := range samples() {
		a := FromBig(x)
		floor := FromBigInt(new(big.Int).Div(x.Num(), x.Denom()))
		trunc := FromBigInt(new(big.Int).Quo(x.Num(), x.Denom()))
		ceil := floor
		if !x.IsInt() {
			ceil = floor.Add(Int(1))
		}
		if !a.Floor().Equal(floor) || !a.Ceil().Equal(ceil) || !a.Trunc().Equal(trunc) || a.String() != x.RatString() {
			t.Fatalf("%v: floor %v, ceiling %v, truncation %v", a, a.Floor(), a.Ceil(), a.Trunc())
		}
	}
}

func TestLeastInt64(t *testing.T) {
	least := Int(math.MinInt64)
	if n, ok := least.Int64(); !ok || n != math.MinInt64 {
		t.Errorf("Int64() = %d, %t", n, ok)
	}
	if _, ok := least.Neg().Int64(); ok {
		t.Errorf("%v fits in an int64", least.Neg())
	}
}

func TestGCDOfFractions(t *testing.T) {
	if got := GCD(Int(-3).Quo(Int(4)), Int(9).Quo(Int(10))); got.String() != "3/20" {
		t.Errorf("GCD(-3/4, 9/10) = %v", got)
	}
}
