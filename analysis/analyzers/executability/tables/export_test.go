package tables

import "umlls/lang/core/model"

// PossibleViolations lists the possible violations of an operation.
func PossibleViolations(m *model.Model, op *model.Operation) []PossibleViolation {
	var violations []PossibleViolation
	t := For(m)
	for _, n := range GraphOf(op).Actions() {
		violations = append(violations, t.violationsBy(n)...)
	}
	return violations
}
