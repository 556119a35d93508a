package encode

import (
	"slices"

	"umlls/solver/smt"
)

// Truth is what is known of whether something holds. Must implies May, and they differ only through approximations.
type Truth struct{ Must, May smt.Bool }

// Certainly is the Truth of an exact formula.
func Certainly(f smt.Bool) Truth { return Truth{f, f} }

// Not is the opposite.
func (t Truth) Not() Truth { return Truth{t.May.Not(), t.Must.Not()} }

func (f *Formula) unless(unknown, holds smt.Bool) Truth {
	return Truth{f.And(holds, unknown.Not()), f.Or(holds, unknown)}
}

// All is the conjunction.
func (f *Formula) All(parts ...Truth) Truth {
	must, may := make([]smt.Bool, len(parts)), make([]smt.Bool, len(parts))
	for i, part := range parts {
		must[i], may[i] = part.Must, part.May
	}
	return Truth{f.And(must...), f.And(may...)}
}

// When is the implication.
func (f *Formula) When(condition smt.Bool, t Truth) Truth {
	return Truth{f.Implies(condition, t.Must), f.Implies(condition, t.May)}
}

func constant(b bool) smt.Bool {
	if b {
		return smt.True
	}
	return smt.False
}

// maybe is an arbitrary Boolean that can only hold under a condition.
func (f *Formula) maybe(condition smt.Bool) smt.Bool {
	if condition == smt.False {
		return smt.False
	}
	return f.And(condition, f.NewBool())
}

// spread says which nodes can be reached from some, along edges.
func (f *Formula) spread(reached []smt.Bool, edges [][]smt.Bool) []smt.Bool {
	for range len(reached) - 1 {
		next := make([]smt.Bool, len(reached))
		for to := range reached {
			ways := []smt.Bool{reached[to]}
			for from := range reached {
				if from != to {
					ways = append(ways, f.And(reached[from], edges[from][to]))
				}
			}
			next[to] = f.Or(ways...)
		}
		f.Spend(len(reached) * len(reached))
		if slices.Equal(next, reached) {
			break
		}
		reached = next
	}
	return reached
}
