package server

import (
	"time"

	"umlls/analysis"
	"umlls/analysis/check"
)

const (
	// quietSolving is how long the solver may work before the editor shows progress.
	quietSolving = 500 * time.Millisecond
	// shortTry is how long the solver stays with one subject while others have not had a turn.
	shortTry = 500 * time.Millisecond
	// relayGap is the least time between two publications of the solver's early answers, which may come by the thousand.
	relayGap = 100 * time.Millisecond
)

// slowPass waits for all of the solver's answers, and meanwhile publishes those that it has.
func (c *checker) slowPass(r *round, checked *analysis.Snapshot) (solved *analysis.Snapshot, err error) {
	schedule := &check.Schedule{Open: r.view.latestFirst(), ShortTry: c.shortTry, Background: c.background, Answered: c.noteAnswers}
	schedule.Progress = func(string, int, int) {}
	if c.abilities.progress {
		bar := startProgress(r.current, c.client, c.quiet)
		defer bar.end()
		schedule.Progress = bar.report
	}
	options := check.Options{Timeout: c.timeout, DeferFixes: true, Schedule: schedule}
	over := make(chan struct{})
	go func() {
		defer close(over)
		solved, err = contain(func() (*analysis.Snapshot, error) { return c.solve(checked, r.current, options) })
	}()
	c.relayAnswers(r, over)
	<-over
	return solved, err
}

// noteAnswers tells the latest round of new answers. The round that asked for them may be retired by now.
func (c *checker) noteAnswers(settled bool) {
	r := c.listener.Load()
	if settled {
		r.settled.Store(true)
	}
	select {
	case r.answered <- struct{}{}:
	default:
	}
}

// relayAnswers publishes the solver's answers as they come, until a channel is closed or the round is retired.
func (c *checker) relayAnswers(r *round, until <-chan struct{}) {
	answered, rested := r.answered, (<-chan time.Time)(nil)
	for {
		select {
		case <-until:
			return
		case <-r.current.Done():
			return
		case <-rested:
			answered = r.answered
		case <-answered:
			answered, rested = nil, time.After(relayGap)
			settled := r.settled.Swap(false)
			snapshot := r.snapshot.Load().WithEarlierAnswers()
			r.snapshot.Store(snapshot)
			c.publish(r, snapshot.Snapshot)
			if settled {
				c.refresh(r, snapshot)
			}
		}
	}
}

// refresh has the editor ask again for all that the solver's answers, or an edit to another file, bear on.
func (c *checker) refresh(r *round, snapshot *analysis.Snapshot) {
	c.announce(r, snapshot)
	// If one of these fails, the editor still asks after the next edit.
	if c.abilities.lensRefresh && !r.retired() {
		_ = c.client.CodeLensRefresh(r.current)
	}
	if c.abilities.hintRefresh && !r.retired() {
		_ = c.client.InlayHintRefresh(r.current)
	}
	if c.abilities.tokenRefresh && !r.retired() {
		_ = c.client.SemanticTokensRefresh(r.current)
	}
}
