// Package graphrules is the analyzer of graph rules: whether each can break the model, what no rule can do, and
// how a rule can be mended. It judges a rule as an operation, and must know no notation.
package graphrules

import (
	"cmp"
	"context"
	"slices"

	"umlls/analysis/analyzers/completeness"
	"umlls/analysis/analyzers/executability"
	"umlls/analysis/analyzers/executability/tables"
	"umlls/analysis/analyzers/operations"
	"umlls/analysis/check"
	"umlls/analysis/project"
	"umlls/lang/core/graph"
	"umlls/lang/core/model"
	"umlls/lang/notation"
	"umlls/lang/parallel"
	"umlls/lang/source"
)

// Analyzer judges each rule.
var Analyzer = &check.Analyzer{Quick: quick, Solve: solve}

// ruleSet is the graph rules of one file, as operations.
type ruleSet struct {
	*notation.GraphRules
	rules []*graph.Lowered
	// tabled holds what the tables prove of each rule.
	tabled []tabledRule
}

func quick(_ project.Reader, subject notation.Subject) *check.Result {
	file, ok := subject.(*notation.GraphRules)
	if !ok || file.Model == nil {
		return nil
	}
	set := &ruleSet{GraphRules: file}
	result := &check.Result{Notes: set}
	table := tables.For(file.Model.Model)
	for _, rule := range file.Rules {
		lowered := rule.Lower(file.Model.Model)
		tabled := byTables(table, lowered)
		set.rules = append(set.rules, lowered)
		set.tabled = append(set.tabled, tabled)
		if tabled.Verdict != executability.None {
			verdict := operations.Verdict(lowered.Rule.Name, lowered.Rule.At, tabled.Result)
			result.Answers = append(result.Answers, check.Answer{Verdict: verdict, Diagnostics: tabled.broken})
		}
	}
	return result
}

func (set *ruleSet) decide(ctx context.Context, options check.Options) []executability.Result {
	judged := make([]executability.Result, len(set.rules))
	judge := executability.NewJudge(set.Model.Model)
	parallel.Each(len(set.rules), func(i int) {
		op, j := set.rules[i].Operation, &judged[i]
		if reason := set.rules[i].Unknown; reason != "" {
			*j = executability.Result{Verdict: executability.Unknown, Reason: reason}
			return
		}
		limited, cancel := options.Limit(ctx)
		defer cancel()
		*j = judge.Check(limited, op)
	})
	return judged
}

func solve(p *check.Pass, _ notation.Subject) *check.Result {
	if p.Quick == nil {
		return nil
	}
	set := p.Quick.Notes.(*ruleSet)
	judged := set.decide(p, p.Options)
	found := make([][]source.Diagnostic, len(judged))
	for i := range judged {
		found[i] = set.tabled[i].strengthen(&judged[i])
	}
	fixes, late := set.fixes(p, judged)
	result := &check.Result{}
	var all []*model.Operation
	cannotRun := map[*model.Operation]bool{}
	for i, rule := range set.rules {
		j := judged[i]
		if set.Model.MayLackConstraint() {
			j = operations.Doubted(j)
		}
		if j.Reason == executability.TimedOut {
			j.Reason = p.TimedOut()
		}
		diagnostics := append(found[i], ruleDiagnostics(rule, j, fixes[i], late)...)
		if j.Verdict != executability.None {
			verdict := operations.Verdict(rule.Rule.Name, rule.Rule.At, j)
			result.Answers = append(result.Answers, check.Answer{Verdict: verdict, Diagnostics: diagnostics})
		}
		all = append(all, rule.Operation)
		cannotRun[rule.Operation] = j.Verdict == executability.NonExecutable
	}
	for _, need := range completeness.MissingInRules(set.Model.Model, all, func(op *model.Operation) bool { return !cannotRun[op] }) {
		result.Diagnostics = append(result.Diagnostics, need.RuleDiagnostic(set.Imported))
	}
	return result
}

func ruleDiagnostics(rule *graph.Lowered, j executability.Result, fixes map[int][]source.Fix, late bool) (found []source.Diagnostic) {
	name, at := rule.Rule.Name, rule.Rule.At
	for i, finding := range j.Findings {
		d := finding.RuleDiagnostic(rule.Operation, cmp.Or(rule.Deeds[finding.Action], "the rule"))
		d.Fixes = fixes[i]
		d.FixesTimedOut = late
		repeats := func(other source.Diagnostic) bool {
			return other.Span.Outer() == d.Span.Outer() && slices.Equal(other.Cause, d.Cause)
		}
		if !slices.ContainsFunc(found, repeats) {
			found = append(found, d)
		}
	}
	if j.NoRun != nil {
		lack := "no valid state has a match for it"
		if rule.Rule.DPO && len(rule.Rule.Delete) > 0 {
			lack += " in which what it deletes has only the matched links"
		}
		found = append(found, j.NoRun.Diagnostic(at, name, "the rule "+name+" can never be applied", lack))
	}
	if doubt := j.Doubt("the rule "+name, "state"); doubt != "" && j.Reason != operations.ReasonFaulty {
		found = append(found, check.Undecided(at, name, doubt))
	}
	return found
}
