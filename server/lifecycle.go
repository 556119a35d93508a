package server

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"umlls/analysis"
)

// lifecycle handles initialize, shutdown and exit, and lets other messages through only between the first two.
func (s *server) lifecycle(running jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		switch method := request.Method(); {
		case method == protocol.MethodExit:
			s.exit()
			return nil, nil
		case s.shutDown.Load():
			return nil, refuse(request, jsonrpc2.InvalidRequest, "the server has shut down")
		case method == protocol.MethodInitialize && s.initialized:
			return nil, refuse(request, jsonrpc2.InvalidRequest, "the server is initialized already")
		case method == protocol.MethodInitialize:
			return s.initialize(request.Params())
		case !s.initialized:
			return nil, refuse(request, jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "the server is not initialized")
		case method == protocol.MethodShutdown:
			s.turn.Lock()
			defer s.turn.Unlock()
			s.shutDown.Store(true)
			s.checker.latest.retire()
			s.checker.stopSolving()
			return nil, nil
		}
		return running(ctx, request)
	}
}

// refuse fails a request and drops a notification.
func refuse(request *jsonrpc2.Request, code jsonrpc2.Code, reason string) error {
	if !request.IsCall() {
		return nil
	}
	return jsonrpc2.NewError(code, reason)
}

func (s *server) initialize(raw []byte) (*protocol.InitializeResult, error) {
	params, err := decode[protocol.InitializeParams](raw)
	if err != nil {
		return nil, err
	}
	s.initialized = true
	if params.ProcessID != nil {
		// Another process may hold the editor's end of the pipe open.
		s.afterExit(s.life, int(*params.ProcessID), s.exit)
	}
	s.abilities = abilitiesOf(params.Capabilities)
	s.checker.abilities = s.abilities

	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // Some editors send nothing newer.
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	} else if root, _ := params.RootPath.Get(); len(folders) == 0 && root != "" { //nolint:staticcheck // As above.
		folders = []protocol.WorkspaceFolder{{URI: uri.File(root)}}
	}
	s.addFolders(folders)

	result := &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: name, Version: protocol.NewOptional(analysis.Version())},
		Capabilities: protocol.ServerCapabilities{
			PositionEncoding: protocol.PositionEncodingKindUTF16,
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true),
				Change:    new(protocol.TextDocumentSyncKindIncremental),
			},
			Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
				Supported:           new(true),
				ChangeNotifications: protocol.Boolean(true),
			}},
		},
	}
	if s.abilities.watchers {
		s.registerLater(protocol.MethodWorkspaceDidChangeWatchedFiles, everyFile)
	}
	if s.abilities.settingsChanges {
		s.registerLater(protocol.MethodWorkspaceDidChangeConfiguration, `{"section":"`+name+`"}`)
	}
	if s.abilities.codeLinks {
		s.manual = s.manualFolder()
	}
	s.offer(params.Capabilities, &result.Capabilities)
	// Nothing may be sent before the reply, so the first round only serves requests that come too early.
	s.checker.latest = newRound(s.life, view{})
	s.checker.latest.outdate()
	go s.checker.run(s.checker.latest)
	return result, nil
}

// registerLater notes a feature that the reply to initialize cannot describe. Its options are JSON.
func (s *server) registerLater(method, options string) {
	s.registrations = append(s.registrations, protocol.Registration{ID: method, Method: method, RegisterOptions: protocol.LSPAny(options)})
}

func (s *server) register() {
	params := &protocol.RegistrationParams{Registrations: s.registrations}
	s.registrations = nil
	if params.Registrations == nil {
		return
	}
	// The reply cannot be read until this notification has been handled.
	go func() {
		if err := s.client.RegisterCapability(s.life, params); err != nil {
			logError(s.life, s.client, "registering features", err)
		}
	}()
}
