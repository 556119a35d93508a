package smt

import (
	"slices"

	"umlls/solver/rat"
)

const (
	// maxGated is the most formulas in two counts that a conditional merges into one.
	maxGated = 4096
	// maxCases is the most values of a count that an operation is split over.
	maxCases = 256
)

// IteNum returns the number that is then if cond holds, and otherwise if not.
func (b *Builder) IteNum(cond Bool, then, otherwise Num) Num {
	if ref(cond).negated() {
		cond, then, otherwise = cond.Not(), otherwise, then
	}
	then, otherwise = b.branchOf(then, cond, 1), b.branchOf(otherwise, cond, 2)
	if cond == False || then == otherwise {
		return otherwise
	}
	if b.isChoice(then) && b.isChoice(otherwise) {
		return b.conditional(cond, then, otherwise, true)
	}
	// What both branches add stays outside, so that a running total that grows
	// under conditions is a flat sum.
	shared, t, o := splitShared(b.formOf(then), b.formOf(otherwise))
	if len(shared.terms) > 0 {
		return b.Add(b.number(shared), b.IteNum(cond, b.number(t), b.number(o)))
	}
	if b.allFinite(t) && b.allFinite(o) {
		if t, o := b.weights(t), b.weights(o); len(t.terms)+len(o.terms) <= maxGated {
			return b.tally(form{terms: append(b.gate(cond, t), b.gate(cond.Not(), o)...)})
		}
	}
	return b.conditional(cond, then, otherwise, false)
}

// branchOf skips a test of cond at the top of x, taking the given operand.
func (b *Builder) branchOf(x Num, cond Bool, operand int) Num {
	if b.node(x.ref).kind == kindNumIte && b.argsOf(x.ref)[0] == ref(cond) {
		return Num{b.argsOf(x.ref)[operand]}
	}
	return x
}

// isChoice reports whether x is a constant or a tree of conditions over constants.
func (b *Builder) isChoice(x Num) bool {
	_, constant := b.constantOf(x)
	return constant || b.node(x.ref).kind == kindNumIte && b.node(x.ref).finite
}

func (b *Builder) conditional(cond Bool, then, otherwise Num, choice bool) Num {
	t, o := b.node(then.ref), b.node(otherwise.ref)
	n := node{
		kind: kindNumIte, integer: t.integer && o.integer, finite: choice,
		branches: saturate(int64(t.branches) + int64(o.branches)),
	}
	return Num{b.intern(n, []ref{ref(cond), then.ref, otherwise.ref})}
}

// splitShared takes the terms that two sorted forms have in common out of both.
func splitShared(f, g form) (shared, restF, restG form) {
	restF.constant, restG.constant = f.constant, g.constant
	others := g.terms
	for _, t := range f.terms {
		for len(others) > 0 && others[0].ref < t.ref {
			restG.terms = append(restG.terms, others[0])
			others = others[1:]
		}
		if len(others) > 0 && others[0].ref == t.ref && others[0].coef.Equal(t.coef) {
			shared.terms = append(shared.terms, t)
			others = others[1:]
		} else {
			restF.terms = append(restF.terms, t)
		}
	}
	restG.terms = append(restG.terms, others...)
	return shared, restF, restG
}

// gate returns weighted formulas that total w if cond holds, and 0 if not.
func (b *Builder) gate(cond Bool, w form) []term {
	gated := []term{{w.constant, ref(cond)}}
	for _, t := range w.terms {
		gated = append(gated, term{t.coef, ref(b.And(cond, Bool(t.ref)))})
	}
	return gated
}

// outcome is a value that a finite number takes, and when.
type outcome struct {
	value rat.Rat
	when  Bool
}

// outcomes lists the values of a choice. Exactly one of the conditions holds.
func (b *Builder) outcomes(choice ref) []outcome {
	branches := func(r ref) []ref {
		if b.node(r).kind == kindNumIte {
			return b.argsOf(r)[1:]
		}
		return nil
	}
	var list []outcome
	paths := map[ref][]Bool{choice: {True}}
	for _, r := range topDown([]ref{choice}, branches) {
		reached := b.Or(paths[r]...)
		if k, constant := b.constantOf(Num{r}); constant {
			list = append(list, outcome{k, reached})
			continue
		}
		args := b.argsOf(r)
		paths[args[1]] = append(paths[args[1]], b.And(reached, Bool(args[0])))
		paths[args[2]] = append(paths[args[2]], b.And(reached, Bool(args[0]).Not()))
	}
	return list
}

func valueRange(outcomes []outcome) (least, most rat.Rat) {
	byValue := func(o, p outcome) int { return o.value.Cmp(p.value) }
	return slices.MinFunc(outcomes, byValue).value, slices.MaxFunc(outcomes, byValue).value
}

// byCases returns op applied to each value that x can take, if x is finite and
// has few enough of them.
func (b *Builder) byCases(x Num, op func(Num) Num) (Num, bool) {
	if !b.node(x.ref).finite {
		return Num{}, false
	}
	f := b.formOf(x)
	if len(f.terms) > 1 || len(f.terms) == 1 && b.node(f.terms[0].ref).kind == kindLinear {
		f = b.formOf(b.tally(b.weights(f)))
	}
	if len(f.terms) == 0 {
		return op(b.constant(f.constant)), true
	}
	// The first case whose condition holds gives the value.
	var cases []outcome
	if leaf := f.terms[0].ref; b.node(leaf).kind == kindNumIte {
		cases = b.outcomes(leaf)
	} else if least, most := b.tallyRange(leaf); most.Sub(least).Cmp(rat.Int(maxCases)) < 0 {
		for k := least; k.Cmp(most) <= 0; k = k.Add(rat.Int(1)) {
			cases = append(cases, outcome{k, b.limit(leaf, k)})
		}
	} else {
		return Num{}, false
	}
	apply := func(c outcome) Num { return op(b.constant(c.value.Mul(f.terms[0].coef).Add(f.constant))) }
	result := apply(cases[len(cases)-1])
	for i := len(cases) - 2; i >= 0; i-- {
		result = b.IteNum(cases[i].when, apply(cases[i]), result)
	}
	return result, true
}
