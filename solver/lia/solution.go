package lia

import "umlls/solver/rat"

// Solution returns a value for each variable after a Feasible check. Each has
// been moved as near to 0 as the others allow, and to an integer if one fits.
func (s *Simplex) Solution() []rat.Rat {
	point := s.point()
	// Moving one variable can make room for an earlier one; a few rounds get most of that.
	const rounds = 3
	for range rounds {
		moved := false
		for v := range s.vars {
			if !s.vars[v].defined && !point[v].IsZero() && s.simplify(Var(v), point) {
				moved = true
			}
		}
		if !moved {
			break
		}
	}
	return point
}

// point returns the current values, with δ small enough for every bound.
func (s *Simplex) point() []rat.Rat {
	delta := rat.Int(1)
	for i := range s.bounds {
		b := &s.bounds[i]
		gap := s.vars[b.variable].value.sub(b.limit)
		if gap.real.Sign()*gap.delta.Sign() < 0 {
			if most := gap.real.Quo(gap.delta).Abs(); most.Cmp(delta) < 0 {
				delta = most
			}
		}
	}
	point := make([]rat.Rat, len(s.vars))
	for v := range s.vars {
		x := s.vars[v].value
		point[v] = x.real.Add(x.delta.Mul(delta))
	}
	return point
}

// simplify gives v the simplest value that the rest of the point allows, and
// reports whether that changed it.
func (s *Simplex) simplify(v Var, point []rat.Rat) bool {
	var room interval
	s.confine(&room, v, rat.Int(1), rat.Rat{})
	for _, d := range s.vars[v].dependents {
		coef := s.vars[d].definition.coef(v)
		s.confine(&room, d, coef, point[d].Sub(coef.Mul(point[v])))
	}
	change := room.simplest().Sub(point[v])
	if change.IsZero() {
		return false
	}
	point[v] = point[v].Add(change)
	for _, d := range s.vars[v].dependents {
		point[d] = point[d].Add(s.vars[d].definition.coef(v).Mul(change))
	}
	return true
}

// confine narrows room to the x for which coef·x + rest meets the bounds of v.
func (s *Simplex) confine(room *interval, v Var, coef, rest rat.Rat) {
	if b := s.bound(v, lower); b != nil {
		room.require(coef, b.limit.sub(value{real: rest}))
	}
	if b := s.bound(v, upper); b != nil {
		room.require(coef.Neg(), value{real: rest}.sub(b.limit))
	}
}
