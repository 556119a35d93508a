package encode

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// inOrder gives a list whose order is the one in which a collection is gone through: its own, or for a set or bag that of the values.
func (al *Algebra) inOrder(l *List) *List {
	if l.Kind.Ordered() {
		return l
	}
	ordered := *l
	members := l.Members
	first := Value{}
	for _, member := range members {
		if sort := member.Value.Sort; sort != NoSort {
			ordered.Unordered = ordered.Unordered || sort != NumberSort && sort != ObjectSort || first.Sort != NoSort && first.Sort != sort
			first = member.Value
		}
	}
	ordered.Before = func(i, j int) smt.Bool { return al.precedes(members[i].Value, members[j].Value, i < j) }
	return &ordered
}

// precedes orders numbers, and objects, with null first. Objects go by name, and names are free, so any order of them is possible.
func (al *Algebra) precedes(a, b Value, onTie bool) smt.Bool {
	x, xIsAtom := a.AsAtom()
	y, yIsAtom := b.AsAtom()
	if xIsAtom && yIsAtom && x != y {
		scope := al.scope
		class := scope.Atoms[x]
		if scope.InNameOrder[class] && class == scope.Atoms[y] && !scope.unborn[x] && !scope.unborn[y] {
			return constant(x < y)
		}
		rank := func(atom int) smt.Num { return remembered(&al.atomRanks, atom, al.NewInt) }
		return al.ranked(rank(x), rank(y), x < y)
	}
	return al.Ite(a.Null, al.Or(b.Null.Not(), constant(onTie)), al.And(b.Null.Not(), al.ranked(a.Num, b.Num, onTie)))
}

// places gives each member's position, from 0. unsure says when the order is not known.
func (al *Algebra) places(l *List) (positions []smt.Num, unsure smt.Bool) {
	unsure = al.isOpen(l)
	if l.Unordered {
		al.note(Approximation{What: "the order of some collections"})
		unsure = al.Or(unsure, al.AtLeast(2, presences(l.Members)...))
	}
	for i := range l.Members {
		var earlier []smt.Bool
		for j, other := range l.Members {
			al.Spend(1)
			if other.When != smt.False {
				earlier = append(earlier, al.And(other.When, (&List{Before: l.knownOrder()}).before(j, i)))
			}
		}
		positions = append(positions, al.Count(earlier...))
	}
	return positions, unsure
}

func (l *List) knownOrder() func(i, j int) smt.Bool {
	if l.Unordered {
		return nil
	}
	return l.Before
}

// memberAt is the member at a position that counts from 0, or undefined.
func (al *Algebra) memberAt(l *List, position smt.Num, dialect model.Dialect) Value {
	positions, unsure := al.places(l)
	v := al.undefinedIf(smt.True, null, dialect)
	for i, member := range l.Members {
		v = al.Choose(al.And(member.When, al.Eq(positions[i], position)), member.Value, v)
	}
	v.Unknown = al.Or(v.Unknown, unsure)
	return v
}

// between keeps the members from one position up to another.
func (al *Algebra) between(l *List, positions []smt.Num, from, to smt.Num) *List {
	members := slices.Clone(l.Members)
	for i := range members {
		members[i].When = al.And(members[i].When, al.Le(from, positions[i]), al.Lt(positions[i], to))
	}
	return l.with(members)
}

// inListOrder reports whether a list's members are constant numbers or atoms that are sure to ascend.
func (al *Algebra) inListOrder(l *List) bool {
	for i := 1; i < len(l.Members); i++ {
		_, isAtom := l.Members[i].Value.AsAtom()
		ordered := l.Members[i].Value.Sort == NumberSort || isAtom && al.scope.InNameOrder != nil
		if !ordered || l.before(i-1, i) != smt.True {
			return false
		}
	}
	return true
}

// Rounds lists what a loop over a collection goes through, in order. unsure says when that is not all, or the order is not known.
func (al *Algebra) Rounds(l *List) (rounds []Member, unsure smt.Bool) {
	l = al.inOrder(l)
	if len(l.Members) < 2 || al.scope.AnyOrder || !l.Unordered && (l.Before == nil || al.inListOrder(l)) {
		return l.Members, al.isOpen(l)
	}
	positions, unsure := al.places(l)
	for i := range l.Members {
		var v Value
		for j, member := range l.Members {
			v = al.Choose(al.And(member.When, al.Eq(positions[j], al.Int(int64(i)))), member.Value, v)
		}
		rounds = append(rounds, Member{al.AtLeast(i+1, presences(l.Members)...), v})
	}
	return rounds, unsure
}
