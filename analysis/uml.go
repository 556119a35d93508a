package analysis

import (
	"slices"

	"umlls/analysis/engine/cause"
	"umlls/analysis/engine/validate"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/notation/uml"
	"umlls/lang/source"
)

// loadUML reads a UML model, and gives the OCL in it.
func (p *pass) loadUML(loaded *loadedModel) []document.Embedded {
	read := uml.Declare(p.readXML(loaded.file.Path, &loaded.product), p.xmlOpener(&loaded.product), &loaded.report)
	loaded.uml, loaded.model, loaded.counts.Classes, loaded.counts.Associations = read, read.Model, read.Classes, read.Associations
	return read.Embedded
}

// markAllUnreadable marks the constraints that use a type from a missing file, which gives its uses no error.
func markAllUnreadable(m *model.Model) {
	for _, invariant := range m.Invariants {
		m.Faulty = markUnreadable(invariant.Code) || m.Faulty
	}
	for _, class := range m.Classes {
		for _, op := range class.Operations {
			for _, condition := range slices.Concat(op.Pre, op.Post) {
				markUnreadable(condition.Code)
			}
		}
	}
}

// markUnreadable marks code as broken if a part of it, or of what it calls, has no meaning.
func markUnreadable(start *model.Code) bool {
	if start.Broken {
		return true
	}
	for _, code := range expr.Reach(start) {
		if start.Broken = start.Broken || code.Broken; !code.Broken {
			expr.Walk(code.Expr, func(e expr.Expr) { start.Broken = start.Broken || e.Type() == model.Broken })
		}
	}
	return start.Broken
}

// lacksParts reports whether a model is faulty though it has no error, as it is without a file that it refers to.
func (l *loadedModel) lacksParts() bool {
	return l.model.Faulty && !hasErrors(l.report.Diagnostics)
}

// checkObjects checks the instance specifications of a UML model. A diagram shows only a part of a state, so nothing is said
// that rests on a property which it leaves out, and what further links or objects could mend is only a warning.
func (p *pass) checkObjects(loaded *loadedModel) {
	objects, report := loaded.uml.Objects, &loaded.report
	if objects == nil {
		return
	}
	report.References = append(report.References, objects.Report.References...)
	for _, d := range objects.Report.Diagnostics {
		report.Add(d)
	}
	partial := map[string]bool{}
	var withheld []source.Diagnostic
	doubtful := func(read *cause.Read) bool {
		leftOut := read.Unset
		if read.Association != nil {
			links, complete := objects.Shown(read.Object, read.Property, read.Association)
			partial[read.Name()] = !complete
			leftOut = links == 0 && !complete
		}
		if leftOut {
			const part = "what rests on the missing values and links of"
			withheld = append(withheld, source.SkipPart(read.Object.At, part, read.Object.Name, "a diagram may leave them out"))
		}
		return leftOut
	}
	result, _ := validate.Check(p.ctx, validate.Job{Model: loaded.model, State: objects.State, Name: loaded.file.Name(), Doubtful: doubtful})
	p.snapshot.Work.Evaluated += result.Evaluated
	global := readingExtents(loaded.model)
	for _, d := range slices.Concat(result.Diagnostics, source.Sorted(withheld)) {
		if d.Code == source.NotEvaluable {
			d.Severity = source.Information
		}
		mayBeMended := global[d.Subject] || slices.ContainsFunc(d.Cause, func(name string) bool { return partial[name] })
		if mayBeMended && d.Severity == source.Error && d.Code != source.CompositionViolated {
			d.Severity, d.Message = source.Warning, d.Message+", unless there are more objects or links than the model shows"
		}
		report.Add(d)
	}
}

// readingExtents gives the full names of the invariants that use `allInstances`.
func readingExtents(m *model.Model) map[string]bool {
	names := map[string]bool{}
	for _, invariant := range m.Invariants {
		if invariant.Code.Broken {
			continue
		}
		for _, code := range expr.Reach(invariant.Code) {
			expr.Walk(code.Expr, func(e expr.Expr) {
				if _, reads := e.(*expr.AllInstances); reads {
					names[invariant.FullName()] = true
				}
			})
		}
	}
	return names
}
