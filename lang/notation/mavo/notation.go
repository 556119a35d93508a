package mavo

import (
	"umlls/lang/core/model"
	"umlls/lang/notation"
	"umlls/lang/notation/metamodel"
	"umlls/lang/source"
	"umlls/lang/syntax/format"
)

// Notation is that of `.mavo` files. The Syntax of their subjects is a *File.
var Notation = &notation.Notation{
	Extensions: []string{".mavo"},
	Load:       load,
	Sketch:     shape,
	Completer:  completer,
	Formatter:  &format.Formatter{Read: Written, Layout: format.PartialModels},
}

func load(h notation.Host, files []*source.File) notation.Subject {
	p := &notation.PartialModels{Loaded: notation.NewLoaded(h, files[0])}
	importer := func(uri string, at source.Span) *model.Model {
		if metamodel.IsURI(uri) {
			// Only the part of UML that the file names.
			return metamodel.New().Linked(Words(p.File), false)
		}
		imported := p.Import(h, uri, at, "")
		if imported == nil {
			return nil
		}
		p.Dialect = imported.Notation.Dialect
		return imported.Model
	}
	return Read(p.File, importer, &p.Report).fill(p)
}

func (f *File) fill(p *notation.PartialModels) *notation.PartialModels {
	p.Metamodel = f.Metamodel
	p.Models = f.Models
	p.Refinements = f.Refinements
	p.Rules = f.Rules
	p.Writer = f
	p.Syntax = f
	return p
}

// Widened prepares a file for a question. One that is on UML's own metamodel is read again, with all metaclasses
// and with the features that the question names.
func Widened(p *notation.PartialModels, question *source.File) *notation.PartialModels {
	if len(p.Uses) > 0 {
		return p
	}
	words := Words(question)
	for word := range Words(p.File) {
		words[word] = true
	}
	linked := metamodel.New().Linked(words, true)
	return Read(p.File, func(string, source.Span) *model.Model { return linked }, &source.Report{}).fill(new(*p))
}
