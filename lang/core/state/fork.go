package state

import (
	"maps"
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// Fork is Clone for a large state of which little will change: the two share each record until the fork writes to it.
// This state must not change afterwards.
func (s *State) Fork() *State {
	s.extentsLock.Lock()
	defer s.extentsLock.Unlock()
	fork := &State{
		Defaults:     s.Defaults,
		records:      slices.Clone(s.records),
		named:        s.named,
		byClass:      s.byClass,
		borrowsNames: true,
		extents:      maps.Clone(s.extents),
		destroyed:    s.destroyed,
		reclassified: s.reclassified,
		inserted:     s.inserted,
		journal:      journal{epoch: s.journal.epoch, forked: true},
	}
	fork.Mark()
	return fork
}

// ownNames gives a fork tables of its own, before the first new object.
func (s *State) ownNames() {
	if !s.borrowsNames {
		return
	}
	s.named = maps.Clone(s.named)
	s.byClass = maps.Clone(s.byClass)
	s.borrowsNames = false
	for class, objects := range s.byClass {
		s.byClass[class] = slices.Clip(objects)
	}
}

// Replace gives an object a cell as if that were all that it had ever held. One that no place has changed is taken away.
func (s *State) Replace(o *value.Object, property *model.Property, cell Cell) {
	r := s.writable(o)
	r.cells = slices.DeleteFunc(r.cells, func(old Cell) bool { return old.Property == property })
	cell.Property = property
	cell.Links = slices.Clip(cell.Links)
	if cell.At.Known() {
		r.cells = append(r.cells, cell)
	}
}

// Clone makes a state that holds the same, and that can be changed without changing this one. The two share their objects' identities.
func (s *State) Clone() *State {
	clone := New()
	clone.Defaults = s.Defaults
	clone.destroyed = s.destroyed
	clone.reclassified = s.reclassified
	clone.inserted = s.inserted
	for _, stored := range s.records {
		o := stored.object
		r := *s.record(o)
		r.cells = slices.Clone(r.cells)
		r.epoch = 0
		for i := range r.cells {
			r.cells[i].Links = slices.Clip(r.cells[i].Links)
		}
		clone.records = append(clone.records, &r)
		clone.byClass[o.Class] = append(clone.byClass[o.Class], o)
		if r.alive {
			clone.named[o.Name] = o
		}
	}
	return clone
}
