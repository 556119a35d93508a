package uml

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/notation"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// checkObjects checks the instance specifications of a UML model.
func checkObjects(h notation.Host, m *notation.Model) *notation.State {
	objects, report := m.Syntax.(*Loaded).Objects, &m.Report
	if objects == nil {
		return nil
	}
	report.References = append(report.References, objects.Report.References...)
	for _, d := range objects.Report.Diagnostics {
		report.Add(d)
	}
	for _, d := range objects.Validate(h, m.Model, m.File) {
		report.Add(d)
	}
	doc := xmi.Tree(h, m.File.Path)
	edit := func(changes []state.Change) []source.Edit { return objects.Edit(doc, changes) }
	return &notation.State{Loaded: notation.NewLoaded(h, m.File), Model: m.Model, State: objects.State, Found: report.Diagnostics, Edit: edit}
}

// Validate checks the objects. A diagram shows only a part of a state, so nothing is said that rests on a property
// which it leaves out, and what further links or objects could mend is only a warning.
func (o *Objects) Validate(h notation.Host, m *model.Model, file *source.File) (all []source.Diagnostic) {
	partial := map[string]bool{}
	var withheld []source.Diagnostic
	doubtful := func(read notation.Reading) bool {
		leftOut := read.Unset
		if read.Association != nil {
			links, complete := o.Shown(read.Object, read.Property, read.Association)
			partial[read.Name] = !complete
			leftOut = links == 0 && !complete
		}
		if leftOut {
			const part = "what rests on the missing values and links of"
			withheld = append(withheld, source.SkipPart(read.Object.At, part, read.Object.Name, "a diagram may leave them out"))
		}
		return leftOut
	}
	found := h.Validate(notation.Validation{Model: m, State: o.State, File: file, Doubtful: doubtful})
	global := readingExtents(m)
	for _, d := range slices.Concat(found, source.Sorted(withheld)) {
		if d.Code == source.NotEvaluable {
			d.Severity = source.Information
		}
		mayBeMended := global[d.Subject] || slices.ContainsFunc(d.Cause, func(name string) bool { return partial[name] })
		if mayBeMended && d.Severity == source.Error && d.Code != source.CompositionViolated {
			d.Severity = source.Warning
			d.Message += ", unless there are more objects or links than the model shows"
		}
		all = append(all, d)
	}
	return all
}

// readingExtents gives the full names of the invariants that use `allInstances`.
func readingExtents(m *model.Model) map[string]bool {
	names := map[string]bool{}
	for _, invariant := range m.Invariants {
		// No further object mends what a declaration implies.
		if invariant.Code.Broken || invariant.Implied != "" {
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
