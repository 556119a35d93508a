package encode

import (
	"math/big"
	"slices"
	"strconv"
	"unicode/utf8"

	"umlls/solver/smt"
)

// maxDecodedLength keeps a witness small. A longer string is cut, and then fails its replay.
const maxDecodedLength = 1 << 16

func (ts *texts) decode(found *smt.Model, t *Text, madeUp map[string]string) string {
	whole := func(n smt.Num) *big.Int { return found.Num(n).Num() }
	length := maxDecodedLength
	identity := whole(t.Tail)
	if n := whole(t.Length); n.BitLen() < 16 {
		length = int(n.Int64())
	}
	var runes []rune
	for _, c := range t.Characters[:max(0, min(length, len(t.Characters)))] {
		runes = append(runes, rune(whole(c).Int64()))
	}
	missing := length - len(runes)
	if computed, ok := ts.compute(found, t, madeUp); ok {
		return computed
	}
	for tail, id := range ts.tails {
		if !identity.IsInt64() || identity.Int64() != id {
			continue
		}
		if ts.characters == OnlyCompared || missing > 0 && utf8.RuneCountInString(tail) == missing {
			return string(runes) + tail
		}
	}
	if ts.characters == OnlyCompared {
		return ts.madeUpWord(identity.String(), madeUp)
	}
	// Fold the sign into the number, so that each identity has a text of its own.
	serial := new(big.Int).Lsh(new(big.Int).Abs(identity), 1)
	if identity.Sign() < 0 {
		serial.Sub(serial, big.NewInt(1))
	}
	return string(runes) + ts.madeUpTail(serial, missing)
}

// compute works out a long string that the solver took to equal a concatenation or a numeral, whose tail it cannot spell.
func (ts *texts) compute(found *smt.Model, t *Text, madeUp map[string]string) (string, bool) {
	agree := func(a, b smt.Num) bool { return found.Num(a).Cmp(found.Num(b)) == 0 }
	if found.Num(t.Length).Cmp(big.NewRat(int64(ts.spelt()), 1)) <= 0 {
		return "", false
	}
	equals := func(a *application) bool {
		result := a.result.Text
		return !a.decoding && agree(t.Length, result.Length) && agree(t.Tail, result.Tail) &&
			slices.EqualFunc(t.Characters, result.Characters, agree)
	}
	if i := slices.IndexFunc(ts.inUse[concatenation], equals); i >= 0 {
		a := ts.inUse[concatenation][i]
		a.decoding = true
		defer func() { a.decoding = false }()
		return ts.decode(found, a.operands[0].Text, madeUp) + ts.decode(found, a.operands[1].Text, madeUp), true
	}
	if i := slices.IndexFunc(ts.inUse[numeral], equals); i >= 0 {
		return found.Num(ts.inUse[numeral][i].operands[0].Num).RatString(), true
	}
	return "", false
}

// madeUpWord gives each identity a text of its own that no literal has: a, b, c and so on, in the order of their asking.
func (ts *texts) madeUpWord(identity string, madeUp map[string]string) string {
	if word, known := madeUp[identity]; known {
		return word
	}
	word := string(rune('a' + len(madeUp)%26))
	if round := len(madeUp) / 26; round > 0 {
		word += strconv.Itoa(round + 1)
	}
	for letter := word[:1]; ts.tails[word] != 0; {
		word = letter + word
	}
	madeUp[identity] = word
	return word
}

// madeUpTail gives each serial number a text of its own, of some length, that no literal has.
func (ts *texts) madeUpTail(serial *big.Int, length int) string {
	if length <= 0 {
		return ""
	}
	tail := make([]rune, length)
	rest := new(big.Int).Set(serial)
	digit := new(big.Int)
	for i := length - 1; i >= 0; i-- {
		rest.QuoRem(rest, big.NewInt(26), digit)
		tail[i] = 'a' + rune(digit.Int64())
	}
	// Numbers past the alphabet, and the letters of a literal, move on into the ideographs.
	if rest.Sign() != 0 || ts.tails[string(tail)] != 0 {
		tail[0] = '一' + rune(new(big.Int).Mod(serial, big.NewInt(20_000)).Int64())
	}
	return string(tail)
}
