package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var fencedBlock = regexp.MustCompile("(?s)```(\\w+)(?: file=(\\S+))?\n(.*?)```")

// TestTheTutorial does what the page says: it writes each file, applies each diff and runs each command. -update rewrites the outputs.
func TestTheTutorial(t *testing.T) {
	const path = "../../docs/start/tutorial.md"
	page, err := os.ReadFile(path)
	must(t, err)
	box, commands := newSandbox(t), 0
	got := fencedBlock.ReplaceAllStringFunc(string(page), func(block string) string {
		parts := fencedBlock.FindStringSubmatch(block)
		switch language, file, body := parts[1], parts[2], parts[3]; language {
		case "console":
			line, _, _ := strings.Cut(body, "\n")
			run := box.run(words(strings.TrimPrefix(line, "$ umlls "))...)
			commands++
			return "```console\n" + line + "\n" + run.stderr + run.stdout + "```"
		case "diff":
			before, after := sides(body)
			if strings.Count(box.read(file), before) != 1 {
				t.Fatalf("%s does not hold this just once:\n%s", file, before)
			}
			box.write(file, strings.Replace(box.read(file), before, after, 1))
		default:
			box.write(file, body)
		}
		return block
	})
	if *update {
		must(t, os.WriteFile(path, []byte(got), 0o644))
	} else if diff := cmp.Diff(string(page), got); diff != "" || commands == 0 {
		t.Errorf("%d commands were run (-page +got):\n%s", commands, diff)
	}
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
