package query

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"umlls/analysis/analyzers/consistency"
	"umlls/analysis/analyzers/states"
	"umlls/analysis/check"
	"umlls/analysis/script"
	"umlls/lang/core/state"
	"umlls/lang/notation"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// Completed is the answer to a request to complete a state.
type Completed struct {
	// State is nil if there is none. Problems then holds the errors in the text or the clash, or else Lack says why.
	State    *state.State
	Problems []source.Diagnostic
	Lack     error
	// Script builds the state. Where it can, it is the given one with further commands.
	Script string
}

// CompleteState adds the least that makes the state of a file valid. It fails if the file holds none.
func (s Questions) CompleteState(ctx context.Context, name string, options check.Options) (*Completed, error) {
	i := slices.IndexFunc(s.states(), func(given *notation.State) bool { return given.File.Path == name })
	if i < 0 {
		return nil, fmt.Errorf("%s holds no state of its own; name a .soil, .cmd or .xmi file", path.Base(name))
	}
	given := s.states()[i]
	problems := slices.Clone(given.Report.Diagnostics)
	if m := modelOf(given); m != nil {
		problems = append(problems, m.Report.Diagnostics...)
	}
	if problems = those(problems, source.Diagnostic.IsError); len(problems) > 0 {
		return &Completed{Problems: source.Sorted(problems)}, nil
	}
	if given.State == nil || given.Checked == nil {
		return &Completed{Lack: fmt.Errorf("%s does not come to a state; `umlls check` says why", given.File.Name())}, nil
	}
	options = options.Under(s.Settings(given.File))
	ctx, cancel := options.Limit(ctx)
	defer cancel()
	completion, fix, err := states.Complete(ctx, s.Project(), given)
	switch clash, clashes := errors.AsType[*consistency.Clash](err); {
	case clashes:
		return &Completed{Problems: []source.Diagnostic{clash.Explain(ctx, given.File.Span(0, 0))}}, nil
	case err != nil && ctx.Err() != nil:
		return &Completed{Lack: errors.New(options.TimedOut())}, nil
	case err != nil:
		return &Completed{Lack: err}, nil
	}
	completed := &Completed{State: completion.State, Script: use.WriteState(given.Model, completion.State)}
	if given.Notation == script.Notation && len(completion.Changes) == 0 {
		completed.Script = given.File.Text
	} else if given.Notation == script.Notation && fix != nil {
		completed.Script = source.Apply(given.File, fix.Edits)
	}
	return completed, nil
}
