package value

import (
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
