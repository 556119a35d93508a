package mavo

import (
	"umlls/lang/scan"
	"umlls/lang/source"
)

// Written gives a file's tokens. It finds no syntax error, since reading the text takes the metamodel.
func Written(file *source.File, _ *source.Report) *scan.Tokens { return lexicon.Tokens(file.Text) }
