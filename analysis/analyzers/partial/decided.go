package partial

import (
	"context"
	"slices"

	"umlls/analysis/engine/encode"
	"umlls/lang/core/uncertain"
	"umlls/solver/smt"
)

// Decided is an M, S or V that no concretization makes use of.
type Decided struct {
	Atom *uncertain.Atom
	Axis uncertain.Axis
	// Absent says that an M is decided the other way: the atom stands for nothing.
	Absent bool
	Core   Core
}

// Decided lists the annotations of a consistent model for which that is proved.
func (s Subject) Decided(ctx context.Context) (decided []Decided) {
	var suspects []Decided
	for _, atom := range s.Atoms {
		if atom.Is(uncertain.May) {
			suspects = append(suspects, Decided{Atom: atom, Absent: true})
		}
		for _, axis := range uncertain.Axes {
			if atom.Is(axis) {
				suspects = append(suspects, Decided{Atom: atom, Axis: axis})
			}
		}
	}
	if suspects == nil {
		return nil
	}
	// A narrow scope clears most of them cheaply.
	if q, err := s.newQuery(ctx, s.lay(width{members: 2, spare: 1}, nil), nil); err == nil {
		suspects = q.uncleared(suspects)
		if len(suspects) == 0 {
			return nil
		}
	}
	// There is room for two things of each atom, which shows any use of S or V.
	l := s.lay(width{members: 2, perLink: 2}, nil)
	l.scope.Open = !s.finite(nil)
	q, err := s.newQuery(ctx, l, nil)
	if err != nil || q.Narrowing() != nil {
		return nil
	}
	for _, suspect := range q.uncleared(suspects) {
		// Of an atom that is absent, the rest goes without saying.
		moot := slices.ContainsFunc(decided, func(d Decided) bool { return d.Absent && d.Atom == suspect.Atom })
		if !moot && ctx.Err() == nil && q.ask(q.refutes(suspect)) == smt.Unsat {
			// A core that was cut short is not minimal.
			suspect.Core = q.core()
			if ctx.Err() == nil {
				decided = append(decided, suspect)
			}
		}
	}
	return decided
}

// uncleared drops the suspects that some solution refutes.
func (q *query) uncleared(suspects []Decided) []Decided {
	q.solver.Limits.Conflicts = proofConflicts
	type key struct {
		atom   *uncertain.Atom
		axis   uncertain.Axis
		absent bool
	}
	facts := map[key]smt.Bool{}
	fact := func(d Decided) smt.Bool { return facts[key{d.Atom, d.Axis, d.Absent}] }
	for _, d := range suspects {
		facts[key{d.Atom, d.Axis, d.Absent}] = q.refutes(d)
	}
	for known := -1; known != len(suspects) && q.ctx.Err() == nil; {
		known = len(suspects)
		var ways []smt.Bool
		for _, d := range suspects {
			ways = append(ways, fact(d))
		}
		if q.ask(q.Or(ways...)) == smt.Sat {
			solution := q.solver.Model()
			suspects = slices.DeleteFunc(suspects, func(d Decided) bool { return solution.Bool(fact(d)) })
		}
	}
	return suspects
}

func (q *query) refutes(d Decided) smt.Bool {
	if d.Absent {
		return q.Or(q.nodeOf[d.Atom].whens()...)
	}
	return q.uses(q.nodeOf[d.Atom], d.Axis)
}

// uses says when an atom is absent, is several things, or shares a thing.
func (q *query) uses(n *node, axis uncertain.Axis) smt.Bool {
	switch axis {
	case uncertain.May:
		return q.Or(n.whens()...).Not()
	case uncertain.Set:
		return q.AtLeast(2, n.whens()...)
	}
	own := map[encode.Tuple]smt.Bool{}
	for _, l := range n.labels {
		own[l.Tuple] = l.when
	}
	var ways []smt.Bool
	for _, other := range q.nodes {
		for _, l := range other.labels {
			if mine, shared := own[l.Tuple]; shared && other != n {
				ways = append(ways, q.And(mine, l.when))
			}
		}
	}
	return q.Or(ways...)
}
