package encode

import (
	"unicode"

	"umlls/solver/smt"
)

// Text is a string of any length: its first characters are spelt out, and all the rest is one identity.
// Where strings are only compared, none is spelt out and the length is left out too.
type Text struct {
	Length     smt.Num
	Characters []smt.Num // those past the length mean nothing
	Tail       smt.Num   // means nothing unless the string is longer than Characters
	// Vague says that it comes of an application whose characters or tail are free. It steers searches, so never holds in an open scope.
	Vague smt.Bool

	// made is the application that it is the result of, and parts holds the strings that it was chosen from or built of.
	made  *application
	parts []*Text
	read  bool
}

// texts makes, compares and decodes the strings of one formula. It knows nothing of null or invalid.
type texts struct {
	*Formula
	// characters is the scope's Characters.
	characters int
	// tails gives the rest of each literal its identity.
	tails map[string]int64
	// open says that the formula is for a proof, and not for a witness.
	open bool
	// applications holds each by its function and operands, and inUse those whose results have been read, by function.
	applications map[string]*application
	inUse        map[string][]*application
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
	if a == b {
		return a
	}
	t := &Text{Length: ts.IteNum(condition, a.Length, b.Length), Tail: ts.IteNum(condition, a.Tail, b.Tail)}
	t.Vague = ts.Ite(condition, a.Vague, b.Vague)
	t.parts = []*Text{a, b}
	for i := range a.Characters {
		t.Characters = append(t.Characters, ts.IteNum(condition, a.Characters[i], b.Characters[i]))
	}
	return t
}

// reaches says when a string has a character at an index.
func (ts *texts) reaches(t *Text, index int) smt.Bool { return ts.Lt(ts.Int(int64(index)), t.Length) }

func (ts *texts) hasTail(t *Text) smt.Bool { return ts.reaches(t, ts.spelt()) }

func (ts *texts) same(a, b *Text) smt.Bool {
	starts, tails := ts.compare(a, b)
	return ts.And(starts, tails)
}

// compare says when two strings have the same length and spelt characters, and when such strings have the same tail.
func (ts *texts) compare(a, b *Text) (starts, tails smt.Bool) {
	if a == b {
		return smt.True, smt.True
	}
	ts.Spend(len(a.Characters))
	ts.read(a, b)
	if _, isConstant := ts.Const(b.Length); isConstant {
		a, b = b, a
	}
	agree := ts.everyCharacter(a, func(i int, c smt.Num) smt.Bool { return ts.Eq(c, b.Characters[i]) })
	return ts.And(ts.Eq(a.Length, b.Length), agree), ts.Implies(ts.hasTail(a), ts.Eq(a.Tail, b.Tail))
}

// equal is unknown where only a vague tail could tell two strings apart. An exact state may not lean on that.
func (ts *texts) equal(a, b *Text) Value {
	starts, tails := ts.compare(a, b)
	same := Boolean(ts.And(starts, tails))
	if vague := ts.Or(a.Vague, b.Vague); vague != smt.False && a != b {
		same.Unknown = ts.And(vague, same.Bool)
		ts.Assume(ts.Implies(ts.And(ts.Exact, vague, starts), tails))
	}
	return same
}

// text makes a defined string.
func text(t *Text) Value { return Value{Sort: StringSort, Text: t} }
