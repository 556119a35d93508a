package names

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/notation/alf/syntax"
)

// GiveBody completes an operation of the adopted model with a body from that model's own file.
// parameters holds the names by which the body knows them. It gives nil if the operation has a body already.
func (s *Space) GiveBody(op *model.Operation, written Declaration, parameters []string, tree syntax.Placed) *Element {
	owner := s.Root
	if op.Owner != nil {
		owner = s.ElementOf(op.Owner).Element
	}
	own := owner.Own(op.Name)
	i := slices.IndexFunc(own, func(e *Element) bool { return e.CoreOperation == op })
	if i < 0 || own[i].Subunit.Member != nil {
		return nil
	}
	own[i].addImports(tree)
	return s.complete(own[i], written, parameters)
}

// awaitsBody reports whether the element is an operation that an Ecore or UML file only declares.
func (e *Element) awaitsBody() bool {
	return e.isAdopted() && e.CoreOperation.Notation == model.InOCL && e.Subunit.Member == nil
}

// InputsOf lists the names of the parameters that the core has: all but the `out` ones.
func InputsOf(signature *syntax.Signature) []string {
	var inputs []string
	for _, parameter := range signature.Parameters {
		if parameter.Direction != "out" {
			inputs = append(inputs, parameter.Name.Text)
		}
	}
	return inputs
}

// Likeness counts the inputs of a signature that are written with the types that an operation, which may be nil, has for them.
// It tells which of several overloads a body is for.
func Likeness(signature *syntax.Signature, op *model.Operation) (count int) {
	inputs := slices.DeleteFunc(slices.Clone(signature.Parameters), func(p *syntax.Parameter) bool { return p.Direction == "out" })
	if op == nil || len(op.Parameters) != len(inputs) {
		return 0
	}
	for i, input := range inputs {
		written := input.Typed.Type
		if len(written.Segments) > 0 && written.Last().Text == model.MemberOf(op.Parameters[i].Type).String() {
			count++
		}
	}
	return count
}

func (s *Space) complete(e *Element, written Declaration, parameters []string) *Element {
	if len(parameters) == len(e.Parameters) {
		for i, name := range parameters {
			e.Parameters[i].Name = name
		}
	}
	e.Subunit, e.InSheet, s.Elements = written, true, append(s.Elements, e)
	return e
}

// DeclareActivity adds an activity that the adopted model holds as text, outside any class.
func (s *Space) DeclareActivity(written Declaration, tree syntax.Placed) *Element {
	e := s.Declare(s.Root, written)
	e.addImports(tree)
	return e
}

// adoptPackages finds the adopted model's packages of a name: those in a parent or, with none, wherever they lie.
func (s *Space) adoptPackages(parent *model.Package, name string) []*Element {
	var found []*Element
	for _, p := range s.adopted.Packages {
		if p.Name != name || parent != nil && p.Parent != parent {
			continue
		}
		if s.wrappers[p] == nil {
			s.wrap(p, s.Root, Package, p.Named).corePackage = p
		}
		found = append(found, s.wrappers[p])
	}
	return found
}

// adoptMembers finds what a package of the adopted model has under a name.
func (s *Space) adoptMembers(p *model.Package, name string) []*Element {
	found := s.adoptPackages(p, name)
	if t := s.adopted.Types[p.QualifiedName()+"::"+name]; t != nil && s.ElementOf(t).Element != nil {
		found = append(found, s.ElementOf(t).Element)
	}
	if a := s.adopted.AssociationsByName[name]; a != nil && a.Class == nil {
		found = append(found, s.associationOf(a))
	}
	// Activities are declared outermost, whichever package their text names.
	return append(found, s.Root.byName[name]...)
}
