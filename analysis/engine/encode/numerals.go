package encode

import (
	"math/big"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// toString writes a value as the evaluator does, as if it were defined.
func (tr *Translator) toString(x *expr.Apply, v Value) Value {
	ts := tr.texts
	switch {
	case v.Sort == NoSort || v.Sort == StringSort:
		return tr.whenDefined(v)
	case v.Sort == BoolSort:
		return text(ts.choose(v.Bool, ts.literal("true"), ts.literal("false")))
	case v.Sort == EnumSort:
		name := ts.literal("")
		for _, option := range v.Options {
			name = ts.choose(option.When, ts.literal(v.Of.(*model.Enum).Literals[option.Index].Name), name)
		}
		return text(name)
	case v.Sort == NumberSort && x.Arguments[0].Type() == model.Integer && ts.spelt() > 0:
		return ts.numeral(x, tr.Floor(v.Num))
	}
	return tr.unsupported(x)
}

// countedDigits is the most digits of a numeral whose length is known exactly.
const countedDigits = 40

// numeral writes an integer in decimal. No two integers have the same numeral.
func (ts *texts) numeral(x *expr.Apply, n smt.Num) Value {
	if known, ok := ts.Const(n); ok {
		return text(ts.literal(known.RatString()))
	}
	ts.noteSpelling(x)
	fresh := func() Value {
		t := ts.fresh()
		t.Vague = ts.And(constant(!ts.open), ts.hasTail(t))
		return text(t)
	}
	laws := func(result Value) smt.Bool { return ts.isNumeralOf(result.Text, n) }
	return ts.apply(function{name: numeral, cancels: true, fresh: fresh, laws: laws}, number(n))
}

// isNumeralOf leaves no choice of a string that is spelt out: the length rules out leading zeros.
func (ts *texts) isNumeralOf(t *Text, n smt.Num) smt.Bool {
	negative := ts.Lt(n, zero)
	first := t.Characters[0]
	wellFormed, worth := ts.parse(t)
	facts := []smt.Bool{
		wellFormed,
		ts.Ite(negative, ts.Eq(first, ts.Int('-')), ts.between(first, '0', '9')),
		ts.Or(ts.hasTail(t), ts.Eq(worth, n)),
	}
	for digits := 1; digits <= countedDigits; digits++ {
		limit := ts.powerOfTen(digits)
		fits := ts.And(ts.Lt(ts.Neg(limit), n), ts.Lt(n, limit))
		isLonger := ts.Ite(negative, ts.reaches(t, digits+1), ts.reaches(t, digits))
		facts = append(facts, ts.Xor(fits, isLonger))
	}
	return ts.And(facts...)
}

func (ts *texts) powerOfTen(exponent int) smt.Num {
	return ts.BigInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(exponent)), nil))
}

// parse says whether the spelt characters are digits after at most one sign, and what they are worth if no more follow.
func (ts *texts) parse(t *Text) (wellFormed smt.Bool, worth smt.Num) {
	first := t.Characters[0]
	minus := ts.Eq(first, ts.Int('-'))
	signed := ts.Or(minus, ts.Eq(first, ts.Int('+')))
	wellFormed = ts.And(ts.reaches(t, 0), ts.everyCharacter(t, func(i int, c smt.Num) smt.Bool {
		return ts.Or(ts.between(c, '0', '9'), ts.And(constant(i == 0), signed, ts.reaches(t, 1)))
	}))
	sum := zero
	for i, c := range t.Characters {
		ts.Spend(i)
		digit := ts.IteNum(ts.And(constant(i == 0), signed), zero, ts.Sub(c, ts.Int('0')))
		sum = ts.Add(ts.Scale(10, sum), digit)
		worth = ts.IteNum(ts.reaches(t, i), sum, worth)
	}
	return wellFormed, ts.IteNum(minus, ts.Neg(worth), worth)
}

// toInteger gives in Bool whether a string is a number, and in Num which.
func (ts *texts) toInteger(x *expr.Apply, t *Text) Value {
	if ts.spelt() == 0 {
		return ts.unsupported(x)
	}
	wellFormed, worth := ts.parse(t)
	// No tail mends a string that starts badly.
	exact := ts.Or(ts.hasTail(t).Not(), wellFormed.Not())
	return ts.beyond(x, "toInteger", Value{Bool: wellFormed, Num: worth}, exact, text(t))
}
