package rules

import (
	"umlls/lang/core/model"
	"umlls/lang/notation/ocl"
	"umlls/lang/source"
	"umlls/lang/syntax/complete"
	"umlls/lang/syntax/sketch"
)

var shape = &sketch.Notation{Lexicon: sketch.Dashes, Closers: map[string][]string{"if": {"endif"}}}

var completer = &complete.Completer{
	Sketch:   shape,
	Starts:   complete.StartsWith("rule dpo"),
	Check:    checkAtCursor,
	After:    map[string]func(*complete.Cursor) []source.Suggestion{"": complete.Only("import rule dpo")},
	Namers:   "rule let",
	Leaders:  "( , ;",
	Operands: ocl.OperandWords,
	Keywords: ocl.OperatorWords + "rule dpo match where forbid delete create set import",
}

func checkAtCursor(c *complete.Cursor) {
	f := complete.Parse(c, c.Before.At.Text(), "", func(file *source.File, report *source.Report) *File {
		var own source.Report
		f := Parse(file, &own)
		// What the last expression lacks comes before what its rule lacks.
		f.reportLastExpression(c.Dialect, report)
		report.Diagnostics = append(report.Diagnostics, own.Diagnostics...)
		return f
	})
	f.Check(c.Model, c.Dialect, c.Report)
}

func (f *File) reportLastExpression(dialect model.Dialect, report *source.Report) {
	if len(f.rules) == 0 || len(f.rules[len(f.rules)-1].parts) == 0 {
		return
	}
	parts := f.rules[len(f.rules)-1].parts
	last := parts[len(parts)-1]
	value := last.value
	if len(last.items) > 0 {
		value = last.items[len(last.items)-1].value
	}
	if _, err := parseExpression(value, dialect); err != nil && len(value) > 0 {
		report.Add(err.Diagnostic(source.Piece{File: f.Source}))
	}
}

// suggestItem answers the probe, if it is the first name of an item.
func (c *checker) suggestItem(it *item) {
	c.Report.Suggest(c.Piece.Span(it.name.At), func() []source.Suggestion { return append(complete.Links(c.Model), c.Operands()...) })
}
