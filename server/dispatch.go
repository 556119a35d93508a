package server

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// dispatch routes the messages of a running session.
func (s *server) dispatch(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	if request.IsCall() {
		return s.answer(ctx, request)
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	switch params := request.Params(); request.Method() {
	case protocol.MethodInitialized:
		s.register()
		s.askForSettings()
		s.recheck()
	case protocol.MethodTextDocumentDidOpen:
		return nil, notify(s.didOpen, params)
	case protocol.MethodTextDocumentDidChange:
		return nil, notify(s.didChange, params)
	case protocol.MethodTextDocumentDidClose:
		return nil, notify(s.didClose, params)
	case protocol.MethodWorkspaceDidChangeConfiguration:
		return nil, notify(s.didChangeConfiguration, params)
	case protocol.MethodWorkspaceDidChangeWatchedFiles:
		return nil, notify(s.didChangeFiles, params)
	case protocol.MethodWorkspaceDidChangeWorkspaceFolders:
		return nil, notify(s.didChangeFolders, params)
	}
	return nil, nil
}

// answer replies from the snapshot of the text as it is now, whatever edits follow.
func (s *server) answer(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	s.turn.Lock()
	asked := s.checker.latest
	asked.hold()
	s.turn.Unlock()
	defer asked.release()
	jsonrpc2.Async(ctx)

	ask, known := s.questions[request.Method()]
	if !known {
		return jsonrpc2.MethodNotFoundHandler(ctx, request)
	}
	return ask(ctx, asked, request.Params())
}

// question answers one kind of request.
type question func(ctx context.Context, asked *round, params []byte) (any, error)

// asking makes a question that decodes its parameters and waits for the fast pass.
func asking[Params, Result any](reply func(findings, *Params) Result) question {
	return askingAtLength(func(_ context.Context, f findings, params *Params) (Result, error) { return reply(f, params), nil })
}

// askingAtLength is asking for a reply that may use the solver, and so can be cancelled.
func askingAtLength[Params, Result any](reply func(context.Context, findings, *Params) (Result, error)) question {
	return func(ctx context.Context, asked *round, raw []byte) (any, error) {
		params, err := decode[Params](raw)
		if err != nil {
			return nil, err
		}
		asked.ask()
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-asked.checked:
		}
		snapshot := asked.snapshot.Load()
		if snapshot == nil {
			// The check failed, and the user has been told once already.
			return nil, nil
		}
		return reply(ctx, findings{asked.view, snapshot}, params)
	}
}

func notify[Params any](handle func(*Params) error, raw []byte) error {
	params, err := decode[Params](raw)
	if err != nil {
		return err
	}
	return handle(params)
}

func decode[Params any](raw []byte) (*Params, error) {
	params := new(Params)
	if err := protocol.Unmarshal(raw, params); err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "invalid parameters: %v", err)
	}
	return params, nil
}

// guard keeps a failure to the message that caused it. The connection would
// end at a panic, and at any error from a notification.
func (s *server) guard(next jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		result, err := contain(func() (any, error) { return next(ctx, request) })
		switch {
		case err == nil:
			return result, nil
		case !request.IsCall():
			logError(s.life, s.client, request.Method(), err)
			return nil, nil
		case isCrash(err):
			logError(s.life, s.client, request.Method(), err)
			return nil, jsonrpc2.NewError(jsonrpc2.InternalError, err.Error())
		case errors.Is(err, context.Canceled):
			return nil, protocol.ErrRequestCancelled
		case !errors.As(err, new(*jsonrpc2.Error)):
			// An editor shows this to the user as it is.
			return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
		}
		return nil, err
	}
}

// crash is a panic, caught.
type crash struct {
	value any
	stack []byte
}

func (c *crash) Error() string { return fmt.Sprintf("internal error: %v", c.value) }

func isCrash(err error) bool { return errors.As(err, new(*crash)) }

// contain turns a panic into a *crash.
func contain[Result any](work func() (Result, error)) (result Result, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &crash{value, debug.Stack()}
		}
	}()
	return work()
}

// logError writes to the editor's log, with the stack if there is one.
func logError(ctx context.Context, client protocol.Client, task string, err error) {
	message := fmt.Sprintf("%s: %v", task, err)
	if crashed, ok := errors.AsType[*crash](err); ok {
		message += "\n" + string(crashed.stack)
	}
	// If the log cannot be written, there is nobody left to tell.
	_ = client.LogMessage(ctx, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: message})
}
