package consistency

import (
	"fmt"
	"testing"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// What is spelt out in the core must be decided, and what the encoder lacks must get no wrong verdict.
func TestTheEncoderAgreesWithTheEvaluatorOnExtensions(t *testing.T) {
	for _, c := range []struct {
		dialect model.Dialect
		rule    string
		decided bool
	}{
		{model.OCL, "1 / m > 0 and2 n > 0", true},
		{model.OCL, "not2 (1 / m > 0 and2 n > 5)", true},
		{model.OCL, "1 / m > 0 or2 n > 0", true},
		{model.OCL, "m > 0 implies2 1 / n > 0", true},
		{model.OCL, "m > 0 xor2 n > 0", true},
		{model.OCL, "m.toUnlimitedNatural().oclIsInvalid()", true},
		{model.OCL, "m.oclIsKindOf(UnlimitedNatural)", true},
		{model.OCL, "Sequence{m, n}->exists(x with i | x = i)", true},
		{model.OCL, "Sequence{m, n}->select(x with i | i > 1) = Sequence{2}", true},
		{model.OCL, "Map{m <- n}->excluding(0) = Set{}", true},
		{model.OCL, "OrderedSet{m, n}->insertAt(3, 2)->size().oclIsInvalid()", false},
		{model.OCL, "m.max(*) = *", false},
		{model.OCL, "m.toString().tokenize('-', true)->size() = 2", false},
		{model.USE, "(m / 2).ceil() = n", true},
		{model.USE, "Set{m, n}->avg() > 0", true},
		{model.USE, "m.power(2) > n", true},
		{model.USE, "m.sin() > 0", false},
		{model.USE, "m.log().isUndefined()", false},
		{model.USE, "m.toString().matchesER('^-')", false},
	} {
		for _, pinned := range [][]any{{0, 2}, {1, 0}, {-3, -1}} {
			holds := evaluated(t, c.dialect, fmt.Sprintf("let m = %d in let n = %d in ", pinned...)+c.rule) == value.True
			invariants := fmt.Sprintf("inv pins: m = %d and n = %d", pinned...) + " inv rule: " + c.rule
			verdict := Check(t.Context(), withRules(t, c.dialect, invariants), nil).Verdict
			isVerdict := verdict == Consistent || verdict == Inconsistent
			if isVerdict && holds != (verdict == Consistent) || !isVerdict && c.decided {
				t.Errorf("the evaluator finds the rule %v, but the model is %s: %s", holds, verdict, invariants)
			}
		}
	}
}
