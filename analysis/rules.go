package analysis

import (
	"cmp"
	"context"
	"slices"

	"umlls/analysis/analyzers/completeness"
	"umlls/analysis/analyzers/executability"
	"umlls/analysis/analyzers/executability/tables"
	"umlls/lang/core/graph"
	"umlls/lang/core/model"
	"umlls/lang/notation/rules"
	"umlls/lang/source"
)

// ruleSet is the graph rules of one file.
type ruleSet struct {
	loaded *loadedModel
	rules  []*graph.Lowered
	// imported is where the file names its model.
	imported source.Span
	// text is nil for a notation in which no fix is written.
	text *rules.File
	// settled holds what the tables prove of each rule.
	settled []settledRule
}

// readRules fills in the study of a `.rules` file.
func (s *study) readRules(p *pass) {
	text := rules.Parse(s.file, &s.report)
	if len(text.Imports) == 0 {
		if s.report.Failures == 0 && text.HasRules() {
			s.report.Errorf(s.file.Line(1), source.Unresolved, "these rules name no model; start the file with a line such as `import 'shop.use'`")
		}
		return
	}
	for _, extra := range text.Imports[1:] {
		s.report.Errorf(extra.At, source.WellFormedness, "a rules file works on one model, and this one already imports `%s`", text.Imports[0].Name)
	}
	if loaded := s.metamodel(p, text.Imports[0].Name, text.Imports[0].At); loaded != nil {
		s.judge(&ruleSet{loaded: loaded, imported: text.Imports[0].At, text: text}, text.Check(loaded.model, loaded.dialect(), &s.report))
	}
}

// judge gives the verdicts that need no solver, and leaves the rest to the slow pass.
func (s *study) judge(set *ruleSet, all []*graph.Rule) {
	table := tables.For(set.loaded.model)
	for _, rule := range all {
		lowered := rule.Lower(set.loaded.model)
		settled := settleRule(table, lowered)
		set.rules, set.settled = append(set.rules, lowered), append(set.settled, settled)
		if settled.Verdict != executability.None {
			s.verdicts, s.provisional = append(s.verdicts, executabilityVerdict(lowered.Rule.Name, lowered.Rule.At, settled.Result)), append(s.provisional, settled.broken...)
		}
	}
	s.solve = set.solve
}

func (set *ruleSet) decide(ctx context.Context, options SolveOptions) []executability.Result {
	judged := make([]executability.Result, len(set.rules))
	shareTime(ctx, options.ruleTime(), len(set.rules), func(ctx context.Context, i int) {
		op, j := set.rules[i].Operation, &judged[i]
		if reason := set.rules[i].Unknown; reason != "" {
			*j = executability.Result{Verdict: executability.Unknown, Reason: reason}
			return
		}
		if result := executability.Check(ctx, set.loaded.model, op, nil); result.Reason != executability.TimedOut || len(result.Findings) >= len(j.Findings) {
			*j = result
		}
	})
	return judged
}

func (set *ruleSet) solve(ctx context.Context, options SolveOptions) (verdicts []Verdict, found []source.Diagnostic) {
	judged := set.decide(ctx, options)
	for i := range judged {
		found = append(found, set.settled[i].strengthen(&judged[i])...)
	}
	fixes, late := set.fixes(ctx, judged, options)
	var operations []*model.Operation
	cannot := map[*model.Operation]bool{}
	for i, rule := range set.rules {
		j := judged[i]
		if set.loaded.mayLackConstraint() {
			j = doubted(j)
		}
		if j.Reason == executability.TimedOut {
			j.Reason = options.outOfRuleTime()
		}
		if j.Verdict != executability.None {
			verdicts = append(verdicts, executabilityVerdict(rule.Rule.Name, rule.Rule.At, j))
		}
		found = append(found, ruleDiagnostics(rule, j, fixes[i], late)...)
		operations, cannot[rule.Operation] = append(operations, rule.Operation), j.Verdict == executability.NonExecutable
	}
	for _, need := range completeness.MissingInRules(set.loaded.model, operations, func(op *model.Operation) bool { return !cannot[op] }) {
		found = append(found, need.RuleDiagnostic(set.imported))
	}
	return verdicts, found
}

func ruleDiagnostics(rule *graph.Lowered, j executability.Result, fixes map[int][]source.Fix, late bool) (found []source.Diagnostic) {
	name, at := rule.Rule.Name, rule.Rule.At
	for i, finding := range j.Findings {
		d := finding.RuleDiagnostic(rule.Operation, cmp.Or(rule.Deeds[finding.Action], "the rule"))
		d.Fixes, d.FixesTimedOut = fixes[i], late
		if !slices.ContainsFunc(found, func(other source.Diagnostic) bool { return offerKeyOf(other) == offerKeyOf(d) }) {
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
	if doubt := j.Doubt("the rule "+name, "state"); doubt != "" && j.Reason != reasonFaulty {
		found = append(found, undecided(at, name, doubt))
	}
	return found
}
