package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"umlls/analysis"
	"umlls/analysis/query"
)

func (c console) applyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "apply [PATH...]",
		Short:   "Apply refinement rules to a partial model until none changes it",
		Example: examples("apply plan.mavo --partial Draft --rule Settle --write"),
	}
	name := addPartial(command)
	names := command.Flags().StringArray("rule", nil, "apply the rule of this `name`; repeatable (default all in the file)")
	write := command.Flags().Bool("write", false, "add the result to the file, and print no result")
	options := c.addTimeout(command)
	command.RunE = func(command *cobra.Command, paths []string) error {
		subject, err := c.partial(command.Context(), paths, *name)
		if err != nil {
			return err
		}
		if len(subject.Errors) > 0 {
			return c.conclude(subject.Errors, errFound)
		}
		rules, err := subject.Rules(*names)
		if err != nil {
			return err
		}
		done, err := subject.Apply(command.Context(), rules, *options)
		if err != nil {
			return c.giveUp("%v", err)
		}
		if done.Steps == nil {
			c.tell("no rule changes this partial model")
			return nil
		}
		if err := c.deliver(command.Context(), done, *write); err != nil {
			return err
		}
		for _, doubt := range subject.Doubts(command.Context(), done, *options) {
			c.tell("%s", doubt)
			err = errFound
		}
		return err
	}
	return command
}

func (c console) deliver(ctx context.Context, done query.Application, write bool) error {
	file := done.Edit.Span.File
	if !write {
		_, _ = fmt.Fprint(c.out, done.Text)
	} else if err := c.rewrite(ctx, []analysis.Change{{Before: file, After: file.Text + done.Edit.Text}}); err != nil {
		return err
	}
	c.tell("applied %s", done.Tally())
	return nil
}
