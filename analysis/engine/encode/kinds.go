package encode

import (
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// Hierarchy lists the classes that generalizations join to a class, up or down, with itself.
func Hierarchy(class *model.Class) []*model.Class {
	var joined constraint.Set[*model.Class]
	joined.Add(class)
	for i := 0; i < len(joined.List); i++ {
		joined.Add(joined.List[i].Lineage()...)
		joined.Add(joined.List[i].Subs...)
	}
	return joined.List
}

// mixinsOf lists the Mixins that an object can have besides its own class.
func (e *Encoder) mixinsOf(own *model.Class) []*model.Class {
	if len(e.Scope.Mixins) == 0 {
		return nil
	}
	return remembered(&e.mixins, own, func() []*model.Class {
		return slices.DeleteFunc(Hierarchy(own), func(c *model.Class) bool { return own.Is(c) || !slices.Contains(e.Scope.Mixins, c) })
	})
}

// canBe reports whether an object of one class can also be of another.
func (e *Encoder) canBe(own, class *model.Class) bool {
	return own.Is(class) || slices.ContainsFunc(e.mixinsOf(own), func(mixin *model.Class) bool { return mixin.Is(class) })
}

// Hosts lists the own classes that an object of a class can have, where any object can gain some mixins.
func Hosts(class *model.Class, mixins []*model.Class) []*model.Class {
	if !slices.ContainsFunc(mixins, func(mixin *model.Class) bool { return mixin.Is(class) }) {
		return constraint.Concrete(class)
	}
	return slices.DeleteFunc(Hierarchy(class), func(c *model.Class) bool { return c.Abstract })
}

func (e *Encoder) initiallyIs(atom int, class *model.Class) smt.Bool {
	own := e.Scope.Atoms[atom]
	exists := e.exists[atom]
	if class == nil || exists == smt.False || own.Is(class) {
		return exists
	}
	is := smt.False
	for _, mixin := range e.mixinsOf(own) {
		if mixin.Is(class) {
			is = e.Or(is, remembered(&e.mixed, kind{atom, mixin}, func() smt.Bool { return e.maybe(exists) }))
		}
	}
	return is
}

// Reach says when the generalizations between a class and an ancestor are on. Where they are not, the ancestor's constraints
// do not apply to the class's objects, and OCL may or may not see them as its kind. So switching one off never adds a constraint.
type Reach func(descendant, class *model.Class) smt.Bool

// isKindOf is Is as OCL sees it.
func (s *State) isKindOf(atom int, class *model.Class) smt.Bool {
	e := s.encoder
	is := s.Is(atom, class)
	if e.Reach == nil || is == smt.False {
		return is
	}
	return e.And(is, e.Or(e.Reach(e.Scope.Atoms[atom], class), remembered(&e.strayKinds, kind{atom, class}, e.NewBool)))
}

// outsideKindOf is Outside as OCL sees it.
func (e *Encoder) outsideKindOf(class *model.Class) smt.Num {
	all := e.Outside(class)
	if e.Reach == nil || all == zero {
		return all
	}
	return remembered(&e.strayOutside, class, func() (count smt.Num) {
		for _, own := range constraint.Concrete(class) {
			count = e.Add(count, e.IteNum(e.Reach(own, class), e.outside[own], e.someOf(e.outside[own])))
		}
		return count
	})
}

// allInstances is Extent as OCL sees it.
func (s *State) allInstances(class *model.Class) Value {
	extent := s.Extent(class)
	if s.encoder.Reach == nil {
		return extent
	}
	for i, member := range extent.Members {
		extent.Members[i].When = s.isKindOf(member.Value.Options[0].Index, class)
	}
	extent.Extra = s.encoder.outsideKindOf(class)
	return extent
}

// IsExactly says when a class is one of an atom's most specific ones.
func (s *State) IsExactly(atom int, class *model.Class) smt.Bool {
	is := s.Is(atom, class)
	for _, sub := range class.Subs {
		is = s.encoder.And(is, s.Is(atom, sub).Not())
	}
	return is
}

// outsideMixed counts the objects outside that are of a class only through a mixin.
func (e *Encoder) outsideMixed(class *model.Class) smt.Num {
	if len(e.Scope.Mixins) == 0 {
		return zero
	}
	return remembered(&e.mixedOutside, class, func() smt.Num {
		if slices.ContainsFunc(Hosts(class, e.Scope.Mixins), func(host *model.Class) bool { return !host.Is(class) }) {
			return e.beyond()
		}
		return zero
	})
}

// Mixins lists the classes that an atom has besides its own.
func (d *Decoder) Mixins(atom int) []*model.Class {
	return slices.DeleteFunc(slices.Clone(d.mixinsOf(d.Scope.Atoms[atom])), func(mixin *model.Class) bool {
		return !d.found.Bool(d.mixed[kind{atom, mixin}])
	})
}

// dispatchesByMixin reports whether gaining or losing a class can change which version of an operation an object runs.
func (e *Encoder) dispatchesByMixin(op *model.Operation) bool {
	return op.Owner != nil && slices.ContainsFunc(e.Scope.Mixins, func(mixin *model.Class) bool {
		redefines := func(class *model.Class) bool {
			return op.VersionIn(class) != op && slices.Contains(op.Owner.Family(), class)
		}
		return slices.ContainsFunc(mixin.Family(), redefines)
	})
}
