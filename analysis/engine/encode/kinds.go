package encode

import (
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/model"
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

// kinds knows which classes each atom of a scope can have, in any state. It makes no formulas.
type kinds struct {
	scope  *Scope
	could  map[*model.Class][]int
	mixins map[*model.Class][]*model.Class
}

// atomsOf lists the atoms that can be objects of a class.
func (k *kinds) atomsOf(class *model.Class) []int {
	atoms, known := k.could[class]
	if !known {
		for atom, own := range k.scope.Atoms {
			if k.canBe(own, class) {
				atoms = append(atoms, atom)
			}
		}
		k.could[class] = atoms
	}
	return atoms
}

// ownAtoms lists the atoms of the initial state whose own class is one.
func (k *kinds) ownAtoms(class *model.Class) []int {
	other := func(atom int) bool { return k.scope.Atoms[atom] != class || k.scope.unborn[atom] }
	return slices.DeleteFunc(slices.Clone(k.atomsOf(class)), other)
}

// ownClasses lists the own classes of the atoms that can stand at an end.
func (k *kinds) ownClasses(end *model.Property) []*model.Class {
	var classes constraint.Set[*model.Class]
	for _, atom := range k.atomsOf(end.Class()) {
		classes.Add(k.scope.Atoms[atom])
	}
	return classes.List
}

// addUnborn gives the scope one more atom, which is no object in the initial state.
func (k *kinds) addUnborn(class *model.Class) int {
	atom := len(k.scope.Atoms)
	k.scope.Atoms = append(k.scope.Atoms, class)
	remembered(&k.scope.unborn, atom, func() bool { return true })
	for of, atoms := range k.could {
		if k.canBe(class, of) {
			k.could[of] = append(slices.Clip(atoms), atom)
		}
	}
	return atom
}

// mixinsOf lists the Mixins that an object can have besides its own class.
func (k *kinds) mixinsOf(own *model.Class) []*model.Class {
	if len(k.scope.Mixins) == 0 {
		return nil
	}
	return remembered(&k.mixins, own, func() []*model.Class {
		return slices.DeleteFunc(Hierarchy(own), func(c *model.Class) bool { return own.Is(c) || !slices.Contains(k.scope.Mixins, c) })
	})
}

// canBe reports whether an object of one class can also be of another.
func (k *kinds) canBe(own, class *model.Class) bool {
	return own.Is(class) || slices.ContainsFunc(k.mixinsOf(own), func(mixin *model.Class) bool { return mixin.Is(class) })
}

// OwnClasses lists the own classes that an object of a class can have, where any object can gain some mixins.
func OwnClasses(class *model.Class, mixins []*model.Class) []*model.Class {
	if !slices.ContainsFunc(mixins, func(mixin *model.Class) bool { return mixin.Is(class) }) {
		return constraint.Concrete(class)
	}
	return slices.DeleteFunc(Hierarchy(class), func(c *model.Class) bool { return c.Abstract })
}

// dispatchesByMixin reports whether gaining or losing a class can change which version of an operation an object runs.
func (k *kinds) dispatchesByMixin(op *model.Operation) bool {
	return op.Owner != nil && slices.ContainsFunc(k.scope.Mixins, func(mixin *model.Class) bool {
		redefines := func(class *model.Class) bool {
			return op.VersionIn(class) != op && slices.Contains(op.Owner.Family(), class)
		}
		return slices.ContainsFunc(mixin.Family(), redefines)
	})
}
