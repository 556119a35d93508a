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

// Size counts the members of a list, inside the scope and outside.
func (al *Algebra) Size(l *List) smt.Num { return al.Add(al.Count(presences(l.Members)...), l.Extra) }

func (al *Algebra) isOpen(l *List) smt.Bool { return al.positive(l.Extra) }

// objectsOf is the class of a collection type's members, or nil if they are no objects.
func objectsOf(t model.Type) *model.Class { return model.ObjectClass(model.MemberOf(t)) }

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

func (al *Algebra) restricted(l *List, condition smt.Bool) *List {
	members := slices.Clone(l.Members)
	for i := range members {
		members[i].When = al.And(members[i].When, condition)
	}
	return l.with(members)
}

// flattened lines up several lists, which are in an order themselves. It does not look for repeats.
func (al *Algebra) flattened(kind model.Kind, lists []*List, before func(i, j int) smt.Bool) *List {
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
		flat.Extra = al.Add(flat.Extra, l.Extra)
		plain = plain && l.Before == nil
		flat.Unordered = flat.Unordered || l.Unordered && kind.Ordered()
	}
	al.Spend(len(flat.Members))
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

func (al *Algebra) joined(kind model.Kind, lists ...*List) *List {
	return al.flattened(kind, lists, nil)
}

// mergeAtoms leaves one member for each atom, ascending, before the members that are no atoms.
func (al *Algebra) mergeAtoms(members []Member) []Member {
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
		merged = append(merged, Member{al.Or(ways[atom]...), Atom(atom)})
	}
	return append(merged, others...)
}

// gather makes a collection of any members: it meets what List promises of them.
func (al *Algebra) gather(raw *List) Value {
	v := Value{Sort: CollectionSort}
	singles := make([]*List, len(raw.Members))
	for i, member := range raw.Members {
		value := member.Value
		v.Unknown = al.Or(v.Unknown, al.And(member.When, value.Unknown))
		v.Invalid = al.Or(v.Invalid, al.And(member.When, value.Invalid))
		value.Unknown, value.Invalid = smt.False, smt.False
		singles[i] = &List{Members: []Member{{member.When, value}}}
		if _, isAtom := value.AsAtom(); !isAtom && (value.Sort == ObjectSort || value.Sort == NoSort) {
			singles[i].Members = []Member{{al.And(member.When, value.Null), null}}
			for _, option := range value.Options {
				singles[i].Members = append(singles[i].Members, Member{al.And(member.When, option.When), Atom(option.Index)})
			}
		}
	}
	v.List = al.flattened(raw.Kind, singles, raw.Before)
	v.Extra = raw.Extra
	v.Unordered = raw.Unordered
	if raw.Kind.Unique() {
		distinct := al.distinct(v.List)
		v.List = distinct.List
		v.Unknown = al.Or(v.Unknown, distinct.Unknown)
	}
	return v
}

// distinct keeps the first of each run of equal members. It leaves Extra as it is.
func (al *Algebra) distinct(l *List) Value {
	members := slices.Clone(l.Members)
	if !l.Kind.Ordered() {
		members = al.mergeAtoms(members)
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
			same := al.Equal(member.Value, other.Value)
			if same.Bool != smt.False && l.Kind.Ordered() {
				same.Bool = al.And(same.Bool, l.before(j, i))
			}
			repeats = append(repeats, al.And(other.When, same.Bool))
			v.Unknown = al.Or(v.Unknown, al.And(member.When, other.When, same.Unknown))
		}
		members[i].When = al.And(member.When, al.Or(repeats...).Not())
	}
	v.List = l.with(members)
	return v
}

// matches says, for each member, when it is there and equals a value. The result is unknown if that cannot be told.
func (al *Algebra) matches(l *List, sought Value) (found []smt.Bool, unsure smt.Bool) {
	found = make([]smt.Bool, len(l.Members))
	unsure = sought.Unknown
	for i, member := range l.Members {
		same := al.Equal(member.Value, sought)
		found[i] = al.And(member.When, same.Bool)
		unsure = al.Or(unsure, al.And(member.When, same.Unknown))
	}
	return found, unsure
}

// unseen says when a value could be among a collection's Extra members.
func (al *Algebra) unseen(l *List, sought Value) smt.Bool {
	if sought.Sort == ObjectSort || sought.Sort == NoSort {
		return al.And(al.isOpen(l), sought.Null, constant(!al.counts.ofObjects[l.Extra]))
	}
	return al.isOpen(l)
}

func (al *Algebra) includes(l *List, sought Value) Value {
	found, unsure := al.matches(l, sought)
	v := Boolean(al.Or(found...))
	v.Unknown = al.Or(unsure, al.And(v.Bool.Not(), al.unseen(l, sought)))
	return v
}

func (al *Algebra) count(l *List, sought Value) Value {
	found, unsure := al.matches(l, sought)
	v := number(al.Count(found...))
	v.Unknown = al.Or(unsure, al.unseen(l, sought))
	return v
}

func (al *Algebra) sameList(a, b *List) Value {
	asMany := al.Eq(al.Size(a), al.Size(b))
	same := Boolean(asMany)
	var positions, otherPositions []smt.Num
	if a.Kind.Ordered() {
		var unsure, otherUnsure smt.Bool
		positions, unsure = al.places(a)
		otherPositions, otherUnsure = al.places(b)
		same.Unknown = al.Or(unsure, otherUnsure)
	}
	for i, member := range a.Members {
		found, unsure := al.matches(b, member.Value)
		agrees := al.Or(found...)
		switch {
		case a.Kind.Ordered():
			for j := range found {
				found[j] = al.And(found[j], al.Eq(positions[i], otherPositions[j]))
			}
			agrees = al.Or(found...)
		case !a.Kind.Unique():
			agrees = al.Eq(al.count(a, member.Value).Num, al.Count(found...))
		}
		same.Bool = al.And(same.Bool, al.Implies(member.When, agrees))
		same.Unknown = al.Or(same.Unknown, al.And(member.When, al.Or(unsure, al.unseen(b, member.Value), al.unseen(a, member.Value))))
	}
	if a != b {
		same.Unknown = al.Or(same.Unknown, al.And(same.Bool, al.isOpen(a), al.CountsSame(a.Extra, b.Extra).Not()))
	}
	// Lists of different sizes differ, whatever their members are.
	same.Unknown = al.And(same.Unknown, asMany)
	return same
}

// CountsSame says when the Extra of a list is known to count the same members as another.
func (al *Algebra) CountsSame(extra, other smt.Num) smt.Bool {
	if either, ok := al.counts.alternatives[extra]; ok && extra != other {
		return al.Ite(either.condition, al.CountsSame(either.then, other), al.CountsSame(either.otherwise, other))
	}
	if _, ok := al.counts.alternatives[other]; ok && extra != other {
		return al.CountsSame(other, extra)
	}
	return constant(extra == other)
}

// relabelled gives the same members in the same order as a collection of another kind.
func (al *Algebra) relabelled(v Value, kind model.Kind) Value {
	if v.Sort == CollectionSort && v.Kind != kind {
		list := *v.List
		list.Kind = kind
		list.Unordered = list.Unordered || kind.Ordered() && !v.Kind.Ordered()
		v.List = &list
	}
	return v
}

// converted gives a collection's members as one of another kind.
func (al *Algebra) converted(l *List, kind model.Kind) Value {
	changed := *l
	if kind.Ordered() {
		changed = *al.inOrder(l)
	} else {
		changed.Before = nil
		changed.Unordered = false
	}
	changed.Kind = kind
	if !kind.Unique() || l.Kind.Unique() {
		return Value{Sort: CollectionSort, List: &changed}
	}
	// Members outside may repeat each other or, unless they are objects, one inside.
	changed.Extra = al.counts.someOf(l.Extra)
	al.Assume(al.Implies(al.isOpen(l), al.Or(append(presences(l.Members), al.isOpen(&changed))...)))
	return al.distinct(&changed)
}

func (al *Algebra) union(kind model.Kind, lists ...*List) Value {
	return al.converted(al.joined(model.KindOf(kind.Ordered(), false), lists...), kind)
}

// bagIntersection keeps the nth of some equal members if the other bag has n of them.
func (al *Algebra) bagIntersection(l, other *List) Value {
	v := Value{Sort: CollectionSort, List: &List{Kind: model.Bag}, Unknown: al.Or(al.isOpen(l), al.isOpen(other))}
	for i, member := range l.Members {
		earlier := al.count(&List{Members: l.Members[:i]}, member.Value)
		theirs := al.count(other, member.Value)
		v.Members = append(v.Members, Member{al.And(member.When, al.Lt(earlier.Num, theirs.Num)), member.Value})
		v.Unknown = al.Or(v.Unknown, al.And(member.When, al.Or(earlier.Unknown, theirs.Unknown)))
	}
	return v
}

func (al *Algebra) excluding(l *List, unwanted Value) Value {
	found, unsure := al.matches(l, unwanted)
	members := slices.Clone(l.Members)
	for i := range members {
		members[i].When = al.And(members[i].When, found[i].Not())
	}
	v := Value{Sort: CollectionSort, List: l.with(members), Unknown: unsure}
	v.Extra = al.counts.choose(al.unseen(l, unwanted), al.counts.someOf(l.Extra), l.Extra)
	return v
}
