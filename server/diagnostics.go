package server

import (
	"go.lsp.dev/protocol"

	"umlls/lang/source"
)

var severities = [...]protocol.DiagnosticSeverity{
	source.Error:       protocol.DiagnosticSeverityError,
	source.Warning:     protocol.DiagnosticSeverityWarning,
	source.Information: protocol.DiagnosticSeverityInformation,
}

// marks gives a diagnostic once for each place that gets a squiggle.
func marks(d source.Diagnostic) []source.Diagnostic {
	all := []source.Diagnostic{d}
	if !d.MarkRelated {
		return all
	}
	marked := map[source.Span]bool{d.Span: true}
	for _, related := range d.Related {
		if related.Blamed && related.Span.Known() && !marked[related.Span] {
			marked[related.Span] = true
			mark := d
			mark.Span = related.Span
			all = append(all, mark)
		}
	}
	return all
}

func (v view) diagnosticOf(d source.Diagnostic) protocol.Diagnostic {
	converted := protocol.Diagnostic{
		Range:           rangeOf(d.Span),
		Severity:        severities[d.Severity],
		Code:            protocol.String(d.Code),
		CodeDescription: v.descriptionOf(d.Code),
		Source:          protocol.NewOptional(name),
		Message:         protocol.String(d.Message),
	}
	for _, related := range d.Related {
		if related.Span.Known() && v.relatedPlaces {
			converted.RelatedInformation = append(converted.RelatedInformation,
				protocol.DiagnosticRelatedInformation{Location: v.locationOf(related.Span), Message: related.Message})
		}
	}
	return converted
}
