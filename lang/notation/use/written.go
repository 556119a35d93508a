package use

import (
	"umlls/lang/scan"
	"umlls/lang/source"
)

// Written gives the tokens of a model, annotations included, and reports its syntax errors. It resolves no name.
func Written(file *source.File, report *source.Report) *scan.Tokens {
	starts := append(DeclarationStarts(file.Text), len(file.Text))
	for i, start := range starts[:len(starts)-1] {
		for _, err := range parseDeclaration(file.Text[start:starts[i+1]]).errors {
			report.Add(err.Diagnostic(source.Piece{File: file, Offset: start}))
		}
	}
	return lexicon.Tokens(file.Text)
}

// DeclarationStarts gives the offset of each top-level declaration. The first is always 0.
func DeclarationStarts(text string) []int {
	starts := split(text)
	return starts[:len(starts)-1]
}
