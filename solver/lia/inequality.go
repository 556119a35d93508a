package lia

import (
	"slices"

	"umlls/solver/rat"
)

// inequality says that terms >= least, or that they are equal.
type inequality struct {
	terms   sum
	least   value
	equal   bool
	reasons []int // the asserted bounds that it follows from
}

// plus returns q + factor * other. The factor must be positive unless other is
// an equality.
func (q inequality) plus(factor rat.Rat, other inequality) inequality {
	q.terms = appendCombination(nil, q.terms, factor, other.terms)
	q.least = q.least.add(other.least.times(factor))
	q.reasons = union(q.reasons, other.reasons)
	return q
}

// tighten makes the coefficients coprime integers and, where the variables are
// integers too, rounds the constant. It reports false if q cannot hold.
func (q *inequality) tighten(vars []variable) bool {
	if len(q.terms) == 0 {
		order := q.least.cmp(value{})
		return order == 0 || order < 0 && !q.equal
	}
	factor := q.terms.primitiveFactor()
	q.terms = q.terms.scaled(factor)
	q.least = q.least.times(factor)
	if slices.ContainsFunc(q.terms, func(t Term) bool { return !vars[t.Var].integer }) {
		return true
	}
	if q.equal {
		return q.least.isInt()
	}
	q.least = q.least.ceil()
	return true
}

// directionKey is equal for sums that are equal or opposite.
func (s sum) directionKey() uint64 {
	var key uint64
	for _, t := range s {
		key = (key*1_000_003+uint64(t.Var))*998_244_353 + t.Coef.Abs().Hash()
	}
	return key
}

func (s sum) equal(other sum) bool {
	return slices.EqualFunc(s, other, func(a, b Term) bool { return a.Var == b.Var && a.Coef.Equal(b.Coef) })
}

// tidy tightens a system, keeps the strongest of parallel inequalities and
// turns opposite ones that meet into an equality. If it finds a contradiction
// it returns that instead.
func tidy(system []inequality, vars []variable) (kept []inequality, contradiction *inequality) {
	alike := map[uint64][]int{}
	for _, q := range system {
		if !q.tighten(vars) {
			return nil, &q
		}
		if len(q.terms) == 0 {
			continue
		}
		if q.equal {
			kept = append(kept, q)
			continue
		}
		key := q.terms.directionKey()
		absorbed := false
		for _, i := range alike[key] {
			other := &kept[i]
			if other.equal {
				continue
			}
			if other.terms.equal(q.terms) {
				absorbed = true
				if q.least.cmp(other.least) > 0 {
					*other = q
				}
			} else if both := q.plus(rat.Int(1), *other); len(both.terms) == 0 {
				switch both.least.cmp(value{}) {
				case 1:
					return nil, &both
				case 0:
					other.equal = true
					other.reasons = both.reasons
					absorbed = true
				}
			}
		}
		if !absorbed {
			alike[key] = append(alike[key], len(kept))
			kept = append(kept, q)
		}
	}
	return kept, nil
}
