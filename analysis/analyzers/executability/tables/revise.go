package tables

import (
	"cmp"
	"slices"

	"umlls/lang/core/model"
)

// Reviser finds [Answer.Broken] after an edit to some operations, as if the model had no error. Any goroutine may use it.
type Reviser struct {
	// table has only the rules that can be certain to break, which no invariant gives.
	table Table
}

// NewReviser makes the reviser of a model.
func NewReviser(m *model.Model) *Reviser {
	rules := Rules(&model.Model{Classes: m.Classes, Associations: m.Associations})
	isOther := func(rule Rule) bool { return rule.Kind != Mandatory && rule.Kind != MinLinks }
	return &Reviser{Table{model: m, rules: slices.DeleteFunc(rules, isOther)}}
}

// Broken lists what every run of an operation breaks. revised holds what now stands for some of the model's operations.
func (r *Reviser) Broken(op *model.Operation, revised map[*model.Operation]*model.Operation) []PossibleViolation {
	s := r.table.start(cmp.Or(revised[op], op), revised)
	if s == nil {
		return nil
	}
	return s.broken()
}
