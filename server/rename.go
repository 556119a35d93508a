package server

import (
	"context"
	"maps"
	"slices"

	"go.lsp.dev/protocol"

	"umlls/analysis"
	"umlls/analysis/ide"
)

func prepareRename(_ context.Context, f findings, params *protocol.PrepareRenameParams) (*protocol.PrepareRenamePlaceholder, error) {
	use, err := f.snapshot.Renamable(f.cursorAt(params.TextDocumentPositionParams))
	if err != nil {
		return nil, err
	}
	return &protocol.PrepareRenamePlaceholder{Range: rangeOf(use.Span), Placeholder: use.Name}, nil
}

func (s *server) rename(ctx context.Context, f findings, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	// Not every change on the disk is reported, and edits for an older text would spoil the file.
	workspace := analysis.NewWorkspace(s.fsys)
	present, err := workspace.Check(ctx, f.request())
	if err != nil {
		return nil, err
	}
	f.snapshot = present
	wanted := ide.RenameRequest{At: f.cursorAt(params.TextDocumentPositionParams), Name: params.NewName, MayMove: s.abilities.movesFiles}
	done, err := workspace.Rename(ctx, f.request(), present, wanted)
	if err != nil {
		return nil, err
	}
	edit := f.workspaceEdit(done.Edits, s.abilities.versionedEdits)
	for _, old := range slices.Sorted(maps.Keys(done.Moves)) {
		edit.DocumentChanges = append(edit.DocumentChanges,
			&protocol.RenameFile{Kind: "rename", OldURI: f.uriOf(old), NewURI: fileURI(done.Moves[old])})
	}
	return edit, nil
}
