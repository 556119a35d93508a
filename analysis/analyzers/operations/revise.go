package operations

import (
	"umlls/analysis/analyzers/executability/tables"
	"umlls/analysis/check"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// reviser asks the tables again about the operations that an edit affects.
func reviser(m *model.Model, result *check.Result) check.Reviser {
	table := tables.NewReviser(m)
	lacks := func(op *model.Operation, revised map[*model.Operation]*model.Operation) (found []source.Diagnostic) {
		for _, violation := range table.Broken(op, revised) {
			found = append(found, AlwaysLacks(op, violation))
		}
		return found
	}
	// The tables say nothing of a faulty model, but the next keystroke may mend it.
	known := map[*model.Operation][]source.Diagnostic{}
	for _, op := range tables.Operations(m) {
		if !m.Faulty && result.Notes.(faultless)[op] {
			continue
		}
		if found := lacks(op, nil); found != nil {
			known[op] = found
		}
	}
	return func(edit check.Edit) (found []source.Diagnostic, ok bool) {
		if edit.Faulty {
			return nil, true
		}
		for op, standing := range known {
			if !edit.Affected[op] {
				found = append(found, standing...)
			}
		}
		for op := range edit.Affected {
			found = append(found, lacks(op, edit.After.Operations)...)
		}
		return found, true
	}
}
