package document

import (
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/complete"
	"umlls/lang/syntax/sketch"
)

// Sketch is the shape of a document.
var Sketch = &sketch.Notation{
	Lexicon:           sketch.Dashes,
	Closers:           map[string][]string{"if": {"endif"}, "package": {"endpackage"}},
	Headings:          scan.Words("context inv def"),
	BracesAfter:       "enum",
	QualifiedHeadings: true,
}

// Completer completes in a document.
var Completer = &complete.Completer{
	Sketch: Sketch,
	Starts: complete.StartsWith("context"),
	Check:  checkAtCursor,
	After: map[string]func(*complete.Cursor) []source.Suggestion{
		"":  complete.Only("context import package"),
		"@": complete.Only("pre"),
	},
	Namers:   "inv pre post def let import",
	Leaders:  "( , ; :",
	Operands: ocl.OperandWords + "invalid",
	Keywords: ocl.OperatorWords + "context inv def pre post body init derive package endpackage import",
	Quote:    ocl.Escape,
}

// EmbeddedCompleter completes in the OCL of another notation. The function is [complete.Completer.Embedded].
func EmbeddedCompleter(before func(file *source.File, offset int) (string, bool)) *complete.Completer {
	embedded := *Completer
	embedded.Embedded = before
	return &embedded
}

// checkAtCursor checks the last line or clause of the text, and adds nothing to the model.
func checkAtCursor(cursor *complete.Cursor) {
	text := headerLines(cursor.Before.At) + cursor.Before.At.Text()
	d := complete.Parse(cursor, text, "", func(file *source.File, report *source.Report) *Document {
		d := Parse(file)
		d.Report(report)
		return d
	})
	a, piece := &Additions{model: cursor.Model, report: cursor.Report}, source.Piece{File: d.Source}
	outer := d.Namespace(a.model)
	c := &context{Additions: a, piece: piece, names: outer}
	for _, it := range d.items {
		switch {
		case it.broken:
		case it.Package != nil:
			a.report.Suggest(piece.Span(it.Package.Name.Range()), func() []source.Suggestion { return c.packages(it.Package) })
			c.names = a.enter(outer, it.Package, piece, false)
		case it.EndPackage:
			c.names = outer
		case it.Header != nil:
			c = a.contextOf(it.Header, c.names, piece)
			c.reachTypes(it.Header)
		}
	}
	if c.of == nil {
		// Whatever is wrong with the `context` line, its class and parameters still help.
		c.of = model.Broken
		if c.class != nil {
			c.of = c.class
		}
	}
	if len(d.items) > 0 {
		c.checkLast(d.items[len(d.items)-1])
	}
}

// headerLines gives the lines before a `context` line that bear on its names: the imports, and its package.
func headerLines(context source.Span) string {
	var imports, within string
	for line := range strings.Lines(context.File.Text[:context.Start]) {
		switch word, _, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")), " "); word {
		case "import", "include", "library":
			imports += line
		case "package", "endpackage":
			within = line
		}
	}
	return imports + within
}

func (c *context) packages(line *packageLine) []source.Suggestion {
	name, _ := line.Name.(ocl.Name)
	return complete.OfKind(c.checker().TypesFor(name), source.KindPackage)
}

// reachTypes resolves each name of a `context` line, since a check stops at the first that is wrong.
func (c *context) reachTypes(h *header) {
	for _, written := range []ocl.Type{h.Subject, h.Type, h.Result} {
		c.checker().Type(written)
	}
	c.variables(h.Parameters)
}

func (c *context) checkLast(it *item) {
	switch d := it.Definition; {
	case it.broken:
	case d != nil:
		c.static = d.Static
		c.checker().Type(d.Type)
		c.inside(c.variables(d.Parameters)).Check(d.Body)
	case it.Clause != nil:
		checker := c.inside(c.parameters)
		checker.InPostcondition = it.Clause.Keyword.Value == "post"
		if op := c.operation; checker.InPostcondition && op != nil && op.Result != nil {
			checker.Declare("result", op.At, op.Result)
		}
		if it.Clause.Message != nil {
			checker.Check(it.Clause.Message)
		}
		checker.Check(it.Clause.Body)
	}
}
