package server

import "go.lsp.dev/protocol"

func (s *server) definition(f findings, params *protocol.DefinitionParams) protocol.DefinitionResult {
	file := f.fileAt(params.TextDocument.URI)
	if file == nil {
		return nil
	}
	from, to, found := f.snapshot.Definition(file.Path, offsetOf(file, params.Position))
	if !found || !to.Known() {
		return nil
	}
	target := f.locationOf(to)
	if !s.abilities.definitionLinks {
		return protocol.LocationSlice{target}
	}
	return protocol.DefinitionLinkSlice{{
		OriginSelectionRange: new(rangeOf(from)),
		TargetURI:            target.URI,
		TargetRange:          target.Range,
		TargetSelectionRange: target.Range,
	}}
}
