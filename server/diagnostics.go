package server

import (
	"go.lsp.dev/protocol"

	"umlls/analysis/check"
	"umlls/lang/source"
)

var severities = [...]protocol.DiagnosticSeverity{
	source.Error:       protocol.DiagnosticSeverityError,
	source.Warning:     protocol.DiagnosticSeverityWarning,
	source.Information: protocol.DiagnosticSeverityInformation,
}

// marksOf lists the places at which the editor shows an entry.
func marksOf(entry source.Entry) []source.Span {
	return append(check.Marks(entry.Diagnostic), entry.Also...)
}

// diagnosticOf puts a diagnostic at one of its marks.
func (v view) diagnosticOf(d source.Diagnostic, mark source.Span) protocol.Diagnostic {
	converted := protocol.Diagnostic{
		Range:           rangeOf(mark),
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
