package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"umlls/analysis"
	"umlls/analysis/check"
	"umlls/analysis/project/settings"
	"umlls/cmd/umlls/internal/render"
	"umlls/lang/source"
)

// mostCostlyFixes is the number of findings about operations up to which a report holds every fix, and not just the preferred ones.
const mostCostlyFixes = 60

func (c console) checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Check models, operations and states, and say why each constraint fails",
	}
	format := addChoice(command, "format", "how to write the report", "text", "text", "json", "sarif")
	noSolve := command.Flags().Bool("no-solve", false, "leave out all that needs the solver")
	all := command.Flags().Bool("all", false, "list one by one the findings that the text report sums up")
	options := c.addTimeout(command)
	command.Flags().BoolVar(&options.Redundant, "redundant", false, "also report the invariants that the others imply")
	command.Flags().IntVar(&options.Scope, "scope", check.DefaultScope, "how many objects of each class to try around a refinement rule")
	command.MarkFlagsMutuallyExclusive("no-solve", "redundant")
	command.RunE = func(command *cobra.Command, paths []string) error {
		options.ScopeGiven = command.Flags().Changed("scope")
		if options.Scope < 1 || options.Scope > settings.MaxScope {
			return fmt.Errorf("--scope must be from 1 to %d", settings.MaxScope)
		}
		snapshot, err := c.load(command.Context(), paths)
		if err == nil && !*noSolve {
			snapshot, err = snapshot.Solve(command.Context(), *options)
		}
		if err != nil {
			return err
		}
		if format.value != "text" {
			snapshot = snapshot.WithAllFixes(command.Context(), mostCostlyFixes, *options)
		} else if *all {
			return cmp.Or(c.reportEntries(snapshot, source.Unfolded(snapshot.Diagnostics())), verdictOn(snapshot))
		}
		return cmp.Or(c.report(snapshot, format.value), verdictOn(snapshot))
	}
	return command
}

func (c console) report(snapshot *analysis.Snapshot, format string) error {
	switch format {
	case "json":
		return render.Namer(c.name).Report(c.out, snapshot)
	case "sarif":
		return render.Namer(c.name).SARIF(c.out, snapshot, c.folder)
	}
	return c.reportEntries(snapshot, source.Fold(snapshot.Diagnostics()))
}

// reportEntries writes the text report.
func (c console) reportEntries(snapshot *analysis.Snapshot, entries []source.Entry) error {
	if err := c.text(c.out).Entries(entries); err != nil {
		return err
	}
	for _, verdict := range snapshot.Verdicts() {
		_, _ = fmt.Fprintln(c.out, render.Verdict(verdict))
	}
	_, err := fmt.Fprintln(c.out, render.Summary(snapshot, entries))
	return err
}
