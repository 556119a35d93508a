package analysis

import (
	"context"
	"maps"
	"slices"

	"umlls/analysis/engine/validate"
	"umlls/lang/core/state"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// scriptText is a state that a script builds.
type scriptText struct {
	ran *ranScript
	// scratch lends its parsers' caches, and first holds the check of the text as it is.
	scratch Workspace
	first   *validate.Result
}

func (t *scriptText) build(ctx context.Context, _ []state.Change, edits []source.Edit) *builtState {
	file := t.ran.file
	if edits != nil {
		file = source.NewFile(file.Path, applied([]source.Fix{{Edits: edits}})[file])
	}
	p := t.scratch.replay(ctx, t.ran, file)
	ran := &ranScript{product: p.newProduct(file), file: file}
	run := &scriptRun{pass: p, ranScript: ran}
	if run.include(file); ran.runner == nil || run.stopped {
		return nil
	}
	if run.check(t.first); ctx.Err() != nil {
		return nil
	} else if edits == nil {
		t.first = ran.result
	}
	m, s := ran.session.Model, ran.runner.State
	edit := func(changes []state.Change) []source.Edit { return use.EditState(m, s, file, changes) }
	return &builtState{model: m, state: s, found: slices.Concat(ran.report.Diagnostics, ran.found), edit: edit}
}

// replay makes a pass that sees only what a script has read, with its models already loaded and another text for the script.
func (w *Workspace) replay(ctx context.Context, ran *ranScript, text *source.File) *pass {
	p := w.detached(ctx)
	p.named[text.Path], p.named[ran.chosen] = true, true
	maps.Copy(p.now.seen, ran.inputs)
	p.now.seen[text.Path] = text
	for _, used := range ran.used {
		maps.Copy(p.now.seen, used.inputs)
		p.now.models[p.keyOf(used.file.Path)] = used
	}
	return p
}
