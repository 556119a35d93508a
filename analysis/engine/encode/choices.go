package encode

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// choice is a place where an open formula picks some objects: the partners of an
// atom, or a member that meets a condition.
//
// A proof may map any objects of a state to the atoms. So once atoms are set
// aside for a choice, the objects that it picks can be taken to be inside the
// scope, where the constraints reach them. This is sound because a choice's key
// names only older atoms: the objects can be mapped choice by choice.
type choice struct {
	key     string
	class   *model.Class
	count   int
	outside smt.Bool
}

// candidate is an atom that a choice may pick.
type candidate struct {
	atom  int
	truth Truth
}

// candidatesIn lists a collection's members. One that is no atom stands for itself, as atom -1.
func candidatesIn(members []Member) []candidate {
	candidates := make([]candidate, len(members))
	for i, member := range members {
		candidates[i] = candidate{-1, Certainly(member.When)}
		if atom, ok := member.Value.AsAtom(); ok {
			candidates[i].atom = atom
		}
	}
	return candidates
}

// choose notes a choice of count objects among some candidates and, if outside holds, some outside. It is
// made only where meant holds. A pinned choice picks among the atoms up to its own, so that
// it cannot escape to newer ones, whose own choices are not pinned yet. An empty key is never pinned.
func (e *Encoder) choose(key string, class *model.Class, count int, meant, outside smt.Bool, candidates []candidate) {
	if key == "" || outside == smt.False || e.chosen[key] {
		return
	}
	e.chosen[key] = true
	limit, pinned := e.Scope.pinned[key]
	var older []smt.Bool
	elsewhere := []smt.Bool{outside}
	for _, c := range candidates {
		if c.atom < limit || e.Scope.unborn[c.atom] {
			older = append(older, c.truth.May)
		} else {
			elsewhere = append(elsewhere, c.truth.Must)
		}
	}
	if pinned {
		e.Assume(e.Implies(e.And(meant, e.Or(elsewhere...)), e.AtLeast(count, older...)))
		return
	}
	older = append(older, elsewhere[1:]...)
	e.choices = append(e.choices, choice{key, class, count, e.And(meant, outside, e.AtLeast(count, older...).Not())})
}

// Refine sets atoms aside for each choice that a model of an open formula made outside, while the
// scope stays within a size. It reports whether it did: then the same formula, encoded anew, is tighter.
func (e *Encoder) Refine(found *smt.Model, maxAtoms int) bool {
	scope := e.Scope
	grown := false
	for _, c := range e.choices {
		if !found.Bool(c.outside) {
			continue
		}
		more := slices.Repeat(Hosts(c.class, scope.Mixins), c.count)
		if len(scope.Atoms)+len(more) > maxAtoms {
			continue
		}
		if scope.pinned == nil {
			scope.pinned = map[string]int{}
		}
		scope.Atoms = append(scope.Atoms, more...)
		grown = true
		scope.pinned[c.key] = len(scope.Atoms)
	}
	return grown
}

// beyond is a fresh count of things outside the scope. In a closed scope there are none.
func (e *Encoder) beyond() smt.Num {
	if !e.Scope.Open {
		return zero
	}
	count := e.NewInt()
	e.Assume(e.Le(zero, count))
	return count
}

// someOf is a fresh count between none and all of a count.
func (e *Encoder) someOf(all smt.Num) smt.Num {
	if all == zero {
		return zero
	}
	some := e.beyond()
	e.Assume(e.Le(some, all))
	return some
}

// asMany is a count of other things that equals a count. A term must tell which members it counts.
func (e *Encoder) asMany(count smt.Num) smt.Num {
	if count == zero {
		return zero
	}
	other := e.NewInt()
	e.Assume(e.Eq(other, count))
	return other
}

var zero smt.Num

func (e *Encoder) positive(count smt.Num) smt.Bool { return e.Lt(zero, count) }

// maybe is an arbitrary Boolean that can only hold under a condition.
func (e *Encoder) maybe(condition smt.Bool) smt.Bool {
	if condition == smt.False {
		return smt.False
	}
	return e.And(condition, e.NewBool())
}
