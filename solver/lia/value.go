package lia

import "umlls/solver/rat"

// value is real + delta·δ for an arbitrarily small positive δ, which turns a
// strict bound into an ordinary one.
type value struct{ real, delta rat.Rat }

// above returns the least value that is at least, or strictly above, limit.
func above(limit rat.Rat, strict bool) value {
	if strict {
		return value{limit, rat.Int(1)}
	}
	return value{real: limit}
}

// below returns the greatest value that is at most, or strictly below, limit.
func below(limit rat.Rat, strict bool) value { return above(limit.Neg(), strict).neg() }

func (a value) neg() value { return value{a.real.Neg(), a.delta.Neg()} }

func (a value) add(b value) value {
	if b.delta.IsZero() {
		return value{a.real.Add(b.real), a.delta}
	}
	return value{a.real.Add(b.real), a.delta.Add(b.delta)}
}

func (a value) sub(b value) value { return a.add(b.neg()) }

func (a value) times(factor rat.Rat) value {
	if a.delta.IsZero() {
		return value{real: a.real.Mul(factor)}
	}
	return value{a.real.Mul(factor), a.delta.Mul(factor)}
}

func (a value) cmp(b value) int {
	if order := a.real.Cmp(b.real); order != 0 {
		return order
	}
	return a.delta.Cmp(b.delta)
}

func (a value) isInt() bool { return a.real.IsInt() && a.delta.IsZero() }

func (a value) floor() value {
	if a.real.IsInt() && a.delta.Sign() < 0 {
		return value{real: a.real.Sub(rat.Int(1))}
	}
	return value{real: a.real.Floor()}
}

func (a value) ceil() value { return a.neg().floor().neg() }

// interval is a set of numbers, unbounded on a side until it is limited there.
type interval struct {
	low, high       value
	hasLow, hasHigh bool
}

// require narrows the interval to the x for which coef·x >= least.
func (i *interval) require(coef rat.Rat, least value) {
	limit := least.times(coef.Inv())
	if coef.Sign() > 0 {
		if !i.hasLow || limit.cmp(i.low) > 0 {
			i.low = limit
			i.hasLow = true
		}
	} else if !i.hasHigh || limit.cmp(i.high) < 0 {
		i.high = limit
		i.hasHigh = true
	}
}

func (i *interval) contains(x value) bool {
	return (!i.hasLow || i.low.cmp(x) <= 0) && (!i.hasHigh || x.cmp(i.high) <= 0)
}

// simplest returns a readable member of a non-empty interval: the integer
// nearest to 0, else the end nearest to 0, else the middle.
func (i *interval) simplest() rat.Rat {
	var zero value
	if i.contains(zero) {
		return zero.real
	}
	end := i.high
	whole := i.high.floor()
	if i.hasLow && i.low.cmp(zero) > 0 {
		end = i.low
		whole = i.low.ceil()
	}
	switch {
	case i.contains(whole):
		return whole.real
	case end.delta.IsZero():
		return end.real
	}
	return i.low.real.Add(i.high.real).Quo(rat.Int(2))
}
