package analysis_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"umlls/analysis"
	"umlls/analysis/analyzers/executability"
	"umlls/analysis/check"
	"umlls/lang/notation"
	"umlls/lang/source"
)

var fixSeeds = flag.Uint64("fix-seeds", 8, "how many generated models have their fixes held to the interpreter")

const tankRules = `context Tank inv filled: level >= 0 and level <= 6
context Yard inv fits: tanks.level->sum() <= room
context Yard inv open: room >= 0
`

// tankNotation is the words of a notation, for operations of a Tank with the parameters n, t and y.
type tankNotation struct {
	statements []string
	// branch has a condition and a statement. model has the bodies of `first` and `second`.
	branch, separator, model string
	file                     string
}

var soilTanks = tankNotation{
	statements: []string{
		"self.level := self.level + n", "self.level := self.level - n", "t.level := t.level + n", "t.level := self.level",
		"y.room := y.room - n", "self.level := 0", "insert (y, self) into Holds", "delete (self.yard, self) from Holds",
		"for k in y.tanks do k.level := k.level - 1 end", "for k in y.tanks do k.drain(n) end", "t.drain(n)",
	},
	branch: "if %s then %s end", separator: "; ", file: "tanks.use",
	model: `model Tanks
class Yard attributes room : Integer end
class Tank attributes level : Integer
operations
  drain(n : Integer) begin self.level := self.level - n end
  first(n : Integer, t : Tank, y : Yard) begin %s end
  second(n : Integer, t : Tank, y : Yard) begin %s end
end
association Holds between Yard[0..1] role yard Tank[0..2] role tanks end
`,
}

var alfTanks = tankNotation{
	statements: []string{
		"this.level += n;", "this.level -= n;", "t.level += n;", "t.level = this.level;", "y.room -= n;", "this.level = 0;",
		"Holds.createLink(y, this);", "this.yard = y;", "this.yard = null;",
		"for (k in y.tanks) { k.level -= 1; }", "for (k in y.tanks) { k.drain(n); }", "t.drain(n);",
	},
	branch: "if (%s) { %s }", separator: " ", file: "Tanks.alf",
	model: `package Tanks {
  public class Yard { public room: Integer; }
  public class Tank {
    public level: Integer;
    public drain(in n: Integer) { this.level -= n; }
    public first(in n: Integer, in t: Tank, in y: Yard) { %s }
    public second(in n: Integer, in t: Tank, in y: Yard) { %s }
  }
  public assoc Holds { public yard: Yard[0..1]; public tanks: Tank[0..2]; }
}
`,
}

func (n tankNotation) body(random *rand.Rand, more ...string) string {
	var statements []string
	for range 1 + random.IntN(3) {
		s := oneOf(random, slices.Concat(n.statements, more, more)...)
		if random.IntN(4) == 0 {
			s = fmt.Sprintf(n.branch, oneOf(random, "n > 1", "t.level < 3", "y.room > n"), s)
		}
		statements = append(statements, s)
	}
	return strings.Join(statements, n.separator)
}

func randomTankState(random *rand.Rand) string {
	script := fmt.Sprintf("!create p, q : Yard\n!create a, b, c : Tank\n!p.room := %d\n!q.room := %d\n", 3+random.IntN(9), random.IntN(9))
	for _, tank := range []string{"a", "b", "c"} {
		script += fmt.Sprintf("!%s.level := %d\n", tank, oneOf(random, 0, 1, 2, 3, 6))
		if random.IntN(4) > 0 {
			script += fmt.Sprintf("!insert (%s, %s) into Holds\n", oneOf(random, "p", "p", "q"), tank)
		}
	}
	return script
}

// runScripts gives the state that each script ends in, by its path.
func runScripts(t *testing.T, model, scripts map[string]string) map[string]*notation.State {
	texts := maps.Clone(model)
	maps.Copy(texts, scripts)
	states := map[string]*notation.State{}
	for _, s := range check.All[*notation.State](checkTexts(t, emptyWorkspace(), texts, false).Snapshot) {
		states[s.File.Path] = s
	}
	return states
}

func isValid(s *notation.State) bool { return !slices.ContainsFunc(s.Found, source.Diagnostic.IsError) }

func TestFixesKeepGoodRunsAndLeaveNothingHalfDone(t *testing.T) {
	counts := map[string]int{}
	for seed := range *fixSeeds {
		random, n := rand.New(rand.NewPCG(seed, 11)), []tankNotation{soilTanks, alfTanks}[seed%2]
		callsFirst := []string{"self.first(n, t, y)", "this.first(n, t, y);"}[seed%2]
		old := map[string]string{n.file: fmt.Sprintf(n.model, n.body(random), n.body(random, callsFirst)), "tanks.ocl": tankRules}
		anyFile := func(*source.File) bool { return true }
		fixed, err := emptyWorkspace().FixAll(t.Context(), analysis.Request{Overlay: old}, &check.Options{}, anyFile)
		if err != nil {
			t.Fatal(err)
		}
		now := maps.Clone(old)
		for _, change := range fixed.Changes {
			now[change.Before.Path] = change.After
		}
		faulty := map[string]bool{}
		for _, d := range fixed.After.Diagnostics() {
			faulty[d.Subject] = d.Code == source.MayViolate || d.Code == source.AlwaysViolates
		}

		starts, runs, called := map[string]string{}, map[string]string{}, map[string]string{}
		for i := range 150 {
			name := fmt.Sprintf("run%d.soil", i)
			starts[name] = randomTankState(random)
			called[name] = oneOf(random, "first", "second")
			runs[name] = starts[name] + fmt.Sprintf("!%s.%s(%d, %s, %s)\n",
				oneOf(random, "a", "b"), called[name], random.IntN(7)-2, oneOf(random, "a", "b", "c"), oneOf(random, "p", "q"))
		}
		before, after := runScripts(t, old, runs), runScripts(t, now, runs)
		for name, start := range runScripts(t, old, starts) {
			if !isValid(start) || before[name].HasErrors() {
				continue
			}
			outcome := outcomeOf(start, before[name], after[name], faulty["Tank::"+called[name]])
			counts[outcome]++
			if strings.HasPrefix(outcome, "harm") {
				t.Fatalf("seed %d: %s\n%s\n%s\n%s", seed, outcome, runs[name], now[n.file], now["tanks.ocl"])
			}
		}
	}
	t.Log(counts)
	if counts["kept"] < 100 || counts["refused"] < 30 {
		t.Errorf("too few runs were compared: %v", counts)
	}
}

// outcomeOf compares what a call did before the fixes with what it does after them.
func outcomeOf(start, before, after *notation.State, stillFaulty bool) string {
	same := executability.SameState(before.State, after.State)
	switch {
	case isValid(before) && same && !after.HasErrors():
		return "kept"
	case isValid(before):
		return "harm: a good run has changed"
	case executability.SameState(start.State, after.State):
		return "refused"
	case same && stillFaulty:
		return "not fixed"
	}
	return "harm: a bad run is half done, or is still bad and not reported"
}
