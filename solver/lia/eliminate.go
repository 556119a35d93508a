package lia

import (
	"cmp"
	"maps"
	"slices"

	"umlls/solver/rat"
)

// eliminator decides a system by removing one variable at a time: Fourier and
// Motzkin's method for reals, and Pugh's Omega test for integers.
type eliminator struct {
	vars   []variable
	point  []rat.Rat // the solution, filled in on the way back
	budget *Budget
}

const (
	// termCost is the price in steps of carrying one term through one round.
	termCost = 4
	// maxShadow bounds the inequalities that removing one variable may create.
	maxShadow = 5_000
)

// solve returns the reasons of a contradiction along with Infeasible.
func (e *eliminator) solve(system []inequality) (Status, []int) {
	cost := 1
	for _, q := range system {
		cost += termCost*len(q.terms) + len(q.reasons)
	}
	if !e.budget.spend(cost) {
		return Unknown, nil
	}
	system, contradiction := tidy(system, e.vars)
	if contradiction != nil {
		return Infeasible, contradiction.reasons
	}
	if len(system) == 0 {
		return Feasible, nil
	}
	if equality, pivot, found := e.chooseEquality(system); found {
		return e.substitute(system, equality, pivot)
	}
	return e.project(system, e.chooseVariable(system))
}

// chooseEquality finds a real variable in an equality, or else the smallest
// coefficient in any.
func (e *eliminator) chooseEquality(system []inequality) (equality inequality, pivot Term, found bool) {
	for _, q := range system {
		if !q.equal {
			continue
		}
		for _, t := range q.terms {
			if !e.vars[t.Var].integer {
				return q, t, true
			}
			if !found || t.Coef.Abs().Cmp(pivot.Coef.Abs()) < 0 {
				equality = q
				pivot = t
				found = true
			}
		}
	}
	return equality, pivot, found
}

// substitute solves an equality for the pivot. Where that would need fractions
// it takes one step of Euclid's algorithm instead: a change of variable that
// leaves the equality's other coefficients smaller than the pivot's.
func (e *eliminator) substitute(system []inequality, equality inequality, pivot Term) (Status, []int) {
	// In each row, v is replaced by v + shift.terms - shift.least.
	var shift inequality
	v := pivot.Var
	if !e.vars[v].integer || pivot.Coef.Abs().IsOne() {
		shift = shift.plus(pivot.Coef.Inv().Neg(), equality)
	} else {
		for _, t := range equality.terms {
			if quotient := t.Coef.Quo(pivot.Coef).Trunc(); t.Var != v && !quotient.IsZero() {
				shift.terms = append(shift.terms, Term{quotient.Neg(), t.Var})
			}
		}
	}
	for i, q := range system {
		if coef := q.terms.coef(v); !coef.IsZero() {
			system[i] = q.plus(coef, shift)
		}
	}
	status, reasons := e.solve(system)
	if status == Feasible {
		e.point[v] = e.point[v].Add(shift.terms.at(e.point)).Sub(shift.least.real)
	}
	return status, reasons
}

// chooseVariable picks the variable that is cheapest to project away. Reals go
// before integers, which can only be rounded among integers.
func (e *eliminator) chooseVariable(system []inequality) Var {
	type usage struct{ bounds, scaled [2]int }
	usages := map[Var]usage{}
	for _, q := range system {
		for _, t := range q.terms {
			u := usages[t.Var]
			d := lower.through(t.Coef)
			u.bounds[d]++
			if !t.Coef.Abs().IsOne() {
				u.scaled[d]++
			}
			usages[t.Var] = u
		}
	}
	pairs := func(v Var) int { return usages[v].bounds[lower] * usages[v].bounds[upper] }
	difficulty := func(v Var) int {
		if pairs(v) == 0 || !e.vars[v].integer {
			return 0
		}
		return 1 + usages[v].scaled[lower]*usages[v].scaled[upper]
	}
	return slices.MinFunc(slices.Collect(maps.Keys(usages)), func(a, b Var) int {
		return cmp.Or(difficulty(a)-difficulty(b), pairs(a)-pairs(b), cmp.Compare(a, b))
	})
}

// project removes v from a system of inequalities by pairing its bounds.
func (e *eliminator) project(system []inequality, v Var) (Status, []int) {
	var bounds [2][]inequality
	var rest []inequality
	for _, q := range system {
		if coef := q.terms.coef(v); coef.IsZero() {
			rest = append(rest, q)
		} else {
			bounds[lower.through(coef)] = append(bounds[lower.through(coef)], q)
		}
	}
	if len(bounds[lower])*len(bounds[upper]) > maxShadow {
		return Unknown, nil
	}
	// The real shadow leaves room for a number between each pair of bounds, the
	// dark shadow room enough for an integer.
	realShadow := slices.Clone(rest)
	darkShadow := rest
	exact := true
	for _, low := range bounds[lower] {
		for _, high := range bounds[upper] {
			a := low.terms.coef(v)
			b := high.terms.coef(v).Neg()
			q := low.plus(a.Quo(b), high)
			realShadow = append(realShadow, q)
			if e.vars[v].integer && !a.IsOne() && !b.IsOne() {
				margin := a.Sub(rat.Int(1)).Mul(b.Sub(rat.Int(1))).Quo(b)
				q.least = q.least.add(value{real: margin})
				exact = false
			}
			darkShadow = append(darkShadow, q)
		}
	}
	status, reasons := e.solve(darkShadow)
	if status == Feasible {
		e.place(v, slices.Concat(bounds[lower], bounds[upper]))
	}
	if status != Infeasible || exact {
		return status, reasons
	}
	if status, realReasons := e.solve(realShadow); status != Feasible {
		return status, realReasons
	}
	return e.splinter(system, v, bounds, reasons)
}

// place gives v the simplest value that its bounds allow at the current point.
func (e *eliminator) place(v Var, bounds []inequality) {
	var room interval
	e.point[v] = rat.Rat{}
	for _, q := range bounds {
		room.require(q.terms.coef(v), q.least.sub(value{real: q.terms.at(e.point)}))
	}
	e.point[v] = room.simplest()
}

// splinter tries the points outside the dark shadow, which was refuted for the
// given reasons. Each of them lies on one of a few planes next to a lower bound.
func (e *eliminator) splinter(system []inequality, v Var, bounds [2][]inequality, reasons []int) (Status, []int) {
	one := rat.Int(1)
	steepest := one
	for _, high := range bounds[upper] {
		if b := high.terms.coef(v).Neg(); b.Cmp(steepest) > 0 {
			steepest = b
		}
	}
	for _, plane := range bounds[lower] {
		a := plane.terms.coef(v)
		last := plane.least.real.Add(a).Sub(one).Sub(a.Quo(steepest))
		for plane.equal = true; plane.least.real.Cmp(last) <= 0; plane.least.real = plane.least.real.Add(one) {
			status, more := e.solve(append(slices.Clip(system), plane))
			if status != Infeasible {
				return status, nil
			}
			reasons = union(reasons, more)
		}
	}
	return Infeasible, reasons
}
