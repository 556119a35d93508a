package main

import (
	"strings"
	"testing"
)

// The benchmarks check their own answers, so small ones test the built program too.
func TestSmallWorkloadsGetThePlantedAnswers(t *testing.T) {
	var table []string
	b := &bench{ctx: t.Context(), folder: t.TempDir(), scale: 0.05, runs: 1, edits: 6}
	if err := b.run("bounds|check|edit", func(line string) { table = append(table, line) }); err != nil || len(table) != 11 {
		t.Fatalf("%v\n%s", err, strings.Join(table, "\n"))
	}
}
