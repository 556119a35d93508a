package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"
)

type object = map[string]any

// session is an editor with one document, joined to the real program by pipes.
type session struct {
	ctx      context.Context
	server   *exec.Cmd
	conn     jsonrpc2.Conn
	document uri.URI
	version  int
	arrivals chan arrival
}

// arrival is a message from the server, with the moment when all of it had been read.
type arrival struct {
	at     time.Time
	method string
	params []byte
}

const capabilities = `{
	"window": {"workDoneProgress": true},
	"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}, "codeLens": {"refreshSupport": true}},
	"textDocument": {"publishDiagnostics": {"relatedInformation": true, "codeDescriptionSupport": true}}
}`

const (
	didChange = "textDocument/didChange"
	// solverDone is sent after each solving pass, even one that changes no diagnostic.
	solverDone = "workspace/codeLens/refresh"
)

type plainJSON struct{}

func (plainJSON) Marshal(value any) ([]byte, error)      { return json.Marshal(value) }
func (plainJSON) Unmarshal(data []byte, value any) error { return json.Unmarshal(data, value) }

// serveWorkspace starts a server on a folder, to edit one of its files.
func (b *bench) serveWorkspace(folder, name string) (*session, error) {
	return b.serve(filepath.Join(folder, name), []object{{"uri": uri.File(folder), "name": filepath.Base(folder)}})
}

// serve starts a server. With no folders it does nothing before the document is opened.
func (b *bench) serve(path string, folders []object) (*session, error) {
	s := &session{
		ctx:      b.ctx,
		server:   exec.CommandContext(b.ctx, b.program, "serve"),
		document: uri.File(path),
		arrivals: make(chan arrival, 1<<16),
	}
	forgetOwnPeak()
	in, noInput := s.server.StdinPipe()
	out, noOutput := s.server.StdoutPipe()
	if err := errors.Join(noInput, noOutput, s.server.Start()); err != nil {
		return nil, err
	}
	s.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in}), jsonrpc2.WithCodec(plainJSON{}))
	s.conn.Go(b.ctx, func(_ context.Context, request *jsonrpc2.Request) (any, error) {
		s.arrivals <- arrival{time.Now(), string([]byte(request.Method())), append([]byte(nil), request.Params()...)}
		return nil, nil
	})
	_, err := s.conn.Call(b.ctx, "initialize", object{"capabilities": json.RawMessage(capabilities), "workspaceFolders": folders}, nil)
	return s, errors.Join(err, s.conn.Notify(b.ctx, "initialized", object{}))
}

// stop ends the server, and gives its peak memory.
func (s *session) stop() string {
	_, _ = s.conn.Call(s.ctx, "shutdown", nil, nil)
	_ = s.conn.Notify(s.ctx, "exit", nil)
	_ = s.server.Wait()
	return peakMemory(s.server.ProcessState)
}

func position(line, character int) object { return object{"line": line, "character": character} }

func (s *session) open(text string) (time.Duration, int, error) {
	document := object{"uri": s.document, "languageId": "", "version": 0, "text": text}
	return s.send("textDocument/didOpen", object{"textDocument": document})
}

// replace changes a part of one line, and waits for the diagnostics.
func (s *session) replace(line, from, to int, text string) (time.Duration, int, error) {
	return s.send(didChange, s.change(line, from, to, text))
}

// change describes the next version, in which a part of one line is replaced.
func (s *session) change(line, from, to int, text string) object {
	s.version++
	edit := object{"range": object{"start": position(line, from), "end": position(line, to)}, "text": text}
	return object{"textDocument": object{"uri": s.document, "version": s.version}, "contentChanges": []object{edit}}
}

// ask gives the JSON of the answer to a request about a position.
func (s *session) ask(method string, line, character int) (string, error) {
	var answer json.RawMessage
	params := object{"textDocument": object{"uri": s.document}, "position": position(line, character)}
	_, err := s.conn.Call(s.ctx, "textDocument/"+method, params, &answer)
	return string(answer), err
}

// send gives the time until the diagnostics of the present version have arrived, and how many of them are errors.
func (s *session) send(method string, params object) (took time.Duration, failures int, err error) {
	start := time.Now()
	if err := s.conn.Notify(s.ctx, method, params); err != nil {
		return 0, 0, err
	}
	for {
		var published struct {
			URI         uri.URI
			Version     int
			Diagnostics []struct{ Severity int }
		}
		next, err := s.await("textDocument/publishDiagnostics")
		if err != nil {
			return 0, 0, err
		}
		if err := json.Unmarshal(next.params, &published); err != nil {
			return 0, 0, err
		}
		if published.URI != s.document || published.Version != s.version {
			continue
		}
		for _, d := range published.Diagnostics {
			if d.Severity == 1 {
				failures++
			}
		}
		return next.at.Sub(start), failures, nil
	}
}

func (s *session) await(method string) (arrival, error) {
	patience := time.After(5 * time.Minute)
	for {
		select {
		case next := <-s.arrivals:
			if next.method == method {
				return next, nil
			}
		case <-s.conn.Done():
			return arrival{}, errors.New("the server has ended")
		case <-patience:
			return arrival{}, errors.New("the server sends no " + method)
		}
	}
}
