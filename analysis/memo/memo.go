// Package memo remembers the results of queries, with what each one read, and computes a result again only when
// something that it read has changed. It must not know what the queries are about.
//
// A change to an input marks what read it, and so on upwards, but stops at each fact: that is computed again at
// once, and the marking goes on only if it comes out differently. So a change costs time for what it can reach,
// and not for all that is remembered.
package memo

import (
	"context"
	"slices"
	"sync"

	"umlls/preempt"
)

// Kind says when a query is computed again.
type Kind uint8

const (
	// Derived is computed again when it is asked for and something that it read has changed.
	Derived Kind = iota
	// Fact is cheap, and seldom changes. It may be computed after its subject is gone, and must allow for that.
	Fact
	// Input is a fact that reads the world outside, and so is computed again whenever it is invalidated.
	Input
	// Kept is computed once. It is a place in which a query leaves what will speed up its own next run.
	Kept
)

// Key names a query and its argument, which must be comparable.
type Key struct {
	Name     string
	Argument any
}

// Query is a question whose result is remembered. No one may change a result, except a Kept one.
type Query struct {
	Key
	Kind    Kind
	Compute func(*Context) any
	// Equal, which facts and inputs have, reports whether the older result can stand for the newer one.
	Equal func(older, newer any) bool
}

// result is a value with an identity, by which a reader knows that it has not changed.
type result struct{ value any }

// slot is what is remembered of one query. The DB's mutex guards it, but for the query.
type slot struct {
	Query
	result *result
	reads  []read
	// suspect says that something which it read may have changed.
	suspect bool
	// runs counts its computations, so that a link from an earlier one is known to be dead.
	runs    int
	readers []reader
}

type read struct {
	slot   *slot
	result *result
}

type reader struct {
	slot *slot
	run  int
}

func (r reader) dead() bool { return r.slot.runs != r.run }

func (s *slot) isFact() bool { return s.Kind == Fact || s.Kind == Input }

// DB holds the results. Its zero value is ready. Runs may overlap each other, but no invalidation or sweep.
type DB struct {
	mutex sync.Mutex
	slots map[Key]*slot
	// pending holds the suspect facts, whose readers are not marked yet.
	pending []*slot
	// grown says that something may have become unreachable since the last sweep.
	grown  bool
	parent *DB
}

// Context is one computation under way. It serves one goroutine.
type Context struct {
	context.Context
	db    *DB
	reads []read
}

// cancelled unwinds a computation whose context has ended.
type cancelled struct{}

// Run lets a function ask queries. If the context ends, the function is cut short and nothing unfinished is remembered.
// The result names what was asked, for Sweep.
func (db *DB) Run(ctx context.Context, ask func(*Context)) (asked *Context, err error) {
	defer func() {
		if caught := recover(); caught == (cancelled{}) {
			err = ctx.Err()
		} else if caught != nil {
			panic(caught)
		}
	}()
	db.settle(ctx)
	asked = &Context{Context: ctx, db: db}
	ask(asked)
	return asked, ctx.Err()
}

// Get gives a query's result, and notes that the computation under way depends on it.
func (c *Context) Get(q Query) any {
	s := c.db.slotOf(q)
	found := c.db.fetch(c.Context, s)
	if last := len(c.reads) - 1; last < 0 || c.reads[last].slot != s {
		c.reads = append(c.reads, read{s, found})
	}
	return found.value
}

// Peek gives a query's last result, however old, or nil.
func (db *DB) Peek(key Key) any {
	db.mutex.Lock()
	defer db.mutex.Unlock()
	if s := db.slots[key]; s != nil && s.result != nil {
		return s.result.value
	}
	return nil
}

func (db *DB) slotOf(q Query) *slot {
	db.mutex.Lock()
	defer db.mutex.Unlock()
	s := db.slots[q.Key]
	if s == nil {
		s = db.parent.inherit(q)
		if db.slots == nil {
			db.slots = map[Key]*slot{}
		}
		db.slots[q.Key] = s
		db.grown = true
	}
	return s
}

func (db *DB) fetch(ctx context.Context, s *slot) *result {
	db.mutex.Lock()
	known, reads, suspect := s.result, s.reads, s.suspect
	db.mutex.Unlock()
	if known != nil && !suspect {
		return known
	}
	if known != nil && s.Kind != Input && db.unchanged(ctx, reads) {
		db.mutex.Lock()
		defer db.mutex.Unlock()
		db.clear(s)
		return known
	}
	stopIfEnded(ctx)
	c := &Context{Context: ctx, db: db}
	value := s.Compute(c)
	stopIfEnded(ctx)
	return db.store(s, value, c.reads)
}

func stopIfEnded(ctx context.Context) {
	if preempt.Err(ctx) != nil {
		panic(cancelled{})
	}
}

// unchanged goes through some reads in order, since a later one may only make sense if the earlier ones stand.
func (db *DB) unchanged(ctx context.Context, reads []read) bool {
	for _, r := range reads {
		s := r.slot
		if db.parent != nil {
			s = db.slotOf(s.Query)
		}
		if s.Kind != Kept && db.fetch(ctx, s) != r.result {
			return false
		}
	}
	return true
}

func (db *DB) store(s *slot, value any, reads []read) *result {
	db.mutex.Lock()
	defer db.mutex.Unlock()
	if s.result == nil || s.Equal == nil || !s.Equal(s.result.value, value) {
		s.result = &result{value}
		db.markReaders(s)
	}
	s.reads = reads
	s.runs++
	for _, r := range reads {
		readers := r.slot.readers
		if len(readers) == cap(readers) {
			readers = slices.DeleteFunc(readers, reader.dead)
			readers = slices.Grow(readers, len(readers))
		}
		r.slot.readers = append(readers, reader{s, s.runs})
	}
	db.clear(s)
	return s.result
}

// clear ends the suspicion on a slot, unless a pending fact has changed what it read in the meantime.
func (db *DB) clear(s *slot) {
	s.suspect = false
	outdated := func(r read) bool { return r.slot.suspect || r.slot.result != r.result }
	if db.parent == nil && slices.ContainsFunc(s.reads, outdated) {
		db.mark(s)
	}
}

// Typed makes a query whose result has a type. equal is nil unless it is a fact or an input.
func Typed[V any](kind Kind, name string, argument any, compute func(*Context) V, equal func(older, newer V) bool) Query {
	q := Query{Key: Key{name, argument}, Kind: kind, Compute: func(c *Context) any { return compute(c) }}
	if equal != nil {
		q.Equal = func(older, newer any) bool {
			// A nil interface value has no type.
			a, _ := older.(V)
			b, _ := newer.(V)
			return equal(a, b)
		}
	}
	return q
}
