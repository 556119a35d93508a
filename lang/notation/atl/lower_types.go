package atl

import (
	"cmp"
	"maps"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/mapping"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

func (l *lowerer) declareMetamodels(names []name, target bool) (list []*mapping.Metamodel) {
	for _, n := range names {
		found := l.metamodel(n, target)
		if !slices.ContainsFunc(list, func(m *mapping.Metamodel) bool { return m.Name == n.text }) {
			list = append(list, &mapping.Metamodel{Named: n.named(), Model: found})
		}
	}
	return list
}

func hasName(names []name, text string) bool {
	return slices.ContainsFunc(names, func(n name) bool { return n.text == text })
}

// metamodel finds a metamodel. One that is both a source and a target is taken as a source unless target is set.
func (l *lowerer) metamodel(n name, target bool) *model.Model {
	isSource, isTarget := hasName(l.unit.sources, n.text), hasName(l.unit.targets, n.text)
	key := metamodelKey{n.text, target || isTarget && !isSource}
	found, known := l.models[key]
	if !known {
		request := Request{Name: n.text, At: n.at, Target: key.target}
		for _, u := range slices.Backward(l.units) {
			if at, located := u.locations[n.text]; located {
				request.At, request.Location = at, at.Text()
			}
		}
		if isSource || isTarget || request.Location != "" || !l.unit.module {
			found = l.around.Metamodel(request)
		}
		l.models[key] = found
	}
	if found != nil {
		l.report.Refer(n.at, namespace("metamodel", n.text, found.At))
	}
	return found
}

func (l *lowerer) metamodelNames() (names []string) {
	for _, n := range slices.Concat(l.unit.sources, l.unit.targets) {
		names = append(names, n.text)
	}
	return names
}

// spell writes a type as ATL does, since two metamodels often have a class of one name.
func (l *lowerer) spell(t model.Type) string {
	switch t := t.(type) {
	case *model.Collection:
		return t.Kind.String() + "(" + l.spell(t.Member) + ")"
	case *model.Class:
		return cmp.Or(className(l.module.Sources, t), className(l.module.Targets, t), t.Name)
	}
	return t.String()
}

// resolve gives the type that a name stands for. ATL never looks at the types that declarations give, so a wrong one is a warning.
func (l *lowerer) resolve(t *typeName) model.Type { return l.resolveIn(t, false, source.Warning) }

func (l *lowerer) resolveIn(t *typeName, target bool, severity source.Severity) model.Type {
	if t == nil {
		return dynamic
	}
	l.suggestType(t, target)
	if t.metamodel.text != "" {
		return l.classifier(t, target, severity)
	}
	tuple := &model.Tuple{}
	for _, part := range t.parts {
		tuple.Names, tuple.Types = append(tuple.Names, part.name.text), append(tuple.Types, l.resolve(part.typ))
	}
	switch kind, isCollection := model.KindNamed(t.name.text); {
	case severity == source.Error:
		l.report.Errorf(t.at, source.Type, "a pattern needs a class with its metamodel, as in `MM!%s`", t.name.text)
	case isCollection && len(t.parts) == 1:
		return model.CollectionOf(kind, tuple.Types[0])
	case primitives[t.name.text] != nil:
		return primitives[t.name.text]
	case t.name.text == "TupleType" || t.name.text == "Tuple":
		return tuple
	case t.parts == nil && !isCollection && t.name.text != "Env":
		l.unknown(t.name, source.Warning, func() []string { return slices.Collect(maps.Keys(primitives)) }, "there is no type `%s`", t.name.text)
	}
	return dynamic
}

func (l *lowerer) classifier(t *typeName, target bool, severity source.Severity) model.Type {
	m := l.metamodel(t.metamodel, target)
	if m == nil {
		if names := l.metamodelNames(); l.unit.module && !l.lost(t.metamodel.text) && !slices.Contains(names, t.metamodel.text) {
			l.unknown(t.metamodel, severity, l.metamodelNames, "the header of the module names no metamodel `%s`", t.metamodel.text)
		}
		return dynamic
	}
	found := m.Types[t.name.text]
	if found == nil {
		if !m.Hides(t.name.text) && t.name.text != "EObject" && primitives[t.name.text] == nil {
			l.unknown(t.name, severity, m.TypeNames, "the metamodel %s has no class `%s`", t.metamodel.text, t.name.text)
		}
		return dynamic
	}
	if declared, ok := found.(source.Symbol); ok {
		l.report.Refer(t.name.at, declared)
	}
	if found == model.Any {
		return dynamic
	}
	return found
}

// expect warns of a value that cannot be of a type.
func (l *lowerer) expect(e expr.Expr, want model.Type, what string) {
	if !mayBe(e.Type(), want) {
		l.report.Warningf(e.Span(), source.Type, "%s should be of type %s, but `%s` is of type %s",
			what, l.spell(want), e.Span().Excerpt(50), l.spell(e.Type()))
	}
}

// mayBe reports whether a value that has one static type can turn out to be of another, whatever the kinds of collection.
func mayBe(have, want model.Type) bool {
	if imprecise := func(t model.Type) bool { return t == dynamic || t == model.Any || t == model.Void }; imprecise(have) || imprecise(want) {
		return true
	}
	switch have := have.(type) {
	case *model.Collection:
		return model.IsCollection(want) && mayBe(innermost(have), innermost(want))
	case *model.Class:
		other, ok := want.(*model.Class)
		return ok && (have.MayHaveMore() || slices.ContainsFunc(have.Family(), func(c *model.Class) bool { return mapping.Alike(c, other) }))
	case *model.Tuple:
		_, ok := want.(*model.Tuple)
		return ok
	case *model.Enum:
		_, ok := want.(*model.Enum)
		return ok
	}
	return have == want || model.IsNumber(have) && model.IsNumber(want)
}

func innermost(t model.Type) model.Type {
	for model.IsCollection(t) {
		t = model.MemberOf(t)
	}
	return t
}
