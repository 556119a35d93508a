package alf

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/notation/alf/names"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/source"
)

// Embedded is Alf that a model file holds. With neither Operation nor Class, it is an activity of its own.
type Embedded struct {
	Text *source.File
	// Operation has the text as its body: bare statements, or an activity. Parameters holds the names that bare statements
	// use, if those differ.
	Operation  *model.Operation
	Parameters []string
	// Class is shown whole by the text. The model has its structure, so only the bodies are taken.
	Class *model.Class
}

// Embed gives a model of another notation the bodies and activities that its own file holds. Call it before Lower.
func (p *Program) Embed(all []Embedded) {
	if len(all) == 0 {
		return
	}
	p.space.Adopt(p.Model)
	var activities []*names.Element
	for _, e := range all {
		piece := source.Piece{File: e.Text}
		if e.Operation != nil && !syntax.IsUnit(e.Text.Text) {
			p.embedStatements(e, piece)
			continue
		}
		tree := syntax.Placed{Tree: syntax.ParseUnit(e.Text.Text), Piece: piece}
		tree.Report(p.report)
		if len(tree.List) == 0 {
			continue
		}
		switch member := tree.List[0]; {
		case e.Operation != nil:
			p.giveBody(e.Operation, member, tree)
		case e.Class != nil && member.Namespace != nil && member.Namespace.Body != nil:
			for _, feature := range member.Namespace.Body.List {
				p.giveBody(operationFor(e.Class, feature), feature, tree)
			}
		case e.Class == nil && member.Activity != nil && member.Activity.Body != nil:
			activities = append(activities, p.space.DeclareActivity(names.Declaration{Member: member, Piece: piece}, tree))
		}
	}
	p.space.Settle()
	for _, e := range activities {
		p.lowerOperation(e)
	}
}

func (p *Program) embedStatements(e Embedded, piece source.Piece) {
	block := syntax.ParseStatements(e.Text.Text)
	tree := syntax.Placed{Tree: &syntax.Tree{Members: syntax.Members{Errors: block.Errors}}, Piece: piece}
	tree.Report(p.report)
	member := &syntax.Member{Activity: &syntax.Activity{Name: &syntax.Name{Text: e.Operation.Name}, Body: block}, At: block.At}
	p.attach(e.Operation, member, e.Parameters, tree)
}

func isBehaviour(m *syntax.Member) bool {
	return (m.Activity != nil || m.Feature != nil) && m.Block() != nil
}

func operationFor(class *model.Class, m *syntax.Member) *model.Operation {
	if !isBehaviour(m) {
		return nil
	}
	overloads := slices.DeleteFunc(slices.Clone(class.Operations), func(op *model.Operation) bool {
		return op.Name != m.Name().Text || len(op.Parameters) != len(inputsOf(m))
	})
	if len(overloads) == 0 {
		return nil
	}
	signature := signatureOf(names.Declaration{Member: m})
	return slices.MaxFunc(overloads, func(a, b *model.Operation) int { return names.Likeness(signature, a) - names.Likeness(signature, b) })
}

func inputsOf(m *syntax.Member) []string {
	return names.InputsOf(signatureOf(names.Declaration{Member: m}))
}

func (p *Program) giveBody(op *model.Operation, m *syntax.Member, tree syntax.Placed) {
	if op != nil && isBehaviour(m) {
		p.attach(op, m, inputsOf(m), tree)
	}
}

func (p *Program) attach(op *model.Operation, m *syntax.Member, parameters []string, tree syntax.Placed) {
	if p.space.GiveBody(op, names.Declaration{Member: m, Piece: tree.Piece}, parameters, tree) != nil {
		op.Notation, op.Whole = model.InAlf, tree.Piece.Span(m.At)
	}
}
