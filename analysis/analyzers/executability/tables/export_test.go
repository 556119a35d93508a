package tables

import "umlls/lang/core/model"

// Threats lists the threats of an operation.
func Threats(m *model.Model, op *model.Operation) []Threat {
	var threats []Threat
	t := For(m)
	for _, n := range GraphOf(op).Actions() {
		threats = append(threats, t.threatsOf(n)...)
	}
	return threats
}
