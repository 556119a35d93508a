package server

import "go.lsp.dev/protocol"

func inlayHints(f findings, params *protocol.InlayHintParams) []protocol.InlayHint {
	hints := []protocol.InlayHint{}
	file := f.fileAt(params.TextDocument.URI)
	if file == nil {
		return hints
	}
	for _, found := range f.snapshot.Hints(spanOf(file, params.Range)) {
		hint := protocol.InlayHint{
			Position:    positionOf(file, found.After.End),
			Label:       protocol.String(oneLine(found.Text)),
			PaddingLeft: new(true),
		}
		if found.IsType {
			hint.Kind = protocol.InlayHintKindType
		} else {
			hint.Tooltip = protocol.String(found.More)
		}
		hints = append(hints, hint)
	}
	return hints
}

// refreshNames has the editor ask again for what an edit to another file, or the solver, may have changed.
func (c *checker) refreshNames(r *round) {
	// If these fail, the editor still asks after the next edit.
	if c.refreshesHints && !r.retired() {
		_ = c.client.InlayHintRefresh(r.current)
	}
	if c.refreshesTokens && !r.retired() {
		_ = c.client.SemanticTokensRefresh(r.current)
	}
}
