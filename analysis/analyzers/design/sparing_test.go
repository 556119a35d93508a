package design

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"umlls/lang/notation/use"
	"umlls/lang/source"
)

func randomUSE(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	text := "model M\n" + pick("", "enum E {a, b}\n", "enum E {a, a}\n")
	for _, class := range []string{"A", "B", "C"} {
		text += fmt.Sprintf("%sclass %s %s\n", pick("", "abstract "), class, pick("", "", "", "", "< A", "< B", "< A, B"))
		text += fmt.Sprintf("attributes %s %s\n", pick("", "", "a : Real"), pick("", "", "", "a : Integer", "r : A"))
		operations := pick("", "", "f(x : A, y : B)", "f()") + " " + pick("", "", "", "", "f()", "g(x : A, x : B)")
		text += "operations " + operations + "\nend\n"
	}
	for i := range 2 {
		end := func() string {
			class := pick("A", "B", "C")
			multiplicity := pick("*", "1", "2..5", "*", "0..1", "3..2")
			return fmt.Sprintf("%s[%s] role %s", class, multiplicity, pick("a", "r", "s", "t", "u", "v", "w"))
		}
		kind := pick("association", "composition", "aggregation")
		text += fmt.Sprintf("%s R%d between %s %s %s end\n", kind, i, end(), end(), pick("", "", "", end()))
	}
	return text
}

func TestNoRuleIsSparedThatCouldFail(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 3))
	spared := 0
	for range 6000 {
		var report source.Report
		file := source.NewFile("m.use", randomUSE(random))
		m, _ := use.Load(file, nil, &use.Cache{}, &report)
		if len(report.Diagnostics) > 0 || GoesBeyondUSE(m) {
			continue
		}
		spared++
		// With the rule on names left on, every element is presented.
		job := Job{Subject: Subject{Core: m, Files: []*source.File{file}}, Rules: BuiltIn(), Off: []string{"oneOwnerPerPart"}}
		for _, d := range Check(t.Context(), job).Diagnostics {
			if d.Subject != "Namespace::uniqueMemberNames" {
				t.Fatalf("%s\n%s", d.Message, file.Text)
			}
		}
	}
	if spared < 50 {
		t.Errorf("only %d models were sound", spared)
	}
}
