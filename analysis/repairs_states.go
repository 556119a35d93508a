package analysis

import (
	"context"
	"slices"

	"umlls/analysis/remedy"
	"umlls/lang/source"
	"umlls/lang/xmi"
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

// stateMenderFor finds the state in which a violation was found, or gives nil.
func (s *Snapshot) stateMenderFor(d source.Diagnostic, budget int) *stateMender {
	for _, ran := range s.scripts {
		if ran.runner != nil && slices.ContainsFunc(ran.found, func(found source.Diagnostic) bool { return found.Span.Outer() == d.Span && found.Message == d.Message }) {
			return newStateMender(ran, budget)
		}
	}
	return nil
}

func newStateMender(ran *ranScript, budget int) *stateMender {
	m := &stateMender{text: &scriptText{ran: ran}, budget: budget, weight: objectWeight * len(ran.runner.State.Objects())}
	if ran.instance != nil {
		m.text = &xmiText{ran: ran, others: map[string]*xmi.Document{}}
	}
	for _, file := range ran.inputs {
		if file != nil && !slices.ContainsFunc(ran.used, func(used *loadedModel) bool { return used.inputs[file.Path] != nil }) {
			m.weight += len(file.Text)
		}
	}
	return m
}

// affords reports whether the budget has room for a trial.
func (m *stateMender) affords(ctx context.Context) bool {
	if m.before == nil {
		return ctx.Err() == nil && m.budget >= 2*m.weight
	}
	return ctx.Err() == nil && m.budget >= m.weight
}

// try gives the fix for a proposal, if that ends a violation and does nothing else.
func (m *stateMender) try(ctx context.Context, proposal remedy.Proposal, d source.Diagnostic) (fix source.Fix, works bool) {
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
	var shown []remedy.Proposal
	for _, proposal := range remedy.Propose(ctx, m.before.model, m.before.state, d) {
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

// stateFixes gives the fixes of one violation.
func (s *Snapshot) stateFixes(ctx context.Context, d source.Diagnostic) []source.Fix {
	if m := s.stateMenderFor(d, requestBudget); m != nil {
		return m.fixes(ctx, d)
	}
	return d.Fixes
}

// addStateFixes gives fixes to the violations in a snapshot that no one else has yet: to the first of each state, as far as its budget goes.
func (s *Snapshot) addStateFixes(ctx context.Context) {
	type violation struct {
		at      source.Span
		subject string
	}
	fixes := map[violation][]source.Fix{}
	for _, ran := range s.scripts {
		if ran.runner == nil || !slices.ContainsFunc(ran.found, remedy.Mends) {
			continue
		}
		m := newStateMender(ran, reportBudget)
		if !m.affords(ctx) {
			continue
		}
		for _, d := range source.Sorted(slices.Clone(ran.found)) {
			if key := (violation{d.Span, d.Object + " " + d.Subject}); remedy.Mends(d) && m.affords(ctx) && fixes[key] == nil {
				fixes[key] = m.fixes(ctx, d)
			}
		}
	}
	for i, d := range s.Diagnostics {
		if len(fixes) > 0 && remedy.Mends(d) {
			s.Diagnostics[i].Fixes = fixes[violation{d.Span, d.Object + " " + d.Subject}]
		}
	}
}
