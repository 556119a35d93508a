package main

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/spf13/cobra"

	"umlls/analysis/diagram"
	"umlls/analysis/query"
	"umlls/cmd/umlls/internal/disk"
	"umlls/cmd/umlls/internal/render"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/source"
)

func (c console) subject(ctx context.Context, paths []string) (*query.Subject, error) {
	snapshot, err := c.read(ctx, paths)
	if err != nil {
		return nil, err
	}
	return snapshot.Subject()
}

func outcomeOf(diagnostics []source.Diagnostic) error {
	if slices.ContainsFunc(diagnostics, func(d source.Diagnostic) bool { return d.Severity == source.Error }) {
		return errFound
	}
	return nil
}

func (c console) boundsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "bounds [PATH...]",
		Short:   "Print the fewest objects that each class needs",
		Example: examples("bounds shop.use"),
	}
	format := addChoice(command, "format", "print the counts in this format", "text", "text", "json")
	options := c.addTimeout(command)
	command.RunE = func(command *cobra.Command, paths []string) error {
		subject, err := c.subject(command.Context(), paths)
		if err != nil {
			return err
		}
		bounds, diagnostics := subject.Bounds(command.Context(), *options)
		counts, width := map[string]*big.Int{}, 0
		for _, bound := range bounds {
			counts[bound.Class], width = bound.Count, max(width, len([]rune(bound.Class)))
		}
		if format.value == "json" {
			return cmp.Or(render.JSON(c.out, struct {
				Bounds      map[string]*big.Int `json:"bounds"`
				Diagnostics []render.Diagnostic `json:"diagnostics"`
			}{counts, render.Namer(c.name).Diagnostics(diagnostics)}), outcomeOf(diagnostics))
		}
		for _, bound := range bounds {
			_, _ = fmt.Fprintf(c.out, "%-*s  %s\n", width, render.Printable(bound.Class), bound.Count)
		}
		return cmp.Or(c.text(c.out).Diagnostics(diagnostics), outcomeOf(diagnostics))
	}
	return command
}

// maxStates is the most states that one find gives.
const maxStates = 1000

func (c console) findCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "find [PATH...]",
		Short: "Print a valid state, with as many classes present as can be",
		Example: examples(
			"find shop.use --where 'Order.allInstances()->size() = 3' > shop.soil",
			"find shop.use --from half.soil > whole.soil",
		),
	}
	format := addChoice(command, "format", "print the states in this format", "soil", "soil", "json", "dot")
	count := command.Flags().Int("count", 1, "find this `number` of different states")
	where := command.Flags().String("where", "", "meet this OCL `condition` too")
	from := command.Flags().String("from", "", "keep the state of this `script`, and add the least that makes it valid")
	name := addPartial(command)
	for _, other := range []string{"count", "where", "partial"} {
		command.MarkFlagsMutuallyExclusive("from", other)
	}
	options := c.addTimeout(command)
	command.RunE = func(command *cobra.Command, paths []string) error {
		if *count < 1 || *count > maxStates {
			return fmt.Errorf("--count must be from 1 to %d", maxStates)
		}
		if *from != "" {
			return c.completeState(command.Context(), paths, *from, format.value, *options)
		}
		if meansPartial(paths, *name) {
			subject, err := c.partial(command.Context(), paths, *name)
			if err != nil {
				return err
			}
			return c.concretizations(command.Context(), subject, *count, *where, format.value, *options)
		}
		subject, err := c.subject(command.Context(), paths)
		if err != nil {
			return err
		}
		problems := subject.Errors
		var condition *model.Code
		if *where != "" && len(problems) == 0 {
			condition, problems = subject.Condition(disk.Path(c.folder, "--where"), *where)
		}
		var states []*state.State
		outcome := outcomeOf(problems)
		if outcome == nil {
			states, err = subject.Find(command.Context(), *count, condition, *options)
			outcome = c.tellOfShortfall(subject, states, err)
		}
		if format.value == "json" {
			return cmp.Or(render.StatesAsJSON(c.out, states, render.Namer(c.name).Diagnostics(problems)), outcome)
		}
		c.writeStates(subject.Script, states, format.value)
		return cmp.Or(c.text(c.err).Diagnostics(problems), outcome)
	}
	return command
}

// tellOfShortfall says what the states lack, and gives the error that sets the exit code.
func (c console) tellOfShortfall(subject *query.Subject, states []*state.State, why error) error {
	var absent []string
	var empty error
	if len(states) > 0 {
		absent, empty = subject.Absent(states[0])
	}
	switch {
	case len(states) == 0:
	case empty != nil:
		why, states = empty, nil
	case why != nil:
		_, _ = fmt.Fprintf(c.err, "umlls: found only %s: %s\n", source.Count(len(states), "state"), render.Printable(why.Error()))
	case absent != nil:
		_, _ = fmt.Fprintf(c.err, "umlls: this state has no %s\n", render.Printable(source.List(absent, "or", 8)))
	}
	if len(states) > 0 {
		return nil
	}
	_, _ = fmt.Fprintf(c.err, "umlls: found no state: %s\n", render.Printable(why.Error()))
	return errFound
}

func (c console) writeStates(script func(*state.State) string, states []*state.State, format string) {
	for i, found := range states {
		text := script(found)
		switch {
		case format == "dot":
			text = diagram.State("", found).DOT()
		case len(states) > 1:
			// After a reset the same names can be used again, so the whole output is one script.
			text = fmt.Sprintf("-- State %d of %d\nreset\n%s", i+1, len(states), text)
		}
		if i > 0 {
			text = "\n" + text
		}
		_, _ = fmt.Fprint(c.out, text)
	}
}
