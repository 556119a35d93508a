package query

import (
	"context"
	"slices"
	"strings"

	"umlls/analysis/diagram"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

func (about scene) machines() (all []diagramSubject) {
	seen := map[source.Span]bool{}
	for _, loaded := range about.models {
		for _, m := range loaded.Model.AllMachines() {
			if !loaded.Holds(m.At) || seen[m.At] {
				continue
			}
			seen[m.At] = true
			draw := func(context.Context, DiagramRequest) (*diagram.Diagram, error) {
				return diagram.Machine(m, those(about.Diagnostics(), func(d source.Diagnostic) bool {
					return loaded.Holds(d.Span) && faults(d, m)
				})), nil
			}
			all = append(all, diagramSubject{m.FullName(), m.At.Outer(), []*source.Report{&loaded.Report}, draw})
		}
	}
	return all
}

// faults reports whether a diagnostic finds a fault in a machine, or an operation that breaks it.
func faults(d source.Diagnostic, m *model.Machine) bool {
	names := func(name string) bool { return name == m.FullName() || strings.HasPrefix(name, m.FullName()+"::") }
	switch d.Code {
	case source.UnreachableState, source.NeverApplies, source.RuleConflict:
		return names(d.Subject)
	case source.MayViolate, source.AlwaysViolates:
		return slices.ContainsFunc(d.Cause, names)
	}
	return false
}
