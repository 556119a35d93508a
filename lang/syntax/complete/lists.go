package complete

import (
	"maps"
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Keywords suggests the words of a list.
func Keywords(words string) (list []source.Suggestion) {
	for word := range strings.FieldsSeq(words) {
		list = append(list, source.Suggestion{Name: word, Kind: source.KindKeyword})
	}
	return list
}

// Only makes an entry of Completer.After that suggests some keywords.
func Only(words string) func(*Cursor) []source.Suggestion {
	return func(*Cursor) []source.Suggestion { return Keywords(words) }
}

// BuiltIn suggests the types that a language has by itself.
func BuiltIn(names string) []source.Suggestion {
	list := Keywords(names)
	for i := range list {
		list[i].Kind = source.KindDataType
	}
	return list
}

// TypeText writes a type, and nothing for one that an error hides.
func TypeText(t model.Type) string {
	if t == nil || t == model.Broken {
		return ""
	}
	return t.String()
}

// Of suggests a declaration.
func Of(d model.Declaration) source.Suggestion {
	s := source.Suggestion{Name: d.Called(), Kind: d.SymbolKind(), Type: TypeText(TypeOf(d)), Declared: d.Declared()}
	if op, ok := d.(*model.Operation); ok {
		s.Callable, s.Parameters = true, Parameters(op.Parameters)
	}
	return s
}

// Each suggests some declarations.
func Each[D model.Declaration](declarations []D) (list []source.Suggestion) {
	for _, d := range declarations {
		list = append(list, Of(d))
	}
	return list
}

// Parameters writes each parameter with its type.
func Parameters(parameters []*model.Variable) (texts []string) {
	for _, parameter := range parameters {
		texts = append(texts, parameter.Signature())
	}
	return texts
}

// Variables suggests those of a scope that have a name, the innermost first.
func Variables(scope []*model.Variable) (list []source.Suggestion) {
	for _, v := range slices.Backward(scope) {
		if v.Name != "" {
			list = append(list, source.Suggestion{Name: v.Name, Kind: source.KindVariable, Type: TypeText(v.Type)})
		}
	}
	return list
}

// Suffixed gives each suggestion a text that follows it.
func Suffixed(list []source.Suggestion, suffix string) []source.Suggestion {
	for i := range list {
		list[i].Suffix = suffix
	}
	return list
}

// OfKind keeps the suggestions of some kinds.
func OfKind(list []source.Suggestion, kinds ...source.Kind) []source.Suggestion {
	return slices.DeleteFunc(list, func(s source.Suggestion) bool { return !slices.Contains(kinds, s.Kind) })
}

// Types suggests the types and packages that lie just below a qualifier, which is empty or ends in `::`.
func Types(m *model.Model, qualifier string) (list []source.Suggestion) {
	for _, key := range slices.Sorted(maps.Keys(m.Types)) {
		name, fits := strings.CutPrefix(key, qualifier)
		declared, isDeclared := m.Types[key].(model.Declaration)
		switch inner, _, nested := strings.Cut(name, "::"); {
		case !fits || strings.Contains(name, "#"):
		case nested:
			list = append(list, source.Suggestion{Name: inner, Kind: source.KindPackage})
		case isDeclared:
			s := Of(declared)
			if class, ok := declared.(*model.Class); ok && class.OwnOperation(class.Name) != nil {
				s.Parameters = Parameters(class.OwnOperation(class.Name).Parameters)
			}
			list = append(list, s)
		}
	}
	return list
}

// Classes is Types without packages and enumerations.
func Classes(m *model.Model) []source.Suggestion {
	isOther := func(s source.Suggestion) bool { return s.Kind == source.KindPackage || s.Kind == source.KindEnum }
	return slices.DeleteFunc(Types(m, ""), isOther)
}

// Literals suggests those of all the enumerations of some models.
func Literals(models ...*model.Model) (list []source.Suggestion) {
	for _, m := range models {
		for _, enum := range m.Enums {
			list = append(list, Each(enum.Literals)...)
		}
	}
	slices.SortStableFunc(list, func(a, b source.Suggestion) int { return strings.Compare(a.Name, b.Name) })
	return list
}

// Ends writes each end of an association with its class.
func Ends(a *model.Association) (texts []string) {
	for _, end := range a.Ends {
		texts = append(texts, end.Name+" : "+end.Type.String())
	}
	return texts
}

// Links suggests the associations whose links are stored, as calls that take the ends.
func Links(m *model.Model) (list []source.Suggestion) {
	for _, a := range m.Associations {
		if !a.Computed() {
			s := Of(a)
			s.Callable, s.Parameters = true, Ends(a)
			list = append(list, s)
		}
	}
	return list
}

// Associations is Links as plain names.
func Associations(m *model.Model) []source.Suggestion {
	list := Links(m)
	for i, s := range list {
		list[i].Type = strings.Join(s.Parameters, ", ")
		list[i].Callable, list[i].Parameters = false, nil
	}
	return list
}

// TypeOf is the type of the values that a symbol stands for or gives, or nil.
func TypeOf(symbol source.Symbol) model.Type {
	switch s := symbol.(type) {
	case *model.Variable:
		return s.Type
	case *model.Property:
		return s.Type
	case *model.Operation:
		return s.Result
	case *model.Literal:
		return s.Enum
	case *value.Object:
		return s.Class
	case interface{ ValueType() model.Type }:
		return s.ValueType()
	}
	return nil
}
