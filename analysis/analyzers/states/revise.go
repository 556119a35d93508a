package states

import (
	"maps"
	"slices"
	"strings"

	"umlls/analysis/check"
	"umlls/analysis/engine/cause"
	"umlls/analysis/engine/validate"
	"umlls/analysis/project"
	"umlls/lang/core/model"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// revise checks a state against the invariants that an edit to its model has changed.
func revise(s *notation.State, edit check.Edit) ([]source.Diagnostic, bool) {
	if mayDiffer(s, edit) {
		return nil, false
	}
	if s.Checked == nil || len(edit.Before.Invariants)+len(edit.After.Invariants) == 0 {
		return s.Found, true
	}
	// A note on what is in doubt does not say which invariant needed it.
	doubted := slices.ContainsFunc(s.Found, func(d source.Diagnostic) bool { return d.Code == source.NotEvaluable && d.Subject == "" })
	job := project.JobOf(*s.Checked)
	if doubtful := job.Doubtful; doubtful != nil {
		job.Doubtful = func(read *cause.Read) bool {
			doubted = doubted || doubtful(read)
			return false
		}
	}
	fresh := validate.Invariants(edit, job, edit.After.Invariants, nil).Diagnostics
	gone := map[string]bool{}
	for _, invariant := range edit.Before.Invariants {
		gone[invariant.FullName()] = true
	}
	kept := slices.DeleteFunc(slices.Clone(s.Found), func(d source.Diagnostic) bool {
		return gone[d.Subject] && slices.Contains(invariantCodes, d.Code)
	})
	ambiguous := len(kept) < len(s.Found) && s.Model.HasNamesakes()
	return append(kept, fresh...), !doubted && !ambiguous
}

var invariantCodes = []source.Code{source.InvariantViolated, source.InvariantBroken, source.NotEvaluable, source.Limit}

// mayDiffer reports whether an edit may change the state itself, or what was said on the way to it.
func mayDiffer(s *notation.State, edit check.Edit) bool {
	m := s.Uses[0]
	// Objects in other files may be the model's own elements.
	leadsElsewhere := !s.Complete && s.Notation.XML
	failsOtherwise := s.Report.Failures > 0 && !maps.Equal(edit.Before.Hidden, edit.After.Hidden)
	if s.CheckedOnTheWay || edit.Evaluated || leadsElsewhere || failsOtherwise {
		return true
	}
	mayCall := func(op *model.Operation) bool {
		for name, file := range s.Inputs {
			if file != nil && m.Inputs[name] == nil && strings.Contains(file.Text, op.Name) {
				return true
			}
		}
		return op.Initialises || op.Finalises
	}
	return s.HasCalled != nil && slices.ContainsFunc(slices.Collect(maps.Keys(edit.Affected)), mayCall)
}
