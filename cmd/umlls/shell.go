package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"umlls/analysis"
	"umlls/analysis/script"
	"umlls/cmd/umlls/internal/disk"
)

const shellHelp = `!STATEMENT   change the state, as in !new Shop('s')
?EXPRESSION  print a value; :EXPRESSION prints its type
check        say which constraints the state breaks, and why
undo, redo   take back the last statement, or run it again
info state   print the state
open FILE    run a script, or start an empty state of a model
reset        empty the state
save FILE    write the commands that led to this state as a script
quit         leave, as Ctrl-D does; Ctrl-C stops a command
`

func (c console) shellCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "shell [PATH...]",
		Short: "Run SOIL and OCL queries at a prompt",
		Long:  "Run SOIL and OCL queries at a prompt, or from a pipe.\n\n" + shellHelp,
		Example: examples(
			"shell shop.use",
			"shell shop.use < shop.soil",
		),
		RunE: func(command *cobra.Command, paths []string) error {
			if c.terminal && c.in == os.Stdin && isTerminal(os.Stdin) {
				return c.promptedShell(command.Context(), paths)
			}
			return c.pipedShell(command.Context(), paths)
		},
	}
}

// shell adds to a script's commands those that need the console or the disk.
type shell struct {
	*script.Shell
	user *audience
	// saved holds the files that `save` has written, which it may write again.
	saved map[string]bool
}

func (c console) newShell(ctx context.Context, paths []string, user *audience) (*shell, error) {
	started, err := analysis.NewWorkspace(disk.FS{}).Shell(ctx, c.question(paths), c.path("."), user)
	if errors.Is(err, script.ErrBrokenModel) {
		return nil, errFound
	}
	return &shell{started, user, map[string]bool{}}, c.inUsersTerms(err)
}

// pipedShell is like a run: it has no prompts, Ctrl-C ends it, and its exit code tells whether all went well.
func (c console) pipedShell(ctx context.Context, paths []string) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	s, err := c.newShell(ctx, paths, c.audience(ctx))
	if err != nil {
		return err
	}
	for !s.Ended && ctx.Err() == nil {
		line, more := s.user.ReadLine()
		if !more {
			break
		}
		s.take(ctx, line)
	}
	if s.Waits() {
		s.Finish(ctx)
	}
	if s.Failed || ctx.Err() != nil {
		return errFound
	}
	return nil
}

// take performs one typed line.
func (s *shell) take(ctx context.Context, line string) {
	word, argument, _ := strings.Cut(strings.TrimSpace(line), " ")
	argument = strings.Trim(strings.TrimSpace(argument), `"'`)
	var err error
	switch {
	case s.Waits():
		s.Type(ctx, line)
	case word == "help":
		s.user.Write(shellHelp)
	case word == "info" && argument == "state":
		s.user.Write(s.State())
	case word == "info":
		err = errors.New("of USE's `info` commands, the shell has only `info state`")
	case word == "save":
		err = s.save(argument)
	default:
		s.Type(ctx, line)
	}
	if err != nil {
		s.Failed = true
		_ = s.user.flush()
		s.user.tell("%v", err)
	}
}

// save writes the transcript. It replaces only a file of its own, which the transcript does not open.
func (s *shell) save(typed string) error {
	if typed == "" {
		return errors.New("`save` needs the name of a file, as in `save monday.soil`")
	}
	name := s.user.path(typed)
	native := disk.Native(name)
	if _, err := os.Lstat(native); s.HasRead(name) || !errors.Is(err, fs.ErrNotExist) && !s.saved[name] {
		return fmt.Errorf("%s is already there, and `save` does not replace it; choose another name", typed)
	}
	text := s.Transcript(func(opened string) string { return disk.Relative(filepath.Dir(native), opened) })
	if err := disk.Write(name, text); err != nil {
		return fmt.Errorf("%s %w", typed, err)
	}
	s.saved[name] = true
	s.user.Write(fmt.Sprintf("saved %s\n", typed))
	return nil
}
