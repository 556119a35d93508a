package analysis

import (
	"slices"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/analyzers/executability/tables"
	"umlls/lang/core/graph"
	"umlls/lang/source"
)

// settledRule is what the tables prove of a graph rule.
type settledRule struct {
	// Result has a verdict only if the rule always breaks something. That it has a match is for the solver to show.
	executability.Result
	// broken has a diagnostic for each constraint that the rule always breaks.
	broken []source.Diagnostic
}

func settleRule(table *tables.Table, rule *graph.Lowered) (s settledRule) {
	// What holds for any objects holds for those of a match.
	anywhere := *rule.Operation
	anywhere.Pre = nil
	answer := table.Settle(&anywhere)
	if rule.Unknown == "" {
		for _, doom := range table.CertainViolations(rule.Rule) {
			s.broken = append(s.broken, doomed(rule.Rule.Name, doom))
		}
	}
	for _, threat := range answer.Broken {
		if at := threat.Node.Site.Span(); !s.breaks(threat.Rule.Name(), at) {
			s.broken = append(s.broken, alwaysLacks(rule.Operation, threat))
		}
	}
	if len(s.broken) > 0 {
		s.Verdict = executability.NonExecutable
	} else {
		s.Faultless = answer.Strong
	}
	return s
}

func (s settledRule) breaks(constraint string, at source.Span) bool {
	return slices.ContainsFunc(s.broken, func(d source.Diagnostic) bool { return d.Cause[0] == constraint && d.Span == at })
}

func doomed(rule string, doom tables.CertainViolation) source.Diagnostic {
	constraint := doom.Rule.Name()
	d := source.Errorf(doom.At, source.AlwaysViolates, "%s always breaks %s: afterwards %s", rule, constraint, doom.Why)
	d.Subject, d.Cause = rule, []string{constraint}
	if d = d.See(doom.Rule.At(), "%s is declared here", constraint); doom.Forbidden.Known() {
		d = d.See(doom.Forbidden, "this forbids the matches that would keep it")
	}
	return d
}

// strengthen adds what the tables prove to the solver's result, and gives the diagnostics that its findings lack.
func (s settledRule) strengthen(r *executability.Result) (missing []source.Diagnostic) {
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
				found, r.Findings[i].Always = true, true
			}
		}
		if !found {
			missing = append(missing, d)
		}
	}
	return missing
}
