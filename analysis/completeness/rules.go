package completeness

import (
	"slices"

	"umlls/lang/model"
	"umlls/lang/source"
)

// MissingInRules is Missing for a set of graph rules. It leaves out classifying, which no
// rule can do, and the files of the model that no rule writes to, which are only their input.
func MissingInRules(m *model.Model, rules []*model.Operation, canRun func(*model.Operation) bool) []Need {
	if m.Faulty || slices.ContainsFunc(rules, isBroken) {
		return nil
	}
	tried, _ := deedsOf(rules, func(*model.Operation) bool { return true })
	written := map[*source.File]bool{}
	for need := range tried {
		// A superclass may come from a library.
		if _, at := need.element(); need.Class == nil || len(need.Class.Subs) == 0 {
			written[at.File] = true
		}
	}
	return slices.DeleteFunc(missingAmong(m, rules, canRun), func(need Need) bool {
		_, at := need.element()
		return need.Verb == ClassifyTo || need.Verb == ClassifyFrom || !written[at.File]
	})
}

// RuleDiagnostic reports the need where a set of rules names its model, which other sets may share.
func (n Need) RuleDiagnostic(imported source.Span) source.Diagnostic {
	d := n.Diagnostic()
	name, at := n.element()
	d.Span, d.Message = imported, "no rule that can be applied "+n.Deed()
	return d.See(at, "%s is declared here", name)
}
