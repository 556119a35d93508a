package server

import (
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"umlls/lang/source"
)

func textEdits(edits []source.Edit) []protocol.TextEdit {
	converted := make([]protocol.TextEdit, len(edits))
	for i, edit := range edits {
		converted[i] = protocol.TextEdit{Range: rangeOf(edit.Span), NewText: edit.Text}
	}
	return converted
}

// workspaceEdit names the versions of the documents if it may, so that the editor refuses a fix for older text.
func (v view) workspaceEdit(edits []source.Edit, versioned bool) *protocol.WorkspaceEdit {
	byPath := map[string][]protocol.TextEdit{}
	for _, edit := range edits {
		path := edit.Span.File.Path
		byPath[path] = append(byPath[path], protocol.TextEdit{Range: rangeOf(edit.Span), NewText: edit.Text})
	}
	if !versioned {
		changes := map[uri.URI][]protocol.TextEdit{}
		for path, list := range byPath {
			changes[v.uriOf(path)] = list
		}
		return &protocol.WorkspaceEdit{Changes: changes}
	}
	var changes []protocol.DocumentChange
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		change := &protocol.TextDocumentEdit{}
		change.TextDocument.URI = v.uriOf(path)
		if d, open := v.documents[path]; open {
			change.TextDocument.Version = &d.version
		}
		for _, edit := range byPath[path] {
			change.Edits = append(change.Edits, &edit)
		}
		changes = append(changes, change)
	}
	return &protocol.WorkspaceEdit{DocumentChanges: changes}
}
