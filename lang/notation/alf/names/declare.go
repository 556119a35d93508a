package names

import (
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/source"
)

// Space holds the elements of one model.
type Space struct {
	Report *source.Report
	// Running says that the model is to be run, and not analysed.
	Running bool
	// Root owns the outermost units.
	Root *Element
	// Elements lists all that the model's own text declares, each after its owner.
	Elements []*Element

	library  *Element
	builtIn  map[string]Ref
	ends     map[string][]*Element
	subunits map[string][]syntax.Placed

	// adopted is the model whose classes and features are found when no unit has the name.
	adopted  *model.Model
	wrappers map[any]*Element

	quiet              bool
	resolving, settled int
}

// Key joins the parts of a qualified name so that no two names give one key.
func Key(path []string) string { return strings.Join(path, "\x00") }

// UnitPath is the qualified name that a unit declares, or nil.
func UnitPath(unit *syntax.Tree) []string {
	switch {
	case len(unit.List) == 0:
		return nil
	case unit.Namespace == nil:
		return []string{unit.List[0].Name().Text}
	}
	return append(unit.Namespace.Names(), unit.List[0].Name().Text)
}

// NewSpace declares the elements of some units.
func NewSpace(units []syntax.Placed, report *source.Report) *Space {
	s := &Space{Report: report, builtIn: map[string]Ref{}, ends: map[string][]*Element{}, subunits: map[string][]syntax.Placed{}}
	s.Root = &Element{space: s}
	s.library = &Element{space: s, InLibrary: true, pending: s.readLibrary}
	for _, unit := range units {
		s.Root.Hide(unit.Hidden...)
		if unit.BrokenHeader && len(unit.List) == 0 {
			s.Root.Hide("*")
		}
		key := Key(UnitPath(unit.Tree))
		if unit.Namespace != nil && len(unit.List) > 0 {
			s.subunits[key] = append(s.subunits[key], unit)
		}
	}
	for _, unit := range units {
		if unit.Namespace == nil && len(unit.List) > 0 {
			s.Declare(s.Root, Declaration{unit.List[0], unit.Piece}).enter(unit)
		}
	}
	for _, unit := range units {
		if key := Key(UnitPath(unit.Tree)); slices.Contains(s.subunits[key], unit) {
			s.declareStray(unit)
		}
	}
	return s
}

// enter gives an element the imports of the unit that defines it.
func (e *Element) enter(unit syntax.Placed) {
	e.addImports(unit)
	if unit.BrokenHeader {
		e.Hide("*")
	}
}

// declareStray reports a subunit that no stub asks for, and declares it so that its own errors are found too.
func (s *Space) declareStray(unit syntax.Placed) {
	written := Declaration{unit.List[0], unit.Piece}
	scope := &Element{space: s, Owner: s.Root, Named: model.Named{Name: unit.Namespace.Last().Text}}
	scope.Hide("*")
	if owner := s.One(Place{s.Root, unit.Piece}, unit.Namespace, Namespaces); !owner.IsBroken() && !owner.Hides(written.Name().Text) {
		name := written.Name()
		d := source.Errorf(unit.Piece.Span(name.At), source.WellFormedness,
			"%s has no stub for `%s`, so this unit cannot be a part of it", owner.Name, name.Text)
		if others := owner.Own(name.Text); len(others) > 0 && !others[0].InLibrary && others[0].Subunit.Member != nil {
			d.Message = "another unit already completes the stub for " + name.Text + " in " + owner.Name
			d = d.See(others[0].Subunit.Piece.Span(others[0].Subunit.Name().At), "the other one is declared here")
		}
		s.Report.Add(d)
	}
	s.Declare(scope, written).enter(unit)
}

// KindOf is the kind of element that a member declares.
func KindOf(m *syntax.Member) Kind {
	switch {
	case m.Enum != nil:
		return Enumeration
	case m.Activity != nil:
		return Activity
	case m.Namespace != nil:
		return map[string]Kind{"package": Package, "class": Class, "datatype": DataType,
			"assoc": Association, "signal": Signal}[m.Namespace.Keyword]
	case m.Feature.Typed != nil:
		return Property
	case m.Feature.Signature != nil:
		return Operation
	}
	return Reception
}

func (s *Space) newElement(owner *Element, kind Kind, name syntax.Name, written Declaration) *Element {
	e := &Element{
		Named: model.Named{Name: name.Text, At: written.Piece.Span(name.At)}, Kind: kind, Owner: owner, Visibility: "public",
		Written: written, InLibrary: owner.InLibrary, space: s,
	}
	if !e.InLibrary {
		s.Elements = append(s.Elements, e)
	}
	return e
}

// Declare adds a member, with all that is in it, to its owner.
func (s *Space) Declare(owner *Element, written Declaration) *Element {
	e := s.newElement(owner, KindOf(written.Member), written.Name(), written)
	e.Abstract, e.Active = written.Abstract, written.Active
	if !e.InLibrary && owner != s.Root {
		e.Visibility = written.Visibility
	}
	owner.add(e)
	switch {
	case e.Kind == Property:
		e.typedAs = written.Feature.Typed
		if owner.Kind == Association {
			s.ends[e.Name] = append(s.ends[e.Name], e)
		}
	case e.Kind == Operation:
		s.declareSignature(e, written.Feature.Signature, written.Piece)
		s.takeSubunit(e)
	case e.Kind == Reception:
	case e.InLibrary && e.IsStub() && e.Kind != Activity:
		e.pending = func() { s.readLibraryUnit(e) }
	default:
		s.takeSubunit(e)
		s.define(e)
	}
	return e
}

func (s *Space) takeSubunit(e *Element) {
	if e.InLibrary || !e.IsStub() {
		return
	}
	key := Key(e.Path())
	for i, unit := range s.subunits[key] {
		m := unit.List[0]
		if KindOf(m) != e.Kind && (e.Kind != Operation || m.Activity == nil || len(m.Activity.Signature.Parameters) != len(e.Parameters)) {
			continue
		}
		e.Subunit, s.subunits[key] = Declaration{m, unit.Piece}, slices.Delete(s.subunits[key], i, i+1)
		e.namespaceLine = unit.Namespace
		e.enter(unit)
		return
	}
	if e.Kind != Operation && e.Kind != Activity {
		e.Hide("*")
	}
}

// define declares what is in an element's body.
func (s *Space) define(e *Element) {
	d := e.Definition()
	inner := Declaration{Piece: d.Piece}
	switch {
	case d.Enum != nil:
		e.superPaths = d.Enum.Supers
		for _, literal := range d.Enum.Literals {
			e.add(s.newElement(e, Literal, *literal, inner))
		}
	case d.Activity != nil:
		s.declareTemplates(e, d.Activity.Templates, inner)
		s.declareSignature(e, d.Activity.Signature, d.Piece)
	case e.Behaviour:
	default:
		e.superPaths = d.Namespace.Supers
		s.declareTemplates(e, d.Namespace.Templates, inner)
		if body := d.Namespace.Body; body != nil {
			e.Hide(body.Hidden...)
			for _, member := range body.List {
				s.Declare(e, Declaration{member, d.Piece})
			}
		}
		s.declareBehaviour(e, d)
	}
}

func (s *Space) declareBehaviour(class *Element, d Declaration) {
	name := d.Namespace.BehaviourName
	if name == nil && d.Namespace.Behaviour == nil || name != nil && len(class.Own(name.Text)) > 0 {
		return
	}
	if name == nil {
		name = &syntax.Name{Text: "the behaviour of " + class.Name, At: d.Name().At}
	}
	e := s.newElement(class, Activity, *name, d)
	e.Behaviour = true
	s.takeSubunit(e)
	s.define(e)
}

func (s *Space) declareTemplates(e *Element, written []*syntax.TemplateParameter, inner Declaration) {
	for _, parameter := range written {
		template := s.newElement(e, TemplateParameter, *parameter.Name, inner)
		if parameter.Bound != nil {
			template.superPaths = []*syntax.Path{parameter.Bound}
		}
		e.Templates = append(e.Templates, template)
	}
}

func (s *Space) declareSignature(e *Element, written *syntax.Signature, piece source.Piece) {
	for _, parameter := range written.Parameters {
		p := s.newElement(e, Parameter, *parameter.Name, Declaration{Piece: piece})
		p.typedAs, p.Direction = parameter.Typed, parameter.Direction
		if p.Direction == "" {
			p.Direction = "in"
			at := piece.Span(source.Range{Start: parameter.Name.At.Start, End: parameter.Name.At.Start})
			d := source.Errorf(p.At, source.Syntax, "the parameter %s needs a direction before it: `in`, `out` or `inout`", p.Name)
			d.Fixes = []source.Fix{{Title: "Insert `in`", Preferred: true, Edits: []source.Edit{{Span: at, Text: "in "}}}}
			s.Report.Add(d)
		}
		e.Parameters = append(e.Parameters, p)
	}
	if written.Result != nil {
		e.Result = s.newElement(e, Parameter, syntax.Name{Text: "result", At: written.Result.Type.At}, Declaration{Piece: piece})
		e.Result.typedAs, e.Result.Direction = written.Result, "return"
	}
}

// DeclareInSheet makes a sheet's activity an operation of a class, or the body of one that has only a stub.
func (s *Space) DeclareInSheet(class *Element, written Declaration, imports []syntax.Placed) *Element {
	var e *Element
	likeness := func(stub *Element) int { return Likeness(written.Activity.Signature, stub.CoreOperation) }
	stubs := slices.Clone(class.Own(written.Name().Text))
	slices.SortStableFunc(stubs, func(a, b *Element) int { return likeness(b) - likeness(a) })
	for _, stub := range stubs {
		if stub.awaitsBody() && len(stub.Parameters) == len(written.Activity.Signature.Parameters) {
			e = s.complete(stub, written, InputsOf(written.Activity.Signature))
			break
		}
		if stub.Kind == Operation && stub.IsStub() && stub.Subunit.Member == nil &&
			len(stub.Parameters) == len(written.Activity.Signature.Parameters) {
			e, stub.Subunit = stub, written
			break
		}
	}
	if e == nil {
		e = s.newElement(class, Operation, written.Name(), written)
		e.Abstract = written.Abstract
		if written.Visibility != "" {
			e.Visibility = written.Visibility
		}
		class.add(e)
		s.declareSignature(e, written.Activity.Signature, written.Piece)
	}
	e.InSheet = true
	for _, tree := range imports {
		e.enter(tree)
	}
	e.resolveImports()
	return e
}

// Settle resolves all that the declarations name, so that their errors are reported apart from those of any body.
// It gives the elements that are new since the last call.
func (s *Space) Settle() []*Element {
	fresh := s.Elements[s.settled:]
	s.settled = len(s.Elements)
	for _, e := range fresh {
		e.resolveImports()
	}
	for _, e := range fresh {
		e.Supers()
	}
	for _, e := range fresh {
		if e.typedAs != nil {
			e.Typed()
		}
		e.Redefined()
		s.Received(e)
	}
	for _, e := range fresh {
		if e.Direction != "return" && !e.Behaviour && e.Kind != Reception {
			s.Refer(e.At, e)
		}
		s.referHeaders(e)
		s.ReferTwins(e)
	}
	return fresh
}

// Outside is a scope that lies in no unit, and has some imports.
func (s *Space) Outside(imports []syntax.Placed) *Element {
	scope := &Element{space: s, Owner: s.Root}
	for _, tree := range imports {
		scope.enter(tree)
	}
	return scope
}
