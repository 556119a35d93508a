package analysis

import (
	"fmt"
	"slices"

	"umlls/analysis/executability"
	"umlls/analysis/executability/tables"
	"umlls/lang/model"
	"umlls/lang/source"
)

// settledOperations is what the tables prove of a model's operations, with no solver.
type settledOperations struct {
	verdicts    []Verdict
	diagnostics []source.Diagnostic
}

// addSettled adds the tables' answers, in the fast pass.
func (s *Snapshot) addSettled(loaded *loadedModel) {
	if loaded.settled == nil {
		loaded.settled = settleOperations(loaded.model)
	}
	s.Verdicts, s.Diagnostics = append(s.Verdicts, loaded.settled.verdicts...), append(s.Diagnostics, loaded.settled.diagnostics...)
}

// supersedes takes the tables' answer out to make room for the solver's, unless only the tables have one.
func (s *Snapshot) supersedes(c checkedOperation) bool {
	i := slices.IndexFunc(s.Verdicts, func(v Verdict) bool { return v.At == c.op.At && v.Kind == "executability" })
	if i < 0 {
		return true
	}
	if c.Verdict == executability.Unknown {
		return false
	}
	s.Verdicts = slices.Delete(s.Verdicts, i, i+1)
	s.Diagnostics = slices.DeleteFunc(s.Diagnostics, func(d source.Diagnostic) bool {
		body := c.op.Body.At
		return d.Code == source.AlwaysViolates && d.Span.File == body.File && body.Touches(d.Span.Start)
	})
	return true
}

func settleOperations(m *model.Model) *settledOperations {
	settled := &settledOperations{}
	operations := tables.Operations(m)
	if len(operations) == 0 {
		return settled
	}
	table := tables.For(m)
	for _, op := range operations {
		answer := table.Settle(op)
		verdict := Verdict{Kind: "executability", Subject: op.FullName(), At: op.At, Verdict: string(executability.Strong), Proved: true}
		if len(answer.Broken) > 0 {
			verdict.Verdict = string(executability.NonExecutable)
		} else if !answer.Strong {
			continue
		}
		settled.verdicts = append(settled.verdicts, verdict)
		for _, threat := range answer.Broken {
			settled.diagnostics = append(settled.diagnostics, alwaysLacks(op, threat))
		}
	}
	return settled
}

func alwaysLacks(op *model.Operation, threat tables.Threat) source.Diagnostic {
	rule, at := threat.Rule, threat.Node.Site.Span()
	lack := fmt.Sprintf("an object of %s has no %s after this, and must have %s", rule.Context.Name, rule.Property.Name, rule.Property.Multiplicity.InWords())
	d := source.Errorf(at, source.AlwaysViolates, "%s always breaks %s: %s", op.FullName(), rule.Name(), lack)
	d.Subject, d.Cause = op.FullName(), []string{rule.Name()}
	return d.See(rule.At(), "%s is declared here", rule.Name())
}
