package encode

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// ByAtom is the value that some encoding gives for whichever atom an object is. For an undefined object it is undefined.
func (e *Encoder) ByAtom(object Value, dialect model.Dialect, encode func(atom int) Value) Value {
	if len(object.Options) == 0 {
		return e.strictly(null, dialect, object)
	}
	result := encode(object.Options[0].Index)
	for _, option := range object.Options[1:] {
		result = e.Choose(option.When, encode(option.Index), result)
	}
	return e.strictly(result, dialect, object)
}

func (e *Encoder) attribute(x *expr.Attribute, f *Frame) Value {
	owner := e.Eval(x.Source, f)
	s := f.stateFor(x.Pre)
	property := x.Property
	switch {
	case owner.Sort == RecordSort && property.Derive != nil:
		return e.strictly(e.inline(property.Derive, s, f, f.at(x), []Value{e.whenDefined(owner)}), f.Dialect, owner)
	case owner.Sort == RecordSort:
		part, found := owner.part(property.Name)
		if !found {
			return e.Unsupported(x.At, "the inherited part `%s` of a data type", property.Name)
		}
		return e.strictly(part, f.Dialect, owner)
	}
	return e.ByAtom(owner, f.Dialect, func(atom int) Value {
		if property.Derive != nil {
			return s.ifThere(atom, property.Owner, f.Dialect, e.inline(property.Derive, s, f, "", []Value{Atom(atom)}))
		}
		return s.ifThere(atom, property.Owner, f.Dialect, s.Get(atom, property))
	})
}

// ifThere makes what is read from an atom undefined where it is no object of a class. Unless objects
// come, go or change their class, no value holds such an atom, so there is nothing to say.
func (s *State) ifThere(atom int, class *model.Class, dialect model.Dialect, v Value) Value {
	if e := s.encoder; !e.Scope.unborn[atom] && s.Is(atom, class) == e.Initial.Is(atom, class) && e.Scope.Mixins == nil {
		return v
	}
	return s.encoder.undefinedIf(s.Is(atom, class).Not(), v, dialect)
}

func (e *Encoder) whenDefined(v Value) Value {
	v.Null, v.Invalid, v.Unknown = smt.False, smt.False, smt.False
	return v
}

func (e *Encoder) navigate(x *expr.Navigate, f *Frame) Value {
	object := e.Eval(x.Source, f)
	s := f.stateFor(x.Pre)
	role := x.Role
	key := e.EvalAll(x.Qualifiers, f)
	result := e.ByAtom(object, f.Dialect, func(atom int) Value {
		if role.From == model.LinkObject {
			return s.LinkEnd(atom, role.To)
		}
		targets := e.targets(s, atom, role, key)
		if of, many := x.Of.(*model.Collection); many {
			targets = e.relabelled(targets, of.Kind)
		} else {
			targets = e.single(s, targets, len(key) == 0)
		}
		return s.ifThere(atom, role.Association.Ends[role.From].Class(), f.Dialect, targets)
	})
	return e.blurred(result, key...)
}

// partnersOf encodes a navigation to one object as the set of that object. An open scope knows
// whether that set is empty even where it does not know the object. It reports whether x is such a navigation.
func (e *Encoder) partnersOf(x expr.Expr, f *Frame) (Value, bool) {
	navigation, ok := x.(*expr.Navigate)
	if !ok || !e.Scope.Open || model.IsCollection(navigation.Of) || navigation.Role.From == model.LinkObject || navigation.Qualifiers != nil {
		return Value{}, false
	}
	asSet := *navigation
	asSet.Of = model.CollectionOf(model.Set, navigation.Of)
	set := e.navigate(&asSet, f)
	return e.blurred(e.Choose(set.Null, Value{Sort: CollectionSort, List: &List{Kind: model.Set}}, set), set), true
}

// relabelled gives the same members in the same order as a collection of another kind.
func (e *Encoder) relabelled(v Value, kind model.Kind) Value {
	if v.Sort == CollectionSort && v.Kind != kind {
		list := *v.List
		list.Kind = kind
		list.Unordered = list.Unordered || kind.Ordered() && !v.Kind.Ordered()
		v.List = &list
	}
	return v
}

// single is the one member of a set of objects, or null.
func (e *Encoder) single(s *State, set Value, byMultiplicity bool) Value {
	if set.Sort != CollectionSort {
		return set
	}
	present := presences(set.Members)
	v := Value{Sort: ObjectSort, Null: e.Or(present...).Not(), Unknown: e.Or(set.Unknown, e.positive(set.Extra))}
	for _, member := range set.Members {
		v.Options = append(v.Options, Option{member.Value.Options[0].Index, member.When})
	}
	// That an end holds one object is part of what navigating it means, so no contradiction has to name it.
	atMostOne := e.AtMost(1, present...)
	if s == e.Initial && byMultiplicity {
		e.Assume(e.Or(atMostOne, set.Unknown), e.Or(e.Le(e.size(set.List), e.Int(1)), set.Unknown))
	} else {
		v.Unknown = e.Or(v.Unknown, atMostOne.Not())
	}
	return v
}

// targets is the set of objects that a role leads to from an atom.
func (e *Encoder) targets(s *State, atom int, role *model.Role, key []Value) Value {
	a := role.Association
	near := a.Ends[role.From]
	qualified := slices.ContainsFunc(a.Ends, func(end *model.Property) bool { return len(end.Qualifiers) > 0 })
	switch {
	case e.Scope.Open && (qualified || len(a.Ends) > 2):
		return unknown
	case qualified && !a.Simple():
		return e.Unsupported(a.At, "qualifiers on %s, whose links follow from others", a.Name)
	case role.To == model.LinkObject:
		return e.linkObjects(s, atom, near, key)
	case len(a.Ends) > 2:
		return e.farObjects(s, atom, near, a.Ends[role.To])
	}
	partners := s.Partners(atom, near)
	if !qualified {
		return partners
	}
	list := *partners.List
	list.Members = slices.Clone(list.Members)
	for i, member := range list.Members {
		list.Members[i].When = e.And(member.When, e.hasKey(Pair(near, atom, member.Value.Options[0].Index), near.Index, key))
	}
	partners.List = &list
	return partners
}

func (e *Encoder) hasKey(t Tuple, end int, key []Value) smt.Bool {
	has := smt.True
	own := e.key(t, end)
	for i, part := range key {
		has = e.And(has, e.Equal(own[i], part).Bool)
	}
	return has
}

func (e *Encoder) linkObjects(s *State, atom int, near *model.Property, key []Value) Value {
	a := near.Association
	list := &List{Kind: model.Set, Extra: s.OutsideLinkObjects(atom, near)}
	if len(key) > 0 {
		list.Extra = e.someOf(list.Extra)
	}
	for _, object := range e.Could(a.Class) {
		when := e.And(s.Is(object, a.Class), s.LinkEnd(object, near.Index).Is(atom))
		if len(key) > 0 {
			var ways []smt.Bool
			for _, far := range s.LinkEnd(object, 1-near.Index).Options {
				ways = append(ways, e.And(far.When, e.hasKey(Pair(near, atom, far.Index), near.Index, key)))
			}
			when = e.And(when, e.Or(ways...))
		}
		list.Members = append(list.Members, Member{when, Atom(object)})
	}
	qualified := slices.ContainsFunc(a.Ends, func(end *model.Property) bool { return len(end.Qualifiers) > 0 })
	// Destroying objects outside changes both counts, each by an unknown of its own.
	if len(a.Ends) == 2 && a.Simple() && !qualified && e.Scope.Open && s.sinceDestroyedOutside().change == nil {
		e.Assume(e.Eq(e.size(list), e.size(s.Partners(atom, near).List)))
	}
	return Value{Sort: CollectionSort, List: list}
}

// farObjects navigates an association with more than two ends.
func (e *Encoder) farObjects(s *State, atom int, near, far *model.Property) Value {
	v := Value{Sort: CollectionSort, List: &List{Kind: model.Set}}
	for t := range e.Tuples(near.Association, near, atom) {
		linked := s.Linked(t)
		v.Members = append(v.Members, Member{linked.Bool, Atom(int(t.Atoms[far.Index]))})
		v.Unknown = e.Or(v.Unknown, linked.Unknown)
	}
	v.Members = e.mergeAtoms(v.Members)
	return v
}
