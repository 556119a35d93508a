package use

import (
	"slices"

	"umlls/lang/scan"
	"umlls/lang/source"
)

// startingWords start what an operation cannot hold.
var startingWords = []string{
	"inv", "existential", "context", "constraints", "attributes", "class", "abstract", "enum", "dataType", "signal",
	"association", "associationclass", "composition", "aggregation", "statemachines", "psm", "import",
}

// confine finds the places of a declaration in which an error spoils only one operation. It finds none if a syntax
// error lies elsewhere, or may have made the parser pass over anything but the rest of its own operation.
func (p *declarationParser) confine(text string) {
	var places []source.Range
	switch {
	case p.context != nil && p.context.Called:
		places = p.conditionPlaces()
	case p.classifier != nil:
		places = p.operationPlaces()
	}
	if len(p.errors) > 0 && p.lostText || len(p.errors) >= maxErrors {
		return
	}
	for _, err := range p.errors {
		i := slices.IndexFunc(places, func(r source.Range) bool { return r.Start <= err.At.Start && err.At.Start <= r.End })
		if i < 0 || lexicon.MayHide(text[places[i].Start:places[i].End], startingWords) {
			return
		}
	}
	// The words that were passed over declare nothing, so they need not hold back errors about unknown names.
	p.local, p.hidden = places, nil
}

// operationPlaces leaves out a constructor, which says what values its data type has.
func (p *declarationParser) operationPlaces() (places []source.Range) {
	for _, op := range p.operations {
		if op.Open.Value != "" && op.Name.Value != p.classifier.Name.Value {
			places = append(places, source.Range{Start: op.Name.Pos.Offset, End: op.passed})
		}
	}
	return places
}

// conditionPlaces gives each condition of a contract from its colon on. An error in its name would leave it out.
func (p *declarationParser) conditionPlaces() (places []source.Range) {
	for _, c := range p.clauses {
		switch {
		case c.Keyword.Value == "pre" || c.Keyword.Value == "post":
			start := max(scan.RangeOf(c.Keyword).End, scan.RangeOf(c.Name).End)
			places = append(places, source.Range{Start: start, End: c.passed})
		case c.Keyword.Value == "" && len(places) > 0:
			places[len(places)-1].End = c.passed
		default:
			return nil
		}
	}
	return places
}

// bodies gives those places in the file.
func (p placed) bodies() (spans []source.Span) {
	for _, r := range p.local {
		spans = append(spans, p.piece.Span(r))
	}
	return spans
}
