package operations

import (
	"context"
	"slices"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/analyzers/executability/tables"
	"umlls/analysis/fix"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// Add writes a draft of an operation, and mends it until it is strong. It reports false if it cannot.
func (m *Mender) Add(ctx context.Context, to *notation.Model, draft *repair.Operation) (source.Edit, bool) {
	edit, err := m.notations.NewOperation(to, draft)
	if err != nil {
		return edit, false
	}
	drafted, works := fix.Try(ctx, m.fork, to, source.Fix{Edits: []source.Edit{edit}})
	if !works {
		return edit, false
	}
	name := draft.Owner.Name + "::" + draft.Name
	operations := tables.Operations(drafted.Model)
	i := slices.IndexFunc(operations, func(op *model.Operation) bool { return op.FullName() == name })
	if i < 0 {
		return edit, false
	}
	result := executability.Recheck(ctx, drafted.Model, operations[i], nil, nil)
	now := &Version{Model: drafted, Op: operations[i], Result: result}
	home := edit.Span.File
	if len(now.Findings) > 0 {
		mended := m.whole(ctx, now)
		if mended == nil || slices.ContainsFunc(mended.Edits, func(e source.Edit) bool { return e.Span.File.Path != home.Path }) {
			return edit, false
		}
		now = mended.after
	}
	if now.Verdict != executability.Strong || !now.canChange(ctx) {
		return edit, false
	}
	return fix.Difference(home, now.Model.Inputs[home.Path].Text), true
}
