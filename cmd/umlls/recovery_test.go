package main

import (
	"os"
	"strings"
	"testing"
)

// TestOneSlipGivesOneError makes each slip in a sound model or script. The marks in those say what must be found still.
func TestOneSlipGivesOneError(t *testing.T) {
	lineEnds := strings.NewReplacer(`\n`, "\n", "∅", "")
	for _, row := range rows(t, "testdata/recovery/slips.txt") {
		t.Run(row[1], func(t *testing.T) {
			t.Parallel()
			right, wrong := lineEnds.Replace(row[0]), lineEnds.Replace(row[1])
			box, places := newSandbox(t), 0
			for _, name := range []string{"inn.use", "inn.soil"} {
				data, err := os.ReadFile("testdata/recovery/" + name)
				must(t, err)
				text := string(data)
				places += strings.Count(text, right)
				if before, after, found := strings.Cut(text, right); found {
					rest, after, _ := strings.Cut(after, "\n")
					text = before + wrong + rest + " -- " + row[2] + "\n" + after
				}
				box.writeMarked(name, text)
			}
			if places != 1 {
				t.Fatalf("%q occurs %d times", right, places)
			}
			box.checkMarks("check", "--no-solve")
		})
	}
}
