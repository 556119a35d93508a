package graphrules

import (
	"slices"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/analyzers/executability/tables"
	"umlls/analysis/analyzers/operations"
	"umlls/lang/core/graph"
	"umlls/lang/source"
)

// tabledRule is what the tables prove of a graph rule.
type tabledRule struct {
	// Result has a verdict only if the rule always breaks something. That it has a match is for the solver to show.
	executability.Result
	// broken has a diagnostic for each constraint that the rule always breaks.
	broken []source.Diagnostic
}

func byTables(table *tables.Table, rule *graph.Lowered) (s tabledRule) {
	// What holds for any objects holds for those of a match.
	anywhere := *rule.Operation
	anywhere.Pre = nil
	answer := table.Settle(&anywhere)
	if rule.Unknown == "" {
		for _, violation := range table.CertainViolations(rule.Rule) {
			s.broken = append(s.broken, alwaysBreaks(rule.Rule.Name, violation))
		}
	}
	for _, lack := range answer.Broken {
		if at := lack.Node.Site.Span(); !s.breaks(lack.Rule.Name(), at) {
			s.broken = append(s.broken, operations.AlwaysLacks(rule.Operation, lack))
		}
	}
	if len(s.broken) > 0 {
		s.Verdict = executability.NonExecutable
	} else {
		s.Faultless = answer.Strong
	}
	return s
}

func (s tabledRule) breaks(constraint string, at source.Span) bool {
	return slices.ContainsFunc(s.broken, func(d source.Diagnostic) bool { return d.Cause[0] == constraint && d.Span == at })
}

func alwaysBreaks(rule string, violation tables.CertainViolation) source.Diagnostic {
	constraint := violation.Rule.Name()
	d := source.Errorf(violation.At, source.AlwaysViolates, "%s always breaks %s: afterwards %s", rule, constraint, violation.Why)
	d.Subject = rule
	d.Cause = []string{constraint}
	d = d.See(violation.Rule.At(), "%s is declared here", constraint)
	if violation.Forbidden.Known() {
		d = d.See(violation.Forbidden, "this forbids the matches that would keep it")
	}
	return d
}

// strengthen adds what the tables prove to the solver's result, and gives the diagnostics that its findings lack.
func (s tabledRule) strengthen(r *executability.Result) (missing []source.Diagnostic) {
	if s.Faultless {
		*r = r.KnownFaultless()
	}
	if s.Verdict == executability.None || r.NoRun != nil || r.Verdict.Proved() && r.Verdict != s.Verdict {
		return nil
	}
	r.Verdict, r.Bounds, r.Reason = s.Verdict, nil, ""
	for _, d := range s.broken {
		found := false
		for i, f := range r.Findings {
			if f.Constraint.Name() == d.Cause[0] {
				found = true
				r.Findings[i].Always = true
			}
		}
		if !found {
			missing = append(missing, d)
		}
	}
	return missing
}
