package main

import (
	"cmp"
	"context"
	"fmt"

	"umlls/analysis/check"
	"umlls/cmd/umlls/internal/render"
	"umlls/lang/core/state"
)

// completeState is `find --from`.
func (c console) completeState(ctx context.Context, paths []string, from, format string, options check.Options) error {
	snapshot, err := c.read(ctx, append(paths, from))
	if err != nil {
		return err
	}
	completed, err := snapshot.CompleteState(ctx, c.path(from), options)
	if err != nil {
		return err
	}
	if completed.Lack != nil {
		_, _ = fmt.Fprintf(c.err, "umlls: found no state: %s\n", render.Printable(completed.Lack.Error()))
	}
	var states []*state.State
	outcome := errFound
	if completed.State != nil {
		states, outcome = append(states, completed.State), nil
	}
	if format == "json" {
		return cmp.Or(render.StatesAsJSON(c.out, states, render.Namer(c.name).Diagnostics(completed.Problems)), outcome)
	}
	c.writeStates(func(*state.State) string { return completed.Script }, states, format)
	return cmp.Or(c.text(c.err).Diagnostics(completed.Problems), outcome)
}
