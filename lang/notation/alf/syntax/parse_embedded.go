package syntax

import (
	"umlls/lang/scan"
	"umlls/lang/source"
)

// IsUnit tells a text that declares something from one that is only statements.
func IsUnit(text string) bool {
	tokens := tokensOf(text)
	readAnnotations(tokens)
	first := tokens.Peek().Value
	return memberWords[first] || first == "namespace" || first == "import" || first == "active"
}

// ParseStatements reads the body of an opaque behaviour, which needs no braces.
func ParseStatements(text string) *Block {
	tokens := tokensOf(text)
	block := &Block{At: source.Range{End: len(text)}}
	if err := refuseDeepNesting(*tokens); err != nil {
		block.Errors = []*scan.Error{err}
		return block
	}
	block.read(tokens)
	if !tokens.Peek().EOF() && len(block.Errors) == 0 {
		block.Errors = append(block.Errors, scan.Unexpected(*tokens.Peek(), "a statement"))
	}
	return block
}
