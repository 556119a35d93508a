package encode

import (
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
)

func (tr *Translator) attribute(x *expr.Attribute, f *Frame) Value {
	owner := tr.Eval(x.Source, f)
	s := f.stateFor(x.Pre)
	property := x.Property
	switch {
	case owner.Sort == RecordSort && property.Derive != nil:
		return tr.strictly(tr.inline(property.Derive, s, f, f.at(x), []Value{tr.whenDefined(owner)}), f.Dialect, owner)
	case owner.Sort == RecordSort:
		part, found := owner.part(property.Name)
		if !found {
			return tr.Unsupported(x.At, "the inherited part `%s` of a data type", property.Name)
		}
		return tr.strictly(part, f.Dialect, owner)
	}
	return tr.ByAtom(owner, f.Dialect, func(atom int) Value {
		if property.Derive != nil {
			return s.ifThere(atom, property.Owner, f.Dialect, tr.inline(property.Derive, s, f, "", []Value{Atom(atom)}))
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
	return s.encoder.Values.undefinedIf(s.Is(atom, class).Not(), v, dialect)
}

func (tr *Translator) navigate(x *expr.Navigate, f *Frame) Value {
	object := tr.Eval(x.Source, f)
	s := f.stateFor(x.Pre)
	role := x.Role
	key := tr.evalAll(x.Qualifiers, f)
	result := tr.ByAtom(object, f.Dialect, func(atom int) Value {
		if role.From == model.LinkObject {
			return s.LinkEnd(atom, role.To)
		}
		targets := s.targets(atom, role, key)
		if of, many := x.Of.(*model.Collection); many {
			targets = tr.relabelled(targets, of.Kind)
		} else {
			targets = s.single(targets, len(key) == 0)
		}
		return s.ifThere(atom, role.Association.Ends[role.From].Class(), f.Dialect, targets)
	})
	return tr.propagateUnknown(result, key...)
}

// partnersOf encodes a navigation to one object as the set of that object. An open scope knows
// whether that set is empty even where it does not know the object. It reports whether x is such a navigation.
func (tr *Translator) partnersOf(x expr.Expr, f *Frame) (Value, bool) {
	navigation, ok := x.(*expr.Navigate)
	if !ok || !tr.scope.Open || model.IsCollection(navigation.Of) {
		return Value{}, false
	}
	if navigation.Role.From == model.LinkObject || navigation.Qualifiers != nil {
		return Value{}, false
	}
	asSet := *navigation
	asSet.Of = model.CollectionOf(model.Set, navigation.Of)
	set := tr.navigate(&asSet, f)
	return tr.propagateUnknown(tr.Choose(set.Null, Value{Sort: CollectionSort, List: &List{Kind: model.Set}}, set), set), true
}
