package encode

import (
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// Where an end is not unique, the same objects can be linked several times. Each such link is a Tuple of its own, up to
// a number of copies. In an open scope there may be more, and what holds them all is then unknown.

// FollowsRepeats reports whether an association can link the same objects more than once, and a formula can say how often.
func FollowsRepeats(a *model.Association) bool {
	return a.Repeats() && len(a.Ends) == 2 && a.Class == nil && a.Simple() && len(a.Subsetters) == 0 && !a.Qualified()
}

func (e *Encoder) noteRepeats(a *model.Association) {
	e.note(Approximation{At: a.At, What: "several links of " + a.Name + " between the same objects", Narrows: true})
}

// maxOpenCopies is the most links between two atoms that an open scope tells apart.
const maxOpenCopies = 8

// initialCopies is how many links of an association two atoms can have at first.
func (e *Encoder) initialCopies(a *model.Association) int {
	if !FollowsRepeats(a) {
		return 1
	}
	lower, upper := 0, maxValues
	for _, end := range a.Ends {
		if end.Repeats() {
			lower = max(lower, lowerBound(end.Multiplicity))
		}
		if end.Repeats() && end.Multiplicity.Upper() != model.Many {
			upper = min(upper, end.Multiplicity.Upper())
		}
	}
	if e.Scope.Open && upper < maxOpenCopies {
		// One too many shows that there are no more in a valid state.
		return upper + 1
	}
	if e.Scope.Open {
		return 2
	}
	return max(1, min(lower+e.Scope.Values, upper+1))
}

// initialCopy says when the initial state can have a further link between the same objects.
func (e *Encoder) initialCopy(t Tuple) smt.Bool {
	if int(t.Copy) >= e.initialCopies(t.Association) {
		return smt.False
	}
	t.Copy--
	return e.initialLink(t)
}

// Copies lists a link with all that may repeat it in a state.
func (s *State) Copies(t Tuple) []Tuple {
	count := s.encoder.initialCopies(t.Association)
	if FollowsRepeats(t.Association) {
		for c := s.sinceLinks(t.Association).change; c != nil; c = c.earlier.sinceLinks(t.Association).change {
			count++
		}
	}
	copies := make([]Tuple, count)
	for i := range copies {
		copies[i] = t
		copies[i].Copy = int32(i)
	}
	return copies
}

// MoreCopies says when a link may be repeated more often than an open scope tells apart.
func (e *Encoder) MoreCopies(t Tuple) smt.Bool {
	if !e.Scope.Open || !FollowsRepeats(t.Association) {
		return smt.False
	}
	t.Copy = int32(e.initialCopies(t.Association) - 1)
	return e.initialLink(t)
}

// Repeat gives the state with one more link between some objects or, with remove, one less.
func (s *State) Repeat(name string, a *model.Association, remove bool, which func(Tuple) smt.Bool) *State {
	e := s.encoder
	return s.after(name, &change{association: a, stored: func(t Tuple, was smt.Bool) smt.Bool {
		next := t
		if remove {
			next.Copy++
			return e.And(was, e.Or(which(t).Not(), s.Stored(next)))
		}
		if t.Copy == 0 {
			return e.Or(was, which(t))
		}
		next.Copy--
		return e.Or(was, e.And(which(t), s.Stored(next)))
	}})
}
