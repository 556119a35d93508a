package design

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/notation/metamodel"
	"umlls/lang/source"
)

// corePresenter makes the elements that a UML tool would have for a model of any other notation.
type corePresenter struct {
	*instance
	files    map[*source.File]bool
	outlines map[source.Span]*model.Outline
	root     *element
	// made is keyed by the core's packages, types, associations, properties and operations.
	made map[any]*element
}

// isBlameless reports whether an association is so plain that no built-in rule can fail for it, or for another element because of it.
func isBlameless(a *model.Association) bool {
	special := func(end *model.Property) bool {
		inverted := end.Multiplicity.Lower() > end.Multiplicity.Upper()
		return end.Owner != nil || end.Subsets != nil || end.Redefined != nil || end.Qualifiers != nil || inverted
	}
	plain := len(a.Ends) == 2 && a.Kind == model.PlainAssociation && a.Class == nil && a.Simple() && a.Subsetters == nil
	return plain && !slices.ContainsFunc(a.Ends, special)
}

// presentCore leaves out, if sparing, the invariants and the blameless associations, which are nearly all of a large model.
func presentCore(uml *metamodel.UML, m *model.Model, files []*source.File, sparing bool) *instance {
	p := &corePresenter{instance: newInstance(uml), files: map[*source.File]bool{}, outlines: m.Outlines, made: map[any]*element{}}
	for _, file := range files {
		p.files[file] = true
	}
	if len(m.Packages) == 0 {
		p.root = p.add(uml.Class("Model"), m.At, checked)
		// Alf has no name for the model around its outermost units.
		if m.Outlines == nil {
			p.set(p.root, "name", value.String(m.Name), m.At)
		}
	}
	p.types(m)
	for _, class := range m.Classes {
		p.class(class)
	}
	associations := m.Associations
	invariants := m.Invariants
	if sparing {
		associations = slices.DeleteFunc(slices.Clone(associations), isBlameless)
		invariants = nil
	}
	for _, association := range associations {
		p.association(association)
	}
	for _, association := range associations {
		for _, end := range association.Ends {
			p.refinements(end)
		}
	}
	for _, invariant := range invariants {
		if owner := p.made[invariant.Class]; owner != nil {
			p.link(p.constraint(owner, invariant.Named, invariant.Code), "constrainedElement", owner, invariant.At)
		}
	}
	for _, activity := range m.Activities {
		p.parameters(p.packaged(nil, "Activity", activity.Named), activity)
	}
	return p.finish()
}

// part adds an element. Its owner is nil for an outermost one.
func (p *corePresenter) part(owner *element, feature, metaclass string, named model.Named) *element {
	e := p.add(p.uml.Class(metaclass), named.At, checked)
	if !p.files[e.at.File] {
		e.standing = borrowed
	}
	if named.Name != "" {
		p.set(e, "name", value.String(named.Name), named.At)
	}
	if outline := p.outlines[named.At]; outline != nil && outline.Name == named.Name {
		p.literal(e, "visibility", outline.Visibility)
		if metaclass == "Operation" {
			p.flag(e, "isAbstract", outline.Abstract)
		}
	}
	if owner != nil {
		p.own(owner, feature, e)
	}
	return e
}

func (p *corePresenter) flag(e *element, feature string, isSet bool) {
	if isSet {
		p.set(e, feature, value.True, e.at)
	}
}

func (p *corePresenter) literal(e *element, feature, name string) {
	v, _ := p.feature(e.class, feature).Parse(name)
	p.set(e, feature, v, e.at)
}

func (p *corePresenter) packaged(pkg *model.Package, metaclass string, named model.Named) *element {
	owner := p.made[pkg]
	if owner == nil {
		owner = p.around(p.outlines[named.At])
	}
	return p.part(owner, "packagedElement", metaclass, named)
}

// around gives the nearest package that an outline lies in.
func (p *corePresenter) around(outline *model.Outline) *element {
	switch {
	case outline == nil || outline.Owner == nil:
		return p.root
	case !outline.Owner.IsPackage:
		return p.around(outline.Owner)
	case p.made[outline.Owner] == nil:
		p.made[outline.Owner] = p.packaged(nil, "Package", outline.Owner.Named)
	}
	return p.made[outline.Owner]
}

func (p *corePresenter) types(m *model.Model) {
	for _, pkg := range m.Packages {
		p.made[pkg] = p.packaged(pkg.Parent, "Package", pkg.Named)
		if pkg.URI != "" {
			p.set(p.made[pkg], "URI", value.String(pkg.URI), pkg.At)
		}
	}
	for _, enum := range m.Enums {
		p.made[enum] = p.packaged(enum.Package, "Enumeration", enum.Named)
		for _, literal := range enum.Literals {
			p.part(p.made[enum], "ownedLiteral", "EnumerationLiteral", literal.Named)
		}
	}
	for _, class := range m.Classes {
		metaclass := [...]string{model.PlainClass: "Class", model.DataType: "DataType", model.Signal: "Signal"}[class.Kind]
		if class.Association != nil {
			metaclass = "AssociationClass"
		}
		p.made[class] = p.packaged(class.Package, metaclass, class.Named)
	}
}

// typeOf gives the element of a type, or of its members.
func (p *corePresenter) typeOf(t model.Type) *element {
	for model.IsCollection(t) {
		t = model.MemberOf(t)
	}
	if p.made[t] != nil {
		return p.made[t]
	}
	switch t.(type) {
	case *model.Primitive, *model.Tuple:
		if t != model.Broken {
			return p.primitive(t.String())
		}
	}
	p.made[t] = p.add(p.uml.Class("Classifier"), source.Span{}, unknown)
	p.made[t].name = t.String()
	return p.made[t]
}

func (p *corePresenter) class(class *model.Class) {
	e := p.made[class]
	e.partial = class.Incomplete
	p.flag(e, "isAbstract", class.DeclaredAbstract())
	for _, super := range class.Supers {
		p.link(p.part(e, "generalization", "Generalization", model.Named{At: super.At}), "general", p.typeOf(super.Class), super.At)
	}
	for _, attribute := range class.Attributes {
		// What a document defines is a helper for constraints, and no part of the design.
		if at := attribute.At.Outer(); p.files[at.File] || at.File == e.at.File {
			p.property(e, "ownedAttribute", attribute)
		}
	}
	for _, op := range class.Operations {
		if op.Notation != model.InOCL || op.At.Outer().File == e.at.File {
			p.operation(e, op)
		}
	}
	for _, machine := range class.Machines {
		p.machine(e, machine)
	}
}

func (p *corePresenter) property(owner *element, feature string, property *model.Property) *element {
	named := property.Named
	if property.Implicit {
		named.Name = ""
	}
	e := p.part(owner, feature, "Property", named)
	p.made[property] = e
	at := property.MultiplicityAt
	if !at.Known() {
		at = e.at
	}
	p.typed(e, property.Type, property.Multiplicity, at)
	p.flag(e, "isOrdered", property.Ordered)
	if property.NonUnique {
		p.set(e, "isUnique", value.False, e.at)
	}
	p.flag(e, "isDerived", property.Derive != nil || property.Union)
	p.flag(e, "isDerivedUnion", property.Union)
	if property.Init != nil {
		p.expression(e, "defaultValue", property.Init)
	}
	for _, key := range property.Qualifiers {
		p.typed(p.part(e, "qualifier", "Property", key.Named), key.Type, key.Multiplicity, key.At)
	}
	return e
}

// typed gives an element its type and multiplicity. Where the notation has no multiplicities, any value may be missing.
func (p *corePresenter) typed(e *element, t model.Type, count model.Multiplicity, at source.Span) {
	p.link(e, "type", p.typeOf(t), e.at)
	_, isPrimitive := model.MemberOf(t).(*model.Primitive)
	e.roughlyTyped = isPrimitive && p.root == nil
	lower, upper := 0, 1
	if of, several := t.(*model.Collection); several {
		upper = model.Many
		p.flag(e, "isOrdered", of.Kind.Ordered())
		p.set(e, "isUnique", value.Bool(of.Kind.Unique()), e.at)
	}
	// A single value that is itself a collection still holds many of the member type.
	if count != nil && (upper == 1 || count.Upper() > 1) {
		lower, upper = count.Lower(), count.Upper()
	}
	p.set(e, "lower", value.Int(lower), at)
	p.set(e, "upper", value.Int(upper), at)
	if upper == model.Many {
		p.set(e, "upper", value.Unlimited{}, at)
	}
}

func (p *corePresenter) association(a *model.Association) {
	e := p.made[a.Class]
	if e == nil {
		named := a.Named
		// References that classes own have no association of their own in the text, and so no name for it.
		if slices.ContainsFunc(a.Ends, func(end *model.Property) bool { return end.Owner != nil }) {
			named.Name = ""
		}
		e = p.packaged(a.Ends[0].Class().Package, "Association", named)
	}
	p.flag(e, "isDerived", a.Computed())
	for i, end := range a.Ends {
		var made *element
		if owner := p.made[end.Owner]; owner != nil {
			made = p.property(owner, "ownedAttribute", end)
		} else {
			made = p.property(e, "ownedEnd", end)
			if !end.Implicit {
				p.link(e, "navigableOwnedEnd", made, made.at)
			}
		}
		p.link(e, "memberEnd", made, made.at)
		// UML marks the end that leads to the parts.
		if i == 1 && a.Kind != model.PlainAssociation {
			literals := map[model.AssociationKind]string{model.Aggregation: "shared", model.Composition: "composite"}
			p.literal(made, "aggregation", literals[a.Kind])
		}
	}
}

func (p *corePresenter) refinements(end *model.Property) {
	refer := func(feature string, others []*model.Property) {
		for _, other := range others {
			if p.made[other] != nil {
				p.link(p.made[end], feature, p.made[other], end.At)
			}
		}
	}
	refer("subsettedProperty", end.Subsets)
	refer("redefinedProperty", end.Redefined)
}

func (p *corePresenter) operation(owner *element, op *model.Operation) {
	e := p.part(owner, "ownedOperation", "Operation", op.Named)
	p.made[op] = e
	e.partial = op.Broken
	p.flag(e, "isQuery", op.Query != nil)
	p.parameters(e, op)
	for _, condition := range op.Pre {
		p.link(e, "precondition", p.constraint(e, condition.Named, condition.Code), condition.At)
	}
	for _, condition := range op.Post {
		p.link(e, "postcondition", p.constraint(e, condition.Named, condition.Code), condition.At)
	}
	if op.Query != nil {
		p.link(e, "bodyCondition", p.constraint(e, model.Named{At: op.At}, op.Query), op.At)
	}
}

func (p *corePresenter) parameters(owner *element, op *model.Operation) {
	for _, parameter := range op.Parameters {
		p.typed(p.part(owner, "ownedParameter", "Parameter", parameter.Named), parameter.Type, parameter.Multiplicity, parameter.At)
	}
	if op.Result != nil {
		result := p.part(owner, "ownedParameter", "Parameter", model.Named{At: op.At})
		p.literal(result, "direction", "return")
		p.typed(result, op.Result, nil, op.At)
	}
}

func (p *corePresenter) constraint(owner *element, named model.Named, code *model.Code) *element {
	e := p.part(owner, "ownedRule", "Constraint", named)
	p.expression(e, "specification", code)
	return e
}

func (p *corePresenter) expression(owner *element, feature string, code *model.Code) {
	if code.Expr == nil {
		return
	}
	at := code.Expr.Span()
	e := p.part(owner, feature, "OpaqueExpression", model.Named{At: at})
	p.set(e, "body", value.String(at.Text()), at)
	p.set(e, "language", value.String("OCL"), at)
}

func (p *corePresenter) machine(owner *element, machine *model.Machine) {
	region := p.part(p.part(owner, "ownedBehavior", "ProtocolStateMachine", machine.Named), "region", "Region", model.Named{At: machine.At})
	for _, s := range machine.States {
		switch {
		case s.Initial:
			p.made[s] = p.part(region, "subvertex", "Pseudostate", s.Named)
		case s.Final:
			p.made[s] = p.part(region, "subvertex", "FinalState", s.Named)
		default:
			p.made[s] = p.part(region, "subvertex", "State", s.Named)
		}
		if s.Invariant != nil {
			p.link(p.made[s], "stateInvariant", p.constraint(p.made[s], model.Named{At: s.At}, s.Invariant), s.At)
		}
	}
	for _, t := range machine.Transitions {
		here := model.Named{At: t.At}
		e := p.part(region, "transition", "ProtocolTransition", here)
		p.link(e, "source", p.made[t.From], t.At)
		p.link(e, "target", p.made[t.To], t.At)
		if t.Guard != nil {
			p.link(e, "preCondition", p.constraint(e, here, t.Guard), t.At)
		}
		if t.Post != nil {
			p.link(e, "postCondition", p.constraint(e, here, t.Post), t.At)
		}
		if t.Operation != nil {
			event := p.packaged(nil, "CallEvent", here)
			p.link(p.part(e, "trigger", "Trigger", here), "event", event, t.At)
			if called := p.made[t.Operation]; called != nil {
				p.link(event, "operation", called, t.At)
			}
		}
	}
}
