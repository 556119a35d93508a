package consistency

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"umlls/analysis/engine/eval"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/source"
)

var numberForms = map[string][]string{
	"I": {
		"($I + $I)", "($I - $I)", "($I * $I)", "($I div $I)", "$I.mod($I)", "$I.abs()", "$I.max($I)", "$I.min($I)", "(-$I)",
		"$R.floor()", "$R.round()",
	},
	"R": {
		"($R + $R)", "($R - $R)", "($R * $R)", "($R / $R)", "($I / $I)", "($R + $I)", "$R.abs()", "$R.max($R)", "$R.min($I)", "(-$R)",
	},
}

var (
	wholes   = []string{"0", "1", "2", "3", "7", "(-1)", "(-2)", "(-7)"}
	decimals = []string{"0.0", "0.1", "0.2", "0.3", "1.10", "2.20", "3.30", "(-0.5)", "(-2.5)", "(-0.7)", "12345678901234567890.01"}
)

func (a *author) arithmetic(sort string, depth int, leaves map[string][]string) string {
	if depth == 0 || a.IntN(6) == 0 {
		return pick(a, leaves[sort]...)
	}
	operand := func(inner string) string { return a.arithmetic(inner[1:], depth-1, leaves) }
	return hole.ReplaceAllStringFunc(pick(a, numberForms[sort]...), operand)
}

// withRules gives a class with numbers and strings some invariants in a dialect.
func withRules(t *testing.T, dialect model.Dialect, invariants string) *model.Model {
	t.Helper()
	const class = "model Numbers class A attributes m : Integer n : Integer q : Real r : Real s : String t : String end "
	if dialect == model.USE {
		return load(t, class+"constraints context A "+invariants)
	}
	var report source.Report
	m := load(t, class)
	// As in any notation but USE's.
	m.Floats, m.Classes[0].Floats = false, false
	rules := document.Parse(source.NewFile("m.ocl", "context A "+invariants))
	document.Declare([]*document.Document{rules}, m, &report).Check()
	if report.Failures > 0 {
		t.Fatalf("%s\n%s", report.Diagnostics[0].Message, invariants)
	}
	return m
}

// evaluated gives the value of a closed formula.
func evaluated(t *testing.T, dialect model.Dialect, formula string) value.Value {
	t.Helper()
	m := withRules(t, dialect, "inv rule: "+formula)
	world := state.New()
	self := world.Create(m.Classes[0], "a", m.Classes[0].At)
	var result value.Value
	e := eval.New(t.Context(), world)
	if err := e.Try(func() { result = e.Run(m.Invariants[0].Code, self) }); err != nil {
		t.Fatal(err)
	}
	return result
}

// With every attribute pinned, a rule can be met exactly if the evaluator finds it true.
func TestTheEncoderAgreesWithTheEvaluatorOnNumbers(t *testing.T) {
	for name, c := range map[string]struct {
		dialect model.Dialect
		sorts   []string
		leaves  map[string][]string
	}{
		"exact Reals":     {model.OCL, []string{"I", "R"}, map[string][]string{"I": {"m", "n", "(-2)"}, "R": {"q", "r", "0.1"}}},
		"constant floats": {model.USE, []string{"R"}, map[string][]string{"I": wholes, "R": decimals}},
		"USE's integers":  {model.USE, []string{"I"}, map[string][]string{"I": {"m", "n", "(-2)"}, "R": {"2.5", "(-2.5)", "(m / 2)"}}},
	} {
		t.Run(name, func(t *testing.T) {
			a := &author{Rand: rand.New(rand.NewPCG(13, 14))}
			decided := map[Verdict]int{}
			for range *valueRounds {
				pinned := []any{pick(a, wholes...), pick(a, wholes...), pick(a, decimals...), pick(a, decimals...)}
				sort := pick(a, c.sorts...)
				left, right := a.arithmetic(sort, 2, c.leaves), a.arithmetic(sort, 1, c.leaves)
				rule := strings.Join([]string{left, pick(a, "=", "<>", "<", ">="), right}, " ")
				bindings := fmt.Sprintf("let m = %s in let n = %s in let q = %s in let r = %s in ", pinned...)
				holds := evaluated(t, c.dialect, bindings+rule) == value.True
				invariants := fmt.Sprintf("inv pins: m = %s and n = %s and q = %s and r = %s", pinned...) + " inv rule: " + rule
				verdict := Check(t.Context(), withRules(t, c.dialect, invariants), nil).Verdict
				decided[verdict]++
				if verdict != Unknown && holds != (verdict == Consistent) {
					t.Errorf("the evaluator finds the rule %v, but the model is %s:\n%s", holds, verdict, invariants)
				}
			}
			if decided[Consistent] < *valueRounds/4 || decided[Inconsistent] < *valueRounds/4 {
				t.Errorf("too few verdicts: %v", decided)
			}
			t.Log(decided)
		})
	}
}
