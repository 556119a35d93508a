package analysis

import (
	"context"
	"slices"

	"umlls/analysis/analyzers/completeness"
	"umlls/analysis/analyzers/executability"
	"umlls/analysis/analyzers/executability/tables"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	alfwrite "umlls/lang/notation/alf/write"
	usewrite "umlls/lang/notation/use/write"
	"umlls/lang/source"
)

// maxDraftFixes bounds the fixes that a new operation may need to become strong.
const maxDraftFixes = 12

// reportMissing adds the changes that no operation can make, given the verdicts so far.
func (s *Snapshot) reportMissing(loaded *loadedModel) {
	cannot := map[source.Span]bool{}
	for _, verdict := range s.Verdicts {
		cannot[verdict.At] = verdict.Verdict == string(executability.NonExecutable)
	}
	for _, need := range completeness.Missing(loaded.model, func(op *model.Operation) bool { return !cannot[op.At] }) {
		if d := need.Diagnostic(); d.Span.Known() && s.File(d.Span.File.Path) != nil {
			s.Diagnostics = append(s.Diagnostics, d)
		}
	}
}

// newOperation gives the fix for a missing action, if there is one.
func (s *Snapshot) newOperation(ctx context.Context, d source.Diagnostic) []source.Fix {
	for _, loaded := range s.models {
		for _, need := range completeness.Needs(loaded.model) {
			if need.Subject() == d.Subject && need.At().Outer() == d.Span {
				return new(mender).supply(ctx, loaded, need)
			}
		}
	}
	return nil
}

// supply writes a draft of an operation, and mends it until it is strong.
func (m *mender) supply(ctx context.Context, loaded *loadedModel, need completeness.Need) []source.Fix {
	draft := need.Draft()
	if draft == nil {
		return nil
	}
	edit, err := declare(loaded, draft)
	if err != nil {
		return nil
	}
	drafted := m.scratch.edited(ctx, loaded, source.Fix{Edits: []source.Edit{edit}})
	if drafted == nil {
		return nil
	}
	name, operations := draft.Owner.Name+"::"+draft.Name, tables.Operations(drafted.model)
	i := slices.IndexFunc(operations, func(op *model.Operation) bool { return op.FullName() == name })
	if i < 0 {
		return nil
	}
	now := &version{drafted, operations[i], executability.Recheck(ctx, drafted.model, operations[i], m.results, nil)}
	for fixes := 0; now != nil && len(now.Findings) > 0 && fixes < maxDraftFixes; fixes++ {
		now = m.improve(ctx, now)
	}
	if now == nil || now.Verdict != executability.Strong || !now.canChange(ctx) {
		return nil
	}
	home := edit.Span.File
	title := "Add the operation " + name + ", which " + need.Deed()
	return []source.Fix{{Title: title, Edits: []source.Edit{difference(home, now.loaded.inputs[home.Path].Text)}}}
}

// improve applies a fix within the operation's own text, for its most urgent finding. It gives nil if none works.
func (m *mender) improve(ctx context.Context, now *version) *version {
	first := byUrgency(now.Findings)[0]
	for t := range m.trials(ctx, now, now.Findings[first]) {
		if t.binds {
			continue
		}
		if after := m.settles(ctx, now, now.Findings[first], t.after); after != nil {
			return after
		}
	}
	return nil
}

// declare puts a new operation in a sheet if the model has one, and else in its class.
func declare(loaded *loadedModel, op *repair.Operation) (source.Edit, error) {
	var sheet *source.File
	if sheets := loaded.parts.sheets; len(sheets) > 0 {
		sheet = sheets[0].Source
	}
	for _, sibling := range op.Owner.Operations {
		if sibling.Notation == model.InSheet && notationOf(sibling.At.File.Path) == alfText {
			sheet = sibling.At.File
		}
	}
	switch {
	case sheet != nil:
		return alfwrite.InSheet(op, sheet)
	case notationOf(op.Owner.At.File.Path) == useModel:
		return usewrite.Operation(op)
	case notationOf(op.Owner.At.File.Path) == alfText:
		return alfwrite.InClass(op)
	}
	return source.Edit{}, repair.ErrNoSyntax
}
