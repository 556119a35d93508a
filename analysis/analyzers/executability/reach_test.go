package executability_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"umlls/analysis"
	"umlls/analysis/check"
	"umlls/analysis/engine/eval"
	"umlls/analysis/engine/interpret"
	"umlls/analysis/query"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/notation"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// deeds are bodies, some with a postcondition that has the same one outcome.
var deeds = [][2]string{
	{"self.h := self.h + n", "h = h@pre + n"}, {"self.h := self.h - 1", "h = h@pre - 1"}, {"self.h := other.h", "h = other.h@pre"},
	{"other.h := 2 * n - self.h", "other.h = 2 * n - h@pre"}, {"self.h := 2 - self.h", "h = 2 - h@pre"},
	{"if self.ties->excludes(other) then insert (self, other) into Tie end", "ties = ties@pre->including(other)"},
	{"if self.ties->includes(other) then delete (self, other) from Tie end", "ties = ties@pre->excluding(other)"},
	{"for p in self.ties do p.h := p.h + 1 end"}, {"insert (other, self) into Tie; self.h := n"},
	{"destroy other"}, {"declare p : Peg; p := new Peg; p.h := n; insert (self, p) into Tie"},
}

const reachDepth = 3

// fewestCalls tries every call on the interpreter, breadth first. It gives -1 if no calls within the depth meet a test.
func fewestCalls(t *testing.T, m *model.Model, start *state.State, isGoal func(*state.State) bool) int {
	seen := map[string]bool{}
	layer := []*state.State{start}
	for depth := 0; ; depth++ {
		for _, s := range layer {
			if isGoal(s) {
				return depth
			}
		}
		if depth == reachDepth {
			return -1
		}
		var next []*state.State
		for _, s := range layer {
			pegs := s.Extent(m.Classes[0]).Members
			for inputs := range eval.Combinations([][]value.Value{pegs, {value.Int(0), value.Int(1)}, pegs}) {
				for _, op := range m.Operations() {
					if outcome, err := interpret.Replay(t.Context(), s, op, inputs[0], inputs[1:]); err == nil && !seen[dump(outcome.State)] {
						seen[dump(outcome.State)] = true
						next = append(next, outcome.State)
					}
				}
			}
		}
		layer = next
	}
}

func snapshotOf(t *testing.T, files map[string]string, paths ...string) *analysis.Snapshot {
	request := analysis.Request{Paths: paths, Overlay: files, NoDesignRules: true}
	snapshot, err := analysis.NewWorkspace(fstest.MapFS{}).Check(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

// TestReachAgreesWithEverySequenceOfCalls also has each script that is found run, and swaps bodies for contracts that say the same.
func TestReachAgreesWithEverySequenceOfCalls(t *testing.T) {
	seen := map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+4**seeds; seed++ {
		random := rand.New(rand.NewPCG(uint64(seed), 13))
		var bodies, contracts string
		for i := range 2 + random.IntN(2) {
			deed := oneOf(random, deeds...)
			head := fmt.Sprintf("op%d(n : Integer, other : Peg) ", i)
			pre := " pre: n >= 0 and n <= 1 and other.isDefined() and " + oneOf(random, "true", "other <> self", "h < 2", "h > 0", "ties->isEmpty()")
			body := head + "begin " + deed[0] + " end" + pre + "\n"
			bodies += body
			if deed[1] != "" && seed%2 == 0 {
				body = head + pre + " post: " + deed[1] + "\n"
			}
			contracts += body
		}
		withBodies := pegModel(random, bodies)
		files := map[string]string{"m.use": withBodies, "start.soil": "!new Peg('a')\n!new Peg('b')\n!a.h := 0\n!b.h := 1\n"}
		condition := oneOf(random, "", "", "a.h = 2", "a.h = 3", "a.h < 0", "a.h + b.h = 4", "a.ties->size() = 2", "a.h = 1 and b.h = 0",
			"b.ties.ties->includes(b) and a.h > 0", "Peg.allInstances()->size() = 1 and a.h = 1", "a.h = null")
		start := check.All[*notation.State](snapshotOf(t, files, "m.use", "start.soil").Snapshot)[0]
		fewest := fewestCalls(t, start.Model, start.State, goalTest(t, start, condition))
		files["m.use"] = strings.Replace(withBodies, bodies, contracts, 1)
		goal := query.Goal{Depth: reachDepth}
		if condition != "" {
			goal.Condition = source.NewFile("goal", condition)
		}
		reached, err := snapshotOf(t, files, "m.use", "start.soil").Reach(t.Context(), goal, check.Options{}, (*source.File).Name)
		if err != nil || reached.Problems != nil {
			t.Fatal(err, reached.Problems)
		}
		calls := strings.Count(reached.Script, " op") + strings.Count(reached.Script, ".op")
		kind, right := "found", calls == fewest
		switch {
		case strings.Contains(reached.Message, "unknown"):
			kind, right = "unknown", reached.Script == "" || calls >= fewest
			t.Logf("seed %d: %s", seed, reached.Message)
		case strings.Contains(reached.Message, "proved"):
			kind, right = "proved", fewest < 0
		case reached.Script == "":
			kind, right = "bounded", fewest < 0
		}
		seen[kind]++
		if reached.Script != "" {
			files["trace.soil"] = reached.Script
			end := check.All[*notation.State](snapshotOf(t, files, "trace.soil").Snapshot)[0]
			right = right && end.Report.Failures == 0 && goalTest(t, end, condition)(end.State)
		}
		if !right {
			t.Errorf("seed %d: the fewest calls to `%s` are %d, but: %s\n%s", seed, condition, fewest, reached.Message, listing(files))
		}
	}
	t.Log(seen)
	if seen["found"] == 0 || seen["proved"] == 0 || seen["bounded"] == 0 {
		t.Errorf("the models do not give every answer: %v", seen)
	}
}

// goalTest reads a condition on the pegs a and b. The empty one asks for a broken constraint.
func goalTest(t *testing.T, script *notation.State, condition string) func(*state.State) bool {
	if condition == "" {
		return func(s *state.State) bool { return strings.Join(faults(t, script.Model, s), "") != "" }
	}
	var report source.Report
	names := interpret.From(t.Context(), state.New())
	names.State.Create(script.Model.Classes[0], "a", source.Span{})
	names.State.Create(script.Model.Classes[0], "b", source.Span{})
	code := (&use.Session{Model: script.Model, Globals: names, Report: &report}).Expression(source.NewFile("goal", condition), model.USE)
	return func(s *state.State) bool { return holds(interpret.From(t.Context(), s).Evaluator, code) }
}
