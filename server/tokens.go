package server

import (
	"slices"

	"go.lsp.dev/protocol"

	"umlls/lang/core/model"
	"umlls/lang/source"
)

// The modifiers of a semantic token, as bits in the order of the legend.
const (
	declaring = 1 << iota
	abstract
	readOnly
)

func tokenLegend() protocol.SemanticTokensLegend {
	legend := protocol.SemanticTokensLegend{TokenModifiers: []string{"declaration", "abstract", "readonly"}}
	for _, kind := range kinds {
		if !slices.Contains(legend.TokenTypes, string(kind.token)) {
			legend.TokenTypes = append(legend.TokenTypes, string(kind.token))
		}
	}
	return legend
}

func allTokens(f findings, params *protocol.SemanticTokensParams) *protocol.SemanticTokens {
	file := f.fileAt(params.TextDocument.URI)
	if file == nil {
		return nil
	}
	return f.tokens(file.Span(0, len(file.Text)))
}

func someTokens(f findings, params *protocol.SemanticTokensRangeParams) *protocol.SemanticTokens {
	file := f.fileAt(params.TextDocument.URI)
	if file == nil {
		return nil
	}
	return f.tokens(spanOf(file, params.Range))
}

// tokens colours names by what they stand for. Keywords and literals are left to the editor's grammar.
func (f findings) tokens(within source.Span) *protocol.SemanticTokens {
	types, data := tokenLegend().TokenTypes, []uint32{}
	var last protocol.Position
	for _, name := range f.snapshot.Names(within) {
		at := rangeOf(name.Span)
		if at.Start.Line != last.Line {
			last.Character = 0
		}
		var modifiers uint32
		if name.Span.End == name.Declared.End && name.Span.File == name.Declared.File {
			modifiers |= declaring
		}
		switch core := name.Core.(type) {
		case *model.Class:
			if core.DeclaredAbstract() {
				modifiers |= abstract
			}
		case *model.Property:
			if core.Derive != nil {
				modifiers |= readOnly
			}
		}
		kind := uint32(slices.Index(types, string(kinds[name.Kind].token)))
		data = append(data, at.Start.Line-last.Line, at.Start.Character-last.Character, at.End.Character-at.Start.Character, kind, modifiers)
		last = at.Start
	}
	return &protocol.SemanticTokens{Data: data}
}
