package server

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"umlls/analysis/ide/assist"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// writer answers the requests that come while the user types, in the forms that the editor knows.
type writer struct {
	snippets, labelOffsets    bool
	itemStyle, signatureStyle markup
}

func (s *server) offerCompletion(text protocol.TextDocumentClientCapabilities, offered *protocol.ServerCapabilities) {
	item := orZero(orZero(text.Completion).CompletionItem)
	signature := orZero(orZero(text.SignatureHelp).SignatureInformation)
	w := writer{
		snippets: orZero(item.SnippetSupport), labelOffsets: orZero(orZero(signature.ParameterInformation).LabelOffsetSupport),
		itemStyle: preferredMarkup(item.DocumentationFormat), signatureStyle: preferredMarkup(signature.DocumentationFormat),
	}
	s.questions[protocol.MethodTextDocumentCompletion] = whileTyping(s.checker, completionPlace, w.complete)
	s.questions[protocol.MethodTextDocumentSignatureHelp] = whileTyping(s.checker, signaturePlace, w.signatureHelp)
	offered.CompletionProvider = &protocol.CompletionOptions{TriggerCharacters: []string{".", ">", ":", "!", "#"}}
	offered.SignatureHelpProvider = &protocol.SignatureHelpOptions{TriggerCharacters: []string{"(", ","}}
}

func completionPlace(params *protocol.CompletionParams) protocol.TextDocumentPositionParams {
	return params.TextDocumentPositionParams
}

func (w writer) complete(f findings, at source.Span, params *protocol.CompletionParams) *protocol.CompletionList {
	list := &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	if !at.Known() || params.Context.TriggerKind == protocol.CompletionTriggerKindTriggerCharacter && !invitesName(at) {
		return list
	}
	found := f.snapshot.Complete(at)
	list.IsIncomplete = found.Cut
	for i, item := range found.Items {
		offer := protocol.CompletionItem{
			Label:         item.Name,
			Kind:          kinds[item.Kind].completion,
			SortText:      protocol.NewOptional(fmt.Sprintf("%03d", i)),
			Documentation: documentation(item.Doc, w.itemStyle),
		}
		if item.Signature() != item.Name {
			offer.Detail = protocol.NewOptional(item.Signature())
		}
		edit := &protocol.TextEdit{Range: rangeOf(found.Typed), NewText: item.Written + item.Suffix}
		if !found.Called && w.snippets {
			edit.NewText, offer.InsertTextFormat = snippetOf(item), protocol.InsertTextFormatSnippet
		}
		offer.TextEdit = edit
		list.Items = append(list.Items, offer)
	}
	return list
}

// invitesName tells the signs that a name must follow from their look-alikes, such as `>` and a single `:`.
func invitesName(at source.Span) bool {
	before := at.File.Text[:at.Start]
	if word, banged := strings.CutSuffix(before, "!"); banged {
		return word != "" && scan.IsName("x"+word[len(word)-1:])
	}
	return slices.ContainsFunc([]string{".", "->", "::", "#"}, func(sign string) bool { return strings.HasSuffix(before, sign) })
}

var snippetSyntax = strings.NewReplacer(`\`, `\\`, `$`, `\$`, `}`, `\}`)

func snippetOf(item assist.Item) string {
	name := snippetSyntax.Replace(item.Written)
	switch {
	case item.Iterates && item.Callable && item.Name != "iterate":
		return name + "(${1:" + item.Variable + "} | $0)"
	case item.Iterates && !item.Callable:
		return name + " ${1:" + item.Variable + "} ($0)"
	case item.Callable && len(item.Parameters) > 0:
		return name + "($0)"
	case item.Callable:
		return name + "()"
	}
	return name + item.Suffix
}

func documentation(text string, style markup) protocol.InlayHintTooltip {
	if text == "" {
		return nil
	}
	if style.kind() == protocol.MarkupKindPlainText {
		return protocol.String(style.prose(text))
	}
	return &protocol.MarkupContent{Kind: style.kind(), Value: style.prose(text)}
}

func signaturePlace(params *protocol.SignatureHelpParams) protocol.TextDocumentPositionParams {
	return params.TextDocumentPositionParams
}

func (w writer) signatureHelp(f findings, at source.Span, _ *protocol.SignatureHelpParams) *protocol.SignatureHelp {
	overloads, argument := f.snapshot.Call(at)
	if overloads == nil {
		return nil
	}
	help := &protocol.SignatureHelp{ActiveParameter: protocol.NewNullable(uint32(argument))}
	hasRoom := func(overload source.Suggestion) bool { return len(overload.Parameters) > argument }
	help.ActiveSignature = new(uint32(max(0, slices.IndexFunc(overloads, hasRoom))))
	units := func(text string) uint32 { return uint32(len(utf16.Encode([]rune(text)))) }
	for _, item := range overloads {
		signature := protocol.SignatureInformation{Label: item.Signature(), Documentation: documentation(item.Doc, w.signatureStyle)}
		start := units(item.Name + "(")
		for _, parameter := range item.Parameters {
			var label protocol.ParameterInformationLabel = protocol.String(parameter)
			if w.labelOffsets {
				label = protocol.ParameterInformationLabelTuple{start, start + units(parameter)}
			}
			signature.Parameters = append(signature.Parameters, protocol.ParameterInformation{Label: label})
			start += units(parameter + ", ")
		}
		help.Signatures = append(help.Signatures, signature)
	}
	return help
}
