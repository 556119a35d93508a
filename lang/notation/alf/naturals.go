package alf

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/notation/alf/names"
	"umlls/lang/source"
)

// naturals makes the constraint that the Naturals in one property or parameter are not negative. The core has only Integers.
type naturals struct {
	*Program
	truth expr.Node
	slots int
	// within lists the data types around the value at hand.
	within []*names.Element
}

// notNegative gives nil for a type that holds no Natural. read is the value, and at its declaration.
func (p *Program) notNegative(typed names.Typed, at source.Span, read expr.Expr, inputs []*model.Variable) *model.Code {
	n := &naturals{Program: p, truth: expr.Node{At: at, Of: model.Boolean}, slots: len(inputs)}
	holds := n.inAll(typed, read)
	if holds == nil {
		return nil
	}
	return &model.Code{Expr: holds, Inputs: inputs, Slots: n.slots}
}

func (n *naturals) inAll(typed names.Typed, read expr.Expr) expr.Expr {
	if typed.Many() {
		return n.inEach(typed.Of, read)
	}
	return orLacking(read, n.inOne(typed.Of, read))
}

func (n *naturals) inEach(member names.Ref, read expr.Expr) expr.Expr {
	each := &model.Variable{Named: model.Named{Name: "each", At: n.truth.At}, Type: member.InCore(), Slot: n.slots}
	n.slots++
	holds := n.inOne(member, variable(each))
	if holds == nil {
		return nil
	}
	return &expr.Loop{Node: n.truth, Kind: expr.ForAll, Source: read, Variables: []*model.Variable{each}, Body: holds}
}

func (n *naturals) inOne(of names.Ref, read expr.Expr) expr.Expr {
	switch {
	case of.InCore() == model.Integer && of.Name != "Integer" && names.Conforms(of, n.space.BuiltIn("Natural")):
		zero := &expr.Literal{Node: expr.Node{At: read.Span(), Of: model.Integer}, Value: value.Int(0)}
		return &expr.Apply{Node: n.truth, Op: expr.GreaterOrEqual, Arguments: []expr.Expr{read, zero}}
	case of.Contents() != nil:
		member, _ := names.MemberType(of)
		return n.inEach(member, read)
	case !of.Is(names.DataType, names.Signal) || slices.Contains(n.within, of.Element):
		return nil
	}
	n.within = append(n.within, of.Element)
	defer func() { n.within = n.within[:len(n.within)-1] }()
	var all expr.Expr
	for _, attribute := range of.Attributes() {
		part := partOf(of, attribute, read)
		if part == nil {
			continue
		}
		if holds := n.inAll(attribute.Type(), part); holds != nil && all != nil {
			all = &expr.Apply{Node: n.truth, Op: expr.And, Arguments: []expr.Expr{all, holds}}
		} else if holds != nil {
			all = holds
		}
	}
	return all
}

// partOf reads an attribute of a data value, or gives nil if the core does not have it.
func partOf(of, attribute names.Ref, whole expr.Expr) expr.Expr {
	at := expr.Node{At: whole.Span(), Of: attribute.Type().CoreType()}
	if _, isTuple := whole.Type().(*model.Tuple); isTuple && of.IsEntry() {
		return &expr.Part{Node: at, Source: whole, Name: names.EntryParts[attribute.Name]}
	}
	if attribute.CoreProperty == nil {
		return nil
	}
	return &expr.Attribute{Node: at, Source: whole, Property: attribute.CoreProperty}
}

// orLacking makes a condition, which may be nil, hold where a value is missing.
func orLacking(read, holds expr.Expr) expr.Expr {
	if holds == nil {
		return nil
	}
	truth := expr.Node{At: holds.Span(), Of: model.Boolean}
	lacking := &expr.Apply{Node: truth, Op: expr.IsUndefined, Arguments: []expr.Expr{read}}
	return &expr.Apply{Node: truth, Op: expr.Or, Arguments: []expr.Expr{lacking, holds}}
}

// requireNaturalAttribute adds an invariant for an attribute of a class, if it holds Naturals.
func (p *Program) requireNaturalAttribute(e *names.Element) {
	what := naturalIn(e.CoreProperty.Type)
	p.addInvariant(e.CoreProperty, e.Name+"IsNatural", what, func(read expr.Expr, inputs []*model.Variable) *model.Code {
		return p.notNegative(e.Typed(), e.At.To(e.MultiplicityAt()), read, inputs)
	})
}

// requireNaturalArgument adds a precondition for one of an operation's parameters, if it holds Naturals.
func (p *Program) requireNaturalArgument(op *model.Operation, self, parameter *model.Variable, typed names.Typed, at source.Span) {
	if code := p.notNegative(typed, at, variable(parameter), append([]*model.Variable{self}, op.Parameters...)); code != nil {
		named := model.Named{Name: parameter.Name + "IsNatural", At: parameter.At}
		implied := naturalIn(parameter.Type) + " the parameter " + parameter.Name
		op.Pre = append(op.Pre, &model.Condition{Named: named, Code: code, Implied: implied})
	}
}

// naturalIn leads up to the name of something that is a Natural, or holds some.
func naturalIn(t model.Type) string {
	if t == model.Integer {
		return "the type Natural of"
	}
	return "the type Natural within"
}
