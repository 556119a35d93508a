package check

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

// try is one run of the analyzers on a problem. One that is stopped leaves its finished results on the desk.
type try struct {
	problem
	solver *solver
	ctx    context.Context
	stop   context.CancelFunc

	mutex   sync.Mutex // guards what follows
	results []*Result  // by analyzer
	// eager says that each result is shared as it comes, and not only with the last.
	eager bool
}

// start begins a try. The solver's mutex is held.
func (v *solver) start(t *task) {
	y := &try{problem: t.wanted, solver: v, results: make([]*Result, len(t.desk.checker.Analyzers)), eager: t.hard}
	y.ctx, y.stop = context.WithCancel(v.plan.life)
	if last := y.unit.solved.Load(); last != nil {
		// What is on show stays until there is something to take its place.
		copy(y.results, last.slow)
	}
	t.try = y
	t.solved = problem{}
	v.running = append(v.running, t)
	if v.plan.ShortTry > 0 && !t.hard {
		timer := time.AfterFunc(v.plan.ShortTry, func() { v.outlast(t, y) })
		context.AfterFunc(y.ctx, func() { timer.Stop() })
	}
	go y.run(t)
}

func (y *try) run(t *task) {
	complete := false
	defer func() {
		// Only the caller of Solve has someone above it who can recover.
		crash := recover()
		if crash != nil {
			crash = fmt.Sprintf("%v\n%s", crash, debug.Stack())
		}
		y.solver.finish(t, complete, crash)
	}()
	t.desk.solve(y.ctx, y.problem, y.take)
	y.shareFromNowOn()
	complete = y.ctx.Err() == nil
}

// take notes one analyzer's result.
func (y *try) take(analyzer int, result *Result) {
	y.mutex.Lock()
	y.results[analyzer] = result
	eager := y.eager
	y.mutex.Unlock()
	if eager && y.shareFromNowOn() {
		y.solver.mutex.Lock()
		defer y.solver.mutex.Unlock()
		y.solver.advance(true)
	}
}

// shareFromNowOn gives the results so far to the unit, and reports whether those are new to it.
func (y *try) shareFromNowOn() (changed bool) {
	y.mutex.Lock()
	defer y.mutex.Unlock()
	y.eager = true
	if y.ctx.Err() != nil || !y.unit.setSlow(slices.Clone(y.results)) {
		return false
	}
	y.solver.answers.Add(1)
	return true
}
