package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var fencedBlock = regexp.MustCompile("(?s)```(\\w+)(?: file=(\\S+))?\n(.*?)```")

// TestTheManual does what each page says: it writes each file, applies each diff and runs each command.
// -update rewrites the outputs, other than excerpts.
func TestTheManual(t *testing.T) {
	paths, _ := filepath.Glob("../../docs/*/*.md")
	if len(paths) == 0 {
		t.Fatal("the manual has no pages")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			page, err := os.ReadFile(path)
			must(t, err)
			box := newSandbox(t)
			// The tutorial starts in an empty folder.
			if strings.Contains(string(page), "examples/") {
				must(t, os.CopyFS(filepath.Join(box.folder, "examples"), os.DirFS("../../examples")))
			}
			got := fencedBlock.ReplaceAllStringFunc(string(page), box.follow)
			// An editor shows the problems of the whole folder, whichever files the commands name.
			if filepath.Base(path) == "tutorial.md" {
				if report := box.run("check").stdout; !strings.Contains(report, "no problems") {
					t.Errorf("the tutorial ends with problems:\n%s", report)
				}
			}
			if *update {
				must(t, os.WriteFile(path, []byte(got), 0o644))
			} else if diff := cmp.Diff(string(page), got); diff != "" {
				t.Errorf("-page +got:\n%s", diff)
			}
		})
	}
}

// follow carries out one block of a page, and gives the block as it should read.
func (s *sandbox) follow(block string) string {
	parts := fencedBlock.FindStringSubmatch(block)
	language, file, body := parts[1], parts[2], parts[3]
	switch {
	case language == "console":
		return "```console\n" + s.replay(body) + "```"
	case language == "diff":
		before, after := sides(body)
		if strings.Count(s.read(file), before) != 1 {
			s.t.Fatalf("%s does not hold this just once:\n%s", file, before)
		}
		s.write(file, strings.Replace(s.read(file), before, after, 1))
	case file != "":
		s.write(file, body)
	}
	return block
}

// replay runs the commands of a transcript, and gives it with their real output.
func (s *sandbox) replay(transcript string) (replayed string) {
	const prompt = "$ umlls "
	for _, step := range strings.Split(transcript, prompt)[1:] {
		command, shown, _ := strings.Cut(step, "\n")
		run := s.run(words(command)...)
		output := run.stderr + run.stdout
		if !strings.Contains(shown, "…") {
			shown = output
		} else if !isExcerpt(shown, output) {
			s.t.Errorf("the output of %s lacks a part of\n%s\nIt is\n%s", command, shown, output)
		}
		replayed += prompt + command + "\n" + shown
	}
	return replayed
}

// isExcerpt reports whether the output is what is shown, with any text in place of each ellipsis.
func isExcerpt(shown, output string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(shown), "…", ".*")
	return regexp.MustCompile("(?s)^" + pattern + "$").MatchString(output)
}

func sides(diff string) (before, after string) {
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	return before, after
}
