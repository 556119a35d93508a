package analysis

import (
	"slices"
	"sync"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/analyzers/transformation"
	"umlls/lang/core/mapping"
	"umlls/lang/core/model"
	"umlls/lang/notation/atl"
	"umlls/lang/parallel"
	"umlls/lang/source"
)

// atlStudy is an ATL file with all that it names, which is enough to check an edited copy of it.
type atlStudy struct {
	unit    *atl.Unit
	module  *mapping.Module
	checker *transformation.Checker
	found   *atlSurroundings
	// settled holds the outcomes that needed no solver.
	settled map[*mapping.Rule]transformation.Outcome
	// faults counts the file's own errors and warnings, without those about the files that it names.
	faults func() int
}

func (s *study) readATL(p *pass) {
	found := &atlSurroundings{study: s, pass: p, metamodels: map[atlMetamodel]*model.Model{}, libraries: map[string]*atl.Unit{}}
	a := newATLStudy(s.file, found, &s.report)
	found.study, found.pass = nil, nil
	s.imported, s.metamodels, s.syntax = nil, map[string]*model.Model{}, atl.Loaded{Unit: a.unit, Around: found}
	// A library has no header that lists them.
	for key, m := range found.metamodels {
		if m != nil && (!key.target || s.metamodels[key.name] == nil) {
			s.metamodels[key.name] = m
		}
	}
	for _, m := range slices.Concat(a.module.Targets, a.module.Sources) {
		if m.Model != nil {
			s.metamodels[m.Name] = m.Model
		}
	}
	var findings []transformation.Finding
	rules := a.checker.Rules()
	outcomes := make([]transformation.Outcome, len(rules))
	parallel.Each(len(rules), func(i int) { outcomes[i] = a.checker.Settle(rules[i]) })
	for _, o := range outcomes {
		if a.settled[o.Rule], findings = o, append(findings, o.Findings...); o.Verdict != executability.None {
			s.verdicts = append(s.verdicts, executabilityVerdict(o.Rule.Name, o.Rule.At, o.Result))
		}
	}
	s.report.Diagnostics = slices.Concat(s.report.Diagnostics, a.withCompletions(findings), a.withRules(a.checker.Uncovered()))
	s.solve = a.solve
	s.skipUnjudged(a.module, rules)
}

// skipUnjudged names the rules that write something and get no verdict, unless an error says why.
func (s *study) skipUnjudged(module *mapping.Module, judged []*mapping.Rule) {
	for _, r := range module.Rules {
		switch {
		case r.At.File != s.file || r.Abstract || slices.Contains(judged, r):
		case r.Broken && !hasErrors(s.report.Diagnostics):
			s.report.Add(source.SkipPart(r.At, "the result of", r.Name, "it judges no rule that cannot run, or that extends a missing one"))
		case !r.Broken && r.Assigns:
			s.report.Add(source.SkipPart(r.At, "the assignments of", r.Name, "it judges only rules with a `to` part"))
		}
	}
}

func newATLStudy(file *source.File, found *atlSurroundings, report *source.Report) *atlStudy {
	a := &atlStudy{unit: atl.Parse(file, report), found: found, settled: map[*mapping.Rule]transformation.Outcome{}}
	a.module = atl.Lower(a.unit, found, report)
	a.faults = sync.OnceValue(func() int {
		var own source.Report
		atl.Lower(atl.Parse(file, &own), found, &own)
		return len(source.Sorted(own.Diagnostics))
	})
	a.checker = transformation.New(a.module)
	return a
}
