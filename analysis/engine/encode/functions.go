package encode

import (
	"fmt"
	"slices"

	"umlls/lang/core/expr"
	"umlls/solver/smt"
)

// An application is the result of an operation on strings that are not spelt out in full. It is made of new variables,
// which only laws of the operation constrain. That is sound: every Text whose length is not negative stands for some
// string, even in a value that is undefined, so the variables can always be given the true result, which obeys the laws.
type application struct {
	function
	operands []Value
	result   Value
	// decoding keeps a string from being worked out from itself.
	decoding bool
}

// function is what is known of an operation, besides that equal operands give equal results.
type function struct {
	name string
	// cancels says that the result and all operands but one determine that one.
	cancels bool
	// fresh makes the result.
	fresh func() Value
	// laws, if not nil, gives further facts about the result.
	laws func(result Value) smt.Bool
}

// The functions that a witness's strings are worked out by.
const (
	concatenation = "concatenation"
	numeral       = "numeral"
)

// maxRelated is the most applications of one function that are compared in pairs.
const maxRelated = 32

// apply gives the same result for the same terms. The laws about a string wait until it is read, as most never are.
func (ts *texts) apply(f function, operands ...Value) Value {
	key := []byte(f.name)
	for _, operand := range operands {
		key = fmt.Append(key, " ", operand.Num)
		if t := operand.Text; t != nil {
			key = fmt.Append(key, t.Length, t.Characters, t.Tail)
		}
	}
	return remembered(&ts.applications, string(key), func() *application {
		a := &application{function: f, operands: operands, result: f.fresh()}
		if a.result.Text != nil {
			a.result.Text.made = a
		} else {
			ts.assumeLaws(a)
		}
		return a
	}).result
}

// read assumes the laws of all the applications that some strings come from.
func (ts *texts) read(texts ...*Text) {
	for _, t := range texts {
		if t == nil || t.read {
			continue
		}
		t.read = true
		ts.read(t.parts...)
		if t.made != nil {
			ts.assumeLaws(t.made)
		}
	}
}

func (ts *texts) assumeLaws(a *application) {
	for _, operand := range a.operands {
		ts.read(operand.Text)
	}
	if ts.inUse == nil {
		ts.inUse = map[string][]*application{}
	}
	earlier := ts.inUse[a.name]
	ts.inUse[a.name] = append(earlier, a)
	if a.laws != nil {
		ts.Assume(a.laws(a.result))
	}
	if ts.open && len(earlier) < maxRelated {
		for _, other := range earlier {
			ts.relate(a, other)
		}
	}
}

// relate assumes what holds of any two applications of one function (Ackermann's reduction).
func (ts *texts) relate(a, b *application) {
	results := ts.alike(a.result, b.result)
	operands := make([]smt.Bool, len(a.operands))
	for i := range operands {
		operands[i] = ts.alike(a.operands[i], b.operands[i])
	}
	ts.Assume(ts.Implies(ts.And(operands...), results))
	if !a.cancels {
		return
	}
	for i, own := range operands {
		others := slices.Concat(operands[:i], operands[i+1:])
		ts.Assume(ts.Implies(ts.And(results, ts.And(others...)), own))
	}
}

// alike compares the contents of two values of one sort.
func (ts *texts) alike(a, b Value) smt.Bool {
	if a.Text != nil {
		return ts.same(a.Text, b.Text)
	}
	return ts.And(ts.Iff(a.Bool, b.Bool), ts.Eq(a.Num, b.Num))
}

// beyond gives an operation's Boolean or number, or both: v where exact holds. Elsewhere a proof gets an application,
// of which it can use the laws. A search gets an unknown value, which steers it to the strings that it can spell.
func (ts *texts) beyond(x *expr.Apply, name string, v Value, exact smt.Bool, operands ...Value) Value {
	if exact == smt.True || !ts.open {
		return ts.unknownUnless(x, v, exact)
	}
	ts.noteSpelling(x)
	fresh := func() Value { return Value{Bool: ts.NewBool(), Num: ts.NewInt()} }
	other := ts.apply(function{name: name, fresh: fresh}, operands...)
	v.Bool = ts.Ite(exact, v.Bool, other.Bool)
	v.Num = ts.IteNum(exact, v.Num, other.Num)
	return v
}

// spell makes a string of a length that is not negative. at gives its first characters, where exact holds.
func (ts *texts) spell(x *expr.Apply, f function, length smt.Num, exact smt.Bool, at func(i int) smt.Num, operands ...Value) Value {
	f.fresh = func() Value {
		t := &Text{Length: length}
		for i := range ts.spelt() {
			ts.Spend(1)
			t.Characters = append(t.Characters, at(i))
		}
		whole := ts.And(exact, ts.hasTail(t).Not())
		if whole != smt.True {
			ts.noteSpelling(x)
			t.Tail = ts.NewInt()
			t.Vague = ts.And(constant(!ts.open), whole.Not())
		}
		if exact != smt.True {
			for i, c := range ts.fresh().Characters {
				t.Characters[i] = ts.IteNum(exact, t.Characters[i], c)
			}
		}
		for _, operand := range operands {
			if operand.Text != nil {
				t.Vague = ts.Or(t.Vague, operand.Text.Vague)
			}
		}
		return text(t)
	}
	return ts.apply(f, operands...)
}

func (ts *texts) unknownUnless(x *expr.Apply, v Value, exact smt.Bool) Value {
	if exact != smt.True {
		ts.noteSpelling(x)
	}
	v.Unknown = ts.Or(v.Unknown, exact.Not())
	return v
}

func (ts *texts) noteSpelling(x *expr.Apply) {
	operation := "an operation"
	if x.At.Known() {
		operation = "`" + x.At.Excerpt(40) + "`"
	}
	what := fmt.Sprintf("%s past the first %d characters of a string, or outside ASCII", operation, ts.spelt())
	ts.note(Approximation{At: x.At, What: what})
}
