package encode

import (
	"fmt"
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/solver/smt"
)

// Known is a state of which everything is known, so that what reads it comes to a constant.
type Known struct {
	*State
	// Objects holds the object that each of its atoms is.
	Objects map[int]*value.Object
	atoms   map[*value.Object]int
	given   *state.State
}

// Know encodes a state. The scope must be Empty.
func (e *Encoder) Know(given *state.State) *Known {
	k := &Known{Objects: map[int]*value.Object{}, atoms: map[*value.Object]int{}, given: given}
	for _, object := range given.Objects() {
		atom := e.unbornAtom(fmt.Sprint("known ", object.ID), object.Class)
		k.Objects[atom], k.atoms[object] = object, atom
	}
	places := k.placesOfLinks(e)
	k.State = e.Initial.after("known", &change{
		is: func(atom int, class *model.Class, _ smt.Bool) smt.Bool {
			object := k.Objects[atom]
			return constant(object != nil && (class == nil || given.IsKindOf(object, class)))
		},
		get: k.get,
		stored: func(t Tuple, _ smt.Bool) smt.Bool {
			_, stored := places[t]
			return constant(stored)
		},
		rank: func(t Tuple, _ smt.Num) smt.Num { return e.Int(int64(places[t] - len(places))) },
	})
	for _, object := range given.Objects() {
		k.State = k.Enter(fmt.Sprint("known ", object.ID, "^"), smt.True, k.Value(object), given.MachineStates(object))
	}
	return k
}

// placesOfLinks numbers the links in the order of their making.
func (k *Known) placesOfLinks(e *Encoder) map[Tuple]int {
	places := map[Tuple]int{}
	for i, link := range k.given.AllLinks() {
		a := link.Association
		if a.Qualified() || a.Repeats() || len(a.Ends) > maxEnds {
			e.note(Approximation{At: a.At, What: "the given links of " + a.Name + ", which is qualified or repeats", Narrows: true})
			continue
		}
		t := Tuple{Association: a}
		for end, object := range link.Objects {
			t.Atoms[end] = int32(k.atoms[object])
		}
		places[t] = i
	}
	return places
}

func (k *Known) get(slot Slot, was Value) Value {
	object := k.Objects[slot.Atom]
	switch {
	case object == nil:
		return was
	case slot.Property.Association == nil:
		return k.Value(k.given.Living(k.given.Value(object, slot.Property)))
	}
	if link := k.given.LinkOf(object); link != nil {
		return k.Value(link.Objects[slot.Property.Index])
	}
	return was
}

// Value encodes a value whose objects are those of the state.
func (k *Known) Value(v value.Value) Value {
	e := k.encoder
	switch v := v.(type) {
	case *value.Object:
		if atom, there := k.atoms[v]; there {
			return Atom(atom)
		}
		return null
	case *value.Collection:
		list := &List{Kind: v.Kind}
		for _, member := range v.Members {
			list.Members = append(list.Members, Member{smt.True, k.Value(member)})
		}
		return e.Values.gather(list)
	case *value.Record:
		record := Value{Sort: RecordSort, Names: v.Names}
		if v.Class != nil {
			record.Of = v.Class
		}
		for _, part := range v.Values {
			record.Parts = append(record.Parts, k.Value(part))
		}
		return record
	}
	encoded, exact := e.Values.Constant(v)
	if !exact {
		e.note(Approximation{What: "the value " + value.Brief(v)})
	}
	return encoded
}

// Either gives the state of a closed scope that is one of some later ones, each under its condition, and else this one.
// No two conditions may hold together.
func (s *State) Either(name string, when []smt.Bool, later []*State) *State {
	e := s.encoder
	choose := func(was smt.Bool, read func(*State) smt.Bool) smt.Bool {
		now := was
		for i, other := range later {
			if is := read(other); is != was {
				now = e.Ite(when[i], is, now)
			}
		}
		return now
	}
	next := s.after(name, &change{
		is: func(atom int, class *model.Class, was smt.Bool) smt.Bool {
			return choose(was, func(other *State) smt.Bool { return other.Is(atom, class) })
		},
		stored: func(t Tuple, was smt.Bool) smt.Bool {
			return choose(was, func(other *State) smt.Bool { return other.Stored(t) })
		},
		get: func(slot Slot, was Value) Value {
			for i, other := range later {
				if other.sinceSlot(slot) != s.sinceSlot(slot) {
					was = e.Values.Choose(when[i], other.Get(slot.Atom, slot.Property), was)
				}
			}
			return was
		},
		rank: func(t Tuple, _ smt.Num) smt.Num {
			made := s.madeAt(t)
			for i, other := range later {
				made = e.IteNum(when[i], other.madeAt(t), made)
			}
			return made
		},
	})
	// A later link must come after those of them all.
	for _, other := range slices.DeleteFunc(slices.Clone(later), func(other *State) bool { return other.change == nil }) {
		next.change.depth = max(next.change.depth, other.change.depth+1)
	}
	return next
}
