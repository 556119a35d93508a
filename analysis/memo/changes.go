package memo

import (
	"context"
	"maps"
)

// Invalidate says that an input may have changed.
func (db *DB) Invalidate(key Key) {
	db.mutex.Lock()
	defer db.mutex.Unlock()
	if s := db.slots[key]; s != nil {
		db.mark(s)
	}
}

// InvalidateAll says that any input may have changed.
func (db *DB) InvalidateAll() {
	db.mutex.Lock()
	defer db.mutex.Unlock()
	db.grown = true
	for _, s := range db.slots {
		if s.Kind == Input {
			db.mark(s)
		}
	}
}

func (db *DB) mark(s *slot) {
	if s.suspect {
		return
	}
	s.suspect = true
	if s.isFact() {
		db.pending = append(db.pending, s)
	} else {
		db.markReaders(s)
	}
}

func (db *DB) markReaders(s *slot) {
	for _, r := range s.readers {
		if !r.dead() {
			db.mark(r.slot)
		}
	}
}

// settle brings the pending facts up to date. From then on, whatever is not suspect is right.
func (db *DB) settle(ctx context.Context) {
	for {
		db.mutex.Lock()
		if len(db.pending) == 0 {
			db.pending = nil
			db.mutex.Unlock()
			return
		}
		s := db.pending[0]
		db.mutex.Unlock()
		// It stays in the list until it is done, since the context may end.
		db.fetch(ctx, s)
		db.mutex.Lock()
		if len(db.pending) > 0 && db.pending[0] == s {
			db.pending = db.pending[1:]
		}
		db.mutex.Unlock()
	}
}

// Sweep forgets all that some runs did not need.
func (db *DB) Sweep(runs ...*Context) {
	db.mutex.Lock()
	defer db.mutex.Unlock()
	if !db.grown {
		return
	}
	db.grown = false
	needed := make(map[*slot]bool, len(db.slots))
	var keep func([]read)
	keep = func(reads []read) {
		for _, r := range reads {
			if !needed[r.slot] {
				needed[r.slot] = true
				keep(r.slot.reads)
			}
		}
	}
	for _, run := range runs {
		keep(run.reads)
	}
	maps.DeleteFunc(db.slots, func(_ Key, s *slot) bool {
		if !needed[s] {
			// A dead link may still lead here.
			s.runs++
			s.result, s.reads, s.readers = nil, nil, nil
		}
		return !needed[s]
	})
}
