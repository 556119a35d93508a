package server

import (
	"strings"

	"go.lsp.dev/protocol"

	"umlls/analysis/ide"
	"umlls/analysis/ide/index"
	"umlls/lang/source"
)

// kinds says how the protocol shows each kind of name. Symbols and completions keep to the kinds that every editor knows.
var kinds = [...]struct {
	symbol     protocol.SymbolKind
	completion protocol.CompletionItemKind
	token      protocol.SemanticTokenTypes
}{
	source.KindPackage:      {protocol.SymbolKindPackage, protocol.CompletionItemKindModule, protocol.SemanticTokenTypesNamespace},
	source.KindClass:        {protocol.SymbolKindClass, protocol.CompletionItemKindClass, protocol.SemanticTokenTypesClass},
	source.KindDataType:     {protocol.SymbolKindClass, protocol.CompletionItemKindClass, protocol.SemanticTokenTypesStruct},
	source.KindEnum:         {protocol.SymbolKindEnum, protocol.CompletionItemKindEnum, protocol.SemanticTokenTypesEnum},
	source.KindLiteral:      {protocol.SymbolKindConstant, protocol.CompletionItemKindValue, protocol.SemanticTokenTypesEnumMember},
	source.KindAssociation:  {protocol.SymbolKindInterface, protocol.CompletionItemKindInterface, protocol.SemanticTokenTypesInterface},
	source.KindAttribute:    {protocol.SymbolKindField, protocol.CompletionItemKindField, protocol.SemanticTokenTypesProperty},
	source.KindRole:         {protocol.SymbolKindProperty, protocol.CompletionItemKindProperty, protocol.SemanticTokenTypesProperty},
	source.KindOperation:    {protocol.SymbolKindMethod, protocol.CompletionItemKindMethod, protocol.SemanticTokenTypesMethod},
	source.KindConstraint:   {protocol.SymbolKindBoolean, protocol.CompletionItemKindValue, protocol.SemanticTokenTypesFunction},
	source.KindState:        {protocol.SymbolKindConstant, protocol.CompletionItemKindValue, protocol.SemanticTokenTypesEnumMember},
	source.KindRule:         {protocol.SymbolKindFunction, protocol.CompletionItemKindFunction, protocol.SemanticTokenTypesFunction},
	source.KindPartialModel: {protocol.SymbolKindModule, protocol.CompletionItemKindModule, protocol.SemanticTokenTypesNamespace},
	source.KindObject:       {protocol.SymbolKindVariable, protocol.CompletionItemKindVariable, protocol.SemanticTokenTypesVariable},
	source.KindVariable:     {protocol.SymbolKindVariable, protocol.CompletionItemKindVariable, protocol.SemanticTokenTypesVariable},
	source.KindKeyword:      {protocol.SymbolKindConstant, protocol.CompletionItemKindKeyword, protocol.SemanticTokenTypesKeyword},
}

// detailOf is what a signature says after the name.
func detailOf(e index.Entity) *string {
	line, _, _ := strings.Cut(e.Symbol.Signature(), "\n")
	_, rest, _ := strings.Cut(line, e.FullName())
	if e.Kind == source.KindConstraint || e.Kind == source.KindEnum {
		return nil
	}
	return new(source.Shorten(strings.TrimLeft(rest, " :"), 80))
}

func nestedSymbols(f findings, params *protocol.DocumentSymbolParams) []protocol.DocumentSymbol {
	return symbolTree(f.snapshot.Outline(f.fileAt(params.TextDocument.URI)), true)
}

func symbolTree(headings []*ide.Heading, outermost bool) []protocol.DocumentSymbol {
	symbols := make([]protocol.DocumentSymbol, len(headings))
	for i, h := range headings {
		symbols[i] = protocol.DocumentSymbol{
			Name: h.Name, Detail: detailOf(h.Entity), Kind: kinds[h.Kind].symbol,
			Range: rangeOf(h.Whole), SelectionRange: rangeOf(h.Span), Children: symbolTree(h.Within, false),
		}
		if outermost {
			symbols[i].Name = h.FullName()
		}
	}
	return symbols
}

// flatSymbols serves an editor that cannot show a tree.
func flatSymbols(f findings, params *protocol.DocumentSymbolParams) []protocol.SymbolInformation {
	symbols := []protocol.SymbolInformation{}
	var add func([]*ide.Heading)
	add = func(headings []*ide.Heading) {
		for _, h := range headings {
			symbols = append(symbols, f.symbolOf(h.Entity, h.Whole))
			add(h.Within)
		}
	}
	add(f.snapshot.Outline(f.fileAt(params.TextDocument.URI)))
	return symbols
}

func (f findings) symbolOf(e index.Entity, at source.Span) protocol.SymbolInformation {
	symbol := protocol.SymbolInformation{Location: f.locationOf(at)}
	symbol.Name, symbol.Kind = e.Name, kinds[e.Kind].symbol
	if owner, owned := strings.CutSuffix(e.FullName(), "::"+e.Name); owned {
		symbol.ContainerName = &owner
	}
	return symbol
}

const maxFoundSymbols = 500

func workspaceSymbols(f findings, params *protocol.WorkspaceSymbolParams) []protocol.SymbolInformation {
	symbols := []protocol.SymbolInformation{}
	for _, found := range f.snapshot.Search(params.Query, maxFoundSymbols) {
		symbols = append(symbols, f.symbolOf(found.Entity, found.Span))
	}
	return symbols
}

func folds(f findings, params *protocol.FoldingRangeParams) []protocol.FoldingRange {
	ranges := []protocol.FoldingRange{}
	for _, fold := range f.snapshot.Folds(f.fileAt(params.TextDocument.URI)) {
		lines := protocol.FoldingRange{StartLine: uint32(fold.First - 1), EndLine: uint32(fold.Last - 1)}
		if fold.Comment {
			lines.Kind = protocol.FoldingRangeKindComment
		}
		ranges = append(ranges, lines)
	}
	return ranges
}

func prepareHierarchy(f findings, params *protocol.TypeHierarchyPrepareParams) []protocol.TypeHierarchyItem {
	use, found := f.snapshot.Index().At(f.cursorAt(params.TextDocumentPositionParams))
	if !found || use.Kind != source.KindClass && use.Kind != source.KindDataType || !f.snapshot.Opens(use.Declared) {
		return nil
	}
	return f.hierarchyItems(use.Entity)
}

func supertypes(f findings, params *protocol.TypeHierarchySupertypesParams) []protocol.TypeHierarchyItem {
	return f.relatives(params.Item, true)
}

func subtypes(f findings, params *protocol.TypeHierarchySubtypesParams) []protocol.TypeHierarchyItem {
	return f.relatives(params.Item, false)
}

func (f findings) relatives(item protocol.TypeHierarchyItem, upwards bool) []protocol.TypeHierarchyItem {
	at := protocol.TextDocumentPositionParams{
		TextDocument: protocol.TextDocumentIdentifier{URI: item.URI}, Position: item.SelectionRange.Start,
	}
	return f.hierarchyItems(f.snapshot.Relatives(f.cursorAt(at), upwards)...)
}

func (f findings) hierarchyItems(classes ...index.Entity) []protocol.TypeHierarchyItem {
	items := make([]protocol.TypeHierarchyItem, len(classes))
	for i, class := range classes {
		at := f.locationOf(class.Declared)
		items[i] = protocol.TypeHierarchyItem{
			Name: class.Name, Kind: kinds[class.Kind].symbol, Detail: new(class.Declared.File.Name()),
			URI: at.URI, Range: at.Range, SelectionRange: at.Range,
		}
	}
	return items
}
