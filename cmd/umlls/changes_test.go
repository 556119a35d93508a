//go:build unix

package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"umlls/analysis"
	"umlls/cmd/umlls/internal/disk"
	"umlls/lang/source"
)

var writingCommands = []string{"fmt --write", "fix --write --no-solve"}

// untouched fails unless a folder holds just these files, with these texts.
func (s *sandbox) untouched(texts map[string]string) {
	s.t.Helper()
	entries, err := os.ReadDir(s.folder)
	must(s.t, err)
	for _, entry := range entries {
		if text, known := texts[entry.Name()]; !known || len(entries) != len(texts) || s.read(entry.Name()) != text {
			s.t.Errorf("%s is new or changed", entry.Name())
		}
	}
}

func TestAFullDiskChangesNoFile(t *testing.T) {
	// The limit is the process's, and must leave room for the log that `go test` keeps.
	const room = 4 << 20
	texts := map[string]string{"a.use": misspelt, "b.use": misspelt + "\r\n--" + strings.Repeat("x", room)}
	for _, command := range writingCommands {
		box := newSandbox(t)
		for name, text := range texts {
			box.write(name, text)
		}
		var usual syscall.Rlimit
		must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: usual.Max}))
		run := box.run(words(command)...)
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
		if run.exit != exitUsage || !strings.Contains(run.stderr, "no file is changed, because b.use cannot be written") {
			t.Errorf("%s:\n%s", command, run.transcript())
		}
		box.untouched(texts)
	}
}

func TestAnInterruptChangesNoFile(t *testing.T) {
	box := newSandbox(t)
	box.write("a.use", untidy)
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	change := analysis.Change{Before: source.NewFile(disk.Path(box.folder, "a.use"), untidy), After: tidy}
	if err := (console{folder: box.folder, err: io.Discard}).rewrite(interrupted, []analysis.Change{change}); err == nil {
		t.Error("it claims success")
	}
	box.untouched(map[string]string{"a.use": untidy})
}

func TestWritingKeepsALinkAndPermissions(t *testing.T) {
	for _, command := range writingCommands {
		box := newSandbox(t)
		box.write("elsewhere/cups.txt", misspelt)
		target, link := filepath.Join(box.folder, "elsewhere", "cups.txt"), filepath.Join(box.folder, "cups.use")
		must(t, os.Chmod(target, 0o750))
		must(t, os.Symlink(target, link))
		if run := box.run(words(command)...); run.exit != exitClean || box.read("elsewhere/cups.txt") == misspelt {
			t.Errorf("%s changed nothing:\n%s", command, run.transcript())
		}
		_, err := os.Readlink(link)
		must(t, err)
		info, err := os.Stat(target)
		must(t, err)
		if info.Mode().Perm() != 0o750 {
			t.Errorf("%s made the permissions %v", command, info.Mode())
		}
	}
}

func TestAFileThatHasChangedMeanwhileIsKept(t *testing.T) {
	box := newSandbox(t)
	box.write("a.use", misspelt)
	change := analysis.Change{Before: source.NewFile(disk.Path(box.folder, "a.use"), untidy), After: tidy}
	err := (console{folder: box.folder, err: io.Discard}).rewrite(t.Context(), []analysis.Change{change})
	if err == nil || !strings.Contains(err.Error(), "a.use has changed since umlls read it") {
		t.Errorf("got %v", err)
	}
	box.untouched(map[string]string{"a.use": misspelt})
}
