package state

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// journal keeps the records that were overwritten while some Mark is open. A
// record is copied at most once between two marks, so a call costs what it
// changes and not the size of the state.
type journal struct {
	saved []*record
	epoch int
	open  int
	// forked says that other states append to the lists of the saved records.
	forked bool
}

// Mark is a moment that can be looked at, or returned to, until it is released.
type Mark struct{ saved, objects int }

// Mark remembers the present moment.
func (s *State) Mark() Mark {
	s.journal.epoch++
	s.journal.open++
	return Mark{len(s.journal.saved), len(s.records)}
}

// Release gives up one mark.
func (s *State) Release() {
	s.journal.open--
	if s.journal.open == 0 {
		s.journal.saved = s.journal.saved[:0]
	}
}

func (s *State) writable(o *value.Object) *record {
	r := s.records[o.ID]
	if s.journal.open == 0 || r.epoch == s.journal.epoch {
		return r
	}
	s.journal.saved = append(s.journal.saved, r)
	fresh := *r
	fresh.cells = slices.Clone(r.cells)
	fresh.epoch = s.journal.epoch
	if s.journal.forked {
		for i := range fresh.cells {
			fresh.cells[i].Links = slices.Clip(fresh.cells[i].Links)
		}
	}
	s.records[o.ID] = &fresh
	return &fresh
}

// Undo returns to a mark, which stays open.
func (s *State) Undo(mark Mark) {
	for _, r := range slices.Backward(s.records[mark.objects:]) {
		made := s.byClass[r.object.Class]
		s.byClass[r.object.Class] = made[:len(made)-1]
		delete(s.named, r.object.Name)
	}
	s.records = s.records[:mark.objects]
	for _, r := range slices.Backward(s.journal.saved[mark.saved:]) {
		if r.object.ID < mark.objects {
			s.records[r.object.ID] = r
			// A fork that has made no object shares the names, which other goroutines read.
			if !s.borrowsNames {
				s.named[r.object.Name] = r.object
			}
		}
	}
	s.journal.saved = s.journal.saved[:mark.saved]
	s.journal.epoch++
	clear(s.extents)
}

// At is a read-only view of the state as it was at a mark. It holds until the next change.
func (s *State) At(mark Mark) *State {
	view := &State{
		records: s.records[:mark.objects], named: s.named, byClass: s.byClass, destroyed: s.destroyed, reclassified: s.reclassified,
		extents: map[*model.Class]*value.Collection{}, past: map[int]*record{}, Defaults: s.Defaults,
	}
	for _, r := range slices.Backward(s.journal.saved[mark.saved:]) {
		view.past[r.object.ID] = r
	}
	return view
}
