package partial

import (
	_ "embed"
	"fmt"
	"testing"
	"time"

	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
	"umlls/lang/notation/mavo"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

var (
	//go:embed testdata/classes.use
	classesText string
	//go:embed testdata/table1.mavo
	table1Text string
)

func metamodelOf(t testing.TB, text string) *model.Model {
	t.Helper()
	var report source.Report
	meta, _ := use.Load(source.NewFile("m.use", text), nil, &use.Cache{}, &report)
	if report.Failures > 0 {
		t.Fatalf("%s\n%s", report.Diagnostics[0].Message, text)
	}
	return meta
}

func read(t testing.TB, meta *model.Model, text string) *mavo.File {
	t.Helper()
	var report source.Report
	file := mavo.Read(source.NewFile("m.mavo", text), func(string, source.Span) *model.Model { return meta }, &report)
	if report.Failures > 0 {
		t.Fatalf("%s\n%s", report.Diagnostics[0].Message, text)
	}
	return file
}

// row gives a rule's verdicts, and the scope that was searched or the objects that the counterexample adds.
func row(t testing.TB, meta *model.Model, rule *uncertain.Rule, scope int) (ref1 string, reached int, ref2 string) {
	t.Helper()
	outcome := TRef1(t.Context(), meta, rule, scope)
	if outcome.Reason != nil {
		t.Fatalf("%s: %v", rule.Name, outcome.Reason)
	}
	ref1 = "pass"
	reached = outcome.Scope
	ref2 = "pass"
	if outcome.Counterexample != nil {
		ref1 = "fail"
		reached, _ = outcome.Counterexample.size()
	}
	if TRef2(rule) != nil {
		ref2 = "fail"
	}
	return ref1, reached, ref2
}

func TestTable1(t *testing.T) {
	want := map[string]string{
		"ReduceAbs": "fail 1 pass", "ReduceAbsRepaired": "pass 5 pass", "GetSet": "pass 5 fail", "GetSetRepaired": "pass 5 pass",
		"CompReduceR1": "pass 5 pass", "CompReduceR2": "pass 5 pass", "CompReduceR3": "pass 5 pass", "CompReduceR4": "pass 5 pass",
	}
	file := read(t, metamodelOf(t, classesText), table1Text)
	if len(file.Rules) != len(want) {
		t.Fatalf("there are %d rules", len(file.Rules))
	}
	for _, rule := range file.Rules {
		ref1, scope, ref2 := row(t, file.Metamodel, rule, 5)
		if got := fmt.Sprint(ref1, " ", scope, " ", ref2); got != want[rule.Name] {
			t.Errorf("%s: %s, want %s", rule.Name, got, want[rule.Name])
		}
	}
}

// BenchmarkTable1 prints each rule with its verdicts and their times.
func BenchmarkTable1(b *testing.B) {
	file := read(b, metamodelOf(b, classesText), table1Text)
	table := ""
	for b.Loop() {
		table = "| Rule | TRef1 | Scope | Time, ms | TRef2 | Time at scope 4, ms |\n|---|---|--:|--:|---|--:|\n"
		for _, rule := range file.Rules {
			start := time.Now()
			row(b, file.Metamodel, rule, 4)
			quick := time.Since(start)
			ref1, scope, ref2 := row(b, file.Metamodel, rule, 20)
			solving := (time.Since(start) - quick).Milliseconds()
			table += fmt.Sprintf("| %s | %s | %d | %d | %s | %d |\n", rule.Name, ref1, scope, solving, ref2, quick.Milliseconds())
		}
	}
	fmt.Print("\n", table)
}
