package analysis

import (
	"context"
	"fmt"
	"slices"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/analyzers/transformation"
	"umlls/lang/core/mapping"
	"umlls/lang/parallel"
	"umlls/lang/source"
)

// atlQuestion is about one rule: its executability, or its conflicts with those before it.
type atlQuestion struct {
	rule      *mapping.Rule
	conflicts bool
	transformation.Outcome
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
	})
	var findings []transformation.Finding
	for _, q := range questions {
		if q.Reason == executability.TimedOut {
			q.Reason = options.outOfRuleTime()
		}
		findings = append(findings, q.Findings[min(len(q.Findings), a.settledFindings(q)):]...)
		if !q.conflicts {
			verdicts = append(verdicts, executabilityVerdict(q.rule.Name, q.rule.At, q.Result))
		}
		if name := q.rule.Name; q.NoRun != nil {
			diagnostics = append(diagnostics, q.NoRun.Diagnostic(q.rule.At, name, "the rule "+name+" can never be applied", "no valid source model has a match for it"))
		} else if doubt := q.doubt(); doubt != "" && a.hasMetamodels() {
			diagnostics = append(diagnostics, undecided(q.rule.At, name, doubt))
		}
	}
	limited, cancel := context.WithTimeout(ctx, options.timeout()/10)
	defer cancel()
	parallel.Each(len(findings), func(i int) {
		findings[i].Fixes = a.checkedFixes(limited, findings[i])
		findings[i].FixesTimedOut = limited.Err() != nil
	})
	for _, f := range findings {
		diagnostics = append(diagnostics, f.Diagnostic)
	}
	return verdicts, diagnostics
}

// doubt says what is left open of a question, or is empty.
func (q *atlQuestion) doubt() string {
	name := q.rule.Name
	switch {
	case q.conflicts && q.Verdict == executability.NoFaultWithinBounds:
		return fmt.Sprintf("in no source model with %s does %s match the same object as an earlier rule, but that is not proved for larger ones",
			source.UpTo(q.Bounds), name)
	case q.conflicts && q.Verdict == executability.Unknown && len(q.Findings) == 0:
		return fmt.Sprintf("it is unknown whether %s can match the same object as an earlier rule, because %s", name, q.Reason)
	case q.conflicts:
		return ""
	case q.Verdict == executability.Unknown && !q.Faultless:
		return fmt.Sprintf("it is unknown whether all that %s makes is valid, because %s", name, q.Reason)
	}
	return q.Result.Doubt(name, "source model")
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
