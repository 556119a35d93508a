package server

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"umlls/analysis"
	"umlls/lang/source"
)

// formattedFiles keeps an editor from taking umlls for a formatter of XML or of scripts, which it also reads.
func formattedFiles() string {
	var languages, filters []string
	for _, extension := range analysis.Notations.Extensions() {
		if analysis.Formattable(extension) {
			languages = append(languages, extension[1:])
			filters = append(filters, fmt.Sprintf(`{"language":%q}`, extension[1:]))
		}
	}
	return fmt.Sprintf(`{"documentSelector":[%s,{"pattern":"**/*.{%s}"}]}`, strings.Join(filters, ","), strings.Join(languages, ","))
}

func (s *server) offerFormatting(client protocol.ClientCapabilities, offered *protocol.ServerCapabilities) {
	s.questions[protocol.MethodTextDocumentFormatting] = s.formatting
	s.questions[protocol.MethodTextDocumentRangeFormatting] = s.formatting
	s.questions[protocol.MethodTextDocumentOnTypeFormatting] = indenting
	// The `d` is that of `end`.
	offered.DocumentOnTypeFormattingProvider = protocol.DocumentOnTypeFormattingOptions{
		FirstTriggerCharacter: "\n", MoreTriggerCharacter: []string{"d"},
	}
	text := orZero(client.TextDocument)
	if orZero(orZero(text.Formatting).DynamicRegistration) {
		s.registerLater(protocol.MethodTextDocumentFormatting, formattedFiles())
	} else {
		offered.DocumentFormattingProvider = protocol.Boolean(true)
	}
	if orZero(orZero(text.RangeFormatting).DynamicRegistration) {
		s.registerLater(protocol.MethodTextDocumentRangeFormatting, formattedFiles())
	} else {
		offered.DocumentRangeFormattingProvider = protocol.Boolean(true)
	}
}

// formattingParams leaves out the editor's options, since there is one style.
type formattingParams struct {
	TextDocument struct {
		URI uri.URI `json:"uri"`
	} `json:"textDocument"`
	Range *protocol.Range `json:"range"`
}

// formatting needs only the text, so saving a file never waits for its check.
func (s *server) formatting(ctx context.Context, asked *round, raw []byte) (any, error) {
	params, err := decode[formattingParams](raw)
	if err != nil {
		return nil, err
	}
	open, found := asked.view.documents.find(params.TextDocument.URI)
	if !found || !analysis.Formattable(open.file.Path) {
		return nil, nil
	}
	edits, refusal := analysis.Format(open.file)
	if refusal != nil {
		// Editors word a failed request as a fault of the server.
		message := fmt.Sprintf("%s is not formatted: line %d: %s", open.file.Name(), refusal.Span.Line(), refusal.Message)
		return nil, s.client.ShowMessage(ctx, &protocol.ShowMessageParams{Type: protocol.MessageTypeInfo, Message: message})
	}
	if params.Range != nil {
		edits = onLinesOf(spanOf(open.file, *params.Range), edits)
	}
	return textEdits(edits), nil
}

// indenting needs only the text too. The editor drops its answer if the user has typed on.
func indenting(_ context.Context, asked *round, raw []byte) (any, error) {
	params, err := decode[protocol.DocumentOnTypeFormattingParams](raw)
	if err != nil {
		return nil, err
	}
	open, found := asked.view.documents.find(params.TextDocument.URI)
	if !found || !analysis.Formattable(open.file.Path) {
		return nil, nil
	}
	return textEdits(analysis.IndentTyped(cursorIn(open.file, params.Position), params.Ch)), nil
}

// onLinesOf keeps the edits that start on a selection's lines. One that ends at the start of a line leaves that line out.
func onLinesOf(selected source.Span, edits []source.Edit) []source.Edit {
	first, last := selected.Line(), selected.File.LineAt(max(selected.Start, selected.End-1))
	return slices.DeleteFunc(edits, func(edit source.Edit) bool { return edit.Span.Line() < first || edit.Span.Line() > last })
}
