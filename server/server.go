// Package server speaks the Language Server Protocol. It is the only package
// that knows UTF-16 columns, URIs and Markdown. It must not know any notation
// or analysis: every answer comes from a snapshot of package analysis.
package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

const name = "umlls"

var errNoShutdown = errors.New("the editor left without asking the server to shut down")

// ProcessWatch calls a function once a process has ended, unless the context ends first. It returns at once.
type ProcessWatch func(ctx context.Context, id int, then func())

// Serve answers one editor until it says exit, closes in or dies, or ctx ends.
// It returns nil only if the editor asked for a shutdown first.
func Serve(ctx context.Context, in io.Reader, out io.Writer, fsys fs.FS, afterExit ProcessWatch) error {
	s := newServer(fsys)
	s.afterExit = afterExit
	return s.serve(ctx, in, out)
}

// server holds what the editor has said. Messages change it one at a time, in
// the order they were sent. Work that overlaps later messages reads only a round.
type server struct {
	// turn is held to change the server or to take its latest round, since the editor's settings come as a reply and not in that order.
	turn sync.Mutex

	fsys      fs.FS
	afterExit ProcessWatch
	client    protocol.Client
	questions map[string]question
	checker   *checker

	life context.Context // ends with the session
	exit context.CancelFunc

	initialized bool
	shutDown    atomic.Bool // also read when the session ends
	abilities   abilities
	// registrations wait for the editor to say that it is initialized.
	registrations []protocol.Registration

	configuration configuration
	// manual is the folder of the pages that codes link to, or "".
	manual string

	folders   []string
	documents documents
	revision  int            // counts the texts received
	touched   map[string]int // replaced and never changed, since views share it
	epoch     int            // counts all changes but typing
}

func newServer(fsys fs.FS) *server {
	s := &server{fsys: fsys, checker: newChecker(fsys), documents: documents{}}
	s.questions = s.commonQuestions()
	return s
}

func (s *server) serve(ctx context.Context, in io.Reader, out io.Writer) error {
	s.life, s.exit = context.WithCancel(ctx)
	defer s.exit()
	s.checker.background, s.checker.stopSolving = context.WithCancel(s.life)

	// protocol.NewServer would run notifications concurrently, and so apply edits out of order.
	conn := jsonrpc2.NewConn(newStream(in, out), jsonrpc2.WithCodec(codec{}))
	s.client = protocol.ClientDispatcher(conn)
	s.checker.conn, s.checker.client = conn, s.client
	conn.Go(s.life, s.guard(s.lifecycle(protocol.CancelHandler(s.dispatch))))

	select {
	case <-conn.Done():
	case <-s.life.Done():
	}
	switch {
	case s.shutDown.Load():
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case conn.Err() != nil:
		return fmt.Errorf("talking to the editor: %w", conn.Err())
	}
	return errNoShutdown
}

// codec encodes the protocol's union types, which the default codec cannot.
type codec struct{}

func (codec) Marshal(value any) ([]byte, error) { return protocol.Marshal(value) }

func (codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }
