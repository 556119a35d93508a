package analysis

import (
	"slices"

	"umlls/analysis/analyzers/executability"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// regions holds some spans by their files.
type regions map[*source.File][]source.Span

func (r regions) add(at source.Span) {
	if at = at.Outer(); at.Known() {
		r[at.File] = append(r[at.File], at)
	}
}

// hasErrorOutside reports whether an error of the model's text lies in none of some regions.
func (l *loadedModel) hasErrorOutside(harmless regions) bool {
	return slices.ContainsFunc(l.report.Diagnostics, func(d source.Diagnostic) bool {
		place := d.Span.Outer()
		return d.Severity == source.Error && !slices.ContainsFunc(harmless[place.File], func(at source.Span) bool { return at.Touches(place.Start) })
	})
}

// alfBodies lists the sheets and the bodies of Alf, in which an error spoils only one operation.
func (l *loadedModel) alfBodies() regions {
	bodies := regions{}
	for _, sheet := range l.parts.sheets {
		bodies.add(sheet.Source.Span(0, len(sheet.Source.Text)))
	}
	for _, op := range l.model.Operations() {
		if op.Notation == model.InAlf && op.Body != nil && op.Body.Broken {
			bodies.add(op.Body.At)
		}
	}
	return bodies
}

// mayLackConstraint reports whether an error may have kept a constraint out of the core, as any outside an operation can.
func (l *loadedModel) mayLackConstraint() bool {
	if !l.model.Faulty {
		return false
	}
	kept := l.alfBodies()
	for _, op := range l.model.Operations() {
		kept.add(op.Whole)
	}
	return l.hasErrorOutside(kept)
}

// doubted withdraws a verdict which says that some run ends in a valid state, for a model that may lack a constraint.
func doubted(result executability.Result) executability.Result {
	// A class that an error hides could give an operation its run.
	if slices.Contains([]executability.Verdict{executability.Strong, executability.Weak, executability.NoFaultWithinBounds}, result.Verdict) ||
		result.NoRun != nil && len(result.NoRun.Pre) == 0 {
		return executability.Result{Verdict: executability.Unknown, Reason: reasonFaulty, Findings: result.Findings, Reused: result.Reused}
	}
	return result
}

// reasonFaulty needs no note of its own, since the error has its message.
const reasonFaulty = "the model has errors"
