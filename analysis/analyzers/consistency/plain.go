package consistency

import (
	"context"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/lang/core/model"
)

// Plainly reports whether the plainest state with an object of each of some classes is valid: it has plain values,
// and one partner at each mandatory end. It asks no solver, so false says nothing.
func Plainly(ctx context.Context, m *model.Model, classes ...*model.Class) bool {
	var present constraint.Set[*model.Class]
	has := func(class *model.Class) bool {
		return slices.ContainsFunc(present.List, func(own *model.Class) bool { return own.Is(class) })
	}
	need := func(class *model.Class) {
		if concrete := constraint.Concrete(class); len(concrete) > 0 {
			present.Add(concrete[0])
		}
	}
	for _, class := range classes {
		need(class)
		if !has(class) {
			return false
		}
	}
	var laid constraint.Set[*model.Association]
	for known := 0; known < len(present.List); {
		known = len(present.List)
		for _, a := range m.Associations {
			for _, end := range a.Ends {
				if len(a.Ends) != 2 || a.Class != nil || !a.Simple() || end.Multiplicity.Lower() == 0 || !has(end.Opposite().Class()) {
					continue
				}
				laid.Add(a)
				if !has(end.Class()) {
					need(end.Class())
				}
			}
		}
	}
	d := &draft{objects: encode.Counts{}, plain: laid.List}
	for _, class := range present.List {
		d.objects[class] = 1
	}
	return (&checker{ctx: ctx}).witness(m, d) != nil
}
