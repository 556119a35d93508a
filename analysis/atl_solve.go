package analysis

import (
	"context"
	"fmt"
	"slices"

	"umlls/analysis/executability"
	"umlls/analysis/transformation"
	"umlls/lang/mapping"
	"umlls/lang/parallel"
	"umlls/lang/source"
)

// atlQuestion is about one rule: its executability, or its conflicts with those before it.
type atlQuestion struct {
	rule      *mapping.Rule
	conflicts bool
	transformation.Outcome
	neverMatches bool
}

func (a *atlStudy) answer(ctx context.Context, r *mapping.Rule, conflicts bool) transformation.Outcome {
	if conflicts {
		return a.checker.Conflicts(ctx, r)
	}
	return a.checker.Decide(ctx, r)
}

// solve asks every question. Their fixes share a tenth of one time-out.
func (a *atlStudy) solve(ctx context.Context, options SolveOptions) (verdicts []Verdict, diagnostics []source.Diagnostic) {
	var questions []*atlQuestion
	for _, r := range a.checker.Rules() {
		questions = append(questions, &atlQuestion{rule: r}, &atlQuestion{rule: r, conflicts: true})
	}
	shareTime(ctx, options.ruleTime(), len(questions), func(ctx context.Context, i int) {
		q := questions[i]
		if o := a.answer(ctx, q.rule, q.conflicts); len(o.Findings) >= len(q.Findings) {
			q.Outcome = o
		}
		q.neverMatches = !q.conflicts && q.Verdict == executability.Strong && a.checker.NeverMatches(ctx, q.rule)
	})
	var findings []transformation.Finding
	for _, q := range questions {
		if q.Reason == executability.TimedOut {
			q.Reason = options.outOfRuleTime()
		}
		findings = append(findings, q.Findings[min(len(q.Findings), a.settledFindings(q)):]...)
		question := "all that %s makes is valid"
		if q.conflicts {
			question = "%s can match the same object as an earlier rule"
		} else {
			verdicts = append(verdicts, executabilityVerdict(q.rule.Name, q.rule.At, q.Result))
		}
		if q.neverMatches {
			d := source.Warningf(q.rule.At, source.NeverApplies, "the rule %s can never be applied: no valid source model meets its filter", q.rule.Name)
			d.Subject = q.rule.Name
			diagnostics = append(diagnostics, d)
		}
		if q.Verdict == executability.Unknown && a.hasMetamodels() && (!q.conflicts || len(q.Findings) == 0) {
			message := fmt.Sprintf("it is unknown whether "+question+", because %s", q.rule.Name, q.Reason)
			diagnostics = append(diagnostics, source.Diagnostic{Span: q.rule.At, Severity: source.Information, Code: source.Undecided, Subject: q.rule.Name, Message: message})
		}
	}
	limited, cancel := context.WithTimeout(ctx, options.timeout()/10)
	defer cancel()
	parallel.Each(len(findings), func(i int) { findings[i].Fixes = a.checkedFixes(limited, findings[i]) })
	for _, f := range findings {
		diagnostics = append(diagnostics, f.Diagnostic)
	}
	return verdicts, diagnostics
}

// hasMetamodels is false if a file is missing, which is said once and not for each rule.
func (a *atlStudy) hasMetamodels() bool {
	return !slices.ContainsFunc(slices.Concat(a.module.Sources, a.module.Targets), func(m *mapping.Metamodel) bool { return m.Model == nil })
}

// settledFindings counts the findings of a question that the check without the solver has reported.
func (a *atlStudy) settledFindings(q *atlQuestion) int {
	if q.conflicts {
		return 0
	}
	return len(a.settled[q.rule].Findings)
}
