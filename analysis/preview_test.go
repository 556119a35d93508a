package analysis_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"umlls/analysis"
	"umlls/lang/source"
)

func randomPlainLine(random *rand.Rand) string {
	animal := func() string { return oneOf(random, "w", "x", "y", "z", "w", "x", "y", "z", "u", "v") }
	barn, n := oneOf(random, "p", "q"), random.IntN(5)
	line := oneOf(random,
		fmt.Sprintf("!%s.weight := %d", animal(), n), fmt.Sprintf("!%s.weight := -%d", animal(), n), fmt.Sprintf("!%s.stalls := %d", barn, n),
		fmt.Sprintf("!%s.tag := %d", animal(), n), fmt.Sprintf("!%s.diet := Diet::%s", animal(), oneOf(random, "grass", "grain")),
		fmt.Sprintf("!insert (%s, %s) into Keeps", barn, animal()), fmt.Sprintf("!insert (%s, %s) into Bears", animal(), animal()),
		fmt.Sprintf("!new %s('%s')", oneOf(random, "Goat", "Animal", "Barn"), oneOf(random, "u", "v", "t")),
		oneOf(random, "", "-- a remark", "?"+animal()+".tag", animal()+".tag := 1", "!x.tag := 1; y.tag := 1", "!x.tag := y.tag"),
	)
	if random.IntN(6) == 0 {
		return line[:random.IntN(len(line)+1)]
	}
	return line
}

func randomContext(random *rand.Rand) string {
	line := "context " + oneOf(random, "Barn", "Animal", "Animal", "Goat", "Shed") + " inv " +
		oneOf(random, "", "weighed", fmt.Sprint("r", random.IntN(99)), fmt.Sprint("s", random.IntN(99))) +
		": " + oneOf(random, "self.tag > 1", "self.weight < 3", "self.animals->size() = 2", "self.barn.stalls > self.tag", "'a' = 'b'", "1")
	return oneOf(random, line, line, line, line[:random.IntN(len(line))],
		"  "+line[strings.Index(line, "inv"):], oneOf(random, "", "/* a", "b */", "class Shed end"))
}

// shown writes what an editor is sent.
func shown(diagnostics []source.Diagnostic) []string {
	diagnostics = slices.Clone(diagnostics)
	for i, d := range diagnostics {
		diagnostics[i].Fixes = nil
		for _, at := range append([]source.Related{{Span: d.Span}}, d.Related...) {
			diagnostics[i].Message += " @" + at.Span.Text()
		}
	}
	return written(diagnostics)
}

func TestAPreviewGivesWhatACheckGives(t *testing.T) {
	const sealed = "association Seals between Barn[*] role sealed Goat[1] role seal end\nconstraints\n"
	previewed := map[string]int{}
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 9))
		lineEnd := oneOf(random, "\n", "\n", "\r\n")
		model := oneOf(random, farmModel, farmModel+widerRules,
			strings.Replace(farmModel, "for a in self.animals do", "declare b : Barn; b := new Barn; for a in self.animals do", 1))
		heads := map[string]string{
			"farm.use":  model + sealed + "context Goat inv last: true\n",
			"farm.soil": oneOf(random, "", "open farm.use\n") + "!create p, q : Barn\n!create w, x : Animal\n!create y, z : Goat\n",
		}
		tails := map[string][]string{}
		texts := func() map[string]string {
			all := maps.Clone(heads)
			for name := range all {
				all[name] = strings.ReplaceAll(all[name]+strings.Join(tails[name], "\n"), "\n", lineEnd)
			}
			return all
		}
		check := func() *analysis.Snapshot {
			snapshot, err := emptyWorkspace().Check(t.Context(), analysis.Request{Overlay: texts(), Editor: true})
			if err != nil {
				t.Fatal(err)
			}
			return snapshot
		}
		base, name := check(), "farm.soil"
		for step := range 30 {
			if step%6 == 0 {
				base, name = check(), oneOf(random, "farm.soil", "farm.soil", "farm.use")
			}
			before, line := tails[name], map[string]func(*rand.Rand) string{"farm.soil": randomPlainLine, "farm.use": randomContext}[name](random)
			at := random.IntN(len(before) + 1)
			tails[name] = slices.Replace(slices.Clone(before), at, min(at+random.IntN(5)/3, len(before)),
				oneOf(random, []string{line}, []string{line}, []string{line}, nil)...)
			got := base.Preview(t.Context(), source.NewFile(name, texts()[name]))
			if got == nil {
				tails[name] = before
				continue
			}
			previewed[name]++
			if diff := cmp.Diff(shown(check().Diagnostics()), shown(got.Diagnostics())); diff != "" {
				t.Fatalf("seed %d, step %d (-checked +previewed):\n%s\nfrom\n%s\nto\n%s", seed, step, diff, base.File(name).Text, texts()[name])
			}
		}
	}
	t.Log(previewed)
	if previewed["farm.soil"] < 500 || previewed["farm.use"] < 200 {
		t.Errorf("too few edits were previewed: %v", previewed)
	}
}
