package encode

import (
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
	roaming := false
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
				roaming = true
			}
		})
	}
	if roaming {
		needed = max(needed, min(longest, maxSpelt))
	}
	return needed
}

func (e *Encoder) spelt() int { return max(e.Scope.Characters, 0) }

func (e *Encoder) literalText(s string) *Text {
	runes := []rune(s)
	t := &Text{Length: e.Int(int64(len(runes))), Characters: make([]smt.Num, e.spelt())}
	for i := range min(len(runes), e.spelt()) {
		t.Characters[i] = e.Int(int64(runes[i]))
	}
	if e.Scope.Characters == OnlyCompared {
		t.Length = e.Int(1)
	}
	tail := string(runes[min(len(runes), e.spelt()):])
	if _, known := e.tails[tail]; !known {
		// Literals are negative, so that a free string, which tends to 0, is none of them.
		e.tails[tail] = -1 - int64(len(e.tails))
	}
	t.Tail = e.Int(e.tails[tail])
	return t
}

func (e *Encoder) freshText() *Text {
	t := &Text{Length: e.Int(1), Tail: e.NewInt()}
	if e.Scope.Characters == OnlyCompared {
		return t
	}
	// Variables tend to 0, so these offsets make free strings readable.
	t.Length = e.Add(e.NewInt(), e.Int(1))
	e.Assume(e.Le(zero, t.Length))
	for range e.spelt() {
		c := e.Add(e.NewInt(), e.Int('a'))
		e.Assume(e.Le(zero, c), e.Le(c, e.Int(unicode.MaxRune)))
		t.Characters = append(t.Characters, c)
	}
	return t
}

func (e *Encoder) chooseText(condition smt.Bool, a, b *Text) *Text {
	t := &Text{Length: e.IteNum(condition, a.Length, b.Length), Tail: e.IteNum(condition, a.Tail, b.Tail)}
	for i := range a.Characters {
		t.Characters = append(t.Characters, e.IteNum(condition, a.Characters[i], b.Characters[i]))
	}
	return t
}

// reaches says when a string has a character at an index.
func (e *Encoder) reaches(t *Text, index int) smt.Bool { return e.Lt(e.Int(int64(index)), t.Length) }

func (e *Encoder) hasTail(t *Text) smt.Bool { return e.reaches(t, e.spelt()) }

func (e *Encoder) sameText(a, b *Text) smt.Bool {
	e.spend(len(a.Characters))
	if _, isConstant := e.Const(b.Length); isConstant {
		a, b = b, a
	}
	same := []smt.Bool{e.Eq(a.Length, b.Length), e.Implies(e.hasTail(a), e.Eq(a.Tail, b.Tail))}
	for i := range a.Characters {
		same = append(same, e.Implies(e.reaches(a, i), e.Eq(a.Characters[i], b.Characters[i])))
	}
	return e.And(same...)
}

// character is the one at an index that counts from 0, if that is spelt out.
func (e *Encoder) character(t *Text, index smt.Num) smt.Num {
	c := zero
	for i, spelt := range t.Characters {
		c = e.IteNum(e.Eq(index, e.Int(int64(i))), spelt, c)
	}
	return c
}

// spell makes a string of its characters. Where exact does not hold, the string is unknown.
func (e *Encoder) spell(x *expr.Apply, length smt.Num, exact smt.Bool, at func(i int) smt.Num) Value {
	t := &Text{Length: length}
	for i := range e.spelt() {
		t.Characters = append(t.Characters, at(i))
	}
	return e.pastSpelling(x, Value{Sort: StringSort, Text: t}, e.And(exact, e.hasTail(t).Not()))
}

func (e *Encoder) pastSpelling(x *expr.Apply, v Value, exact smt.Bool) Value {
	if exact != smt.True {
		e.note(Approximation{At: x.At, What: "`" + x.At.Excerpt(40) + "` past the first " + strconv.Itoa(e.spelt()) + " characters of a string, or outside ASCII"})
	}
	v.Unknown = e.Or(v.Unknown, exact.Not())
	return v
}

func (e *Encoder) onString(x *expr.Apply, operands []Value, dialect model.Dialect) Value {
	if e.Scope.Characters == OnlyCompared {
		return e.unsupported(x)
	}
	t := operands[0].Text
	last := operands[len(operands)-1]
	switch x.Op {
	case expr.Length:
		return number(t.Length)
	case expr.Concat:
		return e.spell(x, e.Add(t.Length, last.Text.Length), smt.True, func(i int) smt.Num {
			return e.IteNum(e.reaches(t, i), t.Characters[i], e.character(last.Text, e.Sub(e.Int(int64(i)), t.Length)))
		})
	case expr.Substring, expr.CharacterAt:
		return e.substring(x, t, operands[1].Num, last.Num, dialect)
	case expr.ToUpper:
		return e.recased(x, t, 'a', 'A')
	case expr.ToLower:
		return e.recased(x, t, 'A', 'a')
	case expr.EqualsIgnoreCase:
		return e.Equal(e.recased(x, t, 'A', 'a'), e.recased(x, last.Text, 'A', 'a'))
	case expr.Find:
		return e.find(x, t, last.Text)
	case expr.StartsWith:
		return e.holdsAt(x, t, last.Text, zero)
	case expr.EndsWith:
		return e.holdsAt(x, t, last.Text, e.Sub(t.Length, last.Text.Length))
	case expr.Characters:
		list := &List{Kind: model.Sequence}
		for i, c := range t.Characters {
			list.Members = append(list.Members, Member{e.reaches(t, i), e.spell(x, e.Int(1), smt.True, func(int) smt.Num { return c })})
		}
		return e.pastSpelling(x, Value{Sort: CollectionSort, List: list}, e.hasTail(t).Not())
	case expr.Less:
		return e.textBefore(x, t, last.Text)
	case expr.Greater:
		return e.textBefore(x, last.Text, t)
	case expr.LessOrEqual:
		return negation(e.textBefore(x, last.Text, t))
	case expr.GreaterOrEqual:
		return negation(e.textBefore(x, t, last.Text))
	}
	return e.unsupported(x)
}

func (e *Encoder) substring(x *expr.Apply, t *Text, from, to smt.Num, dialect model.Dialect) Value {
	start := e.Sub(from, e.Int(1))
	part := e.spell(x, e.Sub(to, start), e.Le(to, e.Int(int64(e.spelt()))), func(i int) smt.Num {
		return e.character(t, e.Add(start, e.Int(int64(i))))
	})
	fits := e.And(e.Le(zero, start), e.Le(from, to), e.Le(to, t.Length))
	if x.Op == expr.Substring && dialect == model.USE {
		return e.Choose(fits, part, Value{Sort: StringSort, Text: e.literalText("")})
	}
	return e.undefinedIf(fits.Not(), part, dialect)
}

// recased moves the letters that start at one code to those that start at another.
func (e *Encoder) recased(x *expr.Apply, t *Text, from, to int64) Value {
	ascii := smt.True
	for i, c := range t.Characters {
		ascii = e.And(ascii, e.Implies(e.reaches(t, i), e.Le(c, e.Int(unicode.MaxASCII))))
	}
	return e.spell(x, t.Length, ascii, func(i int) smt.Num {
		c := t.Characters[i]
		return e.IteNum(e.And(e.Le(e.Int(from), c), e.Lt(c, e.Int(from+26))), e.Add(c, e.Int(to-from)), c)
	})
}

func (e *Encoder) find(x *expr.Apply, t, sought *Text) Value {
	position := zero
	for start := e.spelt() - 1; start >= 0; start-- {
		here := e.And(e.reaches(t, start), e.Le(e.Add(e.Int(int64(start)), sought.Length), t.Length))
		for i, c := range t.Characters[start:] {
			here = e.And(here, e.Implies(e.reaches(sought, i), e.Eq(c, sought.Characters[i])))
		}
		position = e.IteNum(here, e.Int(int64(start+1)), position)
	}
	return e.pastSpelling(x, number(position), e.hasTail(t).Not())
}

// holdsAt says whether a string has another in it from an index on.
func (e *Encoder) holdsAt(x *expr.Apply, t, sought *Text, start smt.Num) Value {
	fits := e.Le(sought.Length, t.Length)
	holds := fits
	for i, c := range sought.Characters {
		holds = e.And(holds, e.Implies(e.reaches(sought, i), e.Eq(c, e.character(t, e.Add(start, e.Int(int64(i)))))))
	}
	return e.pastSpelling(x, Boolean(holds), e.Or(fits.Not(), e.Le(e.Add(start, sought.Length), e.Int(int64(e.spelt())))))
}

// textBefore compares as a dictionary does.
func (e *Encoder) textBefore(x *expr.Apply, a, b *Text) Value {
	before := e.And(e.hasTail(a).Not(), e.hasTail(b))
	tied := e.And(e.hasTail(a), e.hasTail(b), e.sameText(a, b).Not())
	for i := e.spelt() - 1; i >= 0; i-- {
		both := e.And(e.reaches(a, i), e.reaches(b, i))
		same := e.Eq(a.Characters[i], b.Characters[i])
		before = e.Ite(both, e.Ite(same, before, e.Lt(a.Characters[i], b.Characters[i])), e.reaches(b, i))
		tied = e.And(tied, same)
	}
	return e.pastSpelling(x, Boolean(before), tied.Not())
}

// maxDecodedLength keeps a witness small. A longer string is cut, and then fails its replay.
const maxDecodedLength = 1 << 16

func (e *Encoder) decodeText(found *smt.Model, t *Text) string {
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
	for tail, id := range e.tails {
		if identity.IsInt64() && identity.Int64() == id && (e.Scope.Characters == OnlyCompared || missing > 0 && utf8.RuneCountInString(tail) == missing) {
			return string(runes) + tail
		}
	}
	// Fold the sign into the number, so that each identity has a text of its own.
	serial := new(big.Int).Lsh(new(big.Int).Abs(identity), 1)
	if identity.Sign() < 0 {
		serial.Sub(serial, big.NewInt(1))
	}
	return string(runes) + e.madeUpTail(serial, missing)
}

// madeUpTail gives each serial number a text of its own that no literal has: of some length, if lengths count.
func (e *Encoder) madeUpTail(serial *big.Int, length int) string {
	if e.Scope.Characters == OnlyCompared {
		text := "text" + serial.String()
		for e.tails[text] != 0 {
			text += "_"
		}
		return text
	}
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
	if rest.Sign() != 0 || e.tails[string(tail)] != 0 {
		tail[0] = '一' + rune(new(big.Int).Mod(serial, big.NewInt(20_000)).Int64())
	}
	return string(tail)
}
