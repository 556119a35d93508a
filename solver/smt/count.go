package smt

import (
	"umlls/solver/rat"
	"umlls/solver/sat"
)

// Count returns how many of fs hold. Comparisons among counts, constants and
// conditionals over those are decided without arithmetic.
func (b *Builder) Count(fs ...Bool) Num {
	w := form{terms: make([]term, len(fs))}
	for i, f := range fs {
		w.terms[i] = term{rat.Int(1), ref(f)}
	}
	return b.tally(w)
}

// AtMost returns the formula that at most k of fs hold.
func (b *Builder) AtMost(k int, fs ...Bool) Bool { return b.Le(b.Count(fs...), b.Int(int64(k))) }

// AtLeast returns the formula that at least k of fs hold.
func (b *Builder) AtLeast(k int, fs ...Bool) Bool { return b.Le(b.Int(int64(k)), b.Count(fs...)) }

// tally returns the total of weighted formulas, which it may change. A tally
// node has two or more plain formulas with primitive weights.
func (b *Builder) tally(w form) Num {
	for i, t := range w.terms {
		if t.ref.negated() {
			w.constant = w.constant.Add(t.coef)
			w.terms[i] = term{t.coef.Neg(), t.ref.plain()}
		}
		if t.ref.plain() == ref(False) {
			w.terms[i].coef = rat.Rat{}
		}
	}
	w.merge()
	switch len(w.terms) {
	case 0:
		return b.constant(w.constant)
	case 1:
		return b.IteNum(Bool(w.terms[0].ref), b.constant(w.constant.Add(w.terms[0].coef)), b.constant(w.constant))
	}
	factor, terms := primitive(w.terms)
	leaf := b.internTerms(node{kind: kindTally, integer: true, finite: true}, terms)
	return b.number(form{[]term{{factor, leaf}}, w.constant})
}

// weights rewrites a finite form as weighted formulas.
func (b *Builder) weights(f form) form {
	f = b.expand(f)
	w := form{constant: f.constant}
	for _, t := range f.terms {
		if b.node(t.ref).kind == kindTally {
			for i, arg := range b.argsOf(t.ref) {
				w.terms = append(w.terms, term{t.coef.Mul(b.numbersOf(t.ref)[i]), arg})
			}
			continue
		}
		// Weights count from the least value, so that they all have one sign.
		outcomes := b.outcomes(t.ref)
		least, _ := valueRange(outcomes)
		w.constant = w.constant.Add(t.coef.Mul(least))
		for _, o := range outcomes {
			if !o.value.Equal(least) {
				w.terms = append(w.terms, term{t.coef.Mul(o.value.Sub(least)), ref(o.when)})
			}
		}
	}
	return w
}

func (b *Builder) tallyRange(tally ref) (least, most rat.Rat) {
	for _, weight := range b.numbersOf(tally) {
		if weight.Sign() < 0 {
			least = least.Add(weight)
		} else {
			most = most.Add(weight)
		}
	}
	return least, most
}

// countable reports whether the SAT solver can hold a tally's weights.
func (b *Builder) countable(tally ref) bool {
	least, most := b.tallyRange(tally)
	return most.Sub(least).Cmp(rat.Int(sat.MaxWeight/2)) < 0
}

// raisers returns a tally's formulas, each in the polarity that raises it.
func (b *Builder) raisers(tally ref) []Bool {
	fs := make([]Bool, len(b.argsOf(tally)))
	for i, arg := range b.argsOf(tally) {
		fs[i] = Bool(arg)
		if b.numbersOf(tally)[i].Sign() < 0 {
			fs[i] = fs[i].Not()
		}
	}
	return fs
}

// limit returns the formula that a countable tally is at most the integer k.
func (b *Builder) limit(tally ref, k rat.Rat) Bool {
	least, most := b.tallyRange(tally)
	lightest := most.Sub(least)
	for _, weight := range b.numbersOf(tally) {
		if weight.Abs().Cmp(lightest) < 0 {
			lightest = weight.Abs()
		}
	}
	switch {
	case k.Cmp(least) < 0:
		return False
	case k.Cmp(most) >= 0:
		return True
	case k.Cmp(least.Add(lightest)) < 0:
		return b.Or(b.raisers(tally)...).Not()
	case k.Cmp(most.Sub(lightest)) >= 0:
		return b.And(b.raisers(tally)...).Not()
	}
	return Bool(b.intern(node{kind: kindLimit}, []ref{tally}, k))
}

// maxUnary is the widest range of a tally that is worth spelling out value by
// value, which takes quadratic space.
const maxUnary = 64

func (b *Builder) isNarrowTally(r ref) bool {
	if b.node(r).kind != kindTally {
		return false
	}
	least, most := b.tallyRange(r)
	return most.Sub(least).Cmp(rat.Int(maxUnary)) <= 0
}

// counter returns, for each k, a circuit that holds when a narrow tally is at
// least k above its least value.
func (b *Builder) counter(tally ref) []Bool {
	reached := []Bool{True}
	for i, f := range b.raisers(tally) {
		weight, _ := b.numbersOf(tally)[i].Abs().Int64()
		reached = append(reached, make([]Bool, weight)...)
		for k := len(reached) - 1; k > 0; k-- {
			reached[k] = b.Or(reached[k], b.And(f, reached[max(0, k-int(weight))]))
		}
	}
	return reached
}
