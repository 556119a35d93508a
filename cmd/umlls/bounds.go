package main

import (
	"cmp"
	"fmt"
	"math/big"

	"github.com/spf13/cobra"

	"umlls/cmd/umlls/internal/render"
)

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
