package memo

// Fork makes a DB for trying other values of some inputs. It starts with this one's results and never changes them.
// It takes the other facts as they are, so its cost does not grow with all that they were found from.
// If there is an earlier fork, the new one takes over its Kept results.
func (db *DB) Fork(earlier *DB) *DB {
	fork := &DB{parent: db, slots: map[Key]*slot{}}
	if earlier == nil {
		return fork
	}
	for key, s := range earlier.slots {
		if s.Kind == Kept {
			fork.slots[key] = &slot{Query: s.Query, result: s.result}
		}
	}
	return fork
}

// Set gives an input a value in a fork, before anything is asked of that.
func (db *DB) Set(input Query, value any) {
	s := db.slotOf(input)
	if s.result == nil || s.result.value != value {
		s.result = &result{value}
	}
}

// Forked reports whether the computation is in a fork.
func (c *Context) Forked() bool { return c.db.parent != nil }

// inherit makes a fork's slot. The receiver is the parent, and may be nil.
func (db *DB) inherit(q Query) *slot {
	s := &slot{Query: q}
	if db == nil {
		return s
	}
	db.mutex.Lock()
	defer db.mutex.Unlock()
	own := db.slots[q.Key]
	switch {
	case own == nil || own.result == nil:
	case q.Kind != Kept:
		s.result = own.result
		s.reads = own.reads
		s.suspect = !s.isFact()
	default:
		if kept, ok := own.result.value.(Copier); ok {
			s.result = &result{kept.Copy()}
		}
	}
	return s
}

// Copier is a Kept result that can give a fork a start. Copy may be called while the result is in use.
type Copier interface{ Copy() any }
