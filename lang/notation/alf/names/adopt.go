package names

import (
	"slices"

	"umlls/lang/core/model"
)

// Adopt lets names stand for what a model has from other notations: all of a USE model, or what
// an OCL document adds to Alf's classes. Each gets an element when it is first named.
func (s *Space) Adopt(m *model.Model) {
	if s.adopted == m {
		return
	}
	s.adopted, s.wrappers = m, map[any]*Element{}
	for _, e := range s.Elements {
		if e.CoreType != nil {
			s.wrappers[e.CoreType] = e
		} else if e.CoreAssociation != nil {
			s.wrappers[e.CoreAssociation] = e
		}
	}
	for _, activity := range m.Activities {
		if activity.Notation != model.InAlf {
			s.adoptOperation(s.Root, Activity, activity)
		}
	}
}

func (s *Space) adoptNamed(name string) []Ref {
	if s.adopted == nil {
		return nil
	}
	var found []Ref
	// A unit's own elements keep Alf's rules, which may ask for an import.
	keep := func(e *Element) {
		if e.Written.Member == nil {
			found = append(found, Ref{Element: e})
		}
	}
	if t := s.adopted.Types[name]; t != nil {
		keep(s.ElementOf(t).Element)
	}
	if a := s.adopted.AssociationsByName[name]; a != nil {
		keep(s.associationOf(a))
	}
	// A class may be named like its package, and then the name means the class.
	if packages := s.adoptPackages(nil, name); len(found) == 0 && len(packages) > 0 {
		keep(packages[0])
	}
	return found
}

func (s *Space) wrap(core any, owner *Element, kind Kind, named model.Named) *Element {
	e := &Element{Named: named, Kind: kind, Owner: owner, Visibility: "public", space: s}
	e.resolved.supers, e.resolved.typed, s.wrappers[core] = true, true, e
	return e
}

// ElementOf is Alf's view of a type of the adopted model.
func (s *Space) ElementOf(t model.Type) Ref {
	switch t {
	case model.Any:
		return Ref{}
	case model.Broken:
		return Broken
	case model.Boolean, model.Integer, model.Real, model.String, model.UnlimitedNatural:
		return s.BuiltIn(t.String())
	}
	if e := s.wrappers[t]; e != nil {
		return Ref{Element: e}
	}
	e := s.wrap(t, s.Root, Foreign, model.Named{Name: t.String(), At: s.adopted.At})
	e.CoreType = t
	switch t := t.(type) {
	case *model.Class:
		e.Named, e.Abstract, e.incomplete = t.Named, t.DeclaredAbstract(), t.Incomplete
		e.Kind = map[model.ClassKind]Kind{model.PlainClass: Class, model.DataType: DataType, model.Signal: Signal}[t.Kind]
		for _, super := range t.Supers {
			e.supers = append(e.supers, s.ElementOf(super.Class))
		}
		for _, attribute := range t.Attributes {
			s.adoptFeatures(e, attribute.Name)
		}
	case *model.Enum:
		e.Named, e.Kind = t.Named, Enumeration
		for _, literal := range t.Literals {
			member := s.wrap(literal, e, Literal, literal.Named)
			member.CoreLiteral = literal
			e.add(member)
		}
	}
	return Ref{Element: e}
}

// typedOf lets any value be missing where the notation has no multiplicity to say otherwise.
func (s *Space) typedOf(t model.Type, multiplicity model.Multiplicity) Typed {
	typed := Typed{Of: s.ElementOf(model.MemberOf(t)), Upper: 1}
	if collection, many := t.(*model.Collection); many {
		typed.Upper, typed.Kind = model.Many, collection.Kind
	}
	if multiplicity != nil {
		typed.Lower = multiplicity.Lower()
	}
	return typed
}

func (s *Space) adoptFeatures(owner *Element, name string) []*Element {
	if owner.corePackage != nil {
		return s.adoptMembers(owner.corePackage, name)
	}
	class := owner.CoreClass()
	if class == nil {
		return nil
	}
	if i := slices.IndexFunc(class.Attributes, func(a *model.Property) bool { return a.Name == name }); i >= 0 {
		attribute := class.Attributes[i]
		e := s.wrap(attribute, owner, Property, attribute.Named)
		e.CoreProperty, e.typed = attribute, s.typedOf(attribute.Type, attribute.Multiplicity)
		owner.add(e)
	}
	for _, op := range class.Operations {
		if op.Name != name || op == class.Constructor() {
			continue
		}
		s.adoptOperation(owner, Operation, op)
	}
	return owner.byName[name]
}

func (s *Space) adoptOperation(owner *Element, kind Kind, op *model.Operation) {
	e := s.wrap(op, owner, kind, op.Named)
	e.CoreOperation = op
	for _, variable := range op.Parameters {
		p := s.wrap(variable, e, Parameter, variable.Named)
		p.Direction, p.typed = "in", s.typedOf(variable.Type, variable.Multiplicity)
		e.Parameters = append(e.Parameters, p)
	}
	if op.Result != nil {
		e.Result = s.wrap(&op.Result, e, Parameter, op.Named)
		e.Result.typed = s.typedOf(op.Result, nil)
	}
	owner.add(e)
}

func (s *Space) associationOf(a *model.Association) *Element {
	if e := s.wrappers[a]; e != nil {
		return e
	}
	e := s.wrap(a, s.Root, Association, a.Named)
	e.CoreAssociation = a
	for _, end := range a.Ends {
		member := s.wrap(end, e, Property, end.Named)
		member.CoreProperty = end
		member.typed = Typed{s.ElementOf(end.Type), end.Multiplicity.Lower(), end.Multiplicity.Upper(), model.KindOf(end.Ordered, !end.NonUnique)}
		member.CoreRole = RoleTo(end)
		e.add(member)
	}
	return e
}

// RoleTo is the role that leads to an end of a binary association, or nil.
func RoleTo(end *model.Property) *model.Role {
	if len(end.Association.Ends) != 2 || end.Opposite().Class() == nil {
		return nil
	}
	for _, role := range end.Opposite().Class().Roles(end.Name) {
		if role.Association == end.Association && role.To == end.Index && role.From != model.LinkObject {
			return role
		}
	}
	return nil
}

func (s *Space) adoptRoles(class *model.Class, name string) []Ref {
	roles := class.Roles(name)
	if len(roles) == 0 {
		return nil
	}
	role := roles[0]
	e := s.wrappers[role]
	if e == nil {
		e = s.wrap(role, s.associationOf(role.Association), Property, model.Named{Name: name, At: role.Symbol().Declared()})
		kind, single := role.Shape(false)
		e.CoreRole, e.typed = role, Typed{Of: s.ElementOf(role.Target()), Upper: model.Many, Kind: kind}
		if single {
			e.typed.Upper = 1
		}
		if role.From != model.LinkObject && role.To != model.LinkObject && len(role.Association.Ends) == 2 {
			e.CoreProperty = role.Association.Ends[role.To]
			e.typed.Lower = e.CoreProperty.Multiplicity.Lower()
		}
	}
	return []Ref{{Element: e}}
}
