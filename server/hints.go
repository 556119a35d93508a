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
