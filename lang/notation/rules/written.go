package rules

import (
	"umlls/lang/notation/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// Written gives a file's tokens, and reports the syntax errors outside its expressions.
func Written(file *source.File, report *source.Report) *scan.Tokens {
	Parse(file, report)
	return ocl.Lexicon.Tokens(file.Text)
}
