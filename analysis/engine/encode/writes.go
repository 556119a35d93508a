package encode

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// change is how a state differs from the one before it. Each function maps what held then to what holds
// now, and is nil if that sort of thing stays as it was. So a write costs nothing until something reads it.
type change struct {
	earlier *State
	// only, attribute and association narrow what the functions are asked about. Nil stands for all.
	only        []Option
	attribute   *model.Property
	association *model.Association
	// destroyed holds the atoms that it destroys, and setsOutside says that it gives objects outside other values for attribute.
	destroyed        map[int]smt.Bool
	setsOutside      bool
	destroyedOutside *DestroyedOutside
	// madeOutside counts the objects outside that it makes, by their own classes.
	madeOutside map[*model.Class]smt.Num
	// rank, if set, gives the place of each link at an ordered end.
	rank func(t Tuple, was smt.Num) smt.Num
	// picksPartners says that, as in the initial state, it is a choice which partners an atom has.
	picksPartners bool

	is      func(atom int, class *model.Class, was smt.Bool) smt.Bool
	get     func(slot Slot, was Value) Value
	stored  func(t Tuple, was smt.Bool) smt.Bool
	outside func(slot Slot, was smt.Num) smt.Num

	// depth counts the changes since the initial state.
	depth    int
	kinds    map[kind]smt.Bool
	values   map[Slot]Value
	links    map[Tuple]smt.Bool
	ranks    map[Tuple]smt.Num
	outsides map[Slot]smt.Num
	// survivors and linkObjects count what destroyedOutside leaves.
	survivors   map[*model.Class]smt.Num
	linkObjects map[Slot]smt.Num
}

type kind struct {
	atom  int
	class *model.Class
}

func (s *State) after(name string, c *change) *State {
	s.encoder.Spend(4)
	c.earlier = s
	c.depth = 1
	if s.change != nil {
		c.depth += s.change.depth
	}
	return &State{encoder: s.encoder, Name: name, change: c}
}

// Named gives the same state under another name.
func (s *State) Named(name string) *State { return s.after(name, &change{}) }

func (c *change) concerns(atom int) bool {
	return c.only == nil || Value{Options: c.only}.Is(atom) != smt.False
}

// alters reports whether a change can make, destroy or classify an object of a class.
func (c *change) alters(class *model.Class) bool {
	if c.is == nil {
		return false
	}
	if c.destroysOutside(class) || c.makesOutside(class) {
		return true
	}
	return slices.ContainsFunc(c.earlier.encoder.Could(class), func(atom int) bool {
		return c.concerns(atom) && (c.destroyed == nil || c.destroyed[atom] != smt.False)
	})
}

// since is the state right after the last change that matters, or the initial one.
func (s *State) since(matters func(*change) bool) *State {
	for s.change != nil && !matters(s.change) {
		s = s.change.earlier
	}
	return s
}

func (s *State) sinceLinks(a *model.Association) *State {
	return s.since(func(c *change) bool { return c.stored != nil && (c.association == nil || c.association == a) })
}

// Is says when an atom is an object of a class or, if that is nil, an object at all.
func (s *State) Is(atom int, class *model.Class) smt.Bool {
	c := s.since(func(c *change) bool { return c.is != nil && c.concerns(atom) }).change
	if c == nil {
		return s.encoder.initiallyIs(atom, class)
	}
	return remembered(&c.kinds, kind{atom, class}, func() smt.Bool { return c.is(atom, class, c.earlier.Is(atom, class)) })
}

func (s *State) sinceSlot(slot Slot) *State {
	return s.since(func(c *change) bool {
		return c.get != nil && (c.attribute == nil || c.attribute == slot.Property) && c.concerns(slot.Atom)
	})
}

// Get is the value that an atom stores for an attribute.
func (s *State) Get(atom int, attribute *model.Property) Value {
	slot := Slot{atom, attribute}
	switch c := s.sinceSlot(slot).change; {
	case c != nil:
		return remembered(&c.values, slot, func() Value { return c.get(slot, c.earlier.Get(atom, attribute)) })
	case s.encoder.Scope.unborn[atom]:
		return Unset(attribute)
	}
	return s.encoder.initialSlot(slot)
}

// Stored says when the state stores a link.
func (s *State) Stored(t Tuple) smt.Bool {
	if c := s.sinceLinks(t.Association).change; c != nil {
		return remembered(&c.links, t, func() smt.Bool { return c.stored(t, c.earlier.Stored(t)) })
	}
	if t.Association.Class != nil {
		s.encoder.tieLinkObjects(t.Association)
	}
	return s.encoder.initialLink(t)
}

// outsidePartners counts an atom's partners outside the scope.
func (s *State) outsidePartners(atom int, near *model.Property) smt.Num {
	e := s.encoder
	slot := Slot{atom, near}
	switch {
	case !e.Scope.Open || s.change == nil && e.Scope.unborn[atom]:
		return zero
	case s.change == nil:
		return e.outsidePartners(atom, near)
	case !near.Association.Simple():
		// Any write may have changed links that follow from others.
		return e.counts.someOf(s.outside(near.Opposite().Class()))
	}
	c := s.sinceLinks(near.Association).change
	if c == nil {
		// Asking for the partners notes their choice, so that a refinement can bring them inside.
		return e.Initial.Partners(atom, near).Extra
	}
	return remembered(&c.outsides, slot, func() smt.Num {
		was := e.Initial.Partners(atom, near).Extra
		if c.earlier.change != nil {
			was = c.earlier.outsidePartners(atom, near)
		}
		if c.outside == nil {
			return was
		}
		return c.outside(slot, was)
	})
}

// madeAt numbers the write that made a link, from 1. It is 0 for a link of the initial state.
func (s *State) madeAt(t Tuple) smt.Num {
	e := s.encoder
	c := s.sinceLinks(t.Association).change
	if c == nil {
		return zero
	}
	return remembered(&c.ranks, t, func() smt.Num {
		made := e.IteNum(c.earlier.Stored(t), c.earlier.madeAt(t), e.Int(int64(c.depth)))
		if c.rank != nil {
			return c.rank(t, made)
		}
		return made
	})
}

// Unset is what an attribute holds before anything gives it a value.
func Unset(attribute *model.Property) Value {
	if of, ok := attribute.Type.(*model.Collection); ok && attribute.ManyValued() {
		return Value{Sort: CollectionSort, List: &List{Kind: of.Kind}}
	}
	return null
}

// Set gives the state in which, under a condition, an object's attribute has a value. Like
// every write, it takes the name of the new state, and does nothing to an object that is no atom.
func (s *State) Set(name string, when smt.Bool, object Value, attribute *model.Property, v Value) *State {
	e := s.encoder
	return s.after(name, &change{only: object.atoms(), attribute: attribute, get: func(slot Slot, was Value) Value {
		return e.Values.Choose(e.And(when, object.Is(slot.Atom)), v, was)
	}})
}

// atoms is never nil, which would stand for all of them.
func (v Value) atoms() []Option { return append([]Option{}, v.Options...) }

// Joins says when some objects are those of a tuple.
func (e *Encoder) Joins(objects []Value, t Tuple) smt.Bool {
	all := smt.True
	for i, object := range objects {
		all = e.And(all, object.Is(int(t.Atoms[i])))
	}
	return all
}

// Relink gives the state in which some links of an association are there, or with remove are not.
func (s *State) Relink(name string, a *model.Association, remove bool, which func(Tuple) smt.Bool) *State {
	e := s.encoder
	return s.after(name, &change{association: a, stored: func(t Tuple, was smt.Bool) smt.Bool {
		if remove {
			return e.And(was, which(t).Not())
		}
		return e.Or(was, which(t))
	}})
}

// Recount gives the state in which the atoms at one end of a binary association have other numbers of partners outside.
func (s *State) Recount(name string, near *model.Property, count func(atom int, was smt.Num) smt.Num) *State {
	return s.after(name, &change{
		association: near.Association,
		stored:      func(_ Tuple, was smt.Bool) smt.Bool { return was },
		outside: func(slot Slot, was smt.Num) smt.Num {
			if slot.Property != near {
				return was
			}
			return count(slot.Atom, was)
		},
	})
}

// Create gives the state with, under a condition, a new object. It is an atom that no earlier state
// has as an object. The name must be unique, since it also finds that atom in the next refinement.
func (s *State) Create(name string, when smt.Bool, class *model.Class) (*State, int) {
	e := s.encoder
	atom := e.unbornAtom(name, class)
	return s.after(name, &change{only: Atom(atom).Options, is: func(_ int, of *model.Class, _ smt.Bool) smt.Bool {
		return e.And(when, constant(of == nil || class.Is(of)))
	}}), atom
}

// unbornAtom gives the atom of a name, which is no object in the initial state.
func (e *Encoder) unbornAtom(name string, class *model.Class) int {
	return remembered(&e.Scope.made, name, func() int {
		e.exists = append(e.exists, smt.False)
		return e.kinds.addUnborn(class)
	})
}

// Classify gives the state in which, under a condition, an object is no kind of the classes that it leaves,
// and then a kind of those of to, which must be among the scope's Mixins.
func (s *State) Classify(name string, when smt.Bool, object Value, leaves func(*model.Class) bool, to []*model.Class) *State {
	e := s.encoder
	var next *State
	next = s.after(name, &change{
		only: object.atoms(),
		is: func(atom int, class *model.Class, was smt.Bool) smt.Bool {
			it := e.And(when, object.Is(atom))
			switch {
			case class == nil:
			case slices.ContainsFunc(to, func(gained *model.Class) bool { return gained.Is(class) }):
				return e.Or(was, it)
			case leaves(class):
				return e.And(was, it.Not())
			}
			return was
		},
		get: func(slot Slot, was Value) Value {
			owner := slot.Property.Owner
			if owner == nil {
				return was
			}
			return e.Values.Choose(e.Xor(s.Is(slot.Atom, owner), next.Is(slot.Atom, owner)), Unset(slot.Property), was)
		},
	})
	return next
}

// Rebuilt gives a state of a closed scope with other objects, values and links. Each link must have its ends.
func (s *State) Rebuilt(name string, exists []smt.Bool, get func(slot Slot, was Value) Value, stored func(Tuple) smt.Bool) *State {
	return s.after(name, &change{
		is: func(atom int, class *model.Class, _ smt.Bool) smt.Bool {
			return s.encoder.And(exists[atom], constant(class == nil || s.encoder.Scope.Atoms[atom].Is(class)))
		},
		get:    get,
		stored: func(t Tuple, _ smt.Bool) smt.Bool { return stored(t) },
	})
}
