package main

import (
	"strings"
	"testing"
)

// The benchmarks check their own answers, so small ones test the built program too.
func TestSmallWorkloadsGetThePlantedAnswers(t *testing.T) {
	for only, rows := range map[string]int{"bounds|check|edit": 10, "keys": 16} {
		var table []string
		b := &bench{ctx: t.Context(), folder: t.TempDir(), scale: 0.05, runs: 1, edits: 6}
		err := b.run(only, func(line string) { table = append(table, line) })
		if err != nil || len(table) != 1+rows {
			t.Errorf("%s: %v\n%s", only, err, strings.Join(table, "\n"))
		}
	}
}
