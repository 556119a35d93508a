package document

import (
	"umlls/lang/notation/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// startingWords start what a clause cannot hold.
var startingWords = []string{"inv", "pre", "post", "body", "context", "def", "derive", "init", "package", "import"}

// isOfOperation reports whether an item is a `pre`, `post` or `body`, even one with a syntax error.
func (it *item) isOfOperation() bool {
	word := it.first.Value
	return it.Clause != nil && (word == "pre" || word == "post" || word == "body")
}

// readable gives the clause without an expression that a syntax error has spoilt, so that its operation counts as having an error.
func (it *item) readable() *clause {
	if it.broken {
		return &clause{Keyword: it.first, Name: it.Clause.Name}
	}
	return it.Clause
}

// bodiesOf lists the places in which an error spoils only one operation: its clauses from their colons on,
// unless a syntax error may have made one swallow something else.
func bodiesOf(file *source.File, items []*item) (bodies []source.Span) {
	ofOperation := false
	for _, it := range items {
		if it.isLine() {
			ofOperation = !it.broken && it.Header != nil && it.Header.Called
		}
		if !ofOperation || !it.isOfOperation() {
			continue
		}
		at := file.Span(max(scan.RangeOf(it.first).End, scan.RangeOf(it.Clause.Name).End), it.end)
		if !it.broken || !ocl.Lexicon.MayHide(at.Text(), startingWords) {
			bodies = append(bodies, at)
		}
	}
	return bodies
}

// Bodies lists the places in which an error spoils only one operation.
func (a *Additions) Bodies() (bodies []source.Span) {
	for _, d := range a.history.documents {
		bodies = append(bodies, bodiesOf(d.Source, d.items)...)
	}
	return append(bodies, a.embeddedBodies...)
}
