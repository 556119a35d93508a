package analysis

import (
	"context"
	"slices"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/analyzers/transformation"
	"umlls/lang/core/expr"
	"umlls/lang/core/mapping"
	"umlls/lang/core/model"
	"umlls/lang/notation/atl"
	"umlls/lang/source"
)

// trial is the file with some fixes applied, or nil if they give it a new error or warning.
func (a *atlStudy) trial(fixes ...source.Fix) *atlStudy {
	var after source.Report
	file := a.unit.File
	tried := newATLStudy(source.NewFile(file.Path, applied(fixes)[file]), a.found, &after)
	if len(source.Sorted(after.Diagnostics)) > a.faults() {
		return nil
	}
	return tried
}

func (a *atlStudy) ruleNamed(name string) *mapping.Rule {
	rules := a.checker.Rules()
	if i := slices.IndexFunc(rules, func(r *mapping.Rule) bool { return r.Name == name }); i >= 0 {
		return rules[i]
	}
	return nil
}

// withCompletions gives the diagnostics of some findings. Those of an element that lacks bindings share a fix
// that adds them all. The fixes are tried together, since a module can have hundreds and each only adds to its own rule.
func (a *atlStudy) withCompletions(findings []transformation.Finding) (diagnostics []source.Diagnostic) {
	lacking := map[*mapping.Element][]*model.Property{}
	for _, f := range findings {
		if f.Fault == transformation.Unbound {
			lacking[f.Element] = append(lacking[f.Element], f.Feature)
		}
	}
	fixes, writer := map[*mapping.Element]source.Fix{}, atl.NewWriter(a.unit, a.module)
	var all []source.Fix
	for _, f := range findings {
		if features := lacking[f.Element]; features != nil {
			if fix, ok := writer.Complete(f.Rule, f.Element, features); ok {
				fixes[f.Element], all = fix, append(all, fix)
			}
			delete(lacking, f.Element)
		}
	}
	var tried *atlStudy
	if len(all) > 0 {
		tried = a.trial(all...)
	}
	for _, f := range findings {
		if fix, ok := fixes[f.Element]; ok && f.Fault == transformation.Unbound && tried != nil && a.completedIn(tried, f) {
			f.Fixes = []source.Fix{fix}
		}
		diagnostics = append(diagnostics, f.Diagnostic)
	}
	return diagnostics
}

func sameFault(a, b transformation.Finding) bool {
	return slices.Equal(a.Cause, b.Cause) && (a.Element == nil || b.Element == nil || a.Element.Variable.Name == b.Element.Variable.Name)
}

// losesFault reports whether an outcome has lost a finding, and gained none.
func losesFault(before []transformation.Finding, after transformation.Outcome, f transformation.Finding) bool {
	return !slices.ContainsFunc(after.Findings, func(now transformation.Finding) bool {
		return sameFault(now, f) || !slices.ContainsFunc(before, func(old transformation.Finding) bool { return sameFault(old, now) })
	})
}

func (a *atlStudy) completedIn(tried *atlStudy, f transformation.Finding) bool {
	r := tried.ruleNamed(f.Rule.Name)
	if r == nil {
		return false
	}
	if _, known := tried.settled[r]; !known {
		tried.settled[r] = tried.checker.Settle(r)
	}
	return losesFault(a.settled[f.Rule].Findings, tried.settled[r], f)
}

// withRules gives the diagnostics of some gaps, with a new rule for a source class that has a namesake among the targets.
func (a *atlStudy) withRules(gaps []transformation.Uncovered) (diagnostics []source.Diagnostic) {
	writer, names := atl.NewWriter(a.unit, a.module), make([]string, len(gaps))
	var all []source.Fix
	for i, gap := range gaps {
		if diagnostics = append(diagnostics, gap.Diagnostic); gap.Unread != nil {
			if fix, name := writer.AddRule(gap.Unread, nil); name != "" {
				diagnostics[i].Fixes, names[i], all = []source.Fix{fix}, name, append(all, fix)
			}
		}
	}
	if len(all) == 0 {
		return diagnostics
	}
	tried := a.trial(all...)
	for i, name := range names {
		if name != "" && (tried == nil || tried.ruleNamed(name) == nil || len(tried.checker.Settle(tried.ruleNamed(name)).Findings) > 0) {
			diagnostics[i].Fixes = nil
		}
	}
	return diagnostics
}

// checkedFixes gives the fixes after which the solver no longer has a finding, and has no new one on the same rule.
// They change what is transformed, so none is preferred.
func (a *atlStudy) checkedFixes(ctx context.Context, f transformation.Finding) (checked []source.Fix) {
	if ctx.Err() != nil {
		return nil
	}
	writer, conflicts := atl.NewWriter(a.unit, a.module), f.Fault == transformation.Conflict
	var candidates []source.Fix
	switch f.Fault {
	case transformation.Conflict:
		candidates = slices.Concat(writer.Exclude(f.Rule, f.Rival), writer.Exclude(f.Rival, f.Rule))
	case transformation.Empty:
		candidates = slices.Concat(writer.Require(f.Rule, f.Binding), writer.Resolve(f.Binding))
	case transformation.Stopped:
		candidates = writer.RequireDefined(f.Rule, f.Undefined)
	case transformation.Unresolved:
		candidates = writer.Resolve(f.Binding)
	case transformation.Invariant:
		candidates = writer.Guarantee(f.Rule, f.Element, f.Invariant)
	}
	if len(candidates) == 0 {
		return nil
	}
	before := a.answer(ctx, f.Rule, conflicts)
	for _, fix := range candidates {
		tried := a.trial(fix)
		if tried == nil || tried.ruleNamed(f.Rule.Name) == nil {
			continue
		}
		after := tried.answer(ctx, tried.ruleNamed(f.Rule.Name), conflicts)
		decided := after.Doubt == "" || after.Doubt == before.Doubt && after.Doubt != executability.TimedOut
		if decided && losesFault(before.Findings, after, f) && tried.addsSoundRules(ctx, a) && !tried.silencesRule(ctx, a) && ctx.Err() == nil {
			checked = append(checked, fix)
		}
	}
	return checked
}

// silencesRule reports whether a rule whose filter differs in an earlier text has no match left.
func (a *atlStudy) silencesRule(ctx context.Context, earlier *atlStudy) bool {
	sameText := func(x, y expr.Expr) bool { return x.Span().Text() == y.Span().Text() }
	return slices.ContainsFunc(a.checker.Rules(), func(r *mapping.Rule) bool {
		old := earlier.ruleNamed(r.Name)
		return old != nil && !slices.EqualFunc(old.Filters, r.Filters, sameText) && a.checker.NeverMatches(ctx, r)
	})
}

// addsSoundRules reports whether the rules that an earlier text lacks are free of conflicts and findings.
func (a *atlStudy) addsSoundRules(ctx context.Context, earlier *atlStudy) bool {
	return !slices.ContainsFunc(a.checker.Rules(), func(r *mapping.Rule) bool {
		return earlier.ruleNamed(r.Name) == nil && (a.answer(ctx, r, true).Verdict != executability.Strong || len(a.answer(ctx, r, false).Findings) > 0)
	})
}
