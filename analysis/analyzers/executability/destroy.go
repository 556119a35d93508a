package executability

import (
	"maps"
	"slices"

	"umlls/analysis/engine/encode"
	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// unlink removes some links, and destroys the objects that they are.
func (r *run) unlink(place string, a *model.Association, when smt.Bool, which func(encode.Tuple) smt.Bool) {
	if a.Class == nil {
		r.state = r.state.Relink(place, a, true, which)
		return
	}
	r.lose(r.And(when, r.Lt(smt.Num{}, r.Outside(a.Class))), "any number of objects can be destroyed through %s", a.Name)
	destroyed := map[int]smt.Bool{}
	for _, atom := range r.Could(a.Class) {
		ends := r.endsOf(atom, a)
		for t := range r.Tuples(a, nil, 0) {
			destroyed[atom] = r.Or(destroyed[atom], r.And(which(t), r.state.Is(atom, a.Class), r.Joins(ends, t)))
		}
	}
	r.kill(place, destroyed, false, nil)
}

func (r *run) endsOf(linkObject int, a *model.Association) []encode.Value {
	ends := make([]encode.Value, len(a.Ends))
	for i := range ends {
		ends[i] = r.state.LinkEnd(linkObject, i)
	}
	return ends
}

func (r *run) destroy(s *action.Destroy, w *write) {
	target := r.eval(s.Object)
	r.loseTrack(w.when, target, s.Object)
	w.when = r.present(w.when, s.Lenient, target)
	r.destroyValue(s, w, target)
}

// destroyValue destroys an object, or each of a collection.
func (r *run) destroyValue(s *action.Destroy, w *write, target encode.Value) {
	members := []encode.Member{{When: smt.True, Value: target}}
	var outside *losses
	if target.Sort == encode.CollectionSort {
		members = target.Members
		more := r.And(w.when, r.Lt(smt.Num{}, target.Extra))
		if class := model.ObjectClass(model.MemberOf(s.Object.Type())); class != nil {
			r.loseLinkObjects(more, class)
			outside = outside.add(r, more, class, false)
		} else {
			r.lose(more, "`%s` can destroy any number of objects", s.At.Excerpt(50))
		}
	}
	destroyed := map[int]smt.Bool{}
	for _, member := range members {
		for _, option := range member.Value.Options {
			destroyed[option.Index] = r.Or(destroyed[option.Index], r.And(w.when, member.When, option.When))
		}
	}
	victims := encode.Value{Sort: encode.ObjectSort}
	some := smt.False
	for _, atom := range slices.Sorted(maps.Keys(destroyed)) {
		victims.Options = append(victims.Options, encode.Option{Index: atom, When: destroyed[atom]})
		some = r.Or(some, destroyed[atom])
	}
	if outside != nil {
		some = r.Or(some, outside.when)
	}
	w.objects = []encode.Value{victims}
	w.alters = func() smt.Bool { return some }
	r.kill(r.place(s), destroyed, s.Parts, outside)
}

// kill destroys some atoms and some objects outside, with all that goes with them.
func (r *run) kill(place string, destroyed map[int]smt.Bool, parts bool, outside *losses) {
	r.spreadInside(destroyed, parts)
	outside = r.spreadOutside(destroyed, parts, outside)
	var casualties *encode.DestroyedOutside
	if outside != nil {
		r.destroyDependants(destroyed, parts, outside)
		r.spreadInside(destroyed, parts)
		r.beyond = r.Or(r.beyond, outside.when)
		casualties = &encode.DestroyedOutside{When: outside.when, Classes: outside.classes.List}
		casualties.Spared = func(near *model.Property) bool { return r.spares(outside, near) }
	}
	for _, atom := range slices.Sorted(maps.Keys(destroyed)) {
		if a := r.Scope.Atoms[atom].Association; a != nil {
			ends := r.endsOf(atom, a)
			for i, end := range ends {
				// A link to an object outside is only counted. It goes with the atom at its other end, or among the casualties.
				var gone []smt.Bool
				if len(ends) == 2 {
					for _, option := range ends[1-i].Options {
						gone = append(gone, r.And(option.When, destroyed[option.Index]))
					}
				}
				if len(ends) == 2 && outside != nil && outside.classes.Has(a.Class) {
					gone = append(gone, outside.when)
				}
				unclear := r.And(destroyed[atom], end.Unknown, r.Or(gone...).Not())
				r.lose(unclear, "the solver cannot tell which link of %s is destroyed", a.Name)
			}
			r.state = r.state.Relink(place+":", a, true, func(t encode.Tuple) smt.Bool { return r.And(destroyed[atom], r.Joins(ends, t)) })
		}
	}
	r.state = r.state.Destroy(place, destroyed, casualties)
	for _, f := range r.frames {
		for i, v := range f.Slots {
			f.Slots[i] = r.Values.WithoutDestroyedOutside(r.Values.WithoutDestroyed(v, destroyed), casualties)
		}
	}
}

func (r *run) spreadInside(destroyed map[int]smt.Bool, parts bool) {
	// No chain of consequences is longer than the number of atoms in it.
	for round := 0; round < len(destroyed); round++ {
		known := maps.Clone(destroyed)
		r.spread(destroyed, parts)
		if maps.Equal(known, destroyed) {
			break
		}
	}
}

// owns reports whether destroying the object at an end destroys those at the other.
func owns(end *model.Property, parts bool) bool {
	return parts && end.Association.Kind == model.Composition && end.Index == 0 && !end.Association.Computed()
}

// spread adds the parts of destroyed atoms, and the objects that their links are.
func (r *run) spread(destroyed map[int]smt.Bool, parts bool) {
	include := func(atom int, when smt.Bool) {
		if when != smt.False {
			destroyed[atom] = r.Or(destroyed[atom], when)
		}
	}
	for _, a := range r.model.Associations {
		for _, end := range a.Ends {
			if !owns(end, parts) && a.Class == nil {
				continue
			}
			for _, atom := range r.Could(end.Class()) {
				when := destroyed[atom]
				if when != smt.False && owns(end, parts) {
					for t := range r.Tuples(a, end, atom) {
						include(int(t.Atoms[1]), r.And(when, r.state.Stored(t)))
					}
				}
				if when != smt.False && a.Class != nil {
					for _, object := range r.Could(a.Class) {
						include(object, r.And(when, r.state.Is(object, a.Class), r.state.LinkEnd(object, end.Index).Is(atom)))
					}
				}
			}
		}
	}
}
