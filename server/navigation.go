package server

import (
	"go.lsp.dev/protocol"

	"umlls/lang/source"
)

func (s *server) definition(f findings, params *protocol.DefinitionParams) protocol.DefinitionResult {
	return f.jump(f.snapshot.Definition, params.TextDocumentPositionParams, s.abilities.definitionLinks)
}

func (s *server) typeDefinition(f findings, params *protocol.TypeDefinitionParams) protocol.DefinitionResult {
	return f.jump(f.snapshot.TypeDefinition, params.TextDocumentPositionParams, false)
}

func (f findings) jump(
	find func(source.Span) (from, to source.Span, ok bool), at protocol.TextDocumentPositionParams, asLink bool,
) protocol.DefinitionResult {
	from, to, found := find(f.cursorAt(at))
	if !found {
		return nil
	}
	target := f.locationOf(to)
	if !asLink {
		return protocol.LocationSlice{target}
	}
	return protocol.DefinitionLinkSlice{{
		OriginSelectionRange: new(rangeOf(from)),
		TargetURI:            target.URI,
		TargetRange:          target.Range,
		TargetSelectionRange: target.Range,
	}}
}

func references(f findings, params *protocol.ReferenceParams) []protocol.Location {
	locations := []protocol.Location{}
	for _, use := range f.snapshot.References(f.cursorAt(params.TextDocumentPositionParams), true) {
		if f.snapshot.Opens(use.Span) && (params.Context.IncludeDeclaration || !use.Declares()) {
			locations = append(locations, f.locationOf(use.Span))
		}
	}
	return locations
}

func highlights(f findings, params *protocol.DocumentHighlightParams) []protocol.DocumentHighlight {
	marked := []protocol.DocumentHighlight{}
	for _, use := range f.snapshot.References(f.cursorAt(params.TextDocumentPositionParams), false) {
		kind := protocol.DocumentHighlightKindRead
		if use.Declares() {
			kind = protocol.DocumentHighlightKindWrite
		}
		marked = append(marked, protocol.DocumentHighlight{Range: rangeOf(use.Span), Kind: kind})
	}
	return marked
}
