package server

import "go.lsp.dev/protocol"

// commonQuestions are the requests that every editor may send.
func (s *server) commonQuestions() map[string]question {
	return map[string]question{
		protocol.MethodTextDocumentHover:      asking(s.hover),
		protocol.MethodTextDocumentDefinition: asking(s.definition),
		protocol.MethodTextDocumentCodeAction: askingAtLength(s.codeActions),
	}
}

// offer declares the features to the editor.
func (s *server) offer(client protocol.ClientCapabilities, offered *protocol.ServerCapabilities) {
	offered.HoverProvider = protocol.Boolean(true)
	offered.DefinitionProvider = protocol.Boolean(true)
	offered.CodeActionProvider = &protocol.CodeActionOptions{
		CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, protocol.CodeActionKindRefactorRewrite, fixAll},
	}
	s.offerLenses(client, offered)
	s.offerFormatting(client, offered)
}
