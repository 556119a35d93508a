package smt

import (
	"slices"

	"umlls/solver/rat"
)

// Le returns the formula x <= y.
func (b *Builder) Le(x, y Num) Bool { return b.compare(b.difference(x, y), atMost) }

// Lt returns the formula x < y.
func (b *Builder) Lt(x, y Num) Bool { return b.Le(y, x).Not() }

// Eq returns the formula x = y.
func (b *Builder) Eq(x, y Num) Bool {
	if x.ref > y.ref {
		x, y = y, x
	}
	return b.compare(b.difference(x, y), equal)
}

// relation is how a form compares with 0.
type relation uint8

const (
	atMost relation = iota
	equal
)

func (r relation) holds(k rat.Rat) bool { return k.IsZero() || r == atMost && k.Sign() < 0 }

// maxBranches is the most cases that one comparison is unfolded into.
const maxBranches = 256

// compare picks the cheapest way to decide a comparison.
func (b *Builder) compare(f form, rel relation) Bool {
	f = b.expand(f)
	if i := b.unfoldable(f); i >= 0 {
		return b.unfold(f, i, rel)
	}
	if len(f.terms) > 0 && b.allFinite(f) {
		if result, ok := b.compareFinite(f, rel); ok {
			return result
		}
	}
	return b.compareBySimplex(f, rel)
}

// unfoldable returns the index of a term to split into cases, or -1. Splitting
// pays when it leaves bounds on single terms, which need no row in the tableau.
func (b *Builder) unfoldable(f form) int {
	if len(f.terms) > 2 || b.branches(f) > maxBranches {
		return -1
	}
	return slices.IndexFunc(f.terms, func(t term) bool {
		k := b.node(t.ref).kind
		return b.isChoice(Num{t.ref}) || len(f.terms) == 1 && (k == kindNumIte || k == kindQuo)
	})
}

func (b *Builder) unfold(f form, i int, rel relation) Bool {
	t := f.terms[i]
	args := b.argsOf(t.ref)
	if b.node(t.ref).kind == kindNumIte {
		return b.Ite(Bool(args[0]), b.compare(b.replace(f, i, Num{args[1]}), rel), b.compare(b.replace(f, i, Num{args[2]}), rel))
	}
	// Multiplying through by the divisor makes a bound on a quotient linear.
	divisor, zero := Num{args[1]}, Num{}
	cleared := b.Add(b.scale(t.coef, Num{args[0]}), b.scale(f.constant, divisor))
	return b.Ite(b.Eq(divisor, zero), truth(rel.holds(f.constant)),
		b.Ite(b.Le(zero, divisor), b.compare(b.formOf(cleared), rel), b.compare(b.difference(zero, cleared), rel)))
}

// replace returns a copy of f with x in place of the number in term i.
func (b *Builder) replace(f form, i int, x Num) form {
	replaced := form{slices.Concat(f.terms[:i], f.terms[i+1:]), f.constant}
	b.accumulate(&replaced, f.terms[i].coef, x)
	return replaced
}

// compareFinite decides a comparison by formulas and cardinality constraints.
// It fails only on weights beyond the SAT solver's range.
func (b *Builder) compareFinite(f form, rel relation) (Bool, bool) {
	if len(f.terms) > 1 {
		if b.areSeparateCounts(f) {
			return b.compareCounts(f, rel), true
		}
		return b.compareMerged(f, rel)
	}
	t := f.terms[0]
	if b.node(t.ref).kind == kindNumIte {
		var cases []Bool
		for _, o := range b.outcomes(t.ref) {
			if rel.holds(o.value.Mul(t.coef).Add(f.constant)) {
				cases = append(cases, o.when)
			}
		}
		return b.Or(cases...), true
	}
	if !b.countable(t.ref) {
		return False, false
	}
	k := f.constant.Quo(t.coef).Neg()
	return b.bracket(t.coef, rel,
		func() Bool { return b.limit(t.ref, k.Floor()) },
		func() Bool { return b.limit(t.ref, k.Ceil().Sub(rat.Int(1))) }), true
}

// compareMerged makes one tally of all the terms.
func (b *Builder) compareMerged(f form, rel relation) (Bool, bool) {
	merged := b.formOf(b.tally(b.weights(f)))
	if len(merged.terms) == 0 {
		return truth(rel.holds(merged.constant)), true
	}
	return b.compareFinite(merged, rel)
}

// areSeparateCounts reports whether f has two narrow tallies with nothing to cancel.
func (b *Builder) areSeparateCounts(f form) bool {
	if len(f.terms) != 2 || !b.isNarrowTally(f.terms[0].ref) || !b.isNarrowTally(f.terms[1].ref) {
		return false
	}
	return !slices.ContainsFunc(b.argsOf(f.terms[0].ref), func(arg ref) bool {
		return slices.Contains(b.argsOf(f.terms[1].ref), arg)
	})
}

// compareCounts relates two tallies through their limits, value by value. As
// one constraint, the search could learn nothing about either total, and would
// need exponential time to chain it with other facts about them.
func (b *Builder) compareCounts(f form, rel relation) Bool {
	if rel == equal {
		x := b.number(f)
		return b.And(b.Le(x, Num{}), b.Le(Num{}, x))
	}
	t := f.terms[0]
	one := rat.Int(1)
	var steps []Bool
	least, most := b.tallyRange(t.ref)
	for k := least; k.Cmp(most) <= 0; k = k.Add(one) {
		var asBadAsK Bool
		if t.coef.Sign() > 0 {
			asBadAsK = b.limit(t.ref, k.Sub(one)).Not()
		} else {
			asBadAsK = b.limit(t.ref, k)
		}
		steps = append(steps, b.Implies(asBadAsK, b.compare(b.replace(f, 0, b.constant(k)), atMost)))
	}
	return b.And(steps...)
}

// compareBySimplex makes bounds on a sum, taking each of its terms as a variable.
func (b *Builder) compareBySimplex(f form, rel relation) Bool {
	f = b.expand(f)
	if len(f.terms) == 0 {
		return truth(rel.holds(f.constant))
	}
	factor, terms := primitive(f.terms)
	sum := b.number(form{terms: terms}).ref
	k := f.constant.Quo(factor).Neg()
	bound := func(kind kind, k rat.Rat) Bool { return Bool(b.intern(node{kind: kind}, []ref{sum}, k)) }
	if b.node(sum).integer {
		return b.bracket(factor, rel,
			func() Bool { return bound(kindAtMost, k.Floor()) },
			func() Bool { return bound(kindAtMost, k.Ceil().Sub(rat.Int(1))) })
	}
	return b.bracket(factor, rel, func() Bool { return bound(kindAtMost, k) }, func() Bool { return bound(kindBelow, k) })
}

// bracket compares factor * (x - k) with 0, given ways to make x <= k and x < k.
func (b *Builder) bracket(factor rat.Rat, rel relation, upToK, belowK func() Bool) Bool {
	switch {
	case rel == equal:
		return b.And(upToK(), belowK().Not())
	case factor.Sign() > 0:
		return upToK()
	}
	return belowK().Not()
}
