package completeness

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/source"
)

// MissingInRules is Missing for a set of graph rules. It leaves out classifying, which no
// rule can do, and the files of the model that no rule writes to, which are only their input.
func MissingInRules(m *model.Model, rules []*model.Operation, canRun func(*model.Operation) bool) []Unmet {
	if m.Faulty || slices.ContainsFunc(rules, hidesDeeds) {
		return nil
	}
	tried, _ := deedsOf(m, rules, func(*model.Operation) bool { return true })
	written := map[*source.File]bool{}
	for need := range tried.met {
		// A superclass may come from a library.
		if need.Class == nil || len(need.Class.Subs) == 0 {
			written[need.At().File] = true
		}
	}
	return slices.DeleteFunc(missingAmong(m, rules, canRun), func(need Unmet) bool {
		return need.Verb == ClassifyTo || need.Verb == ClassifyFrom || !written[need.At().File]
	})
}

// RuleDiagnostic reports the need where a set of rules names its model, which other sets may share.
func (u Unmet) RuleDiagnostic(imported source.Span) source.Diagnostic {
	name, at := u.element()
	return u.note(imported, "no rule of this file that can be applied").See(at, "%s is declared here", name)
}
