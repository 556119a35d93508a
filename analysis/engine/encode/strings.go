package encode

import (
	"fmt"
	"math/big"
	"strconv"
	"unicode"
	"unicode/utf8"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/solver/smt"
)

// Text is a string of any length: its first characters are spelt out, and all the rest is one identity.
// Where strings are only compared, none is spelt out and the length is left out too.
type Text struct {
	Length     smt.Num
	Characters []smt.Num // those past the length mean nothing
	Tail       smt.Num   // means nothing unless the string is longer than Characters
}

// OnlyCompared is the Characters of a scope in which strings are identities.
const OnlyCompared = -1

// maxSpelt is the most characters of a string that are spelt out.
const maxSpelt = 24

// Spelling says how many characters of each string some expressions need spelt out.
func Spelling(roots ...expr.Expr) int {
	needed := OnlyCompared
	longest := 4
	readsAnywhere := false
	for _, root := range roots {
		expr.Walk(root, func(x expr.Expr) {
			if literal, ok := x.(*expr.Literal); ok {
				if text, ok := literal.Value.(value.String); ok {
					longest = max(longest, utf8.RuneCountInString(string(text))+1)
				}
			}
			apply, ok := x.(*expr.Apply)
			if !ok || !apply.Op.OnStrings() && (!apply.Op.OnNumbers() || apply.Arguments[0].Type() != model.String) {
				return
			}
			needed = max(needed, 0)
			last, _ := apply.Arguments[len(apply.Arguments)-1].(*expr.Literal)
			if (apply.Op == expr.Substring || apply.Op == expr.CharacterAt) && last != nil {
				position, _ := last.Value.(value.Int)
				needed = max(needed, int(min(position, maxSpelt)))
			} else if apply.Op != expr.Length {
				readsAnywhere = true
			}
		})
	}
	if readsAnywhere {
		needed = max(needed, min(longest, maxSpelt))
	}
	return needed
}

// texts makes, compares and decodes the strings of one formula. It knows nothing of null or invalid.
type texts struct {
	*Formula
	// characters is the scope's Characters.
	characters int
	// tails gives the rest of each literal its identity.
	tails map[string]int64
}

func (ts *texts) spelt() int { return max(ts.characters, 0) }

func (ts *texts) literal(s string) *Text {
	runes := []rune(s)
	t := &Text{Length: ts.Int(int64(len(runes))), Characters: make([]smt.Num, ts.spelt())}
	for i := range min(len(runes), ts.spelt()) {
		t.Characters[i] = ts.Int(int64(runes[i]))
	}
	if ts.characters == OnlyCompared {
		t.Length = ts.Int(1)
	}
	tail := string(runes[min(len(runes), ts.spelt()):])
	if _, known := ts.tails[tail]; !known {
		// Literals are negative, so that a free string, which tends to 0, is none of them.
		ts.tails[tail] = -1 - int64(len(ts.tails))
	}
	t.Tail = ts.Int(ts.tails[tail])
	return t
}

func (ts *texts) fresh() *Text {
	t := &Text{Length: ts.Int(1), Tail: ts.NewInt()}
	if ts.characters == OnlyCompared {
		return t
	}
	// Variables tend to 0, so these offsets make free strings readable.
	t.Length = ts.Add(ts.NewInt(), ts.Int(1))
	ts.Assume(ts.Le(zero, t.Length))
	for range ts.spelt() {
		c := ts.Add(ts.NewInt(), ts.Int('a'))
		ts.Assume(ts.Le(zero, c), ts.Le(c, ts.Int(unicode.MaxRune)))
		t.Characters = append(t.Characters, c)
	}
	return t
}

func (ts *texts) choose(condition smt.Bool, a, b *Text) *Text {
	t := &Text{Length: ts.IteNum(condition, a.Length, b.Length), Tail: ts.IteNum(condition, a.Tail, b.Tail)}
	for i := range a.Characters {
		t.Characters = append(t.Characters, ts.IteNum(condition, a.Characters[i], b.Characters[i]))
	}
	return t
}

// reaches says when a string has a character at an index.
func (ts *texts) reaches(t *Text, index int) smt.Bool { return ts.Lt(ts.Int(int64(index)), t.Length) }

func (ts *texts) hasTail(t *Text) smt.Bool { return ts.reaches(t, ts.spelt()) }

func (ts *texts) same(a, b *Text) smt.Bool {
	ts.Spend(len(a.Characters))
	if _, isConstant := ts.Const(b.Length); isConstant {
		a, b = b, a
	}
	same := []smt.Bool{ts.Eq(a.Length, b.Length), ts.Implies(ts.hasTail(a), ts.Eq(a.Tail, b.Tail))}
	for i := range a.Characters {
		same = append(same, ts.Implies(ts.reaches(a, i), ts.Eq(a.Characters[i], b.Characters[i])))
	}
	return ts.And(same...)
}

// character is the one at an index that counts from 0, if that is spelt out.
func (ts *texts) character(t *Text, index smt.Num) smt.Num {
	c := zero
	for i, spelt := range t.Characters {
		c = ts.IteNum(ts.Eq(index, ts.Int(int64(i))), spelt, c)
	}
	return c
}

// spell makes a string of its characters. Where exact does not hold, the string is unknown.
func (ts *texts) spell(x *expr.Apply, length smt.Num, exact smt.Bool, at func(i int) smt.Num) Value {
	t := &Text{Length: length}
	for i := range ts.spelt() {
		t.Characters = append(t.Characters, at(i))
	}
	return ts.pastSpelling(x, Value{Sort: StringSort, Text: t}, ts.And(exact, ts.hasTail(t).Not()))
}

func (ts *texts) pastSpelling(x *expr.Apply, v Value, exact smt.Bool) Value {
	if exact != smt.True {
		what := fmt.Sprintf("`%s` past the first %d characters of a string, or outside ASCII", x.At.Excerpt(40), ts.spelt())
		ts.note(Approximation{At: x.At, What: what})
	}
	v.Unknown = ts.Or(v.Unknown, exact.Not())
	return v
}

// recased moves the letters that start at one code to those that start at another.
func (ts *texts) recased(x *expr.Apply, t *Text, from, to int64) Value {
	ascii := smt.True
	for i, c := range t.Characters {
		ascii = ts.And(ascii, ts.Implies(ts.reaches(t, i), ts.Le(c, ts.Int(unicode.MaxASCII))))
	}
	return ts.spell(x, t.Length, ascii, func(i int) smt.Num {
		c := t.Characters[i]
		return ts.IteNum(ts.And(ts.Le(ts.Int(from), c), ts.Lt(c, ts.Int(from+26))), ts.Add(c, ts.Int(to-from)), c)
	})
}

func (ts *texts) find(x *expr.Apply, t, sought *Text) Value {
	position := zero
	for start := ts.spelt() - 1; start >= 0; start-- {
		here := ts.And(ts.reaches(t, start), ts.Le(ts.Add(ts.Int(int64(start)), sought.Length), t.Length))
		for i, c := range t.Characters[start:] {
			here = ts.And(here, ts.Implies(ts.reaches(sought, i), ts.Eq(c, sought.Characters[i])))
		}
		position = ts.IteNum(here, ts.Int(int64(start+1)), position)
	}
	return ts.pastSpelling(x, number(position), ts.hasTail(t).Not())
}

// holdsAt says whether a string has another in it from an index on.
func (ts *texts) holdsAt(x *expr.Apply, t, sought *Text, start smt.Num) Value {
	fits := ts.Le(sought.Length, t.Length)
	holds := fits
	for i, c := range sought.Characters {
		holds = ts.And(holds, ts.Implies(ts.reaches(sought, i), ts.Eq(c, ts.character(t, ts.Add(start, ts.Int(int64(i)))))))
	}
	return ts.pastSpelling(x, Boolean(holds), ts.Or(fits.Not(), ts.Le(ts.Add(start, sought.Length), ts.Int(int64(ts.spelt())))))
}

// before compares as a dictionary does.
func (ts *texts) before(x *expr.Apply, a, b *Text) Value {
	before := ts.And(ts.hasTail(a).Not(), ts.hasTail(b))
	tied := ts.And(ts.hasTail(a), ts.hasTail(b), ts.same(a, b).Not())
	for i := ts.spelt() - 1; i >= 0; i-- {
		both := ts.And(ts.reaches(a, i), ts.reaches(b, i))
		same := ts.Eq(a.Characters[i], b.Characters[i])
		before = ts.Ite(both, ts.Ite(same, before, ts.Lt(a.Characters[i], b.Characters[i])), ts.reaches(b, i))
		tied = ts.And(tied, same)
	}
	return ts.pastSpelling(x, Boolean(before), tied.Not())
}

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
