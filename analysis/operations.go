package analysis

import (
	"context"
	"fmt"
	"slices"

	"umlls/analysis/analyzers/consistency"
	"umlls/analysis/analyzers/executability"
	"umlls/analysis/analyzers/executability/tables"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// settledOperations is what the tables prove of a model's operations, with no solver.
type settledOperations struct {
	verdicts    []Verdict
	diagnostics []source.Diagnostic
	// faultless holds the operations that have no bad run. They are strong only once they are seen to have a run.
	faultless map[*model.Operation]bool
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
	if !c.Verdict.Proved() {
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
	settled := &settledOperations{faultless: map[*model.Operation]bool{}}
	operations := tables.Operations(m)
	if len(operations) == 0 {
		return settled
	}
	table, starts := tables.For(m), plainStarts{model: m, known: map[string]bool{}}
	for _, op := range operations {
		answer := table.Settle(op)
		verdict := Verdict{Kind: "executability", Subject: op.FullName(), At: op.At, Verdict: string(executability.Strong), Proved: true}
		settled.faultless[op] = answer.Strong
		if len(answer.Broken) > 0 {
			verdict.Verdict = string(executability.NonExecutable)
		} else if !answer.Strong || !starts.has(op) {
			continue
		}
		settled.verdicts = append(settled.verdicts, verdict)
		for _, threat := range answer.Broken {
			settled.diagnostics = append(settled.diagnostics, alwaysLacks(op, threat))
		}
	}
	return settled
}

// plainStarts shows, with no solver, that operations which have no precondition can start.
type plainStarts struct {
	model *model.Model
	// known holds the answer for each list of classes.
	known map[string]bool
}

func (p plainStarts) has(op *model.Operation) bool {
	var classes []*model.Class
	if op.Owner != nil {
		runsIt := slices.IndexFunc(op.Owner.Family(), func(class *model.Class) bool { return !class.Abstract && op.VersionIn(class) == op })
		if runsIt < 0 {
			return false
		}
		classes = append(classes, op.Owner.Family()[runsIt])
	}
	for _, parameter := range op.Parameters {
		class, counted := model.ObjectClass(model.MemberOf(parameter.Type)), parameter.Multiplicity
		if class == nil || counted == nil || counted.Lower() == 0 {
			continue
		}
		if counted.Lower() > 1 {
			return false
		}
		classes = append(classes, class)
	}
	key := ""
	for _, class := range classes {
		key += fmt.Sprintf("%p", class)
	}
	if _, asked := p.known[key]; !asked {
		p.known[key] = consistency.Plainly(context.Background(), p.model, classes...)
	}
	return p.known[key]
}

func alwaysLacks(op *model.Operation, threat tables.PossibleViolation) source.Diagnostic {
	rule, at := threat.Rule, threat.Node.Site.Span()
	lack := fmt.Sprintf("an object of %s has no %s after this, and must have %s", rule.Context.Name, rule.Property.Name, rule.Property.Multiplicity.InWords())
	d := source.Errorf(at, source.AlwaysViolates, "%s always breaks %s: %s", op.FullName(), rule.Name(), lack)
	d.Subject, d.Cause = op.FullName(), []string{rule.Name()}
	return d.See(rule.At(), "%s is declared here", rule.Name())
}
