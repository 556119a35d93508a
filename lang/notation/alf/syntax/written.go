package syntax

import (
	"umlls/lang/scan"
	"umlls/lang/source"
)

// Written gives the tokens of a unit or sheet, and reports its syntax errors.
func Written(file *source.File, report *source.Report) *scan.Tokens {
	parsed, _ := Parse(file, nil)
	for _, tree := range parsed.Trees {
		tree.Report(report)
	}
	return tokensOf(file.Text)
}

// LooksLikeComment reports whether a token is a `//@` line or a `/*@inline` statement.
func LooksLikeComment(token scan.Token) bool {
	return token.Type == annotationLine || token.Type == inlineCode
}
