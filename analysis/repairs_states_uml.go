package analysis

import (
	"context"

	"umlls/lang/core/state"
	"umlls/lang/source"
)

// umlText is the state that the instance specifications of a UML model describe.
type umlText struct {
	loaded *loadedModel
	// scratch lends its parsers' caches.
	scratch Workspace
}

func (t *umlText) build(ctx context.Context, _ []state.Change, edits []source.Edit) *builtState {
	p := t.scratch.detached(ctx)
	loaded := p.reload(t.loaded, source.Fix{Edits: edits})
	if ctx.Err() != nil || loaded.uml == nil || loaded.uml.Objects == nil {
		return nil
	}
	objects, doc := loaded.uml.Objects, p.xml(loaded.file).Document
	edit := func(changes []state.Change) []source.Edit { return objects.Edit(doc, changes) }
	return &builtState{model: loaded.model, state: objects.State, found: loaded.report.Diagnostics, edit: edit}
}
