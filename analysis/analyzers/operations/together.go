package operations

import (
	"context"
	"iter"
	"slices"

	"umlls/analysis/analyzers/executability/mend"
	"umlls/analysis/fix"
	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// To load a model costs time for all of it, and most operations get the first guard that is proposed for them.
// So those guards are loaded together, and the time for all fixes grows no faster than the model.

// firstGuard is the first form of an operation's guard.
type firstGuard struct {
	before    *Version
	proposals iter.Seq[mend.Proposal]
	fix       source.Fix
	// edited is nil unless the fix has been loaded.
	edited *edited
}

// loaded gives the model with a fix in it, if that is the one.
func (g *firstGuard) loaded(before *Version, change source.Fix) *edited {
	if g == nil || g.before != before || !slices.Equal(g.fix.Edits, change.Edits) {
		return nil
	}
	return g.edited
}

// deriveFirst works out an operation's guard, unless it may rather lack an action.
func (m *Mender) deriveFirst(ctx context.Context, before *Version) {
	for _, finding := range before.Findings {
		if completing, _ := actionsFor(before, finding); completing != nil {
			return
		}
	}
	m.first = &firstGuard{before: before, proposals: m.guards(ctx, before)}
	for proposal := range m.first.proposals {
		if change, err := m.write(before, before.Findings[0].Constraint.At(), &proposal[0]); err == nil {
			m.first.fix = change
		}
		return
	}
}

// loadTogether loads the first guards of a model's operations. Those of which one calls another are loaded apart.
func loadTogether(ctx context.Context, menders []*Mender) {
	var pending []*Mender
	for _, m := range menders {
		if m.first != nil && m.first.fix.Edits != nil {
			pending = append(pending, m)
		}
	}
	for len(pending) > 1 {
		waiting := map[*model.Operation]bool{}
		for _, m := range pending {
			waiting[m.first.before.Op] = true
		}
		var callees, callers []*Mender
		for _, m := range pending {
			op := m.first.before.Op
			isWaiting := func(callee *model.Operation) bool { return callee != op && waiting[callee] }
			if op.Body != nil && action.MayCall(op.Body.Stmt, isWaiting) {
				callers = append(callers, m)
			} else {
				callees = append(callees, m)
			}
		}
		if callees == nil {
			return
		}
		load(ctx, callees)
		pending = callers
	}
}

// load halves a group until it finds the guards that give the text a new problem.
func load(ctx context.Context, group []*Mender) {
	if len(group) < 2 || ctx.Err() != nil {
		return
	}
	var fixes []source.Fix
	var operations []*model.Operation
	for _, m := range group {
		fixes = append(fixes, m.first.fix)
		operations = append(operations, m.first.before.Op)
	}
	after, works := fix.Try(ctx, group[0].fork, group[0].first.before.Model, fixes...)
	if !works {
		load(ctx, group[:len(group)/2])
		load(ctx, group[len(group)/2:])
		return
	}
	e := newEdited(after, operations, fixes...)
	for _, m := range group {
		m.first.edited = e
	}
}
