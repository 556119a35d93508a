package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"umlls/analysis"
	"umlls/cmd/umlls/internal/render"
)

func (c console) checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Check models and states, and say why each constraint fails",
	}
	format := addChoice(command, "format", "how to write the report", "text", "text", "json")
	command.Flags().Bool("no-solve", false, "check only syntax, types and states")
	command.RunE = func(command *cobra.Command, paths []string) error {
		snapshot, err := c.load(command.Context(), paths)
		if err != nil {
			return err
		}
		return cmp.Or(c.report(snapshot, format.value), verdictOn(snapshot))
	}
	return command
}

func (c console) report(snapshot *analysis.Snapshot, format string) error {
	if format == "json" {
		return render.Namer(c.name).Report(c.out, snapshot)
	}
	if err := c.text(c.out).Diagnostics(snapshot.Diagnostics); err != nil {
		return err
	}
	_, err := fmt.Fprintln(c.out, render.Summary(snapshot.Diagnostics, len(snapshot.Files)))
	return err
}
