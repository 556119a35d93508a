package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"umlls/analysis"
	"umlls/cmd/umlls/internal/disk"
	"umlls/cmd/umlls/internal/render"
	"umlls/lang/source"
)

func (c console) fixCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "fix [PATH...]",
		Short: "Print the preferred quick fixes as a diff, or write them",
		Example: examples(
			"fix shop.use",
			"fix --write",
		),
	}
	write := command.Flags().Bool("write", false, "change the files, and print no diff")
	noSolve := command.Flags().Bool("no-solve", false, "leave out all that needs the solver")
	options := c.addTimeout(command)
	command.RunE = func(command *cobra.Command, paths []string) error {
		if *noSolve {
			options = nil
		}
		refused := map[string]error{}
		// leftAlone sets the exit code: a fix that was due has not been made.
		var leftAlone error
		editable := func(file *source.File) bool {
			if _, known := refused[file.Path]; !known {
				refused[file.Path] = disk.Rewritable(file.Path, file.Text)
				if refused[file.Path] != nil {
					c.leaveAlone(file, refused[file.Path])
					leftAlone = errFound
				}
			}
			return refused[file.Path] == nil
		}
		mended, err := analysis.NewWorkspace(disk.FS{}).FixAll(command.Context(), c.request(paths), options, editable)
		if err != nil {
			return c.inUsersTerms(err)
		}
		if !*write {
			return cmp.Or(c.printDiff(mended), leftAlone)
		}
		if err := c.rewrite(command.Context(), mended.Changes); err != nil {
			return err
		}
		for _, title := range mended.Applied {
			_, _ = fmt.Fprintln(c.out, "fixed:", render.Printable(title))
		}
		left := mended.After.Diagnostics()
		return cmp.Or(c.reportEntries(mended.After, source.Fold(left)), outcomeOf(left), leftAlone)
	}
	return command
}

// printDiff gives the exit code of the files as they still are.
func (c console) printDiff(mended *analysis.Fixed) error {
	if err := c.diff(mended.Changes); err != nil {
		return err
	}
	late := slices.DeleteFunc(slices.Clone(mended.After.Diagnostics()), func(d source.Diagnostic) bool { return !d.FixesTimedOut })
	if len(late) > 0 {
		c.tell("the time ran out before a fix was found for %s; --timeout raises that limit",
			source.Count(len(late), "finding"))
	} else if len(mended.Changes) == 0 {
		c.tell("there is no preferred fix to apply")
	}
	return outcomeOf(mended.Before.Diagnostics())
}
