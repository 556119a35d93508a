package check

import (
	"slices"

	"umlls/lang/notation"
	"umlls/lang/source"
)

// findings is all that some units have found, before settings and comments have their say.
type findings struct {
	// verdicts has those of the models as wholes first.
	verdicts []Verdict
	// diagnostics is in no order.
	diagnostics []source.Diagnostic
}

// question is what an answer is to. Models that import one file are each asked about its operations.
type question struct {
	kind string
	at   source.Span
}

// merge joins the results of some units. The solver's answer takes the place of an earlier one to the same question,
// unless only the earlier one has a proof.
func merge(units []*unit) (all findings) {
	var wholes, answers []*Answer
	earlier := map[question]int{}
	add := func(u *unit, result *Result, replaces bool) {
		if result == nil {
			return
		}
		all.diagnostics = append(all.diagnostics, result.Diagnostics...)
		for i := range result.Answers {
			answer := &result.Answers[i]
			if m, isModel := u.subject.(*notation.Model); isModel && answer.Kind == "consistency" && answer.At == m.Model.At {
				wholes = append(wholes, answer)
				continue
			}
			asked := question{answer.Kind, answer.At}
			if j, known := earlier[asked]; known && replaces {
				if answers[j].Proved && !answer.Proved {
					continue
				}
				answers[j] = nil
			}
			earlier[asked] = len(answers)
			answers = append(answers, answer)
		}
	}
	for _, u := range units {
		all.diagnostics = append(append(all.diagnostics, u.notes...), u.subject.Base().Report.Diagnostics...)
		for _, result := range u.quick {
			add(u, result, false)
		}
	}
	for _, u := range units {
		for _, result := range u.slow {
			add(u, result, true)
		}
	}
	for _, answer := range slices.Concat(wholes, answers) {
		if answer != nil {
			all.verdicts = append(all.verdicts, answer.Verdict)
			all.diagnostics = append(all.diagnostics, answer.Diagnostics...)
		}
	}
	return all
}
