package analysis

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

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

// solve asks every question. A module can have hundreds, so they share a third of one time-out, and their fixes a tenth.
func (a *atlStudy) solve(ctx context.Context, options SolveOptions) (verdicts []Verdict, diagnostics []source.Diagnostic) {
	var questions []*atlQuestion
	for _, r := range a.checker.Rules() {
		questions = append(questions, &atlQuestion{rule: r}, &atlQuestion{rule: r, conflicts: true})
	}
	a.answerAll(ctx, questions, options.timeout()/3)
	var findings []transformation.Finding
	for _, q := range questions {
		if q.Reason == executability.TimedOut {
			q.Reason = "the time for the module ran out"
		}
		findings = append(findings, q.Findings[min(len(q.Findings), a.settledFindings(q)):]...)
		question := "all that %s makes is valid"
		if q.conflicts {
			question = "%s can match the same object as an earlier rule"
		} else {
			verdicts = append(verdicts, atlVerdict(q.Outcome))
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

// answerAll gives each question an equal share of the time, and then shares what is left among those that used theirs up.
func (a *atlStudy) answerAll(ctx context.Context, questions []*atlQuestion, budget time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	deadline, _ := ctx.Deadline()
	questions = slices.Clone(questions)
	for share := time.Duration(0); len(questions) > 0; {
		next := time.Until(deadline) * time.Duration(runtime.GOMAXPROCS(0)) / time.Duration(len(questions))
		if share > 0 && next < share*3/2 {
			return
		}
		share = max(next, time.Millisecond)
		late := make([]bool, len(questions))
		parallel.Each(len(questions), func(i int) {
			limited, cancel := context.WithTimeout(ctx, share)
			defer cancel()
			q := questions[i]
			if o := a.answer(limited, q.rule, q.conflicts); len(o.Findings) >= len(q.Findings) {
				q.Outcome = o
			}
			q.neverMatches = !q.conflicts && q.Verdict == executability.Strong && a.checker.NeverMatches(limited, q.rule)
			late[i] = limited.Err() != nil
		})
		var again []*atlQuestion
		for i, q := range questions {
			if late[i] {
				again = append(again, q)
			}
		}
		questions = again
	}
}
