package main

import (
	"strings"
	"testing"
)

// The benchmarks check their own answers, so small ones test the built program too.
func TestSmallWorkloadsGetThePlantedAnswers(t *testing.T) {
	for _, c := range []struct {
		only  string
		scale float64
		rows  int
	}{
		{"bounds|check|edit", 0.05, 10},
		{"keys", 0.01, 16},
	} {
		var table []string
		b := &bench{ctx: t.Context(), folder: t.TempDir(), scale: c.scale, runs: 1, edits: 6}
		err := b.run(c.only, func(line string) { table = append(table, line) })
		if err != nil || len(table) != 1+c.rows {
			t.Errorf("%s: %v\n%s", c.only, err, strings.Join(table, "\n"))
		}
	}
}
