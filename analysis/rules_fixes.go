package analysis

import (
	"context"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/analyzers/executability/mend"
	"umlls/lang/notation/rules"
	"umlls/lang/parallel"
	"umlls/lang/source"
)

// maxRuleFixes is the most fixes that one finding in a graph rule gets.
const maxRuleFixes = 5

// fixes gives, for each rule, the checked fixes of each finding. timedOut says that there may be more.
func (set *ruleSet) fixes(ctx context.Context, judged []executability.Result, options SolveOptions) (all []map[int][]source.Fix, timedOut bool) {
	all = make([]map[int][]source.Fix, len(judged))
	if set.text == nil {
		return all, false
	}
	for i := range all {
		all[i] = map[int][]source.Fix{}
	}
	ctx, cancel := context.WithTimeout(ctx, options.fixTime()/2)
	defer cancel()
	// Each finding gets its preferred fix before any gets the others.
	for _, most := range []int{1, maxRuleFixes} {
		parallel.Each(len(judged), func(i int) {
			before := &version{set.loaded, set.rules[i].Operation, judged[i]}
			for _, j := range byUrgency(before.Findings) {
				if fixes := set.fixesFor(ctx, i, before, before.Findings[j], most); len(fixes) >= len(all[i][j]) {
					all[i][j] = fixes
				}
			}
		})
		if options.oneFix {
			break
		}
	}
	return all, ctx.Err() != nil
}

// fixesFor tries the first form that works of each idea, until it has enough and a preferred one among them.
func (set *ruleSet) fixesFor(ctx context.Context, index int, before *version, finding executability.Finding, most int) []source.Fix {
	var preferred, others []source.Fix
	tried := map[string]bool{}
	for _, forms := range mend.Changes(set.rules[index].Rule, problemOf(before.op, finding), finding.Constraint.Reads(), set.text.Names(index)) {
		for _, form := range forms[:min(len(forms), maxForms)] {
			if ctx.Err() != nil || preferred != nil && 1+len(others) >= most {
				break
			}
			fix, err := set.text.Write(index, form, set.loaded.dialect())
			// Fewer matches are of no help where every match is bad.
			if err != nil || tried[fix.Title] || form.Narrows() && finding.Always {
				continue
			}
			tried[fix.Title] = true
			after := set.try(ctx, index, fix, before.Findings)
			if after == nil || !mends(ctx, before, after, finding) && !frees(before, after, finding) || form.Narrows() && after.certain() > before.certain() {
				continue
			}
			if fix.Preferred = preferred == nil && improves(before, after); fix.Preferred {
				preferred = []source.Fix{fix}
			} else if 1+len(others) < maxRuleFixes {
				others = append(others, fix)
			}
			break
		}
	}
	return append(preferred, others...)
}

// frees reports whether a rule that always broke a constraint now has a good match.
func frees(before, after *version, finding executability.Finding) bool {
	return finding.Always && before.lacksGoodRun() && after.Verdict == executability.Weak
}

// improves orders versions so that preferred fixes come to an end.
func improves(before, after *version) bool {
	if after.Verdict == executability.Unknown {
		return false
	}
	return after.certain() < before.certain() || after.certain() == before.certain() && len(after.Findings) < len(before.Findings)
}

// try checks a rule as a fix would leave it. It gives nil if the rule then has an error.
func (set *ruleSet) try(ctx context.Context, index int, fix source.Fix, findings []executability.Finding) *version {
	file, m := set.text.Source, set.loaded.model
	var report source.Report
	all := rules.Parse(source.NewFile(file.Path, applied([]source.Fix{fix})[file]), &report).Check(m, set.loaded.dialect(), &report)
	if len(all) != len(set.rules) || all[index].Broken {
		return nil
	}
	op := all[index].Lower(m).Operation
	return &version{set.loaded, op, executability.Recheck(ctx, m, op, nil, findings)}
}
