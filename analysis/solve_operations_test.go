package analysis_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"umlls/analysis"
	"umlls/analysis/check"
)

const kilnModel = `model Kiln
class Kiln
attributes
  heat : Integer
operations
  warm(by : Integer) begin self.heat := self.heat + by end
  fire() begin self.warm(900) end
  cool() begin self.heat := 20 end
end
class Pot
attributes
  coats : Integer
operations
  glaze() begin self.coats := self.coats + 1 end
end
constraints
context Kiln inv safe: self.heat <= 1300
context Pot inv thin: self.coats <= 3
`

func TestAnEditAnalysesOnlyTheOperationsThatItTouches(t *testing.T) {
	solve := func(w *analysis.Workspace, text string) *analysis.Snapshot {
		solved, err := checkPair(t, w, text, "").Solve(t.Context(), check.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return solved
	}
	for name, c := range map[string]struct {
		from, to string
		want     int
	}{
		"the layout":               {"class Kiln", "-- hot\n\nclass Kiln", 0},
		"an operation":             {"heat := 20", "heat := 2000", 1},
		"a caller":                 {"warm(900)", "warm(0)", 1},
		"a callee":                 {"heat + by", "heat - by.abs()", 2},
		"a precondition":           {"coats + 1 end", "coats + 1 end pre: self.coats < 3", 1},
		"the rule of one class":    {"coats <= 3", "coats >= 3", 1},
		"the rule of the other":    {"heat <= 1300", "heat <= 10", 3},
		"a class that none touch":  {"constraints", "class Shelf end constraints context Shelf inv: true", 0},
		"the type of an attribute": {"coats : Integer", "coats : Real", 1},
	} {
		workspace, edited := emptyWorkspace(), strings.Replace(kilnModel, c.from, c.to, 1)
		if got := solve(workspace, kilnModel).Work.Operations; got != 4 {
			t.Fatalf("a first check analyses %d operations, want 4", got)
		}
		again := solve(workspace, edited)
		if again.Work.Operations != c.want {
			t.Errorf("changing %s analyses %d operations, want %d", name, again.Work.Operations, c.want)
		}
		if diff := cmp.Diff(findings(solve(emptyWorkspace(), edited)), findings(again)); diff != "" {
			t.Errorf("after changing %s (-fresh +edited):\n%s", name, diff)
		}
	}
}

func TestAnEditToAnAlfProjectAnalysesOnlyThatOperationAndItsCallers(t *testing.T) {
	const units = 12
	texts := map[string]string{}
	for i := range units {
		texts[fmt.Sprintf("Lock%d.alf", i)] = fmt.Sprintf(`public class Lock%d {
  public level: Integer = 0;
  public below: Lock%d[0..1];
  public fill(in by: Integer) { this.level = this.level + by; }
  public drain() { this.level = 0; }
  public pass(in other: Lock%[2]d) { this.below = other; other.fill(1); }
}`, i, (i+1)%units)
		texts["locks.ocl"] += fmt.Sprintf("context Lock%d inv low: self.level <= 9\n", i)
	}
	workspace := emptyWorkspace()
	analysed := func() int {
		solved, err := checkTexts(t, workspace, texts, true).Solve(t.Context(), check.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return solved.Work.Operations
	}
	analysed()
	for _, c := range []struct {
		from, to string
		want     int
	}{
		{"level + by", "level + 2 * by", 2},
		{"this.level = 0", "this.level = 1", 1},
		// The class's own three, and the one that takes it as an argument.
		{"Integer = 0", "Integer = 5", 4},
	} {
		texts["Lock3.alf"] = strings.Replace(texts["Lock3.alf"], c.from, c.to, 1)
		if got := analysed(); got != c.want {
			t.Errorf("changing `%s` analyses %d operations, want %d", c.from, got, c.want)
		}
	}
}
