package encode

import (
	"fmt"
	"iter"
	"slices"

	"umlls/analysis/engine/eval"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// State is a state over an encoder's scope.
type State struct {
	encoder *Encoder
	// Name tells the state's choices from those of other states. It must be the same in every refinement.
	Name string
	// change is nil in the initial state.
	change *change

	// The rest remembers what has been worked out.
	partners map[Slot]Value // by the end at which the atom stands
	results  map[inlining]Value
}

// Extent is the set of a class's objects.
func (s *State) Extent(class *model.Class) Value {
	e := s.encoder
	list := &List{Kind: model.Set, Extra: e.counts.objects(s.outside(class))}
	for _, atom := range e.Could(class) {
		list.Members = append(list.Members, Member{s.Is(atom, class), Atom(atom)})
	}
	e.Spend(len(list.Members))
	return Value{Sort: CollectionSort, List: list}
}

// Inhabited says when a class has an object.
func (s *State) Inhabited(class *model.Class) smt.Bool {
	extent := s.Extent(class)
	return s.encoder.OCL.nonEmpty(extent, class, fmt.Sprintf("%s:%p", s.Name, class))
}

// Pair is the tuple with an atom at one end of a binary association, and another at the other.
func Pair(near *model.Property, atom, partner int) Tuple {
	t := Tuple{Association: near.Association}
	t.Atoms[near.Index], t.Atoms[1-near.Index] = int32(atom), int32(partner)
	return t
}

// Tuples yields every tuple of an association, or with an end those that have an atom there.
func (e *Encoder) Tuples(a *model.Association, at *model.Property, atom int) iter.Seq[Tuple] {
	lists := make([][]int, len(a.Ends))
	for i, end := range a.Ends {
		lists[i] = e.Could(end.Class())
		if end == at {
			lists[i] = []int{atom}
		}
	}
	return func(yield func(Tuple) bool) {
		if len(a.Ends) > maxEnds {
			e.note(Approximation{At: a.At, What: fmt.Sprintf("an association with more than %d ends", maxEnds), Narrows: true})
			return
		}
		for atoms := range eval.Combinations(lists) {
			t := Tuple{Association: a}
			for i, atom := range atoms {
				t.Atoms[i] = int32(atom)
			}
			e.Spend(1)
			if !yield(t) {
				return
			}
		}
	}
}

// Linked says whether a link is in an association: stored, derived, or through a more special one.
func (s *State) Linked(t Tuple) Value {
	e := s.encoder
	if t.Association.Simple() {
		return Boolean(s.Stored(t))
	}
	views := remembered(&e.sources, t.Association, t.Association.Sources)
	linked := Boolean(smt.False)
	for _, view := range views {
		own := Tuple{Association: view.Association}
		fits := smt.True
		for general, special := range view.Ends {
			own.Atoms[special] = t.Atoms[general]
			fits = e.And(fits, s.Is(int(t.Atoms[general]), view.Association.Ends[special].Class()))
		}
		switch derived := view.Association.DerivedEnd(); {
		case fits == smt.False:
		case derived == nil:
			linked.Bool = e.Or(linked.Bool, s.Stored(own))
		default:
			found := s.derivedLink(own, derived)
			linked.Bool = e.Or(linked.Bool, e.And(fits, found.Bool))
			linked.Unknown = e.Or(linked.Unknown, e.And(fits, found.Unknown))
		}
	}
	return linked
}

func (s *State) derivedLink(t Tuple, derived *model.Property) Value {
	e := s.encoder
	var others []Value
	for i := range t.Association.Ends {
		if i != derived.Index {
			others = append(others, Atom(int(t.Atoms[i])))
		}
	}
	targets := e.OCL.inline(derived.Derive, s, nil, "", others)
	target := Atom(int(t.Atoms[derived.Index]))
	found := e.Values.Equal(targets, target)
	if targets.Sort == CollectionSort {
		found = e.Values.propagateUnknown(e.Values.includes(targets.List, target), targets)
	}
	found.Bool = e.And(found.Bool, e.Values.Defined(targets))
	return found
}

// Partners is the set of objects that an atom at one end of a binary association is linked to.
func (s *State) Partners(atom int, near *model.Property) Value {
	if a := near.Association; a.Repeats() && !FollowsRepeats(a) {
		s.encoder.noteRepeats(a)
	}
	if near.Association.Simple() {
		s = s.sinceLinks(near.Association)
	}
	if known, ok := s.partners[Slot{atom, near}]; ok {
		return known
	}
	e := s.encoder
	far := near.Opposite()
	list := &List{Kind: model.KindOf(far.Ordered, !far.Repeats()), Extra: e.counts.objects(s.outsidePartners(atom, near))}
	v := Value{Sort: CollectionSort, List: list}
	var tuples []Tuple
	for _, partner := range e.Could(far.Class()) {
		links := []Tuple{Pair(near, atom, partner)}
		if far.Repeats() {
			links = s.Copies(links[0])
			v.Unknown = e.Or(v.Unknown, e.MoreCopies(links[0]))
		}
		for _, t := range links {
			if linked := s.Linked(t); linked.Bool != smt.False || linked.Unknown != smt.False {
				list.Members = append(list.Members, Member{linked.Bool, Atom(partner)})
				tuples = append(tuples, t)
				v.Unknown = e.Or(v.Unknown, linked.Unknown)
			}
		}
	}
	list.Unordered = far.Ordered && !near.Association.Simple()
	if far.Ordered {
		list.Before = func(i, j int) smt.Bool { return s.insertedBefore(tuples[i], tuples[j], i < j) }
	}
	if e.Scope.Open && (s == e.Initial || s.change.picksPartners) {
		// With as many inside as there can be at all, none is left outside.
		count := max(1, min(far.Multiplicity.Lower(), maxPinned))
		if upper := far.Multiplicity.Upper(); upper <= maxPinned {
			count = max(1, upper)
		}
		key := fmt.Sprintf("%s%d>%p", s.Name, atom, near)
		e.choices.add(key, far.Class(), count, v.Unknown.Not(), e.positive(list.Extra), candidatesIn(list.Members))
	}
	if s.partners == nil {
		s.partners = map[Slot]Value{}
	}
	s.partners[Slot{atom, near}] = v
	return v
}

// insertedBefore says when one link comes before another at an ordered end. Those of the initial state are in any order.
func (s *State) insertedBefore(a, b Tuple, onTie bool) smt.Bool {
	e := s.encoder
	rank := func(t Tuple) smt.Num { return remembered(&e.linkRanks, t, e.NewInt) }
	first, second := s.madeAt(a), s.madeAt(b)
	return e.Ite(e.Eq(first, second), e.ranked(rank(a), rank(b), onTie), e.Lt(first, second))
}

// maxPinned is the most atoms that are set aside for one atom's partners.
const maxPinned = 3

// LinkEnd is the object at one end of the link that an atom of an association class is.
func (s *State) LinkEnd(atom, end int) Value {
	e := s.encoder
	own := e.Scope.Atoms[atom].Association
	if own == nil {
		return null
	}
	e.tieLinkObjects(own)
	return s.Get(atom, own.Ends[end])
}

// TieAllLinkObjects gives each atom of an association class its link, even if no formula reads one.
func (e *Encoder) TieAllLinkObjects() {
	for _, class := range e.Scope.Atoms {
		if class.Association != nil {
			e.tieLinkObjects(class.Association)
		}
	}
}

// tieLinkObjects assumes that the objects of an association class and its links are the same things.
func (e *Encoder) tieLinkObjects(a *model.Association) {
	if e.tiedToLink[a] {
		return
	}
	e.tiedToLink[a] = true
	own := slices.DeleteFunc(slices.Clone(e.Could(a.Class)), func(atom int) bool { return e.Scope.Atoms[atom] != a.Class })
	ends := make([][]Value, len(own))
	for k, atom := range own {
		for _, end := range a.Ends {
			object := e.initialSlot(Slot{atom, end})
			e.Assume(e.Iff(object.Null, e.exists[atom].Not()))
			ends[k] = append(ends[k], object)
		}
	}
	qualified := a.Qualified()
	for t := range e.Tuples(a, nil, 0) {
		link := e.initialLink(t)
		objects := make([]smt.Bool, len(own))
		for k := range own {
			objects[k] = smt.True
			for i, object := range ends[k] {
				objects[k] = e.And(objects[k], object.Is(int(t.Atoms[i])))
			}
		}
		e.Assume(e.Implies(e.Or(objects...), link), e.Implies(link, e.Or(append(objects, e.positive(e.Outside(a.Class)))...)))
		if qualified && !e.Scope.Open {
			e.key(t, 0)
		}
		if !qualified || !e.Scope.Open {
			e.Assume(e.AtMost(1, objects...))
		}
	}
}

// maxEnds is the most ends that an encoded association can have.
const maxEnds = 6

// Tuple is one atom for each end of an association.
type Tuple struct {
	Association *model.Association
	Atoms       [maxEnds]int32
	// Copy tells apart the links between the same objects, where an association repeats. Each needs the one before it.
	Copy int32
}

// Slot is a property of an atom.
type Slot struct {
	Atom     int
	Property *model.Property
}
