package encode

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/value"
	"umlls/solver/smt"
)

// Two models often say one thing in different words. To prove that takes more choices than other proofs can afford,
// so an open scope makes those here only if it is thorough.

// maxTally is the greatest number with which a count is compared member by member.
const maxTally = 3

// BeThorough makes an open scope look into the selections and sums of some code, and see through its idioms.
func (s *Scope) BeThorough(roots ...expr.Expr) {
	s.thorough = true
	s.plain = map[expr.Expr]expr.Expr{}
	for _, root := range roots {
		expr.Walk(root, func(x expr.Expr) {
			if number, compared := comparedCount(x); compared && number <= maxTally {
				s.tally = max(s.tally, number+1)
			}
		})
	}
}

// comparedCount gives the number with which an expression compares a count of members.
func comparedCount(x expr.Expr) (number int, compared bool) {
	if loop, ok := x.(*expr.Loop); ok {
		return 1, loop.Kind == expr.One
	}
	comparison, ok := x.(*expr.Apply)
	if !ok || !comparison.Op.Compares() {
		return 0, false
	}
	for i, operand := range comparison.Arguments {
		count, isApply := operand.(*expr.Apply)
		literal, isLiteral := comparison.Arguments[1-i].(*expr.Literal)
		if isApply && isLiteral && (count.Op == expr.Size || count.Op == expr.Count) {
			small, isSmall := literal.Value.(value.Int)
			return int(small), isSmall
		}
	}
	return 0, false
}

// tallied makes the first few members of a selection a choice, so that a small count of them is exact.
func (tr *Translator) tallied(x *expr.Loop, kept Value, at string) {
	if class := objectsOf(x.Source.Type()); tr.scope.tally > 1 && class != nil && kept.Kind.Unique() {
		tr.choices.add(subKey(at, "tally"), class, tr.scope.tally, tr.known(kept), tr.isOpen(kept.List), candidatesIn(kept.Members))
	}
}

// pass is one encoding of a selection or a sum.
type pass struct {
	loop *expr.Loop
	at   string
	over Value
	// results holds what each member inside comes to, and outside what those outside come to together.
	results []Value
	outside Value
}

// maxCounterparts is the most earlier passes that one is compared with. The first atoms are those that a proof is about.
const maxCounterparts = 3

// counterparts yields the earlier passes of other loops, each with when it comes to the same outside as a new one.
// It does if the two go over the same objects there and agree on each. One object shows that they do not, so that is a choice.
func (tr *Translator) counterparts(passes *[]pass, p pass, yield func(alike smt.Bool, outside Value)) {
	if !tr.scope.thorough || p.at == "" || p.over.Extra == zero || !onlyObjects(p.loop.Source) {
		return
	}
	seen := []smt.Num{p.outside.Num}
	for _, earlier := range *passes {
		if earlier.loop == p.loop || slices.Contains(seen, earlier.outside.Num) || len(seen) > maxCounterparts {
			continue
		}
		same := tr.And(tr.known(p.over), tr.known(earlier.over), tr.CountsSame(p.over.Extra, earlier.over.Extra))
		if same == smt.False {
			continue
		}
		seen = append(seen, earlier.outside.Num)
		differs := tr.maybe(tr.isOpen(p.over.List))
		tr.choices.add(p.at+"~"+earlier.at, objectsOf(p.loop.Source.Type()), 1, same, differs, tr.disagreements(p, earlier))
		yield(tr.And(same, differs.Not()), earlier.outside)
	}
	*passes = append(*passes, p)
}

// disagreements lists the atoms that two passes share, each with whether they come to different results on it.
func (tr *Translator) disagreements(a, b pass) (found []candidate) {
	others := candidatesIn(b.over.Members)
	for i, own := range candidatesIn(a.over.Members) {
		for j, other := range others {
			if own.atom != other.atom || own.truth.May == smt.False || other.truth.May == smt.False {
				continue
			}
			first, second := a.results[i], b.results[j]
			same := tr.Equal(first, second)
			agree := tr.Ite(tr.Or(first.Invalid, second.Invalid), tr.And(first.Invalid, second.Invalid), same.Bool)
			found = append(found, candidate{own.atom, tr.All(own.truth, other.truth, tr.unless(same.Unknown, agree.Not()))})
		}
	}
	return found
}

// keptOutside counts the members outside that a selection keeps, given its tests of those inside.
func (tr *Translator) keptOutside(x *expr.Loop, over Value, tests []Value, at string, f *Frame) smt.Num {
	own := tr.passingOutside(x, f, over.Extra, x.Kind != expr.Reject)
	if !tr.scope.thorough {
		return own
	}
	passed := make([]Value, len(tests))
	for i, test := range tests {
		passed[i] = tr.propagateUnknown(Boolean(tr.isTrue(test)), test)
	}
	kept := own
	tr.counterparts(&tr.selections, pass{x, at, over, passed, number(own)}, func(alike smt.Bool, other Value) {
		tr.Assume(tr.Implies(alike, tr.Eq(own, other.Num)))
		// The term has to tell that these are the same members.
		kept = tr.counts.choose(alike, other.Num, kept)
	})
	return kept
}

// tieSums says when a sum over the members outside equals an earlier one.
func (tr *Translator) tieSums(x *expr.Loop, over Value, addends []Member, rest Value, at string) {
	values := make([]Value, len(addends))
	for i, addend := range addends {
		values[i] = addend.Value
	}
	tr.counterparts(&tr.totals, pass{x, at, over, values, rest}, func(alike smt.Bool, other Value) {
		tr.Assume(tr.Implies(alike, tr.Equal(rest, other).Bool))
	})
}
