package analysis_test

import (
	"fmt"
	"testing"

	"umlls/analysis/engine/cause"
	"umlls/analysis/engine/eval"
	"umlls/analysis/engine/interpret"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// largeFarm is the number of barns in a state of 33,000 objects.
const largeFarm = 33_000/21 + 1

func BenchmarkStateCheck(b *testing.B) {
	script, overweight := farmScript(largeFarm)
	b.ReportAllocs()
	for b.Loop() {
		if got := len(checkPair(b, emptyWorkspace(), farmModel, script).Diagnostics()); got != overweight+1 {
			b.Fatalf("%d diagnostics, want %d violations and their rule", got, overweight)
		}
	}
}

func BenchmarkStateEdit(b *testing.B) {
	script, _ := farmScript(largeFarm)
	workspace, weight := emptyWorkspace(), 1000
	checkPair(b, workspace, farmModel, script)
	b.ReportAllocs()
	for b.Loop() {
		weight++
		if work := checkPair(b, workspace, farmModel, fmt.Sprint(script, "!a7_1.weight := ", weight)).Work; work.Evaluated != 2 {
			b.Fatalf("%d instances were evaluated, want 2", work.Evaluated)
		}
	}
}

func BenchmarkStateCause(b *testing.B) {
	script, _ := farmScript(largeFarm)
	report, cache := &source.Report{}, &use.Cache{}
	m, _ := use.Load(source.NewFile("farm.use", farmModel), nil, cache, report)
	runner := interpret.New(b.Context(), report)
	session := &use.Session{Model: m, Globals: runner, Cache: cache, Report: report}
	for command := range use.Commands(source.NewFile("farm.soil", script+"!a7_1.tag := 2")) {
		for body := range session.Actions(command) {
			if err := runner.Run(body); err != nil {
				b.Fatal(err)
			}
		}
	}
	e, tagged := eval.New(b.Context(), runner.State), m.Invariants[1]
	b.ReportAllocs()
	for b.Loop() {
		e.Allow(eval.MaxSteps)
		why, failure := cause.Find(e, tagged.Code, runner.State.Named("b7"))
		if failure != nil {
			b.Fatal(failure)
		}
		d := source.Diagnostic{Message: why.Sentence()}
		why.Fill(&d)
		if len(d.Cause) != 3 {
			b.Fatalf("the cause is %v", d.Cause)
		}
	}
}
