package graphrules

import (
	"context"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/analyzers/executability/mend"
	"umlls/analysis/analyzers/operations"
	"umlls/analysis/check"
	"umlls/analysis/fix"
	"umlls/analysis/project"
	"umlls/lang/parallel"
	"umlls/lang/source"
)

// maxRuleFixes is the most fixes that one finding in a graph rule gets.
const maxRuleFixes = 5

// fixes gives, for each rule, the checked fixes of each finding. timedOut says that there may be more.
func (set *ruleSet) fixes(p *check.Pass, judged []executability.Result) (all []map[int][]source.Fix, timedOut bool) {
	all = make([]map[int][]source.Fix, len(judged))
	if set.Writer == nil {
		return all, false
	}
	for i := range all {
		all[i] = map[int][]source.Fix{}
	}
	ctx, cancel := context.WithTimeout(p, p.FixTime()/2)
	defer cancel()
	// Each finding gets its preferred fix before any gets the others.
	for _, most := range []int{1, maxRuleFixes} {
		parallel.Each(len(judged), func(i int) {
			before := &operations.Version{Model: set.Model, Op: set.rules[i].Operation, Result: judged[i]}
			fork := p.Project.Fork()
			for _, j := range operations.ByUrgency(before.Findings) {
				if fixes := set.fixesFor(ctx, fork, i, before, before.Findings[j], most); len(fixes) >= len(all[i][j]) {
					all[i][j] = fixes
				}
			}
		})
		if p.OneFix {
			break
		}
	}
	return all, ctx.Err() != nil
}

// fixesFor tries the first form that works of each idea, until it has enough and a preferred one among them.
func (set *ruleSet) fixesFor(
	ctx context.Context, fork *project.Fork, index int, before *operations.Version, finding executability.Finding, most int,
) []source.Fix {
	var preferred, others []source.Fix
	tried := map[string]bool{}
	guard := before.Guard(ctx, []executability.Finding{finding}, nil)
	for _, forms := range mend.Changes(set.rules[index].Rule, guard, finding.Constraint.Reads(), set.Writer.Names(index)) {
		for _, form := range forms[:min(len(forms), operations.MaxForms)] {
			if ctx.Err() != nil || preferred != nil && 1+len(others) >= most {
				break
			}
			fix, err := set.Writer.Write(index, form, set.Model.Notation.Dialect)
			// Fewer matches are of no help where every match is bad.
			if err != nil || tried[fix.Title] || form.Narrows() && finding.Always {
				continue
			}
			tried[fix.Title] = true
			after := set.try(ctx, fork, index, fix, before.Findings)
			helps := after != nil && (operations.Mends(ctx, before, after, finding) || frees(before, after, finding))
			if !helps || form.Narrows() && after.Certain() > before.Certain() {
				continue
			}
			fix.Preferred = preferred == nil && improves(before, after)
			if fix.Preferred {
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
func frees(before, after *operations.Version, finding executability.Finding) bool {
	return finding.Always && before.LacksGoodRun() && after.Verdict == executability.Weak
}

// improves orders versions so that preferred fixes come to an end.
func improves(before, after *operations.Version) bool {
	if after.Verdict == executability.Unknown {
		return false
	}
	return after.Certain() < before.Certain() || after.Certain() == before.Certain() && len(after.Findings) < len(before.Findings)
}

// try checks a rule as a fix would leave it. It gives nil if the text then has a new problem.
func (set *ruleSet) try(
	ctx context.Context, fork *project.Fork, index int, change source.Fix, findings []executability.Finding,
) *operations.Version {
	after, works := fix.Try(ctx, fork, set.GraphRules, change)
	if !works || len(after.Rules) != len(set.rules) || after.Rules[index].Broken {
		return nil
	}
	m := after.Model
	op := after.Rules[index].Lower(m.Model).Operation
	return &operations.Version{Model: m, Op: op, Result: executability.Recheck(ctx, m.Model, op, nil, findings)}
}
