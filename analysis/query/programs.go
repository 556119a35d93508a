package query

import (
	"context"
	"slices"

	"umlls/analysis/engine/interpret"
	"umlls/analysis/script"
	"umlls/lang/notation"
	"umlls/lang/notation/alf"
	"umlls/lang/source"
)

// RunUnit runs the Alf unit in a file, and reports whether that went well. A model with an error is not run.
// The end of the context interrupts the run.
func (s Questions) RunUnit(ctx context.Context, name string, audience script.Audience) (ok bool, err error) {
	i := slices.IndexFunc(s.models(), func(m *notation.Model) bool { return m.Notation == alf.Units && m.Inputs[name] != nil })
	if i < 0 || !slices.Contains(alf.Units.Extensions, notation.Extension(name)) {
		return false, alf.ErrNoUnit
	}
	loaded := s.models()[i]
	if errs := loaded.ErrorsOutside(nil); len(errs) > 0 {
		audience.Problems(source.Sorted(errs))
		return false, nil
	}
	var report source.Report
	program, err := loaded.Syntax.(*alf.Program).Runnable(name, &report)
	if err != nil {
		return false, err
	}
	if report.Failures == 0 {
		report.Diagnostics = uncheckedDocuments(loaded)
		interpret.Execute(ctx, program, audience, &report)
	}
	audience.Problems(report.Diagnostics)
	return report.Failures == 0, nil
}

func uncheckedDocuments(m *notation.Model) (skipped []source.Diagnostic) {
	for _, part := range m.Parts {
		if notation.Extension(part.File.Path) == ".ocl" {
			skipped = append(skipped, source.SkipNamed(part.File.Line(1), part.File.Name(), "a run of Alf reads no OCL"))
		}
	}
	return skipped
}
