package encode

import (
	"fmt"
	"unicode"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// onString applies an operation to a string, as if its operands were defined.
func (tr *Translator) onString(x *expr.Apply, operands []Value, dialect model.Dialect) Value {
	if tr.scope.Characters == OnlyCompared {
		return tr.unsupported(x)
	}
	t := operands[0].Text
	last := operands[len(operands)-1]
	// The length of these results follows from lengths alone, so their operands may be vague.
	switch x.Op {
	case expr.Length:
		tr.texts.read(t)
		return number(t.Length)
	case expr.Concat:
		return tr.texts.concat(x, t, last.Text)
	case expr.Substring, expr.CharacterAt:
		return tr.substring(x, t, operands[1].Num, last.Num, dialect)
	case expr.ToUpper:
		return tr.texts.recased(x, t, 'a', 'A')
	case expr.ToLower:
		return tr.texts.recased(x, t, 'A', 'a')
	case expr.Tokenize:
		return tr.unsupported(x)
	}
	tr.texts.read(t, last.Text)
	result := tr.onCharacters(x, t, last.Text, dialect)
	for _, operand := range operands {
		if operand.Text != nil {
			result.Unknown = tr.Or(result.Unknown, operand.Text.Vague)
		}
	}
	return result
}

func (tr *Translator) onCharacters(x *expr.Apply, t, other *Text, dialect model.Dialect) Value {
	ts := tr.texts
	switch x.Op {
	case expr.EqualsIgnoreCase:
		return ts.equalIgnoringCase(x, t, other)
	case expr.Find:
		return ts.find(x, t, other)
	case expr.StartsWith:
		return ts.holdsAt(x, t, other, zero)
	case expr.EndsWith:
		return ts.holdsAt(x, t, other, tr.Sub(t.Length, other.Length))
	case expr.Characters:
		return ts.characterList(x, t)
	case expr.Trim:
		return ts.trimmed(x, t)
	case expr.Matches:
		return ts.matches(x, t)
	case expr.ToInteger:
		parsed := ts.toInteger(x, t)
		return tr.propagateUnknown(tr.undefinedIf(parsed.Bool.Not(), number(parsed.Num), dialect), parsed)
	case expr.Less:
		return ts.before(x, t, other)
	case expr.Greater:
		return ts.before(x, other, t)
	case expr.LessOrEqual:
		return negation(ts.before(x, other, t))
	case expr.GreaterOrEqual:
		return negation(ts.before(x, t, other))
	}
	return tr.unsupported(x)
}

func (tr *Translator) substring(x *expr.Apply, t *Text, from, to smt.Num, dialect model.Dialect) Value {
	tr.texts.read(t)
	start := tr.Sub(from, tr.Int(1))
	fits := tr.And(tr.Le(zero, start), tr.Le(from, to), tr.Le(to, t.Length))
	part := tr.texts.stretch(x, t, tr.Floor(start), tr.Floor(to))
	if x.Op == expr.Substring && dialect == model.USE {
		return tr.Choose(fits, part, text(tr.texts.literal("")))
	}
	return tr.undefinedIf(fits.Not(), part, dialect)
}

// stretch is the part of a string from one index up to another, which count from 0.
func (ts *texts) stretch(x *expr.Apply, t *Text, start, end smt.Num) Value {
	// One that does not fit is empty, so that no result depends on the meaningless characters past a string's end.
	fits := ts.And(ts.Le(zero, start), ts.Le(start, end), ts.Le(end, t.Length))
	length := ts.IteNum(fits, ts.Sub(end, start), zero)
	at := func(i int) smt.Num { return ts.character(t, ts.Add(start, ts.Int(int64(i)))) }
	isSpelt := ts.Or(ts.Le(end, ts.Int(int64(ts.spelt()))), ts.Eq(start, zero))
	return ts.spell(x, function{name: "stretch"}, length, isSpelt, at, text(t), number(start), number(end))
}

// character is the one at an index that counts from 0, if that is spelt out.
func (ts *texts) character(t *Text, index smt.Num) smt.Num {
	c := zero
	for i, spelt := range t.Characters {
		c = ts.IteNum(ts.Eq(index, ts.Int(int64(i))), spelt, c)
	}
	return c
}

// concat knows the length and the first characters of its result, however long that is.
func (ts *texts) concat(x *expr.Apply, a, b *Text) Value {
	f := function{name: concatenation, cancels: true}
	if ts.open {
		f.laws = func(result Value) smt.Bool {
			keepsA := ts.Implies(ts.Eq(b.Length, zero), ts.Eq(result.Text.Tail, a.Tail))
			keepsB := ts.Implies(ts.Eq(a.Length, zero), ts.Eq(result.Text.Tail, b.Tail))
			return ts.Implies(ts.hasTail(result.Text), ts.And(keepsA, keepsB))
		}
	}
	at := func(i int) smt.Num {
		return ts.IteNum(ts.reaches(a, i), a.Characters[i], ts.character(b, ts.Sub(ts.Int(int64(i)), a.Length)))
	}
	return ts.spell(x, f, ts.Add(a.Length, b.Length), smt.True, at, text(a), text(b))
}

// everyCharacter says that a test holds for each character that is spelt out.
func (ts *texts) everyCharacter(t *Text, test func(i int, c smt.Num) smt.Bool) smt.Bool {
	all := make([]smt.Bool, len(t.Characters))
	for i, c := range t.Characters {
		all[i] = ts.Implies(ts.reaches(t, i), test(i, c))
	}
	return ts.And(all...)
}

func (ts *texts) between(c smt.Num, first, last rune) smt.Bool {
	return ts.And(ts.Le(ts.Int(int64(first)), c), ts.Le(c, ts.Int(int64(last))))
}

func (ts *texts) isASCII(t *Text) smt.Bool {
	return ts.everyCharacter(t, func(_ int, c smt.Num) smt.Bool { return ts.Le(c, ts.Int(unicode.MaxASCII)) })
}

// recased moves the letters that start at one code to those that start at another.
// The evaluator maps one character to one, outside ASCII too, so the length stays.
func (ts *texts) recased(x *expr.Apply, t *Text, from, to rune) Value {
	at := func(i int) smt.Num {
		c := t.Characters[i]
		return ts.IteNum(ts.between(c, from, from+25), ts.Add(c, ts.Int(int64(to-from))), c)
	}
	return ts.spell(x, function{name: "case " + string(to)}, t.Length, ts.isASCII(t), at, text(t))
}

func (ts *texts) equalIgnoringCase(x *expr.Apply, a, b *Text) Value {
	same := ts.same(ts.recased(x, a, 'A', 'a').Text, ts.recased(x, b, 'A', 'a').Text)
	isSpelt := ts.And(ts.isASCII(a), ts.isASCII(b), ts.hasTail(a).Not())
	exact := ts.Or(isSpelt, ts.Eq(a.Length, b.Length).Not())
	return ts.beyond(x, "equalsIgnoreCase", Boolean(same), exact, text(a), text(b))
}

func (ts *texts) characterList(x *expr.Apply, t *Text) Value {
	list := &List{Kind: model.Sequence}
	for i, c := range t.Characters {
		character := &Text{Length: ts.Int(1), Characters: make([]smt.Num, ts.spelt())}
		character.Characters[0] = c
		list.Members = append(list.Members, Member{ts.reaches(t, i), text(character)})
	}
	return ts.unknownUnless(x, Value{Sort: CollectionSort, List: list}, ts.hasTail(t).Not())
}

func (ts *texts) trimmed(x *expr.Apply, t *Text) Value {
	shows := func(i int) smt.Bool { return ts.And(ts.reaches(t, i), ts.Lt(ts.Int(' '), t.Characters[i])) }
	start, end := zero, zero
	for i := range t.Characters {
		back := ts.spelt() - 1 - i
		start = ts.IteNum(shows(back), ts.Int(int64(back)), start)
		end = ts.IteNum(shows(i), ts.Int(int64(i+1)), end)
	}
	short := ts.stretch(x, t, start, end)
	if !ts.open {
		return ts.unknownUnless(x, short, ts.hasTail(t).Not())
	}
	ts.noteSpelling(x)
	long := ts.apply(function{
		name:  "trim",
		fresh: func() Value { return text(ts.fresh()) },
		// Trimming adds nothing, and keeps all that lies between two characters that show.
		laws: func(result Value) smt.Bool {
			return ts.And(ts.Le(result.Text.Length, t.Length), ts.Le(short.Text.Length, result.Text.Length))
		},
	}, text(t))
	return text(ts.choose(ts.hasTail(t), long.Text, short.Text))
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
	// A match that ends among the spelt characters is the first, whatever follows.
	endsEarly := ts.And(ts.positive(position), ts.Le(ts.Add(position, sought.Length), ts.Int(int64(ts.spelt()+1))))
	found := ts.beyond(x, "indexOf", number(position), ts.Or(ts.hasTail(t).Not(), endsEarly), text(t), text(sought))
	ts.Assume(ts.Le(zero, found.Num), ts.Le(found.Num, t.Length))
	return found
}

// holdsAt says whether a string has another in it from an index on.
func (ts *texts) holdsAt(x *expr.Apply, t, sought *Text, start smt.Num) Value {
	fits := ts.Le(sought.Length, t.Length)
	holds := ts.And(fits, ts.everyCharacter(sought, func(i int, c smt.Num) smt.Bool {
		return ts.Eq(c, ts.character(t, ts.Add(start, ts.Int(int64(i)))))
	}))
	exact := ts.Or(fits.Not(), ts.Le(ts.Add(start, sought.Length), ts.Int(int64(ts.spelt()))))
	return ts.beyond(x, fmt.Sprint("operation ", x.Op), Boolean(holds), exact, text(t), text(sought))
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
	if tied == smt.False || !ts.open {
		return ts.unknownUnless(x, Boolean(before), tied.Not())
	}
	ts.noteSpelling(x)
	return Boolean(ts.Ite(tied, ts.Lt(ts.rank(a), ts.rank(b)), before))
}

// rank is a string's place among all those of the formula, in the dictionary's order. As that order is total,
// such numbers exist, and they make comparisons of long strings chain.
func (ts *texts) rank(t *Text) smt.Num {
	fresh := func() Value { return number(ts.NewReal()) }
	return ts.apply(function{name: "rank", cancels: true, fresh: fresh}, text(t)).Num
}
