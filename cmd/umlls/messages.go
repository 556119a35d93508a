package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"umlls/cmd/umlls/internal/disk"
	"umlls/cmd/umlls/internal/render"
	"umlls/lang/source"
)

func (c console) name(file *source.File) string { return disk.Relative(c.folder, file.Path) }

func (c console) text(out io.Writer) render.Text {
	if out == c.out {
		return render.Text{Out: c.painted, Name: c.name, Colour: c.colour}
	}
	return render.Text{Out: out, Name: c.name}
}

// tell writes a remark of one line to stderr.
func (c console) tell(format string, args ...any) {
	_, _ = fmt.Fprintln(c.err, "umlls:", render.Printable(fmt.Sprintf(format, args...)))
}

// giveUp says why there is no answer, and gives the error that sets the exit code.
func (c console) giveUp(format string, args ...any) error {
	c.tell(format, args...)
	return errFound
}

// conclude writes to stderr the problems that a command has met on the way to its answer, and hands on its outcome.
func (c console) conclude(problems []source.Diagnostic, outcome error) error {
	return cmp.Or(c.text(c.err).Diagnostics(problems), outcome)
}

// outcomeOf gives the error that sets the exit code for some diagnostics.
func outcomeOf(diagnostics []source.Diagnostic) error {
	if slices.ContainsFunc(diagnostics, source.Diagnostic.IsError) {
		return errFound
	}
	return nil
}
