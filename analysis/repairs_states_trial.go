package analysis

import (
	"context"
	"embed"
	"maps"
	"slices"

	"umlls/analysis/validate"
	"umlls/lang/model"
	"umlls/lang/source"
	"umlls/lang/state"
	"umlls/lang/use"
)

// stateText is a state in some notation.
type stateText interface {
	// build reads and checks a copy of the text with some edits. It gives nil if that makes no state.
	build(ctx context.Context, edits []source.Edit) *builtState
}

// builtState is one version of a state, with all that is wrong with it and with its text.
type builtState struct {
	model *model.Model
	state *state.State
	found []source.Diagnostic
	// edit writes changes into the text. It gives nil if the notation cannot say them.
	edit func([]state.Change) []source.Edit
}

// complaint is a diagnostic without what an edit moves or rewords.
type complaint struct {
	code            source.Code
	subject, object string
}

func complaintOf(d source.Diagnostic) complaint { return complaint{d.Code, d.Subject, d.Object} }

// mendedBy reports whether another version has lost a violation but not its object, and has nothing new.
func (b *builtState) mendedBy(after *builtState, violation source.Diagnostic) bool {
	if after == nil || after.state.Named(violation.Object) == nil {
		return false
	}
	allowed := map[complaint]int{}
	for _, d := range b.found {
		allowed[complaintOf(d)]++
	}
	delete(allowed, complaintOf(violation))
	for _, d := range after.found {
		if allowed[complaintOf(d)]--; allowed[complaintOf(d)] < 0 {
			return false
		}
	}
	return true
}

// scriptText is a state that a script builds.
type scriptText struct {
	ran *ranScript
	// scratch lends its parsers' caches, and first holds the check of the text as it is.
	scratch *Workspace
	first   *validate.Result
}

func (t *scriptText) build(ctx context.Context, edits []source.Edit) *builtState {
	if t.scratch == nil {
		t.scratch = NewWorkspace(embed.FS{})
	}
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
	p.results = map[string]*validate.Result{file.Path: t.first}
	result := run.check()
	if ctx.Err() != nil {
		return nil
	} else if edits == nil {
		t.first = result
	}
	m, s := ran.session.Model, ran.runner.State
	edit := func(changes []state.Change) []source.Edit { return use.EditState(m, s, file, changes) }
	return &builtState{m, s, slices.Concat(ran.report.Diagnostics, ran.found), edit}
}

// replay makes a pass that sees only what a script has read, with its models already loaded and another text for the script.
func (w *Workspace) replay(ctx context.Context, ran *ranScript, text *source.File) *pass {
	p := &pass{
		Workspace: w, ctx: ctx, now: newMemory(), snapshot: &Snapshot{}, unreadable: map[string]error{},
		named: map[string]bool{text.Path: true, ran.chosen: true}, siblings: map[string][]string{}, parts: map[string]*parts{},
	}
	maps.Copy(p.now.seen, ran.inputs)
	p.now.seen[text.Path] = text
	for _, used := range ran.used {
		maps.Copy(p.now.seen, used.inputs)
		p.now.models[p.keyOf(used.file.Path)] = used
	}
	return p
}
