package server

import (
	"encoding/json"
	"slices"

	"go.lsp.dev/protocol"
)

// abilities are the optional parts of the protocol that the editor knows.
type abilities struct {
	hoverStyle markup

	definitionLinks, codeLinks, relatedPlaces   bool
	versionedEdits, movesFiles, disabledActions bool
	watchers, configuration, settingsChanges    bool
	lensRefresh, hintRefresh, tokenRefresh      bool
	progress                                    bool
	// diagrams and reach say that it carries out the commands for those. Any editor may send their requests.
	diagrams, reach bool
}

func abilitiesOf(client protocol.ClientCapabilities) abilities {
	text, workspace := orZero(client.TextDocument), orZero(client.Workspace)
	edits := orZero(workspace.WorkspaceEdit)
	var experimental struct{ Diagrams, Reach bool }
	// Other servers' extensions share the field, so what does not fit is passed over.
	_ = json.Unmarshal(client.Experimental, &experimental)
	return abilities{
		hoverStyle:      preferredMarkup(orZero(text.Hover).ContentFormat),
		definitionLinks: orZero(orZero(text.Definition).LinkSupport),
		codeLinks:       orZero(orZero(text.PublishDiagnostics).CodeDescriptionSupport),
		relatedPlaces:   orZero(orZero(text.PublishDiagnostics).RelatedInformation),
		versionedEdits:  orZero(edits.DocumentChanges),
		movesFiles:      orZero(edits.DocumentChanges) && slices.Contains(edits.ResourceOperations, protocol.ResourceOperationKindRename),
		disabledActions: orZero(orZero(text.CodeAction).DisabledSupport),
		watchers:        orZero(orZero(workspace.DidChangeWatchedFiles).DynamicRegistration),
		configuration:   orZero(workspace.Configuration),
		settingsChanges: orZero(orZero(workspace.DidChangeConfiguration).DynamicRegistration),
		lensRefresh:     orZero(orZero(workspace.CodeLens).RefreshSupport),
		hintRefresh:     orZero(orZero(workspace.InlayHint).RefreshSupport),
		tokenRefresh:    orZero(orZero(workspace.SemanticTokens).RefreshSupport),
		progress:        orZero(orZero(client.Window).WorkDoneProgress),
		diagrams:        experimental.Diagrams,
		reach:           experimental.Reach,
	}
}

func orZero[T any](optional *T) (value T) {
	if optional != nil {
		value = *optional
	}
	return value
}
