package rules

import (
	"umlls/lang/notation"
	"umlls/lang/source"
	"umlls/lang/syntax/format"
)

// Notation is that of `.rules` files.
var Notation = &notation.Notation{
	Extensions: []string{".rules"},
	Disowns:    notation.DisownsWithout(`import\s*['"]|rule\s+[\pL_][\pL\d_]*\s*(?:\{|dpo|match|--|\z)`, "`import` line and no graph rule"),
	Load:       load,
	Sketch:     shape,
	Completer:  completer,
	Formatter:  &format.Formatter{Read: Written, Layout: format.GraphRules},
}

func load(h notation.Host, files []*source.File) notation.Subject {
	g := &notation.GraphRules{Loaded: notation.NewLoaded(h, files[0])}
	text := Parse(g.File, &g.Report)
	if len(text.Imports) == 0 {
		if g.Report.Failures == 0 && text.HasRules() {
			g.Report.Errorf(g.File.Line(1), source.Unresolved, "these rules name no model; start the file with a line such as `import 'shop.use'`")
		}
		return g
	}
	imported := text.Imports[0]
	for _, extra := range text.Imports[1:] {
		g.Report.Errorf(extra.At, source.WellFormedness, "a rules file works on one model, and this one already imports `%s`", imported.Name)
	}
	g.Model = g.Import(h, imported.Name, imported.At, "")
	if g.Model != nil {
		g.Imported = imported.At
		g.Rules = text.Check(g.Model.Model, g.Model.Notation.Dialect, &g.Report)
		g.Writer = text
	}
	return g
}
