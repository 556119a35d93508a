package document

import (
	"umlls/lang/scan"
	"umlls/lang/source"
)

// Written gives a document's tokens, in which a word that starts a line or clause is a keyword, and reports its syntax errors.
func Written(file *source.File, report *source.Report) *scan.Tokens {
	Parse(file).Report(report)
	return tokensOf(file)
}
