package transformation

import (
	"context"
	"slices"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/fix"
	"umlls/lang/core/expr"
	"umlls/lang/core/mapping"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// trial is the file with some fixes applied, or nil if they give it a new error or warning.
func (a *version) trial(ctx context.Context, fixes ...source.Fix) *version {
	after, works := fix.Try(ctx, a.project.Fork(), a.Transformation, fixes...)
	if !works {
		return nil
	}
	return newVersion(a.project, after)
}

func (a *version) ruleNamed(name string) *mapping.Rule {
	rules := a.checker.Rules()
	if i := slices.IndexFunc(rules, func(r *mapping.Rule) bool { return r.Name == name }); i >= 0 {
		return rules[i]
	}
	return nil
}

// withCompletions gives the diagnostics of some findings. Those of an element that lacks bindings share a fix
// that adds them all. The fixes are tried together, since a module can have hundreds and each only adds to its own rule.
func (a *version) withCompletions(ctx context.Context, findings []Finding) (diagnostics []source.Diagnostic) {
	lacking := map[*mapping.Element][]*model.Property{}
	for _, f := range findings {
		if f.Fault == Unbound {
			lacking[f.Element] = append(lacking[f.Element], f.Feature)
		}
	}
	fixes, writer := map[*mapping.Element]source.Fix{}, a.NewWriter()
	var all []source.Fix
	for _, f := range findings {
		if features := lacking[f.Element]; features != nil {
			if fix, ok := writer.Complete(f.Rule, f.Element, features); ok {
				fixes[f.Element] = fix
				all = append(all, fix)
			}
			delete(lacking, f.Element)
		}
	}
	var tried *version
	if len(all) > 0 {
		tried = a.trial(ctx, all...)
	}
	for _, f := range findings {
		if fix, ok := fixes[f.Element]; ok && f.Fault == Unbound && tried != nil && a.completedIn(tried, f) {
			f.Fixes = []source.Fix{fix}
		}
		diagnostics = append(diagnostics, f.Diagnostic)
	}
	return diagnostics
}

func sameFault(a, b Finding) bool {
	return slices.Equal(a.Cause, b.Cause) && (a.Element == nil || b.Element == nil || a.Element.Variable.Name == b.Element.Variable.Name)
}

// losesFault reports whether an outcome has lost a finding, and gained none.
func losesFault(before []Finding, after Outcome, f Finding) bool {
	return !slices.ContainsFunc(after.Findings, func(now Finding) bool {
		return sameFault(now, f) || !slices.ContainsFunc(before, func(old Finding) bool { return sameFault(old, now) })
	})
}

func (a *version) completedIn(tried *version, f Finding) bool {
	r := tried.ruleNamed(f.Rule.Name)
	if r == nil {
		return false
	}
	if _, known := tried.quick[r]; !known {
		tried.quick[r] = tried.checker.Settle(r)
	}
	return losesFault(a.quick[f.Rule].Findings, tried.quick[r], f)
}

// withRules gives the diagnostics of what no rule covers, with a new rule for a source class that has a namesake among the targets.
func (a *version) withRules(ctx context.Context, uncovered []Uncovered) (diagnostics []source.Diagnostic) {
	writer, names := a.NewWriter(), make([]string, len(uncovered))
	var all []source.Fix
	for i, part := range uncovered {
		diagnostics = append(diagnostics, part.Diagnostic)
		if part.Unread != nil {
			if fix, name := writer.AddRule(part.Unread, nil); name != "" {
				diagnostics[i].Fixes = []source.Fix{fix}
				names[i] = name
				all = append(all, fix)
			}
		}
	}
	if len(all) == 0 {
		return diagnostics
	}
	tried := a.trial(ctx, all...)
	for i, name := range names {
		if name != "" && (tried == nil || tried.ruleNamed(name) == nil || len(tried.checker.Settle(tried.ruleNamed(name)).Findings) > 0) {
			diagnostics[i].Fixes = nil
		}
	}
	return diagnostics
}

// checkedFixes gives the fixes after which the solver no longer has a finding, and has no new one on the same rule.
// They change what is transformed, so none is preferred.
func (a *version) checkedFixes(ctx context.Context, f Finding) (checked []source.Fix) {
	if ctx.Err() != nil {
		return nil
	}
	writer, conflicts := a.NewWriter(), f.Fault == Conflict
	var candidates []source.Fix
	switch f.Fault {
	case Conflict:
		candidates = slices.Concat(writer.Exclude(f.Rule, f.Rival), writer.Exclude(f.Rival, f.Rule))
	case Empty:
		candidates = slices.Concat(writer.Require(f.Rule, f.Binding), writer.Resolve(f.Binding))
	case Stopped:
		candidates = writer.RequireDefined(f.Rule, f.Undefined)
	case Unresolved:
		candidates = writer.Resolve(f.Binding)
	case Invariant:
		candidates = writer.Guarantee(f.Rule, f.Element, f.Invariant)
	}
	if len(candidates) == 0 {
		return nil
	}
	before := a.answer(ctx, f.Rule, conflicts)
	for _, fix := range candidates {
		tried := a.trial(ctx, fix)
		if tried == nil || tried.ruleNamed(f.Rule.Name) == nil {
			continue
		}
		after := tried.answer(ctx, tried.ruleNamed(f.Rule.Name), conflicts)
		decided := after.Doubt == "" || after.Doubt == before.Doubt && after.Doubt != executability.TimedOut && after.Doubt != cutShort
		if decided && losesFault(before.Findings, after, f) && tried.addsSoundRules(ctx, a) && !tried.silencesRule(ctx, a) && ctx.Err() == nil {
			checked = append(checked, fix)
		}
	}
	return checked
}

// silencesRule reports whether a rule whose filter differs in an earlier text has no match left.
func (a *version) silencesRule(ctx context.Context, earlier *version) bool {
	sameText := func(x, y expr.Expr) bool { return x.Span().Text() == y.Span().Text() }
	return slices.ContainsFunc(a.checker.Rules(), func(r *mapping.Rule) bool {
		old := earlier.ruleNamed(r.Name)
		return old != nil && !slices.EqualFunc(old.Filters, r.Filters, sameText) && a.checker.NeverMatches(ctx, r)
	})
}

// addsSoundRules reports whether the rules that an earlier text lacks are free of conflicts and findings.
func (a *version) addsSoundRules(ctx context.Context, earlier *version) bool {
	return !slices.ContainsFunc(a.checker.Rules(), func(r *mapping.Rule) bool {
		return earlier.ruleNamed(r.Name) == nil &&
			(a.answer(ctx, r, true).Verdict != executability.Strong || len(a.answer(ctx, r, false).Findings) > 0)
	})
}
