package server

import (
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"umlls/lang/source"
)

// codeActions offers the fixes of the diagnostics that touch a range.
func (s *server) codeActions(f findings, params *protocol.CodeActionParams) []protocol.CodeAction {
	actions := []protocol.CodeAction{}
	file := f.fileAt(params.TextDocument.URI)
	if file == nil || !wantsQuickFixes(params.Context.Only) {
		return actions
	}
	selected := spanOf(file, params.Range)
	for _, d := range f.snapshot.Diagnostics {
		if len(d.Fixes) == 0 {
			continue
		}
		var touched []protocol.Diagnostic
		for _, mark := range marks(d) {
			if at := mark.Span; at.File.Path == file.Path && at.Start <= selected.End && selected.Start <= at.End {
				touched = append(touched, f.diagnosticOf(mark))
			}
		}
		if len(touched) == 0 {
			continue
		}
		for _, fix := range d.Fixes {
			actions = append(actions, protocol.CodeAction{
				Title:       fix.Title,
				Kind:        new(protocol.CodeActionKindQuickFix),
				Diagnostics: touched,
				IsPreferred: new(fix.Preferred),
				Edit:        f.workspaceEdit(fix.Edits, s.abilities.versionedEdits),
			})
		}
	}
	return actions
}

func wantsQuickFixes(only []protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.Contains(only, protocol.CodeActionKindQuickFix) || slices.Contains(only, protocol.CodeActionKindEmpty)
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
