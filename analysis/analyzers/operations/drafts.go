package operations

import (
	"context"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/fix"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// maxDraftFixes bounds the fixes that a new operation may need to become strong.
const maxDraftFixes = 12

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
	now := m.recheck(ctx, drafted, nil, func(op *model.Operation) bool { return op.FullName() == name })
	for fixes := 0; now != nil && len(now.Findings) > 0 && fixes < maxDraftFixes; fixes++ {
		now = m.improve(ctx, now)
	}
	if now == nil || now.Verdict != executability.Strong || !now.canChange(ctx) {
		return edit, false
	}
	home := edit.Span.File
	return fix.Difference(home, now.Model.Inputs[home.Path].Text), true
}

// improve applies a fix within the operation's own text, for its most urgent finding. It gives nil if none works.
func (m *Mender) improve(ctx context.Context, now *Version) *Version {
	first := now.Findings[ByUrgency(now.Findings)[0]]
	for t := range m.trials(ctx, now, first) {
		if t.binds {
			continue
		}
		if after := m.settles(ctx, now, first, t.after); after != nil {
			return after
		}
	}
	return nil
}
