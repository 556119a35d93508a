package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/peterh/liner"

	"umlls/cmd/umlls/internal/render"
)

// promptedShell is the shell on a terminal. There a mistake is part of the work, and does not set the exit code.
func (c console) promptedShell(ctx context.Context, paths []string) error {
	editor := liner.NewLiner()
	defer func() { _ = editor.Close() }()
	editor.SetCtrlCAborts(true)
	editor.SetMultiLineMode(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	user := &audience{console: c}
	user.readLine = func() (string, bool) {
		// The editor redraws its whole line, so a question that the script has written must stand on the one above.
		user.endLine()
		line, err := editor.Prompt("input> ")
		return line, err == nil
	}
	starting, stop := interruptible(ctx)
	s, err := c.newShell(starting, paths, user)
	stop()
	if err != nil {
		return err
	}
	editor.SetWordCompleter(s.completeAt)
	loadHistory(editor)
	defer storeHistory(editor)
	user.Write("Type `help` for the commands.\n")
	return s.converse(ctx, editor)
}

func (s *shell) converse(ctx context.Context, editor *liner.State) error {
	for !s.Ended {
		prompt := "umlls> "
		if s.Waits() {
			prompt = "   ... "
		}
		line, err := editor.Prompt(prompt)
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			s.Abandon()
		case errors.Is(err, io.EOF):
			s.user.Write("\n")
			return nil
		case err != nil:
			return err
		case strings.TrimSpace(line) != "":
			editor.AppendHistory(line)
			turn, stop := interruptible(ctx)
			s.take(turn, line)
			stop()
			s.user.endLine()
		}
	}
	return nil
}

// completeAt splits a line round the word before the cursor, which counts characters, and lists what that can become.
func (s *shell) completeAt(line string, cursor int) (head string, choices []string, tail string) {
	head, tail = string([]rune(line)[:cursor]), string([]rune(line)[cursor:])
	command, argument, hasArgument := strings.Cut(head, " ")
	if hasArgument && (command == "open" || command == "save") {
		return command + " ", filesStartingWith(argument), tail
	}
	word, choices := s.Complete(head)
	if word == head && !s.Waits() {
		for _, own := range []string{"help", "info state", "save", "quit"} {
			if strings.HasPrefix(own, word) {
				choices = append(choices, own)
			}
		}
	}
	return strings.TrimSuffix(head, word), choices, tail
}

func filesStartingWith(typed string) (names []string) {
	folder, start := filepath.Split(typed)
	// A folder that cannot be read has nothing to offer.
	entries, _ := os.ReadDir(filepath.Clean(folder))
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() {
			name += "/"
		}
		if strings.HasPrefix(name, start) && render.Printable(name) == name {
			names = append(names, folder+name)
		}
	}
	return names
}

// historyPath is "" if the user has no cache. The shell works without its history, so no error about that is reported.
func historyPath() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "umlls", "history")
}

func loadHistory(editor *liner.State) {
	if kept, err := os.ReadFile(historyPath()); err == nil {
		_, _ = editor.ReadHistory(bytes.NewReader(kept))
	}
}

func storeHistory(editor *liner.State) {
	var lines bytes.Buffer
	_, _ = editor.WriteHistory(&lines)
	if name := historyPath(); name != "" && os.MkdirAll(filepath.Dir(name), 0o755) == nil {
		_ = atomic.WriteFile(name, &lines)
	}
}
