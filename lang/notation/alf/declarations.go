package alf

import (
	"path"
	"slices"
	"strings"

	"umlls/lang/notation/alf/names"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/source"
)

func (p *Program) illFormed(at source.Span, format string, args ...any) {
	p.report.Errorf(at, source.WellFormedness, format, args...)
}

// checkDeclarations applies the rules that need no body.
func (p *Program) checkDeclarations(elements []*names.Element) {
	for _, e := range elements {
		if e.Kind == names.Parameter || e.Kind == names.TemplateParameter || e.Behaviour {
			continue
		}
		p.clashes(e)
		if e.Kind == names.Literal {
			continue
		}
		p.checkPlace(e)
		p.checkStereotypes(e)
		if e.Subunit.Member != nil {
			p.checkSubunit(e)
		}
		switch e.Kind {
		case names.Operation, names.Activity:
			p.checkOperation(e)
		case names.Association:
			p.checkAssociation(e)
		case names.Class:
			p.checkClass(e)
			p.checkImplemented(e)
		}
		if e.Is(names.Class, names.DataType, names.Signal, names.Enumeration) {
			p.checkInherited(e)
		}
	}
}

// clashes reports a member that cannot be told from an earlier one.
func (p *Program) clashes(e *names.Element) bool {
	for _, other := range e.Owner.Own(e.Name) {
		if other == e {
			return false
		}
		mine, theirs := names.Ref{Element: e}, names.Ref{Element: other}
		overloads := e.Kind == names.Operation && !e.InSheet && (!names.SameParameters(mine, theirs) || !names.SameResult(mine, theirs))
		mayOverload := e.Written.HasUnreadableSignature() || other.Written.HasUnreadableSignature()
		if other.Kind != e.Kind || overloads || mayOverload {
			continue
		}
		owner := e.Owner.Name
		if owner == "" {
			owner = "this model"
		}
		d := source.Errorf(e.At, source.WellFormedness, "%s already has %s `%s`", owner, e.Kind.WithArticle(), e.Name)
		p.report.Add(d.See(other.At, "the other one is declared here"))
		return true
	}
	return false
}

func (p *Program) checkPlace(e *names.Element) {
	owner, written := e.Owner, e.Written
	switch {
	case e.Is(names.Property, names.Operation, names.Reception) && owner.Kind == names.Package:
		p.illFormed(e.At, "%s can only be declared in a classifier; outside one, declare an `activity`", e.Kind.WithArticle())
	case owner.Is(names.DataType, names.Association, names.Signal) && e.Kind != names.Property:
		p.illFormed(e.At, "%s is %s, so it can only have properties", owner.Name, owner.Kind.WithArticle())
	case owner.Kind == names.DataType && owner.Has("primitive"):
		p.illFormed(e.At, "%s is marked `@primitive`, so it has no properties", owner.Name)
	case e.Kind == names.Activity && e.Has("primitive") && written.Block() != nil && len(written.Block().List) > 0:
		p.illFormed(e.At, "%s is marked `@primitive`, so its body must be empty", e.Name)
	case owner.Kind == names.Class && e.Kind == names.Package:
		p.illFormed(e.At, "a class cannot hold a package")
	case written.Receive && !e.Is(names.Signal, names.Reception):
		p.illFormed(e.At, "only a signal can be received")
	case written.Receive && !owner.Active:
		p.illFormed(e.At, "only an active class can receive a signal, and %s is none", owner.Name)
	case e.Active && e.Kind != names.Class:
		p.illFormed(e.At, "only a class can be active")
	case e.Abstract && e.Is(names.Package, names.Property, names.Enumeration, names.Activity, names.Reception):
		p.illFormed(e.At, "%s cannot be abstract", e.Kind.WithArticle())
	case e.Kind == names.Package && (e.Templates != nil || written.Namespace.Supers != nil):
		p.illFormed(e.At, "a package has no template parameters, and specializes nothing")
	case e.Kind == names.Property && written.Feature.Init != nil && owner.Kind != names.Class:
		p.illFormed(e.At, "only an attribute of a class can have an initial value")
	}
}

func (p *Program) checkStereotypes(e *names.Element) {
	for _, d := range []names.Declaration{e.Written, e.Subunit} {
		if d.Member == nil {
			continue
		}
		for _, stereotype := range d.Stereotypes {
			if len(stereotype.Path.Segments) > 0 {
				p.checkStereotype(e, stereotype.Path.Last().Name, d.Piece)
			}
		}
	}
}

var stereotypeTargets = map[string][]names.Kind{
	"Create": {names.Operation}, "Destroy": {names.Operation}, "ModelLibrary": {names.Package}, "profile": {names.Package},
	"apply": {names.Package}, "stereotype": {names.Class}, "primitive": {names.DataType, names.Activity}, "external": nil,
}

// The stereotypes of UML's standard profile that mean nothing to Alf.
var inertStereotypes = []string{
	"Auxiliary", "BuildComponent", "Call", "Derive", "Document", "Entity", "Executable", "File", "Focus", "Framework", "Implement",
	"ImplementationClass", "Instantiate", "Library", "Metaclass", "Metamodel", "Process", "Realization", "Refine", "Responsibility",
	"Script", "Send", "Service", "Source", "Specification", "Subsystem", "SystemModel", "Trace", "Type", "Utility",
}

func (p *Program) checkStereotype(e *names.Element, name syntax.Name, piece source.Piece) {
	targets, standard := stereotypeTargets[name.Text]
	if standard && targets != nil && !e.Is(targets...) {
		p.illFormed(piece.Span(name.At), "`@%s` belongs on %s, and %s is none", name.Text, targets[0].WithArticle(), e.Name)
	}
	if standard || slices.Contains(inertStereotypes, name.Text) {
		return
	}
	if p.stereotypes == nil {
		p.stereotypes = []string{"Create", "Destroy"}
		for _, declared := range p.space.Elements {
			if declared.Has("stereotype") {
				p.stereotypes = append(p.stereotypes, declared.Name)
			}
		}
	}
	if !slices.Contains(p.stereotypes, name.Text) && !p.space.Hidden(e, name.Text) {
		p.report.Unknown(piece.Span(name.At), func() []string { return p.stereotypes }, "there is no stereotype `%s`", name.Text)
	}
}

func signatureOf(d names.Declaration) *syntax.Signature {
	if d.Activity != nil {
		return d.Activity.Signature
	}
	return d.Feature.Signature
}

func (p *Program) checkOperation(e *names.Element) {
	for i, parameter := range e.Parameters {
		if j := slices.IndexFunc(e.Parameters[:i], func(other *names.Element) bool { return other.Name == parameter.Name }); j >= 0 {
			p.illFormed(parameter.At, "%s already has a parameter `%s`", e.FullName(), parameter.Name)
		}
	}
	if e.Kind != names.Operation {
		return
	}
	switch {
	case e.Abstract && e.Written.Block() != nil:
		p.illFormed(e.At, "%s is abstract, so it cannot have a body", e.FullName())
	case e.Abstract && !e.Owner.Abstract:
		p.illFormed(e.At, "%s is abstract, so %s must be abstract too", e.FullName(), e.Owner.Name)
	case e.IsConstructor() && e.IsDestructor():
		p.illFormed(e.At, "%s cannot be both a constructor and a destructor", e.FullName())
	case e.IsConstructor() && e.Result != nil:
		p.illFormed(e.Result.At, "a constructor gives the new object, so it declares no result")
	}
	for _, old := range e.Redefined() {
		p.checkRedefinition(e, old)
	}
}

func (p *Program) checkAssociation(e *names.Element) {
	ends := e.Ends()
	parts := slices.DeleteFunc(slices.Clone(ends), func(end *names.Element) bool { return !end.IsComposite() })
	switch {
	case len(ends) < 2 && !e.Hides("") && e.Definition().Namespace.Body != nil &&
		e.Definition().Namespace.Body.Hidden == nil && len(e.Supers()) == 0:
		p.illFormed(e.At, "%s needs at least two ends", e.Name)
	case len(parts) > 1 || len(parts) == 1 && len(ends) > 2:
		p.illFormed(parts[len(parts)-1].At, "only one end of an association can be marked `compose`, and only if it has two ends")
	}
}

func (p *Program) checkClass(e *names.Element) {
	if d := e.Definition().Namespace; !e.Active && (d.Behaviour != nil || d.BehaviourName != nil) {
		p.illFormed(e.At, "only an active class has a behaviour; write `active class %s`", e.Name)
	}
	for i, super := range e.Supers() {
		if super.Active && !e.Active {
			p.illFormed(e.SupersAt[i], "%s is active, so %s must be active too", super.Name, e.Name)
		}
	}
}

// checkSubunit compares a subunit with its stub.
func (p *Program) checkSubunit(e *names.Element) {
	stub, unit := e.Written, e.Subunit
	differs := ""
	switch {
	case e.Is(names.Operation, names.Activity):
		mine, theirs := signatureOf(stub), signatureOf(unit)
		if !slices.EqualFunc(mine.Parameters, theirs.Parameters, sameParameter) {
			differs = "parameters"
		} else if !sameTypeName(mine.Result, theirs.Result) {
			differs = "result"
		} else if !e.InSheet && !slices.Equal(countsIn(mine), countsIn(theirs)) {
			differs = "multiplicities"
		}
	case stub.Abstract != unit.Abstract || stub.Active != unit.Active:
		differs = "`abstract` or `active`"
	case stub.Namespace != nil && len(stub.Namespace.Templates) != len(unit.Namespace.Templates):
		differs = "template parameters"
	}
	if differs != "" {
		d := source.Errorf(unit.Piece.Span(unit.Name().At), source.WellFormedness, "%s differs from its stub in its %s", e.Name, differs)
		p.report.Add(d.See(e.At, "the stub is declared here"))
	}
}

func sameParameter(a, b *syntax.Parameter) bool {
	return a.Name.Text == b.Name.Text && a.Direction == b.Direction && sameTypeName(a.Typed, b.Typed)
}

// countsIn lists the multiplicities of the parameters and the result, each in one spelling.
func countsIn(signature *syntax.Signature) (counts []string) {
	add := func(t *syntax.Typed) {
		switch bounds := strings.Join(t.Bounds, ".."); {
		case t.Open.Value == "":
			counts = append(counts, "1..1")
		case bounds == "" || bounds == "*":
			counts = append(counts, "0..*")
		default:
			counts = append(counts, t.Bounds[0]+".."+t.Bounds[len(t.Bounds)-1])
		}
	}
	for _, parameter := range signature.Parameters {
		add(parameter.Typed)
	}
	if signature.Result != nil {
		add(signature.Result)
	}
	return counts
}

// sameTypeName ignores qualifiers, which the two units' imports may make differ.
func sameTypeName(a, b *syntax.Typed) bool {
	if a == nil || b == nil {
		return a == b
	}
	x, y := a.Type.Names(), b.Type.Names()
	return slices.Equal(x[max(0, len(x)-1):], y[max(0, len(y)-1):])
}

// reportStub reports a stub that nothing completes. An OCL document may specify an operation in place of a body.
func (p *Program) reportStub(e *names.Element) {
	op := e.CoreOperation
	specified := op != nil && (op.Query != nil || len(op.Post) > 0)
	if specified || e.Has("primitive") || e.Has("external") || p.space.Root.Hides(e.Name) || p.Model.Hides(e.Name) {
		return
	}
	if e.InSheet || e.Owner == p.space.Root {
		p.illFormed(e.At, "%s needs a body in braces", e.FullName())
		return
	}
	p.report.Errorf(e.At, source.Unresolved, "%s has no body, and no subunit gives it one; write the body here, or in the file `%s.alf`",
		e.FullName(), path.Join(e.Path()...))
}
