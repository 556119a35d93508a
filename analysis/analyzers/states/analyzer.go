package states

import (
	"context"
	"maps"
	"slices"

	"umlls/analysis/check"
	"umlls/analysis/project"
	"umlls/lang/core/state"
	"umlls/lang/notation"
	"umlls/lang/source"
)

const (
	// maxStateFixes bounds the fixes shown for one violation.
	maxStateFixes = 4
	// Each trial builds the state again, and is charged its weight. A report has
	// a budget for each state, and a request from an editor for each violation.
	reportBudget, requestBudget = 1 << 20, 32 << 20
	// objectWeight is what an object counts for beside a byte of text.
	objectWeight = 64
)

// Analyzer reports what is wrong with each state, and changes the state on request.
var Analyzer = &check.Analyzer{Quick: analyze}

// stateIn gives the state that a subject is or holds, or nil.
func stateIn(subject notation.Subject) *notation.State {
	if m, isModel := subject.(*notation.Model); isModel {
		return m.Objects
	}
	s, _ := subject.(*notation.State)
	return s
}

func analyze(r project.Reader, subject notation.Subject) *check.Result {
	s, p := stateIn(subject), r.Project()
	if s == nil {
		return nil
	}
	result := &check.Result{Diagnostics: s.Found}
	result.Revise = func(edit check.Edit) ([]source.Diagnostic, bool) { return revise(s, edit) }
	if s != subject {
		// What is wrong with a model's own objects is a part of its report.
		result.Revise = func(edit check.Edit) ([]source.Diagnostic, bool) {
			return nil, edit.IsBlank() && edit.Before.Report.Failures+edit.After.Report.Failures == 0
		}
	}
	if s.Edit == nil || len(s.Found) == 0 {
		return result
	}
	referrers := r.Referrers(subject.Base().File.Path)
	newMender := func(budget int) *stateMender {
		return &stateMender{subject: subject, fork: p.Fork(), weight: weigh(subject.Base(), s.State), budget: budget, unloaded: referrers}
	}
	whole := &completer{subject: subject, project: p}
	result.MoreFixes = func(ctx context.Context, d source.Diagnostic) ([]source.Fix, bool) {
		same := func(found source.Diagnostic) bool { return check.IdentityOf(found) == check.IdentityOf(d) }
		if !Mends(d) || !slices.ContainsFunc(s.Found, same) {
			return nil, false
		}
		return whole.add(ctx, newMender(requestBudget).fixes(ctx, d)), true
	}
	result.ReportFixes = func(ctx context.Context) (fixed []source.Diagnostic) {
		m := newMender(reportBudget)
		if !m.affords(context.WithoutCancel(ctx)) {
			return nil
		}
		for _, d := range source.Sorted(slices.Clone(s.Found)) {
			if Mends(d) {
				d.Fixes = m.fixes(ctx, d)
				d.FixesTimedOut = d.Fixes == nil && ctx.Err() != nil
				fixed = append(fixed, d)
			}
		}
		return fixed
	}
	return result
}

// stateMender tries repairs on copies of one state's text. It serves one goroutine.
type stateMender struct {
	subject notation.Subject
	fork    *project.Fork
	weight  int
	budget  int
	// before is built anew, since reading a state fills its caches and a snapshot is shared.
	before *builtState
	// referrers holds the other states that refer to objects of this one. unloaded names the files that may be more.
	referrers []*builtState
	unloaded  []string
}

// weigh estimates what it costs to build a state from the files of a subject, whose models are already loaded.
func weigh(subject *notation.Loaded, built *state.State) int {
	weight := objectWeight * len(built.Objects())
	for name, file := range subject.Inputs {
		if file != nil && !slices.ContainsFunc(subject.Uses, func(m *notation.Model) bool { return m.Inputs[name] != nil }) {
			weight += len(file.Text)
		}
	}
	return weight
}

// affords reports whether the budget has room for a trial.
func (m *stateMender) affords(ctx context.Context) bool {
	if m.before == nil {
		return ctx.Err() == nil && m.budget >= 2*m.weight
	}
	return ctx.Err() == nil && m.budget >= m.weight
}

// try gives the fix for a proposal, if that ends a violation and does nothing else.
func (m *stateMender) try(ctx context.Context, proposal Proposal, d source.Diagnostic) (fix source.Fix, works bool) {
	fix = source.Fix{Title: proposal.Title, Edits: m.before.Edit(proposal.Changes)}
	if fix.Edits == nil {
		return fix, false
	}
	m.budget -= m.weight
	after := m.before.edited(ctx, m.fork, fix, proposal.Changes)
	if after == nil || !m.before.mendedBy(after, d) {
		return fix, false
	}
	lost := m.before.lostIn(after)
	if lost != nil {
		fix.Title += ", which deletes " + source.List(lost, "and", 3)
	}
	return fix, !slices.Contains(lost, d.Object) && m.before.relinksJust(proposal.Changes, after, lost) && m.sparesReferrers(ctx, fix)
}

// sparesReferrers reports whether a fix leaves what other files say as it was. They may name an object by its position or its ID.
func (m *stateMender) sparesReferrers(ctx context.Context, change source.Fix) bool {
	for ; len(m.unloaded) > 0; m.unloaded = m.unloaded[1:] {
		other := m.fork.LoadBeside(ctx, m.subject, m.unloaded[0])
		if other == nil {
			return false
		}
		if s := stateIn(other); s != nil && s.State != nil && s.Reads(m.before.File.Path) {
			m.referrers = append(m.referrers, &builtState{State: s, subject: other})
		}
	}
	return !slices.ContainsFunc(m.referrers, func(before *builtState) bool {
		m.budget -= m.weight
		after := before.edited(ctx, m.fork, change, nil)
		return after == nil || !before.mendedBy(after, source.Diagnostic{}) || !maps.Equal(before.ownLinks(), after.ownLinks())
	})
}

// fixes gives the changes that end a violation and bring no other. None is preferred: only the modeller knows which data is right.
func (m *stateMender) fixes(ctx context.Context, d source.Diagnostic) (fixes []source.Fix) {
	if m.before == nil && m.affords(ctx) {
		m.before = build(ctx, m.fork, m.subject)
		m.budget -= m.weight
	}
	if m.before == nil || !m.affords(ctx) {
		return nil
	}
	var shown []Proposal
	for _, proposal := range Propose(ctx, m.before.Model, m.before.State.State, d) {
		if len(shown) == maxStateFixes || !m.affords(ctx) {
			break
		} else if slices.ContainsFunc(shown, proposal.Varies) {
			continue
		}
		if fix, works := m.try(ctx, proposal, d); works {
			shown = append(shown, proposal)
			fixes = append(fixes, fix)
		}
	}
	return fixes
}
