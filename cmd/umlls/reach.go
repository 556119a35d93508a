package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"umlls/analysis/query"
	"umlls/cmd/umlls/internal/disk"
	"umlls/cmd/umlls/internal/render"
	"umlls/lang/source"
)

// maxDepth is the most calls that one reach tries.
const maxDepth = 1000

func (c console) reachCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "reach [PATH...]",
		Short: "Print the fewest calls that lead to a goal or a broken constraint",
		Example: examples(
			"reach shop.soil",
			"reach shop.soil --goal 'cart.total > 100' > trace.soil",
		),
	}
	condition := command.Flags().String("goal", "", "make this OCL `condition` true (default break any constraint)")
	depth := command.Flags().Int("depth", query.DefaultDepth, "try at most this `number` of calls")
	options := c.addTimeout(command)
	command.RunE = func(command *cobra.Command, paths []string) error {
		if *depth < 1 || *depth > maxDepth {
			return fmt.Errorf("--depth must be from 1 to %d", maxDepth)
		}
		goal := query.Goal{Depth: *depth}
		if text := strings.TrimSpace(*condition); text != "" {
			goal.Condition = source.NewFile(disk.Path(c.folder, "--goal"), text)
		} else if command.Flags().Changed("goal") {
			return errors.New("--goal needs a condition, as in --goal 'cart.total > 100'")
		}
		snapshot, err := c.read(command.Context(), paths)
		if err != nil {
			return err
		}
		reached := query.Reached{Problems: unreliable(snapshot)}
		if len(reached.Problems) == 0 {
			if reached, err = snapshot.Reach(command.Context(), goal, *options, c.name); err != nil {
				return err
			}
		}
		if len(reached.Problems) > 0 {
			return c.conclude(reached.Problems, errFound)
		}
		for _, note := range reached.Notes {
			c.tell("%s", note)
		}
		if reached.Script == "" {
			_, _ = fmt.Fprintln(c.out, "--", source.Capital(render.Printable(reached.Message))+".")
			return errFound
		}
		_, err = fmt.Fprint(c.out, reached.Script)
		return err
	}
	return command
}
