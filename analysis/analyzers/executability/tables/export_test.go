package tables

import "umlls/lang/core/model"

// Threats lists the threats of an operation.
func Threats(m *model.Model, op *model.Operation) []PossibleViolation {
	var threats []PossibleViolation
	t := For(m)
	for _, n := range GraphOf(op).Actions() {
		threats = append(threats, t.threatsOf(n)...)
	}
	return threats
}
