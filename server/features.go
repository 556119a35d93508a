package server

import "go.lsp.dev/protocol"

// offer sets up the answers to requests, and declares each to the editor.
func (s *server) offer(client protocol.ClientCapabilities, offered *protocol.ServerCapabilities) {
	s.questions[protocol.MethodTextDocumentHover] = asking(s.hover)
	offered.HoverProvider = protocol.Boolean(true)
	s.questions[protocol.MethodTextDocumentDefinition] = asking(s.definition)
	offered.DefinitionProvider = protocol.Boolean(true)
	s.questions[protocol.MethodTextDocumentCodeAction] = askingAtLength(s.codeActions)
	offered.CodeActionProvider = &protocol.CodeActionOptions{
		CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, protocol.CodeActionKindRefactorRewrite, fixAll},
	}
	s.offerLenses(client, offered)
	s.offerFormatting(offered)
}
