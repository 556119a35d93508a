package server

import (
	"context"
	"maps"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"umlls/analysis"
	"umlls/analysis/ide"
	"umlls/lang/source"
)

// cursorAt is the empty span at a position. It is nowhere if the file is not checked.
func (f findings) cursorAt(at protocol.TextDocumentPositionParams) source.Span {
	file := f.fileAt(at.TextDocument.URI)
	if file == nil {
		return source.Span{}
	}
	offset := offsetOf(file, at.Position)
	return file.Span(offset, offset)
}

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

// refusal is an error that an editor shows to the user as it is.
func refusal(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
}

func prepareRename(ctx context.Context, f findings, params *protocol.PrepareRenameParams) (*protocol.PrepareRenamePlaceholder, error) {
	use, err := f.snapshot.Renamable(f.cursorAt(params.TextDocumentPositionParams))
	if err != nil {
		return nil, refusal(ctx, err)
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
		return nil, refusal(ctx, err)
	}
	edit := f.workspaceEdit(done.Edits, s.abilities.versionedEdits)
	for _, old := range slices.Sorted(maps.Keys(done.Moves)) {
		edit.DocumentChanges = append(edit.DocumentChanges,
			&protocol.RenameFile{Kind: "rename", OldURI: f.uriOf(old), NewURI: fileURI(done.Moves[old])})
	}
	return edit, nil
}
