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
		text += fmt.Sprintf("%sclass %s %s\nattributes %s %s\noperations %s %s\nend\n", pick("", "abstract "), class, pick("", "", "", "", "< A", "< B", "< A, B"),
			pick("", "", "a : Real"), pick("", "", "", "a : Integer", "r : A"), pick("", "", "f(x : A, y : B)", "f()"), pick("", "", "", "", "f()", "g(x : A, x : B)"))
	}
	for i := range 2 {
		end := func() string {
			return fmt.Sprintf("%s[%s] role %s", pick("A", "B", "C"), pick("*", "1", "2..5", "*", "0..1", "3..2"), pick("a", "r", "s", "t", "u", "v", "w"))
		}
		text += fmt.Sprintf("%s R%d between %s %s %s end\n", pick("association", "composition", "aggregation"), i, end(), end(), pick("", "", "", end()))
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
		for _, d := range Check(t.Context(), Job{Subject: Subject{Core: m, Files: []*source.File{file}}, Rules: BuiltIn(), Off: []string{"oneOwnerPerPart"}}).Diagnostics {
			if d.Subject != "Namespace::uniqueMemberNames" {
				t.Fatalf("%s\n%s", d.Message, file.Text)
			}
		}
	}
	if spared < 50 {
		t.Errorf("only %d models were sound", spared)
	}
}
