package server

import (
	"context"
	"fmt"
	"io/fs"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"umlls/analysis"
	"umlls/analysis/check"
)

// typingPause is how long the text must rest before the solver starts on it.
const typingPause = 300 * time.Millisecond

// checker runs the rounds in the background and publishes what they find.
type checker struct {
	fsys      fs.FS
	conn      jsonrpc2.Conn
	client    protocol.Client
	abilities abilities

	check        func(*analysis.Workspace, context.Context, analysis.Request) (*analysis.Snapshot, error)
	solve        func(*analysis.Snapshot, context.Context, check.Options) (*analysis.Snapshot, error)
	pause, quiet time.Duration
	shortTry     time.Duration
	timeout      time.Duration // of one verdict
	patience     time.Duration // of a request that can do without the check

	// lastChecked is what the last fast pass gave, and previewFrom the least text that an edit must affect to be previewed on it.
	lastChecked atomic.Pointer[findings]
	previewFrom int

	latest *round // touched only while handling messages in order
	// listener is the same round, for the solver's goroutines.
	listener atomic.Pointer[round]
	// background ends the solver's work, which outlives a round if the next one's edit does not touch it.
	background  context.Context
	stopSolving context.CancelFunc

	// workspace holds the workspace while no check uses it. Rounds that are
	// abandoned while they wait for it never run, which is how edits coalesce.
	workspace chan *workspace

	reporting   sync.Mutex // guards what follows, and keeps the reports of two rounds apart
	shown       published
	last        sentSnapshot
	lastFailure string // the last failure shown to the user
}

// workspace is that of all rounds, with the epoch of the last view that it was given.
type workspace struct {
	*analysis.Workspace
	epoch int
}

func newWorkspace(fsys fs.FS) *workspace { return &workspace{analysis.NewWorkspace(fsys), -1} }

func newChecker(fsys fs.FS) *checker {
	c := &checker{
		fsys:        fsys,
		check:       (*analysis.Workspace).Check,
		solve:       (*analysis.Snapshot).Solve,
		timeout:     check.DefaultTimeout,
		pause:       typingPause,
		previewFrom: muchText,
		quiet:       quietSolving,
		shortTry:    shortTry,
		patience:    briefWait,
		workspace:   make(chan *workspace, 1),
		shown:       published{},
	}
	c.workspace <- newWorkspace(fsys)
	return c
}

// start retires the latest round and begins one for a view.
func (c *checker) start(life context.Context, v view) {
	c.latest.retire()
	if last, edited := c.lastChecked.Load(), v.editedSince(c.latest.view); last != nil && edited != nil {
		last.snapshot.Outdate(edited.Path)
	}
	c.latest = newRound(life, v)
	c.listener.Store(c.latest)
	go c.run(c.latest)
}

func (c *checker) run(r *round) {
	waited := c.preview(r)
	snapshot, typing, err := c.fastPass(r.wanted, r.view, waited < c.pause)
	r.snapshot.Store(snapshot)
	close(r.checked)
	if err != nil {
		c.complain(r, "checking", err)
		// What is on show belongs to older text.
		c.publish(r, nil)
		return
	}
	c.publish(r, snapshot.Snapshot)
	c.announce(r, snapshot)

	pause, cancel := context.WithTimeout(r.current, c.pause-waited)
	defer cancel()
	c.relayAnswers(r, pause.Done())
	if r.retired() {
		return
	}
	if typing {
		// Not every change on the disk is reported, so that is looked at whenever the typing pauses.
		snapshot, _, err = c.fastPass(r.current, r.view, false)
	}
	if err == nil {
		r.snapshot.Store(snapshot)
		snapshot, err = c.slowPass(r, snapshot)
	}
	if err != nil {
		c.complain(r, "solving", err)
		return
	}
	r.snapshot.Store(snapshot)
	c.forgetFailure()
	c.publish(r, snapshot.Snapshot)
	c.refresh(r, snapshot)
}

// fastPass checks a view. With mayBeTyping, it leaves the disk alone if nothing but typing has happened since the
// last check, and then says so.
func (c *checker) fastPass(ctx context.Context, v view, mayBeTyping bool) (snapshot *analysis.Snapshot, typing bool, err error) {
	var w *workspace
	select {
	case <-ctx.Done():
		return nil, false, ctx.Err()
	case w = <-c.workspace:
	}
	defer func() { c.workspace <- w }()
	if ctx.Err() != nil {
		return nil, false, ctx.Err()
	}

	request := v.request()
	request.Typing = mayBeTyping && w.epoch == v.epoch
	w.epoch = v.epoch
	snapshot, err = contain(func() (*analysis.Snapshot, error) { return c.check(w.Workspace, ctx, request) })
	if isCrash(err) {
		// The panic may have left the caches half updated.
		w = newWorkspace(c.fsys)
	}
	if err != nil {
		return nil, false, err
	}
	snapshot = snapshot.WithEarlierAnswers()
	c.lastChecked.Store(&findings{v, snapshot})
	return snapshot, request.Typing, nil
}

// complain logs a failure, and shows it unless it is the one that was shown last.
func (c *checker) complain(r *round, task string, err error) {
	c.reporting.Lock()
	defer c.reporting.Unlock()
	if r.retired() {
		return
	}
	logError(r.current, c.client, task, err)
	if message := fmt.Sprintf("%s failed while %s: %v. Its log has the details.", name, task, err); message != c.lastFailure {
		c.lastFailure = message
		// The failure is in the log already.
		_ = c.client.ShowMessage(r.current, &protocol.ShowMessageParams{Type: protocol.MessageTypeError, Message: message})
	}
}

// forgetFailure makes the next failure news again, once a round has gone well.
func (c *checker) forgetFailure() {
	c.reporting.Lock()
	defer c.reporting.Unlock()
	c.lastFailure = ""
}
