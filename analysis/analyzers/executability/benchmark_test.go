package executability_test

import (
	"fmt"
	"strings"
	"testing"

	"umlls/analysis/analyzers/executability"
	"umlls/lang/core/model"
)

// workloads write an operation `run` with so many ifs in a row, of which the last is one too lax.
var workloads = map[string]func(ifs int) (text, sheet string){
	// Each if makes an object of a class of its own.
	"creations": func(ifs int) (text, sheet string) {
		var classes, rules, parameters, body strings.Builder
		for i := range ifs {
			fmt.Fprintf(&classes, "class C%d attributes level : Integer end\n", i)
			fmt.Fprintf(&rules, "context C%d inv high%[1]d: level >= %[1]d\n", i)
			fmt.Fprintf(&parameters, ", in n%d: Integer", i)
			fmt.Fprintf(&body, "if (n%d >= %d) { c%[1]d = new C%[1]d(); c%[1]d.level = n%[1]d; }\n", i, i-(i+1)/ifs)
		}
		return "model M\n" + classes.String() + "constraints\n" + rules.String(),
			"context C0\nactivity run(" + parameters.String()[2:] + ") {\n" + body.String() + "}"
	},
	// Each if adds to the same attribute, so that every path gives it another value.
	"updates": func(ifs int) (text, sheet string) {
		var parameters, body strings.Builder
		for i := range ifs {
			fmt.Fprintf(&parameters, ", in n%d: Integer", i)
			fmt.Fprintf(&body, "if (n%d >= %d) { self.level = self.level + n%[1]d; }\n", i, -(i+1)/ifs)
		}
		return "model M\nclass Tank attributes level : Integer end\nconstraints\ncontext Tank inv filled: level >= 0\n",
			"context Tank\nactivity run(" + parameters.String()[2:] + ") {\n" + body.String() + "}"
	},
}

func requireLastIfBlamed(t testing.TB, m *model.Model, ifs int) {
	t.Helper()
	result := executability.Check(t.Context(), m, operation(t, m, "run"), nil)
	if result.Verdict != executability.Weak || len(result.Findings) != 1 {
		t.Fatalf("got %s (%s) with %d findings, want weak with one", result.Verdict, result.Reason, len(result.Findings))
	}
	if blamed := result.Findings[0].Action.Span().Text(); !strings.HasSuffix(blamed, fmt.Sprintf("n%d;", ifs-1)) {
		t.Fatalf("`%s` is blamed", blamed)
	}
}

func TestManyIfs(t *testing.T) {
	for name, write := range workloads {
		t.Run(name, func(t *testing.T) {
			text, sheet := write(60)
			requireLastIfBlamed(t, load(t, text, sheet), 60)
		})
	}
}

func BenchmarkIfs(b *testing.B) {
	for _, name := range []string{"creations", "updates"} {
		for _, ifs := range []int{20, 200} {
			b.Run(fmt.Sprint(name, "/", ifs), func(b *testing.B) {
				text, sheet := workloads[name](ifs)
				m := load(b, text, sheet)
				for b.Loop() {
					requireLastIfBlamed(b, m, ifs)
				}
			})
		}
	}
}
