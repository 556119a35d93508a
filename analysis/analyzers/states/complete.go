package states

import (
	"context"
	"slices"
	"sync"
	"time"

	"umlls/analysis/analyzers/consistency"
	"umlls/analysis/project"
	"umlls/lang/core/state"
	"umlls/lang/notation"
	"umlls/lang/source"
)

const (
	// maxCompleted is the size of the largest state that an editor is offered to complete.
	maxCompleted = 200
	// completionTime is how long the other fixes wait for that.
	completionTime = 2 * time.Second
)

// completer makes the fix that adds all that a state lacks. It is the same for each violation, so it is made once.
type completer struct {
	subject notation.Subject
	project *project.Project

	mutex sync.Mutex // guards what follows
	tried bool
	fix   *source.Fix
}

// add appends that fix to those of a violation, unless one of them does the same.
func (c *completer) add(ctx context.Context, fixes []source.Fix) []source.Fix {
	if len(stateIn(c.subject).State.Objects()) > maxCompleted {
		return fixes
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !c.tried {
		c.fix = c.complete(ctx)
		c.tried = ctx.Err() == nil
	}
	sameText := func(a, b source.Edit) bool { return a.Text == b.Text && a.Span.Start == b.Span.Start }
	if c.fix == nil || slices.ContainsFunc(fixes, func(f source.Fix) bool { return slices.EqualFunc(f.Edits, c.fix.Edits, sameText) }) {
		return fixes
	}
	return append(fixes, *c.fix)
}

func (c *completer) complete(ctx context.Context) *source.Fix {
	ctx, cancel := context.WithTimeout(ctx, completionTime)
	defer cancel()
	_, fix, _ := Complete(ctx, c.project, c.subject)
	return fix
}

// Complete adds the least that makes a subject's state valid. It gives the fix that writes that into its text too,
// unless there is nothing to add, or the text with the fix does not come to a valid state.
func Complete(ctx context.Context, p *project.Project, subject notation.Subject) (*consistency.Completion, *source.Fix, error) {
	s := stateIn(subject)
	completion, err := consistency.Complete(ctx, s.Model, s.State.Clone())
	if err != nil || len(completion.Changes) == 0 || s.Edit == nil {
		return completion, nil, err
	}
	fix := source.Fix{Title: "Complete the state: " + additions(completion.Changes), Edits: s.Edit(completion.Changes)}
	if after := build(ctx, p.Fork(), subject, fix); fix.Edits == nil || after == nil || len(after.Found) > 0 {
		return completion, nil, nil
	}
	return completion, &fix, nil
}

func additions(changes []state.Change) string {
	if len(changes) == 1 {
		return phrase(changes[0])
	}
	counts := map[state.ChangeKind]int{}
	for _, change := range changes {
		counts[change.Kind]++
	}
	nouns := map[state.ChangeKind]string{state.AddObject: "object", state.AddLink: "link", state.SetValue: "value"}
	var parts []string
	for _, kind := range []state.ChangeKind{state.AddObject, state.AddLink, state.SetValue} {
		if counts[kind] > 0 {
			parts = append(parts, source.Count(counts[kind], nouns[kind]))
		}
	}
	return "add " + source.List(parts, "and", len(parts))
}
