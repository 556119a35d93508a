// Package names knows what Alf units declare and what a name means where it
// stands: namespaces, imports, stubs, inheritance, templates, visibility and the
// standard library. An Element points to its part of the core once that exists,
// but the package must not build the core or look into bodies.
package names

import (
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/source"
)

// Kind tells the elements apart.
type Kind uint8

// The kinds of element. Those from Class to Foreign are types.
const (
	Package Kind = iota
	Class
	DataType
	Association
	Enumeration
	Signal
	Activity
	TemplateParameter
	// Foreign is a type of another notation that Alf cannot write, such as a tuple.
	Foreign
	Operation
	Reception
	Property
	Parameter
	Literal
)

func (k Kind) String() string {
	return [...]string{"package", "class", "data type", "association", "enumeration", "signal", "activity", "template parameter",
		"type", "operation", "reception", "property", "parameter", "literal"}[k]
}

// WithArticle is "a class" or "an activity".
func (k Kind) WithArticle() string { return source.WithArticle(k) }

// Element is anything that is declared.
type Element struct {
	model.Named
	Kind       Kind
	Owner      *Element
	Visibility string // "public", "private", "protected", or "" for the package
	Abstract   bool
	Active     bool
	Direction  string // of a parameter

	// Written is the declaration. For a stub, Subunit is the one that completes it, if there is one.
	Written, Subunit Declaration
	// InSheet marks an operation of a sheet, and InLibrary an element of the standard library.
	InSheet, InLibrary bool
	// Behaviour marks the activity that an active class does.
	Behaviour bool

	Members    []*Element
	Templates  []*Element
	Parameters []*Element
	Result     *Element
	// SupersAt holds the place of each of Supers.
	SupersAt []source.Span

	Core

	// corePackage is set for a package of an adopted model.
	corePackage *model.Package

	space   *Space
	byName  map[string][]*Element
	hidden  map[string]bool
	pending func() // reads a part of the library when it is first needed

	// namespaceLine is the owner that the subunit names.
	namespaceLine *syntax.Path
	importLines   []importLine
	imports       []imported
	superPaths    []*syntax.Path
	supers        []Ref
	ancestors     []Ref
	typedAs       *syntax.Typed
	typed         Typed
	redefined     []*Element
	signal        Ref
	// incomplete says that an error hides one of its supertypes.
	incomplete bool
	resolved   struct{ imports, supers, ancestors, typed, redefined bool }
}

// Declaration is a member's tree with its place.
type Declaration struct {
	*syntax.Member
	Piece source.Piece
}

// Core is an element's counterpart in the core. It is empty for what the core cannot hold.
type Core struct {
	CoreType        model.Type
	CoreProperty    *model.Property
	CoreRole        *model.Role // that leads to an end of a binary association
	CoreAssociation *model.Association
	CoreOperation   *model.Operation
	CoreLiteral     *model.Literal
	// Boxed is set, in a run, for an end whose values are no objects: it is the attribute that holds each in an object.
	Boxed *model.Property
}

// CoreClass is the element's class or data type in the core, or nil.
func (e *Element) CoreClass() *model.Class {
	class, _ := e.CoreType.(*model.Class)
	return class
}

// Definition is the declaration that has the body.
func (e *Element) Definition() Declaration {
	if e.Subunit.Member != nil {
		return e.Subunit
	}
	return e.Written
}

// Is reports whether the element is of one of some kinds.
func (e *Element) Is(kinds ...Kind) bool { return e != nil && slices.Contains(kinds, e.Kind) }

// IsType reports whether values can be of this element.
func (e *Element) IsType() bool { return Class <= e.Kind && e.Kind <= Foreign }

// IsNamespace reports whether the element can qualify a name. A constructor must not hide the class that it is named after.
func (e *Element) IsNamespace() bool {
	return e.Kind <= Activity || e.Kind == Operation && e.Name != e.Owner.Name
}

// IsStub reports whether the declaration leaves its body to a subunit.
func (e *Element) IsStub() bool {
	switch m := e.Written.Member; {
	case e.Behaviour:
		return m.Namespace.BehaviourName != nil
	case m == nil:
		return false
	case e.Kind == Operation || e.Kind == Activity:
		return m.Block() == nil && !e.Abstract
	case e.Kind == Enumeration:
		return m.Enum.Stub
	default:
		return e.Kind < Activity && m.Namespace.Body == nil
	}
}

// IsBehaviour reports whether the element is the activity that an active class does, whether in place or by its name.
func (e *Element) IsBehaviour() bool {
	if e.Kind != Activity {
		return false
	}
	if class := e.Owner.Definition(); class.Member != nil && class.Namespace != nil && class.Namespace.BehaviourName != nil {
		return class.Namespace.BehaviourName.Text == e.Name
	}
	return e.Behaviour
}

// Has reports whether a stereotype is applied to the element.
func (e *Element) Has(stereotype string) bool {
	applied := func(s *syntax.Stereotype) bool { return len(s.Path.Segments) > 0 && s.Path.Last().Text == stereotype }
	return e.Written.Member != nil && slices.ContainsFunc(e.Written.Stereotypes, applied) ||
		e.Subunit.Member != nil && slices.ContainsFunc(e.Subunit.Stereotypes, applied)
}

// IsConstructor reports whether the element is an operation marked @Create.
func (e *Element) IsConstructor() bool {
	return e.Kind == Operation && (e.Has("Create") || e.isAdopted() && e.CoreOperation.Initialises)
}

func (e *Element) isAdopted() bool { return e.Written.Member == nil && e.CoreOperation != nil }

// IsDestructor reports whether the element is an operation marked @Destroy.
func (e *Element) IsDestructor() bool {
	return e.Kind == Operation && (e.Has("Destroy") || e.isAdopted() && e.CoreOperation.Finalises)
}

// IsComposite reports whether a property is marked `compose`.
func (e *Element) IsComposite() bool {
	return e.Kind == Property && e.Written.Member != nil && e.Written.Feature.Compose
}

// HoldsParts reports whether the element is an attribute of a class, whose objects are parts of their owner.
// A collection object is none: its members outlive it.
func (e *Element) HoldsParts() bool {
	return e.IsComposite() && e.Owner.Kind == Class && e.Typed().Of.Is(Class) && !e.Typed().Of.IsCollection()
}

// Within reports whether the element is other or lies in it.
func (e *Element) Within(other *Element) bool {
	for ; e != nil; e = e.Owner {
		if e == other {
			return true
		}
	}
	return false
}

// InTemplate reports whether the element has template parameters, or lies in a classifier that has.
func (e *Element) InTemplate() bool {
	return e != nil && (len(e.Templates) > 0 || e.Owner.InTemplate())
}

// Path lists the names from the outermost unit to the element.
func (e *Element) Path() []string {
	if e.Owner == nil {
		return nil
	}
	return append(e.Owner.Path(), e.Name)
}

// FullName is "Owner::name" for a feature, and the plain name for anything else.
func (e *Element) FullName() string {
	if e.Is(Operation, Reception, Property, Literal) {
		return e.Owner.Name + "::" + e.Name
	}
	return e.Name
}

// Signature is the declaration in one line.
func (e *Element) Signature() string {
	switch e.Kind {
	case Property:
		return e.FullName() + ": " + e.Typed().String()
	case Parameter:
		return e.Direction + " " + e.Name + ": " + e.Typed().String()
	case Literal:
		return e.FullName()
	case Operation, Activity:
		parameters := make([]string, len(e.Parameters))
		for i, parameter := range e.Parameters {
			parameters[i] = parameter.Signature()
		}
		text := e.FullName() + "(" + strings.Join(parameters, ", ") + ")"
		if e.Result != nil {
			text += ": " + e.Result.Typed().String()
		}
		return text
	}
	text := e.Kind.String() + " " + Ref{Element: e}.String()
	if e.Abstract {
		text = "abstract " + text
	}
	var supers []string
	for _, super := range e.Supers() {
		supers = append(supers, super.String())
	}
	if len(supers) > 0 {
		text += " specializes " + strings.Join(supers, ", ")
	}
	return text
}

// Ends lists an association's ends, or a classifier's own attributes.
func (e *Element) Ends() []*Element {
	e.load()
	return slices.DeleteFunc(slices.Clone(e.Members), func(m *Element) bool { return m.Kind != Property })
}

func (e *Element) load() {
	if read := e.pending; read != nil {
		e.pending = nil
		read()
	}
}

func (e *Element) add(member *Element) {
	if e.byName == nil {
		e.byName = map[string][]*Element{}
	}
	e.Members, e.byName[member.Name] = append(e.Members, member), append(e.byName[member.Name], member)
}

// Own lists the members of a name that the element itself declares.
func (e *Element) Own(name string) []*Element {
	e.load()
	if own := e.byName[name]; own != nil || e.space == nil || e.space.adopted == nil {
		return own
	}
	return e.space.adoptFeatures(e, name)
}

// Hide says that a broken declaration may have declared some names here; "*" stands for any.
func (e *Element) Hide(names ...string) {
	if e.hidden == nil && len(names) > 0 {
		e.hidden = map[string]bool{}
	}
	for _, name := range names {
		e.hidden[name] = true
	}
}

// Hides reports whether an earlier error may be the reason why the element has no member of a name.
func (e *Element) Hides(name string) bool {
	for _, a := range e.Ancestors() {
		if a.incomplete || a.hidden[name] || a.hidden["*"] {
			return true
		}
	}
	return false
}
