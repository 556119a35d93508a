package transformation

import (
	"context"
	"fmt"
	"slices"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/analyzers/operations"
	"umlls/analysis/check"
	"umlls/analysis/project"
	"umlls/lang/core/mapping"
	"umlls/lang/notation"
	"umlls/lang/parallel"
	"umlls/lang/source"
)

// Analyzer judges each rule of a transformation, and finds what no rule covers.
var Analyzer = &check.Analyzer{Quick: analyzeQuickly, Solve: analyze}

// version is one text of a transformation, with what has been found without a solver.
type version struct {
	*notation.Transformation
	checker *Checker
	quick   map[*mapping.Rule]Outcome
	project *project.Project
}

func newVersion(p *project.Project, t *notation.Transformation) *version {
	return &version{t, New(t.Module), map[*mapping.Rule]Outcome{}, p}
}

func analyzeQuickly(r project.Reader, subject notation.Subject) *check.Result {
	t, ok := subject.(*notation.Transformation)
	if !ok {
		return nil
	}
	a := newVersion(r.Project(), t)
	result := &check.Result{Notes: a}
	rules := a.checker.Rules()
	outcomes := make([]Outcome, len(rules))
	parallel.Each(len(rules), func(i int) { outcomes[i] = a.checker.Settle(rules[i]) })
	var findings []Finding
	for _, o := range outcomes {
		a.quick[o.Rule] = o
		findings = append(findings, o.Findings...)
		if o.Verdict != executability.None {
			result.Answers = append(result.Answers, check.Answer{Verdict: operations.Verdict(o.Rule.Name, o.Rule.At, o.Result)})
		}
	}
	result.Diagnostics = slices.Concat(a.withCompletions(r, findings), a.withRules(r, a.checker.Uncovered()))
	result.Diagnostics = append(result.Diagnostics,
		a.skipUnjudged(t.HasErrors() || slices.ContainsFunc(result.Diagnostics, source.Diagnostic.IsError))...)
	return result
}

// skipUnjudged names the rules that write something and get no verdict, unless an error says why.
func (a *version) skipUnjudged(hasErrors bool) (notes []source.Diagnostic) {
	for _, r := range a.Module.Rules {
		switch _, judged := a.quick[r]; {
		case r.At.File != a.File || r.Abstract || judged:
		case r.Broken && !hasErrors:
			notes = append(notes, source.SkipPart(r.At, "the result of", r.Name, "it judges no rule that cannot run, or that extends a missing one"))
		case !r.Broken && r.Assignments != nil:
			notes = append(notes, source.SkipPart(r.At, "the assignments of", r.Name, "it judges only rules with a `to` part"))
		}
	}
	return notes
}

// ruleQuestion is about one rule: its executability, or its conflicts with those before it.
type ruleQuestion struct {
	rule      *mapping.Rule
	conflicts bool
	Outcome
}

func (a *version) answer(ctx context.Context, r *mapping.Rule, conflicts bool) Outcome {
	if conflicts {
		return a.checker.Conflicts(ctx, r)
	}
	return a.checker.Decide(ctx, r)
}

// analyze asks every question, each with a time-out of its own. Their fixes share a tenth of one time-out.
func analyze(p *check.Pass, _ notation.Subject) *check.Result {
	if p.Quick == nil {
		return nil
	}
	a, result := p.Quick.Notes.(*version), &check.Result{}
	var questions []*ruleQuestion
	for _, r := range a.checker.Rules() {
		questions = append(questions, &ruleQuestion{rule: r}, &ruleQuestion{rule: r, conflicts: true})
	}
	parallel.Each(len(questions), func(i int) {
		ctx, cancel := p.Limit(p)
		defer cancel()
		q := questions[i]
		q.Outcome = a.answer(ctx, q.rule, q.conflicts)
	})
	var findings []Finding
	for _, q := range questions {
		if q.Reason == executability.TimedOut {
			q.Reason = p.TimedOut()
		}
		findings = append(findings, q.Findings[min(len(q.Findings), a.quickFindings(q)):]...)
		if !q.conflicts {
			result.Answers = append(result.Answers, check.Answer{Verdict: operations.Verdict(q.rule.Name, q.rule.At, q.Result)})
		}
		name := q.rule.Name
		if q.NoRun != nil {
			d := q.NoRun.Diagnostic(q.rule.At, name, "the rule "+name+" can never be applied", "no valid source model has a match for it")
			result.Diagnostics = append(result.Diagnostics, d)
		} else if doubt := q.doubt(); doubt != "" && a.hasMetamodels() {
			result.Diagnostics = append(result.Diagnostics, check.Undecided(q.rule.At, name, doubt))
		}
	}
	limited, cancel := context.WithTimeout(p, p.Time()/10)
	defer cancel()
	parallel.Each(len(findings), func(i int) {
		findings[i].Fixes = a.checkedFixes(limited, findings[i])
		findings[i].FixesTimedOut = limited.Err() != nil
	})
	for _, f := range findings {
		result.Diagnostics = append(result.Diagnostics, f.Diagnostic)
	}
	return result
}

// doubt says what is left open of a question, or is empty.
func (q *ruleQuestion) doubt() string {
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
func (a *version) hasMetamodels() bool {
	return !slices.ContainsFunc(slices.Concat(a.Module.Sources, a.Module.Targets), func(m *mapping.Metamodel) bool { return m.Model == nil })
}

// quickFindings counts the findings of a question that the check without the solver has reported.
func (a *version) quickFindings(q *ruleQuestion) int {
	if q.conflicts {
		return 0
	}
	return len(a.quick[q.rule].Findings)
}
