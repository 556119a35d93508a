package executability_test

import (
	"io/fs"
	"slices"
	"testing"

	"umlls/lang/core/model"
	"umlls/lang/notation/alf"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// load reads a USE model and, unless that is empty, an operation sheet on it.
func load(t testing.TB, text, sheet string) *model.Model {
	t.Helper()
	var report source.Report
	nothing := func(*source.File, string) (*source.File, error) { return nil, fs.ErrNotExist }
	m, _ := use.Load(source.NewFile("m.use", text), nothing, &use.Cache{}, &report)
	if sheet != "" {
		parsed, _ := syntax.Parse(source.NewFile("sheet.alf", sheet), nil)
		alf.DeclareSheets(m, []*syntax.File{parsed}, &report).Lower()
	}
	for _, d := range report.Diagnostics {
		if d.Severity == source.Error {
			t.Fatalf("%s, at `%s` in\n%s\n%s", d.Message, d.Span.Excerpt(80), text, sheet)
		}
	}
	return m
}

func operation(t testing.TB, m *model.Model, name string) *model.Operation {
	t.Helper()
	all := m.Operations()
	i := slices.IndexFunc(all, func(op *model.Operation) bool { return op.Name == name })
	if i < 0 {
		t.Fatalf("there is no operation %s", name)
	}
	return all[i]
}
