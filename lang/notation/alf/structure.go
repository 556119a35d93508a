package alf

import (
	"slices"
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/notation/alf/names"
	"umlls/lang/source"
)

// lowerStructure puts classifiers and their features in the core. Templates stay out, since the core has none,
// unless the model is to be run.
func (p *Program) lowerStructure(all []*names.Element) {
	elements := slices.DeleteFunc(slices.Clone(all), func(e *names.Element) bool {
		return !p.space.Running && e.InTemplate() && (e.Kind != names.Activity || e.Owner.InTemplate())
	})
	for _, e := range elements {
		p.lowerType(e)
		p.outline(e)
	}
	for _, e := range elements {
		if class := e.CoreClass(); class != nil {
			p.inherit(e, class)
		}
	}
	for _, class := range p.Model.Classes {
		class.Seal()
	}
	for _, e := range elements {
		switch {
		case e.Kind == names.Association:
			p.lowerAssociation(e)
		case e.Kind == names.Property && e.Owner.CoreClass() != nil:
			p.lowerAttribute(e)
		}
	}
	// What a type says of Naturals can lie in the attributes of any data type.
	for _, e := range elements {
		switch {
		case e.Kind == names.Property && e.CoreProperty != nil && e.Owner.Is(names.Class) && !p.space.Running:
			p.requireNaturalAttribute(e)
		case e.Kind == names.Operation || e.Kind == names.Activity && !e.IsBehaviour():
			p.lowerOperation(e)
		}
	}
	for _, class := range p.Model.Classes {
		if class.Kind == model.DataType && !p.space.Running {
			addConstructor(class)
		}
	}
}

// register makes something findable by its name with any number of its qualifiers. The first to take a name keeps it.
func register[T comparable](table map[string]T, e *names.Element, core T) {
	if e.InLibrary {
		return
	}
	var none T
	path := e.Path()
	for i := range path {
		if name := strings.Join(path[i:], "::"); table[name] == none {
			table[name] = core
		}
	}
}

func (p *Program) lowerType(e *names.Element) {
	isBuiltIn := func(a names.Ref) bool { return a.InLibrary && a.CoreType != nil && a.CoreClass() == nil }
	isPrimitive := slices.ContainsFunc(e.Ancestors(), isBuiltIn)
	switch e.Kind {
	case names.Class, names.DataType, names.Signal:
		if isPrimitive {
			register(p.Model.Types, e, names.Ref{Element: e}.InCore())
			return
		}
		kind := map[names.Kind]model.ClassKind{names.DataType: model.DataType, names.Signal: model.Signal}[e.Kind]
		class := &model.Class{Named: e.Named, Kind: kind, Abstract: e.Abstract, Incomplete: e.Hides("")}
		e.CoreType, p.Model.Classes = class, append(p.Model.Classes, class)
	case names.Enumeration:
		enum := p.enumerationOf(e)
		for _, member := range e.Members {
			member.CoreLiteral = &model.Literal{Named: member.Named, Enum: enum}
			enum.Literals = append(enum.Literals, member.CoreLiteral)
		}
	default:
		return
	}
	register(p.Model.Types, e, e.CoreType)
}

// enumerationOf gives one enumeration of the core for a whole hierarchy: a special one
// inherits the literals of the general one, and its own are values of that too.
func (p *Program) enumerationOf(e *names.Element) *model.Enum {
	if e.CoreType != nil {
		return e.CoreType.(*model.Enum)
	}
	if supers := e.Supers(); len(supers) > 0 {
		e.CoreType = p.enumerationOf(supers[0].Element)
	} else {
		enum := &model.Enum{Named: e.Named}
		e.CoreType, p.Model.Enums = enum, append(p.Model.Enums, enum)
	}
	return e.CoreType.(*model.Enum)
}

func (p *Program) inherit(e *names.Element, class *model.Class) {
	for i, super := range e.Supers() {
		// A template that stays out of the core may itself specialize a class that is in it.
		for _, ancestor := range super.Ancestors() {
			inherited := func(g model.Generalization) bool { return slices.Contains(ancestor.CoreClass().Family(), g.Class) }
			if ancestor.CoreClass() != nil && (ancestor.Element == super.Element || !slices.ContainsFunc(class.Supers, inherited)) {
				class.Inherit(ancestor.CoreClass(), e.SupersAt[i])
			}
			if super.CoreClass() != nil {
				break
			}
		}
	}
}

func property(e *names.Element) *model.Property {
	typed := e.Typed()
	e.CoreProperty = &model.Property{
		Named: e.Named, Type: typed.CoreType(), Multiplicity: typed.CoreMultiplicity(), MultiplicityAt: e.MultiplicityAt(),
		Ordered: typed.Many() && typed.Kind.Ordered(), NonUnique: typed.Many() && !typed.Kind.Unique(),
	}
	return e.CoreProperty
}

func (p *Program) lowerAttribute(e *names.Element) {
	class, attribute := e.Owner.CoreClass(), property(e)
	attribute.Owner, class.Attributes = class, append(class.Attributes, attribute)
}

// addInvariant adds one that an attribute's declaration implies. code makes it from the attribute's value, or gives nil.
// what leads up to the attribute's name in a message.
func (p *Program) addInvariant(attribute *model.Property, name, what string, code func(expr.Expr, []*model.Variable) *model.Code) {
	self := &model.Variable{Named: model.Named{Name: "self", At: attribute.At}, Type: attribute.Owner}
	read := &expr.Attribute{Node: expr.Node{At: attribute.At, Of: attribute.Type}, Source: variable(self), Property: attribute}
	if made := code(read, []*model.Variable{self}); made != nil {
		named := model.Named{Name: name, At: attribute.At}
		invariant := &model.Invariant{Named: named, Class: attribute.Owner, Code: made, Implied: what + " " + attribute.FullName()}
		p.Model.Invariants = append(p.Model.Invariants, invariant)
	}
}

// lowerAssociation leaves out one that the core cannot hold: with an end that is no class.
func (p *Program) lowerAssociation(e *names.Element) {
	ends := e.Ends()
	unfit := func(end *names.Element) bool {
		typed := end.Typed()
		return !typed.Of.Is(names.Class) || typed.Of.CoreClass() == nil
	}
	if len(ends) < 2 || !p.space.Running && slices.ContainsFunc(ends, unfit) || e.Hides("") {
		p.leaveOut(e, ends)
		return
	}
	a := &model.Association{Named: e.Named}
	if len(ends) == 2 && slices.ContainsFunc(ends, (*names.Element).IsComposite) {
		// The core has the whole first, and Alf marks the part.
		a.Kind, a.Reversed = model.Composition, ends[0].IsComposite()
		if a.Reversed {
			slices.Reverse(ends)
		}
	}
	for i, end := range ends {
		core := property(end)
		core.Association, core.Index = a, i
		if unfit(end) {
			core.Type = box(end)
		} else {
			core.Type = end.Typed().Of.CoreClass()
		}
		a.Ends = append(a.Ends, core)
	}
	a.Connect("", false)
	for _, end := range ends {
		end.CoreRole = names.RoleTo(end.CoreProperty)
	}
	e.CoreAssociation, p.Model.Associations = a, append(p.Model.Associations, a)
	register(p.Model.AssociationsByName, e, a)
}

// leaveOut says so where the analyses would otherwise pass over a multiplicity in silence.
func (p *Program) leaveOut(association *names.Element, ends []*names.Element) {
	sound, constrains := len(ends) >= 2 && !association.Hides(""), false
	for _, end := range ends {
		sound, constrains = sound && !end.Typed().Of.IsBroken(), constrains || !end.Typed().Multiplicity().Free()
	}
	if !sound {
		p.Model.Hidden[association.Name] = true
		for _, end := range ends {
			p.Model.Hidden[end.Name] = true
		}
	} else if constrains {
		p.report.Warningf(association.At, source.Unsupported,
			"the multiplicities of %s are not checked, because it has an end whose type is no plain class", association.Name)
	} else {
		p.report.Add(source.SkipPart(association.At, "the links of", association.Name, "it knows only links between objects of plain classes"))
	}
}

func (p *Program) lowerOperation(e *names.Element) {
	op := e.CoreOperation
	if op == nil {
		if op = p.newOperation(e); op == nil {
			return
		}
	}
	d := e.Definition()
	op.Notation, op.Whole = model.InAlf, d.Piece.Span(d.At)
	if e.InSheet {
		op.Notation = model.InSheet
	}
	signature := signatureOf(d)
	op.ParametersAt = d.Piece.Span(source.Range{Start: signature.Open.Pos.Offset + 1, End: signature.Close.Pos.Offset})
}

func (p *Program) newOperation(e *names.Element) *model.Operation {
	op := &model.Operation{Named: e.Named, Initialises: e.IsConstructor(), Finalises: e.IsDestructor()}
	op.Broken = e.Written.HasUnreadableSignature()
	if e.Kind == names.Activity {
		p.Model.Activities = append(p.Model.Activities, op)
	} else if owner := e.Owner.CoreClass(); owner != nil {
		op.Owner = owner
		op.Owner.Operations = append(op.Owner.Operations, op)
	} else {
		return nil
	}
	var naturals []*names.Element
	inputs := []*model.Variable{{Named: model.Named{Name: "self", At: e.At}, Type: names.Ref{Element: e.Owner}.InCore()}}
	for _, parameter := range e.Parameters {
		typed := parameter.Typed()
		op.Broken = op.Broken || typed.Of.IsBroken()
		if parameter.Direction == "out" {
			continue
		}
		inputs = append(inputs, &model.Variable{
			Named: parameter.Named, Type: typed.CoreType(), Slot: len(inputs), Multiplicity: typed.CoreMultiplicity(),
		})
		if !p.space.Running {
			naturals = append(naturals, parameter)
		}
	}
	op.Parameters = inputs[1:]
	for i, parameter := range naturals {
		p.requireNaturalArgument(op, inputs[0], op.Parameters[i], parameter.Typed(), parameter.At.To(parameter.MultiplicityAt()))
	}
	if e.Result != nil {
		op.Result, op.Broken = e.Result.Typed().CoreType(), op.Broken || e.Result.Typed().Of.IsBroken()
	}
	e.CoreOperation = op
	return op
}

// addConstructor lets the core make a data type's values, from one argument for each attribute.
func addConstructor(class *model.Class) {
	op := &model.Operation{Named: class.Named, Owner: class, Notation: model.InAlf}
	for i, attribute := range class.AllAttributes() {
		op.Parameters = append(op.Parameters, &model.Variable{
			Named: attribute.Named, Type: attribute.Type, Slot: 1 + i, Multiplicity: attribute.Multiplicity,
		})
	}
	class.Operations = append(class.Operations, op)
}

func variable(v *model.Variable) expr.Expr {
	return &expr.Var{Node: expr.Node{At: v.At, Of: v.Type}, Variable: v}
}

// box gives an association end whose values are no objects a class of objects that each hold one, so that links can reach them.
func box(end *names.Element) *model.Class {
	class := &model.Class{Named: end.Named}
	class.Seal()
	end.Boxed = &model.Property{Named: end.Named, Owner: class, Type: end.Typed().Of.InCore()}
	class.Attributes = []*model.Property{end.Boxed}
	return class
}
