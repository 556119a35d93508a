package executability

import (
	"maps"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// losses is the objects outside an open scope that a destruction may take. Only their classes are known.
type losses struct {
	when    smt.Bool
	classes constraint.Set[*model.Class]
	// unowned holds the classes whose objects can go other than as the parts of a whole.
	unowned constraint.Set[*model.Class]
}

// add gives the losses with objects of a class. Nil stands for none.
func (l *losses) add(r *run, when smt.Bool, class *model.Class, asParts bool) *losses {
	if when == smt.False {
		return l
	}
	if l == nil {
		l = &losses{}
	}
	l.when = r.Or(l.when, when)
	hosts := encode.OwnClasses(class, r.Scope.Mixins)
	l.classes.Add(hosts...)
	if asParts {
		r.loseLinkObjects(when, class)
	} else {
		l.unowned.Add(hosts...)
	}
	return l
}

// loseLinkObjects gives up where objects outside that are links go without their ends, since those may be atoms.
func (r *run) loseLinkObjects(when smt.Bool, class *model.Class) {
	for _, own := range encode.OwnClasses(class, r.Scope.Mixins) {
		if own.Association != nil {
			r.lose(when, "any number of objects can be destroyed through %s", own.Name)
		}
	}
}

// include reports whether an object of a class may be among the losses.
func (l *losses) include(r *run, class *model.Class) bool {
	return slices.ContainsFunc(encode.OwnClasses(class, r.Scope.Mixins), l.classes.Has)
}

// spreadOutside adds the parts and link objects outside of some destroyed atoms, and then all that may go with any object outside.
func (r *run) spreadOutside(destroyed map[int]smt.Bool, parts bool, l *losses) *losses {
	if !r.Scope.Open {
		return nil
	}
	var ends []*model.Property
	for _, a := range r.model.Associations {
		takesNothing := func(end *model.Property) bool { return !owns(end, parts) && a.Class == nil }
		ends = append(ends, slices.DeleteFunc(slices.Clone(a.Ends), takesNothing)...)
	}
	for _, atom := range slices.Sorted(maps.Keys(destroyed)) {
		for _, end := range ends {
			if !slices.Contains(r.Could(end.Class()), atom) {
				continue
			}
			if a := end.Association; a.Class != nil {
				l = l.add(r, r.And(destroyed[atom], r.Lt(smt.Num{}, r.state.OutsideLinkObjects(atom, end))), a.Class, false)
			}
			if owns(end, parts) {
				l = l.add(r, r.And(destroyed[atom], r.Lt(smt.Num{}, r.state.Partners(atom, end).Extra)), end.Opposite().Class(), true)
			}
		}
	}
	followed := map[*model.Property]bool{}
	for known := -1; l != nil && known < len(followed); {
		known = len(followed)
		for _, end := range ends {
			if followed[end] || !l.include(r, end.Class()) {
				continue
			}
			followed[end] = true
			if a := end.Association; a.Class != nil {
				l.add(r, l.when, a.Class, false)
			}
			if owns(end, parts) {
				l.add(r, l.when, end.Opposite().Class(), true)
			}
		}
	}
	return l
}

// destroyDependants lets each atom go whose whole is outside and may be lost, or that is a link to such an object.
func (r *run) destroyDependants(destroyed map[int]smt.Bool, parts bool, l *losses) {
	include := func(atom int, when smt.Bool) {
		when = r.And(l.when, when, r.state.Is(atom, nil))
		if when != smt.False {
			destroyed[atom] = r.Or(destroyed[atom], r.And(when, r.NewBool()))
		}
	}
	for _, a := range r.model.Associations {
		for _, end := range a.Ends {
			if !l.include(r, end.Class()) {
				continue
			}
			if owns(end, parts) {
				for _, atom := range r.Could(end.Opposite().Class()) {
					include(atom, r.Lt(smt.Num{}, r.state.Partners(atom, end.Opposite()).Extra))
				}
			}
			if a.Class != nil {
				for _, atom := range r.Could(a.Class) {
					include(atom, r.state.LinkEnd(atom, end.Index).Unknown)
				}
			}
		}
	}
}

// spares reports whether a whole that lives on keeps its parts. It does if they go only with their own whole, and have no other.
func (r *run) spares(l *losses, near *model.Property) bool {
	if a := near.Association; a.Kind != model.Composition || near.Index != 0 || !a.Simple() || r.program.relinksParts() {
		return false
	}
	return !slices.ContainsFunc(encode.OwnClasses(near.Opposite().Class(), r.Scope.Mixins), l.unowned.Has)
}

// relinksParts reports whether a run can give a part a second whole.
func (p *program) relinksParts() bool {
	return slices.ContainsFunc(p.steps, func(s *step) bool {
		if s.fulfils {
			return true
		}
		switch stmt := s.stmt.(type) {
		case *action.Link:
			return !stmt.Remove && stmt.Association.Kind == model.Composition
		case *action.Create:
			return stmt.Class.Association != nil && stmt.Class.Association.Kind == model.Composition
		}
		return false
	})
}
