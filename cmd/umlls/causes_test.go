package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// TestCauseOfEachOperator breaks one rule a row on one state, and reads the cause and the sentence.
func TestCauseOfEachOperator(t *testing.T) {
	const path = "testdata/causes/rules.txt"
	table, box := rows(t, path), newSandbox(t)
	for _, name := range []string{"team.use", "team.soil"} {
		text, err := os.ReadFile("testdata/causes/" + name)
		must(t, err)
		box.write(name, string(text))
	}
	rules := box.read("team.use") + "constraints context Team\n"
	for i, row := range table {
		rules += fmt.Sprintf("inv r%d: %s\n", i, row[0])
	}
	box.write("team.use", rules)
	found := map[string]jsonDiagnostic{}
	for _, d := range box.report("check", "--no-solve").Diagnostics {
		if d.Code == "invariant-violated" {
			found[d.Subject] = d
		} else if d.Severity == "error" {
			t.Errorf("surplus %v", d)
		}
	}
	for i, row := range table {
		d := found[fmt.Sprintf("Team::r%d", i)]
		if got := strings.TrimSpace(d.sortedCause()); got != strings.Trim(row[1], "-") {
			t.Errorf("%s: the cause is %s, want %s", row[0], got, row[1])
		}
		if _, got, _ := strings.Cut(d.Message, ": "); got != row[2] {
			t.Errorf("%s: the sentence is %q, want %q", row[0], got, row[2])
		}
	}
}
