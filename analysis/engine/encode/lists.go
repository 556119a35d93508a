package encode

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/solver/smt"
)

func presences(members []Member) []smt.Bool {
	present := make([]smt.Bool, len(members))
	for i, member := range members {
		present[i] = member.When
	}
	return present
}

func (e *Encoder) size(l *List) smt.Num { return e.Add(e.Count(presences(l.Members)...), l.Extra) }

func (e *Encoder) isOpen(l *List) smt.Bool { return e.positive(l.Extra) }

// objectsOf is the class of a collection type's members, or nil if they are no objects.
func objectsOf(t model.Type) *model.Class { return model.ObjectClass(model.MemberOf(t)) }

// nonEmpty says when a collection has a member. If its members are objects of a class, that is a choice.
func (e *Encoder) nonEmpty(v Value, class *model.Class, key string) smt.Bool {
	if class != nil && e.Scope.Open {
		e.choose(key, class, 1, e.known(v), e.isOpen(v.List), candidatesIn(v.Members))
	}
	return e.Or(e.Or(presences(v.Members)...), e.isOpen(v.List))
}

// known says when a value is defined and not unknown, so that its content means something.
func (e *Encoder) known(v Value) smt.Bool { return e.And(e.Defined(v), v.Unknown.Not()) }

func (l *List) before(i, j int) smt.Bool {
	if l.Before == nil || i == j {
		return constant(i < j)
	}
	return l.Before(i, j)
}

// with gives a list like another, of members that stand in the same places.
func (l *List) with(members []Member) *List {
	changed := *l
	changed.Members = members
	return &changed
}

func (e *Encoder) restricted(l *List, condition smt.Bool) *List {
	members := slices.Clone(l.Members)
	for i := range members {
		members[i].When = e.And(members[i].When, condition)
	}
	return l.with(members)
}

// flattened lines up several lists, which are in an order themselves. It does not look for repeats.
func (e *Encoder) flattened(kind model.Kind, lists []*List, before func(i, j int) smt.Bool) *List {
	flat := &List{Kind: kind}
	var outer, inner []int
	plain := before == nil
	for i, l := range lists {
		for j, member := range l.Members {
			if member.When != smt.False {
				flat.Members = append(flat.Members, member)
				outer = append(outer, i)
				inner = append(inner, j)
			}
		}
		flat.Extra = e.Add(flat.Extra, l.Extra)
		plain = plain && l.Before == nil
		flat.Unordered = flat.Unordered || l.Unordered && kind.Ordered()
	}
	e.spend(len(flat.Members))
	if !plain && kind.Ordered() {
		flat.Before = func(i, j int) smt.Bool {
			if outer[i] == outer[j] {
				return lists[outer[i]].before(inner[i], inner[j])
			}
			return (&List{Before: before}).before(outer[i], outer[j])
		}
	}
	return flat
}

func (e *Encoder) joined(kind model.Kind, lists ...*List) *List { return e.flattened(kind, lists, nil) }

// mergeAtoms leaves one member for each atom, ascending, before the members that are no atoms.
func (e *Encoder) mergeAtoms(members []Member) []Member {
	ways := map[int][]smt.Bool{}
	var atoms []int
	var merged, others []Member
	for _, member := range members {
		atom, isAtom := member.Value.AsAtom()
		if !isAtom {
			others = append(others, member)
			continue
		}
		if ways[atom] == nil {
			atoms = append(atoms, atom)
		}
		ways[atom] = append(ways[atom], member.When)
	}
	slices.Sort(atoms)
	for _, atom := range atoms {
		merged = append(merged, Member{e.Or(ways[atom]...), Atom(atom)})
	}
	return append(merged, others...)
}

// gather makes a collection of any members: it meets what List promises of them.
func (e *Encoder) gather(raw *List) Value {
	v := Value{Sort: CollectionSort}
	singles := make([]*List, len(raw.Members))
	for i, member := range raw.Members {
		value := member.Value
		v.Unknown = e.Or(v.Unknown, e.And(member.When, value.Unknown))
		v.Invalid = e.Or(v.Invalid, e.And(member.When, value.Invalid))
		value.Unknown, value.Invalid = smt.False, smt.False
		singles[i] = &List{Members: []Member{{member.When, value}}}
		if _, isAtom := value.AsAtom(); !isAtom && (value.Sort == ObjectSort || value.Sort == NoSort) {
			singles[i].Members = []Member{{e.And(member.When, value.Null), null}}
			for _, option := range value.Options {
				singles[i].Members = append(singles[i].Members, Member{e.And(member.When, option.When), Atom(option.Index)})
			}
		}
	}
	v.List = e.flattened(raw.Kind, singles, raw.Before)
	v.Extra = raw.Extra
	v.Unordered = raw.Unordered
	if raw.Kind.Unique() {
		distinct := e.distinct(v.List)
		v.List = distinct.List
		v.Unknown = e.Or(v.Unknown, distinct.Unknown)
	}
	return v
}

// distinct keeps the first of each run of equal members. It leaves Extra as it is.
func (e *Encoder) distinct(l *List) Value {
	members := slices.Clone(l.Members)
	if !l.Kind.Ordered() {
		members = e.mergeAtoms(members)
	}
	v := Value{Sort: CollectionSort}
	all := slices.Clone(members)
	for i, member := range all {
		if _, isAtom := member.Value.AsAtom(); isAtom && !l.Kind.Ordered() {
			continue
		}
		var repeats []smt.Bool
		for j, other := range all {
			if j == i || j > i && (l.Before == nil || !l.Kind.Ordered()) {
				continue
			}
			same := e.Equal(member.Value, other.Value)
			if same.Bool != smt.False && l.Kind.Ordered() {
				same.Bool = e.And(same.Bool, l.before(j, i))
			}
			repeats = append(repeats, e.And(other.When, same.Bool))
			v.Unknown = e.Or(v.Unknown, e.And(member.When, other.When, same.Unknown))
		}
		members[i].When = e.And(member.When, e.Or(repeats...).Not())
	}
	v.List = l.with(members)
	return v
}

// matches says, for each member, when it is there and equals a value. The result is unknown if that cannot be told.
func (e *Encoder) matches(l *List, sought Value) (found []smt.Bool, unsure smt.Bool) {
	found = make([]smt.Bool, len(l.Members))
	unsure = sought.Unknown
	for i, member := range l.Members {
		same := e.Equal(member.Value, sought)
		found[i] = e.And(member.When, same.Bool)
		unsure = e.Or(unsure, e.And(member.When, same.Unknown))
	}
	return found, unsure
}

// unseen says when a value could be among a collection's Extra members.
func (e *Encoder) unseen(l *List, sought Value) smt.Bool {
	if sought.Sort == ObjectSort || sought.Sort == NoSort {
		return e.And(e.isOpen(l), sought.Null)
	}
	return e.isOpen(l)
}

func (e *Encoder) includes(l *List, sought Value) Value {
	found, unsure := e.matches(l, sought)
	v := Boolean(e.Or(found...))
	v.Unknown = e.Or(unsure, e.And(v.Bool.Not(), e.unseen(l, sought)))
	return v
}

func (e *Encoder) count(l *List, sought Value) Value {
	found, unsure := e.matches(l, sought)
	v := number(e.Count(found...))
	v.Unknown = e.Or(unsure, e.unseen(l, sought))
	return v
}

// inOrder gives a list whose order is the one in which a collection is gone through: its own, or for a set or bag that of the values.
func (e *Encoder) inOrder(l *List) *List {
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
	ordered.Before = func(i, j int) smt.Bool { return e.precedes(members[i].Value, members[j].Value, i < j) }
	return &ordered
}

// precedes orders numbers, and objects, with null first. Objects go by name, and names are free, so any order of them is possible.
func (e *Encoder) precedes(a, b Value, onTie bool) smt.Bool {
	x, xIsAtom := a.AsAtom()
	y, yIsAtom := b.AsAtom()
	if xIsAtom && yIsAtom && x != y {
		scope := e.Scope
		class := scope.Atoms[x]
		if scope.InNameOrder[class] && class == scope.Atoms[y] && !scope.unborn[x] && !scope.unborn[y] {
			return constant(x < y)
		}
		return e.ranked(rankOf(e, e.atomRanks, x), rankOf(e, e.atomRanks, y), x < y)
	}
	return e.Ite(a.Null, e.Or(b.Null.Not(), constant(onTie)), e.And(b.Null.Not(), e.ranked(a.Num, b.Num, onTie)))
}

// places gives each member's position, from 0. unsure says when the order is not known.
func (e *Encoder) places(l *List) (positions []smt.Num, unsure smt.Bool) {
	unsure = e.isOpen(l)
	if l.Unordered {
		e.note(Approximation{What: "the order of some collections"})
		unsure = e.Or(unsure, e.AtLeast(2, presences(l.Members)...))
	}
	for i := range l.Members {
		var earlier []smt.Bool
		for j, other := range l.Members {
			e.spend(1)
			if other.When != smt.False {
				earlier = append(earlier, e.And(other.When, (&List{Before: l.knownOrder()}).before(j, i)))
			}
		}
		positions = append(positions, e.Count(earlier...))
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
func (e *Encoder) memberAt(l *List, position smt.Num, dialect model.Dialect) Value {
	positions, unsure := e.places(l)
	v := e.undefinedIf(smt.True, null, dialect)
	for i, member := range l.Members {
		v = e.Choose(e.And(member.When, e.Eq(positions[i], position)), member.Value, v)
	}
	v.Unknown = e.Or(v.Unknown, unsure)
	return v
}

func (e *Encoder) sameList(a, b *List) Value {
	same := Boolean(e.Eq(e.size(a), e.size(b)))
	var positions, otherPositions []smt.Num
	if a.Kind.Ordered() {
		var unsure, otherUnsure smt.Bool
		positions, unsure = e.places(a)
		otherPositions, otherUnsure = e.places(b)
		same.Unknown = e.Or(unsure, otherUnsure)
	}
	for i, member := range a.Members {
		found, unsure := e.matches(b, member.Value)
		agrees := e.Or(found...)
		switch {
		case a.Kind.Ordered():
			for j := range found {
				found[j] = e.And(found[j], e.Eq(positions[i], otherPositions[j]))
			}
			agrees = e.Or(found...)
		case !a.Kind.Unique():
			agrees = e.Eq(e.count(a, member.Value).Num, e.Count(found...))
		}
		same.Bool = e.And(same.Bool, e.Implies(member.When, agrees))
		same.Unknown = e.Or(same.Unknown, e.And(member.When, e.Or(unsure, e.unseen(b, member.Value), e.unseen(a, member.Value))))
	}
	if a != b {
		same.Unknown = e.Or(same.Unknown, e.And(same.Bool, e.isOpen(a)))
	}
	return same
}

// CountsSame says when the Extra of a list is known to count the same members as another.
func (e *Encoder) CountsSame(extra, other smt.Num) smt.Bool {
	if either, ok := e.alternatives[extra]; ok && extra != other {
		return e.Ite(either.condition, e.CountsSame(either.then, other), e.CountsSame(either.otherwise, other))
	}
	return constant(extra == other)
}
