package analysis

import (
	"context"
	"iter"
	"slices"

	"umlls/analysis/analyzers/states"
	"umlls/lang/core/state"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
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

// stateMender tries repairs on copies of one state's text. It serves one goroutine.
type stateMender struct {
	text   stateText
	weight int
	budget int
	// before is built anew, since reading a state fills its caches and a snapshot is shared.
	before *builtState
}

// stateMenders yields a mender for each state that has a certain diagnostic, with all that was found in that state.
func (s *Snapshot) stateMenders(has func(source.Diagnostic) bool, budget int) iter.Seq2[*stateMender, []source.Diagnostic] {
	return func(yield func(*stateMender, []source.Diagnostic) bool) {
		for _, ran := range s.scripts {
			if ran.runner == nil || !slices.ContainsFunc(ran.found, has) {
				continue
			}
			m := &stateMender{text: &scriptText{ran: ran}, budget: budget, weight: weigh(ran.runner.State, ran.inputs, ran.used)}
			if ran.instance != nil {
				m.text = &xmiText{ran: ran, others: map[string]*xmi.Document{}}
			}
			if !yield(m, ran.found) {
				return
			}
		}
		for _, loaded := range s.models {
			if loaded.uml == nil || loaded.uml.Objects == nil || !slices.ContainsFunc(loaded.report.Diagnostics, has) {
				continue
			}
			m := &stateMender{text: &umlText{loaded: loaded}, budget: budget, weight: weigh(loaded.uml.Objects.State, loaded.inputs, nil)}
			if !yield(m, loaded.report.Diagnostics) {
				return
			}
		}
	}
}

// weigh estimates what it costs to build a state from some files, given the models that are already loaded.
func weigh(built *state.State, inputs map[string]*source.File, ready []*loadedModel) int {
	weight := objectWeight * len(built.Objects())
	for _, file := range inputs {
		if file != nil && !slices.ContainsFunc(ready, func(loaded *loadedModel) bool { return loaded.inputs[file.Path] != nil }) {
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
func (m *stateMender) try(ctx context.Context, proposal states.Proposal, d source.Diagnostic) (fix source.Fix, works bool) {
	fix = source.Fix{Title: proposal.Title, Edits: m.before.edit(proposal.Changes)}
	if fix.Edits == nil {
		return fix, false
	}
	m.budget -= m.weight
	after := m.text.build(ctx, proposal.Changes, fix.Edits)
	if after == nil || !m.before.mendedBy(after, d) {
		return fix, false
	}
	lost := m.before.lostIn(after)
	if lost != nil {
		fix.Title += ", which deletes " + source.List(lost, "and", 3)
	}
	return fix, !slices.Contains(lost, d.Object) && m.before.relinksJust(proposal.Changes, after, lost)
}

// fixes gives the changes that end a violation and bring no other. None is preferred: only the modeller knows which data is right.
func (m *stateMender) fixes(ctx context.Context, d source.Diagnostic) (fixes []source.Fix) {
	if m.before == nil && m.affords(ctx) {
		m.before, m.budget = m.text.build(ctx, nil, nil), m.budget-m.weight
	}
	if m.before == nil || !m.affords(ctx) {
		return nil
	}
	var shown []states.Proposal
	for _, proposal := range states.Propose(ctx, m.before.model, m.before.state, d) {
		if len(shown) == maxStateFixes || !m.affords(ctx) {
			break
		} else if slices.ContainsFunc(shown, proposal.Varies) {
			continue
		}
		if fix, works := m.try(ctx, proposal, d); works {
			shown, fixes = append(shown, proposal), append(fixes, fix)
		}
	}
	return fixes
}

// violation tells the diagnostics about states apart.
type violation struct {
	at source.Span
	complaint
}

func violationOf(d source.Diagnostic) violation {
	return violation{d.Span.Outer(), complaint{d.Code, d.Subject, d.Object}}
}

// stateFixes gives the fixes of one violation.
func (s *Snapshot) stateFixes(ctx context.Context, d source.Diagnostic) []source.Fix {
	for m := range s.stateMenders(func(found source.Diagnostic) bool { return violationOf(found) == violationOf(d) }, requestBudget) {
		return m.fixes(ctx, d)
	}
	return d.Fixes
}

// addStateFixes gives fixes to the violations in a snapshot that no one else has yet: to the first of each state, as far as its budget goes.
func (s *Snapshot) addStateFixes(ctx context.Context) {
	fixes := map[violation][]source.Fix{}
	for m, found := range s.stateMenders(states.Mends, reportBudget) {
		if !m.affords(ctx) {
			continue
		}
		for _, d := range source.Sorted(slices.Clone(found)) {
			if states.Mends(d) && m.affords(ctx) && fixes[violationOf(d)] == nil {
				fixes[violationOf(d)] = m.fixes(ctx, d)
			}
		}
	}
	for i, d := range s.Diagnostics {
		if made := fixes[violationOf(d)]; made != nil {
			s.Diagnostics[i].Fixes = made
		} else if states.Mends(d) && ctx.Err() != nil {
			s.Diagnostics[i].FixesTimedOut = true
		}
	}
}
