package server

import (
	"context"
	"sync"
	"sync/atomic"

	"umlls/analysis"
)

// round is the work on one view: a fast pass, then a slow one.
//
// A newer view retires it. From then on it publishes nothing and its slow pass
// ends, but its fast pass goes on for as long as a request waits for it.
type round struct {
	view view

	current context.Context // ends when the round is retired
	outdate context.CancelFunc
	wanted  context.Context // ends when it is retired and no request holds it
	abandon context.CancelFunc
	holders atomic.Int32

	asked chan struct{} // closed when a request first waits for the fast pass
	ask   func()

	checked  chan struct{}                     // closed when the fast pass is over
	snapshot atomic.Pointer[analysis.Snapshot] // the fullest so far; nil until checked, and if the check failed

	answered chan struct{} // holds a token while the solver has answers that are not published
	settled  atomic.Bool   // says that the open files have theirs, so that the editor should ask for its lenses again
}

func newRound(life context.Context, v view) *round {
	r := &round{view: v, asked: make(chan struct{}), checked: make(chan struct{}), answered: make(chan struct{}, 1)}
	r.ask = sync.OnceFunc(func() { close(r.asked) })
	r.current, r.outdate = context.WithCancel(life)
	r.wanted, r.abandon = context.WithCancel(life)
	r.hold()
	return r
}

// hold keeps the fast pass going until the matching release. The round must not be retired yet.
func (r *round) hold() { r.holders.Add(1) }

func (r *round) release() {
	if r.holders.Add(-1) == 0 {
		r.abandon()
	}
}

func (r *round) retire() {
	r.outdate()
	r.release()
}

func (r *round) retired() bool { return r.current.Err() != nil }
