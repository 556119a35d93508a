package server

import (
	"go.lsp.dev/protocol"
)

// commonQuestions are the requests that every editor may send.
func (s *server) commonQuestions() map[string]question {
	return map[string]question{
		protocol.MethodTextDocumentHover:      whileTyping(s.checker, hoverPlace, s.hover),
		protocol.MethodTextDocumentDefinition: asking(s.definition),
		protocol.MethodTextDocumentCodeAction: askingAtLength(s.codeActions),
		protocol.MethodTextDocumentCodeLens:   asking(s.codeLenses),

		protocol.MethodTextDocumentTypeDefinition:       asking(s.typeDefinition),
		protocol.MethodTextDocumentReferences:           asking(references),
		protocol.MethodTextDocumentDocumentHighlight:    asking(highlights),
		protocol.MethodTextDocumentPrepareRename:        askingAtLength(prepareRename),
		protocol.MethodTextDocumentRename:               askingAtLength(s.rename),
		protocol.MethodTextDocumentDocumentSymbol:       asking(flatSymbols),
		protocol.MethodWorkspaceSymbol:                  asking(workspaceSymbols),
		protocol.MethodTextDocumentFoldingRange:         asking(folds),
		protocol.MethodTextDocumentPrepareTypeHierarchy: asking(prepareHierarchy),
		protocol.MethodTypeHierarchySupertypes:          asking(supertypes),
		protocol.MethodTypeHierarchySubtypes:            asking(subtypes),
		protocol.MethodTextDocumentSemanticTokensFull:   asking(allTokens),
		protocol.MethodTextDocumentSemanticTokensRange:  asking(someTokens),
		protocol.MethodTextDocumentInlayHint:            asking(inlayHints),

		methodDiagram:      askingAtLength(s.diagram),
		methodReach:        askingAtLength(s.reach),
		methodExpectations: askingAtLength(expectations),
	}
}

// offer declares the features to the editor.
func (s *server) offer(client protocol.ClientCapabilities, offered *protocol.ServerCapabilities) {
	offered.HoverProvider = protocol.Boolean(true)
	offered.DefinitionProvider = protocol.Boolean(true)
	offered.CodeLensProvider = &protocol.CodeLensOptions{}
	offered.Experimental = protocol.LSPAny(`{"diagrams":true}`)
	s.offerActions(client, offered)
	s.offerNames(client, offered)
	s.offerCompletion(orZero(client.TextDocument), offered)
	s.offerFormatting(client, offered)
}

// offerNames declares the features that rest on the index of names.
func (s *server) offerNames(client protocol.ClientCapabilities, offered *protocol.ServerCapabilities) {
	text, yes := orZero(client.TextDocument), protocol.Boolean(true)
	offered.TypeDefinitionProvider, offered.ReferencesProvider, offered.DocumentHighlightProvider, offered.RenameProvider = yes, yes, yes, yes
	offered.DocumentSymbolProvider, offered.WorkspaceSymbolProvider, offered.TypeHierarchyProvider = yes, yes, yes
	offered.FoldingRangeProvider, offered.InlayHintProvider = yes, yes
	offered.SemanticTokensProvider = &protocol.SemanticTokensOptions{Legend: tokenLegend(), Full: yes, Range: yes}
	if orZero(orZero(text.Rename).PrepareSupport) {
		offered.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
	}
	if orZero(orZero(text.DocumentSymbol).HierarchicalDocumentSymbolSupport) {
		s.questions[protocol.MethodTextDocumentDocumentSymbol] = asking(nestedSymbols)
	}
}
