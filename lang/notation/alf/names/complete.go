package names

import (
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/complete"
)

// SpaceOf makes a space for a model that is loaded already. Its elements are resolved only when they are asked for.
func SpaceOf(m *model.Model, units []*syntax.File, report *source.Report) *Space {
	var trees []syntax.Placed
	for _, unit := range units {
		trees = append(trees, unit.Trees...)
	}
	s := NewSpace(trees, report)
	classes := map[source.Span]*model.Class{}
	for _, class := range m.Classes {
		classes[class.At] = class
	}
	for _, e := range s.Elements {
		if class := classes[e.At]; class != nil && e.IsType() {
			e.CoreType = class
		}
	}
	s.Adopt(m)
	s.settled = len(s.Elements)
	return s
}

// DeclareTyped declares a member or a unit that is being typed, whether or not an earlier version of it is there.
func (s *Space) DeclareTyped(owner *Element, unit syntax.Placed) {
	outside := Place{s.Root, unit.Piece}
	for _, line := range unit.Imports {
		s.Try(outside, line.Path, Anything)
	}
	if unit.Namespace != nil {
		for _, found := range s.Try(outside, unit.Namespace, Namespaces) {
			owner = found.Element
		}
	}
	for _, member := range unit.List {
		e := s.Declare(owner, Declaration{member, unit.Piece})
		e.enter(unit)
		// The subunit of an operation is written as an activity.
		if unit.Namespace != nil && e.Kind == Activity && owner.Kind == Class {
			e.Kind = Operation
		}
	}
}

// suggestions lists what can follow some qualifiers, or with none what a scope sees.
func (s *Space) suggestions(scope *Element, qualifiers []Ref, wanted Wanted) []source.Suggestion {
	switch {
	case len(qualifiers) > 0:
		return append(Suggest(qualifiers[0].Offered(scope)), s.adoptedBelow(qualifiers[0].corePackage)...)
	case scope == s.Root:
		return append(Suggest(s.Outermost()), s.InSight(scope, Namespaces)...)
	}
	return append(s.InSight(scope, wanted), s.InSight(scope, Only("", Package))...)
}

func (s *Space) adoptedBelow(p *model.Package) []source.Suggestion {
	if p == nil {
		return nil
	}
	return complete.Types(s.adopted, p.QualifiedName()+"::")
}

// InSight suggests the elements that a scope can name without a qualifier.
func (s *Space) InSight(scope *Element, wanted Wanted) []source.Suggestion {
	var found []Ref
	for _, name := range slices.Compact(slices.Sorted(slices.Values(s.Visible(scope, wanted)))) {
		if strings.HasPrefix(name, "'") {
			name = scan.Unquote(name)
		}
		found = append(found, s.Lookup(scope, name, wanted)...)
	}
	return Suggest(found)
}

// Suggest describes some elements.
func Suggest(elements []Ref) (list []source.Suggestion) {
	for _, e := range elements {
		// The library's operators have names such as '+', and nobody calls them by those.
		if !e.InLibrary || syntax.Quote(e.Name) == e.Name {
			list = append(list, e.suggestion())
		}
	}
	return list
}

func (r Ref) suggestion() source.Suggestion {
	s := source.Suggestion{Name: r.Name, Kind: r.Counterpart().(model.Declaration).SymbolKind(), Callable: r.Is(Activity, Operation)}
	if !r.InLibrary {
		s.Declared = r.At
	}
	parameters := r.Parameters
	switch {
	case r.Is(DataType, Signal) && !r.InLibrary:
		// Their values are made from its attributes.
		for _, attribute := range r.Attributes() {
			parameters = append(parameters, attribute.Element)
		}
	case r.Is(Class) && !r.InLibrary && len(r.Own(r.Name)) > 0:
		parameters = r.Own(r.Name)[0].Parameters
	case r.Is(Property):
		s.Type = r.Typed().String()
	case r.Result != nil:
		s.Type = r.Result.Typed().String()
	}
	for _, parameter := range parameters {
		s.Parameters = append(s.Parameters, parameter.Name+" : "+parameter.Typed().String())
	}
	return s
}
