package alf

import (
	"umlls/lang/notation/alf/names"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/source"
)

// ModelFile is the name in a sheet's `import` line, and its place; "" if it has none.
func ModelFile(sheet *syntax.File) (name string, at source.Span) {
	for _, tree := range sheet.Trees {
		if tree.ModelFile != nil {
			return tree.ModelFile.Text, tree.Piece.Span(tree.ModelFile.At)
		}
	}
	return "", at
}

func (p *Program) declareSheets(sheets []*syntax.File) {
	if len(sheets) == 0 {
		return
	}
	p.space.Adopt(p.Model)
	var operations []*names.Element
	for _, sheet := range sheets {
		operations = append(operations, p.declareSheet(sheet)...)
	}
	p.space.Settle()
	for _, e := range operations {
		switch p.space.ReferTwins(e); {
		case e.Written.Member == nil:
			// The model's own file has the signature.
		case e.Subunit.Member != nil:
			p.checkSubunit(e)
		case p.clashes(e):
			continue
		default:
			p.checkOperation(e)
		}
		p.lowerOperation(e)
	}
}

func (p *Program) declareSheet(sheet *syntax.File) (operations []*names.Element) {
	var imports []syntax.Placed
	var class *names.Element
	named := false
	for _, tree := range sheet.Trees {
		tree.Report(p.report)
		for _, name := range tree.Hidden {
			p.Model.Hidden[name] = true
		}
		switch {
		case tree.Context != nil:
			class, named = p.contextClass(tree, imports), true
		case tree.BrokenHeader:
			class, named = nil, true
		case tree.Imports != nil:
			imports = append(imports, tree)
		}
		for _, member := range tree.List {
			at := tree.Piece.Span(member.Name().At)
			switch {
			case member.Activity == nil:
				p.report.Errorf(at, source.Syntax, "an operation sheet holds only activities; declare %s in the model", member.Name().Text)
			case !named:
				p.report.Errorf(at, source.Syntax, "%s needs a line such as `context Menu` before it, to say whose operation it is", member.Name().Text)
			case member.Activity.Templates != nil:
				p.report.Errorf(at, source.WellFormedness, "%s is an operation, so it cannot have template parameters", member.Name().Text)
			case class != nil:
				operations = append(operations, p.space.DeclareInSheet(class, names.Declaration{Member: member, Piece: tree.Piece}, imports))
				continue
			}
			p.Model.Hidden[member.Name().Text] = true
		}
	}
	return operations
}

// contextClass finds a class by its plain name wherever it lies, as an OCL document does.
func (p *Program) contextClass(tree syntax.Placed, imports []syntax.Placed) *names.Element {
	scope := p.space.Outside(imports)
	place, wanted := names.Place{Scope: scope, Piece: tree.Piece}, names.Only("class", names.Class)
	if len(tree.Context.Segments) == 1 && len(p.space.Try(place, tree.Context, wanted)) == 0 {
		if t := p.Model.Types[tree.Context.Last().Text]; t != nil && p.space.ElementOf(t).Is(names.Class) {
			p.space.Refer(tree.Piece.Span(tree.Context.At), p.space.ElementOf(t).Element)
			return p.space.ElementOf(t).Element
		}
	}
	class := p.space.One(place, tree.Context, wanted)
	switch {
	case class.IsBroken():
	case class.InLibrary:
		p.report.Errorf(tree.Piece.Span(tree.Context.At), source.WellFormedness,
			"%s belongs to the standard library, so a sheet cannot add to it", class.Name)
	default:
		return class.Element
	}
	return nil
}
