package ocl

import (
	"slices"
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

var typeTests = map[string]expr.Op{
	"oclIsKindOf": expr.IsKindOf, "oclIsTypeOf": expr.IsTypeOf, "oclAsType": expr.AsType,
	"selectByKind": expr.SelectByKind, "selectByType": expr.SelectByType,
}

// objectSpecials are the operations of every object that no signature describes.
var objectSpecials = []string{"oclIsKindOf", "oclIsTypeOf", "oclAsType", "oclIsInState", "oclInState"}

// librariesOf lists the tables that hold the operations of a type.
func librariesOf(of model.Type) []library {
	switch {
	case model.IsCollection(of):
		return []library{collectionLibrary, anyLibrary}
	case model.IsNumber(of):
		return []library{numberLibrary, anyLibrary}
	case of == model.Classifier:
		return []library{classifierLibrary, anyLibrary}
	case of == model.String:
		return []library{stringLibrary, anyLibrary}
	case of == model.Void || of == model.Invalid:
		return []library{anyLibrary, numberLibrary, stringLibrary}
	}
	return []library{anyLibrary}
}

func (c *Checker) signature(of model.Type, name string) (signature, bool) {
	for _, table := range librariesOf(of) {
		if s, ok := table[name]; ok && (!s.standardOnly || c.Dialect == model.OCL) {
			return s, true
		}
	}
	return signature{}, false
}

func (c *Checker) hasStandard(of model.Type, name string) bool {
	_, found := c.signature(of, name)
	return found || slices.Contains(objectSpecials, name) ||
		c.hasContainment(of, name) || c.hasReflection(of, name) || c.isModelTypeOperation(name) || c.hasPivotConformance(of, name)
}

func (c *Checker) standardNames(of model.Type) []string {
	names := slices.Clone(objectSpecials)
	for _, table := range librariesOf(of) {
		for name := range table {
			if c.hasStandard(of, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// standard checks a call of the standard library, or gives nil if the type has no such operation.
func (c *Checker) standard(from expr.Expr, a *Access, at source.Span) expr.Expr {
	name := a.Name.Text
	if op, ok := typeTests[name]; ok && (model.IsCollection(from.Type()) || !isCollectionFeature(name)) {
		return c.typeTest(op, from, a, at)
	}
	if name == "oclIsInState" || name == "oclInState" {
		return c.inState(from, a, at)
	}
	if c.isModelTypeOperation(name) {
		return c.modelTypeOperation(from, a, at)
	}
	if c.hasContainment(from.Type(), name) {
		return c.containment(from, a, at)
	}
	if c.hasReflection(from.Type(), name) {
		return c.reflection(from, a, at)
	}
	if isMetaFeature(from.Type(), name) {
		return c.beyondReflection(a, at)
	}
	if c.hasPivotConformance(from.Type(), name) {
		return c.pivotConformance(a, at)
	}
	if extended := c.extension(from, a, at); extended != nil {
		return extended
	}
	s, found := c.signature(from.Type(), name)
	if !found {
		return c.onClassifier(from, a, at)
	}
	arguments := c.checkAll(a.Arguments)
	if s.op == expr.Tokenize && len(arguments) == 0 {
		arguments = []expr.Expr{&expr.Literal{Node: node(at, model.String), Value: value.String(" \t\n\r\f")}}
	}
	if s.op == expr.Tokenize && len(arguments) == 2 {
		s = fixed(expr.Tokenize, sequenceOfStrings, model.String, model.Boolean)
	}
	switch {
	case s.op == expr.IsNew && !c.InPostcondition:
		return c.fail(c.Piece.Span(a.Name.At), "`oclIsNew` can only be used in a postcondition")
	case anyBroken(arguments...):
		return bad(at)
	case len(arguments) != s.arity:
		return c.fail(at, "`%s` takes %s, but is given %d", name, source.Count(s.arity, "argument"), len(arguments))
	}
	types := make([]model.Type, len(arguments))
	for i, argument := range arguments {
		types[i] = argument.Type()
	}
	of := s.rule(c, from.Type(), types)
	if of == nil {
		return c.misapplied(name, from, types, at)
	}
	c.warnOfDisjoint(s.op, from, arguments, at)
	if (s.op == expr.Includes || s.op == expr.Excludes) && c.Dialect == model.OCL {
		c.warnOfOwnClosure(from, arguments[0], at)
	}
	if s.spell != nil {
		return s.spell(c, from, arguments[0], node(at, of))
	}
	return c.compute(at, of, s.op, append([]expr.Expr{from}, arguments...)...)
}

func (c *Checker) misapplied(name string, from expr.Expr, types []model.Type, at source.Span) expr.Expr {
	if len(types) == 0 {
		return c.fail(at, "`%s` cannot be applied to `%s`, which is of type %s", name, excerpt(from), from.Type())
	}
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.String()
	}
	return c.fail(at, "`%s`, which is of type %s, has no operation `%s(%s)`", excerpt(from), from.Type(), name, strings.Join(names, ", "))
}

// warnOfDisjoint warns of looking in a collection for what it cannot hold.
func (c *Checker) warnOfDisjoint(op expr.Op, from expr.Expr, arguments []expr.Expr, at source.Span) {
	var sought model.Type
	switch op {
	case expr.Includes, expr.Excludes, expr.Count, expr.Excluding, expr.IndexOf:
		sought = arguments[0].Type()
	case expr.IncludesAll, expr.ExcludesAll, expr.Intersection:
		sought = model.MemberOf(arguments[0].Type())
	default:
		return
	}
	if member := model.MemberOf(from.Type()); disjoint(member, sought) {
		c.Report.Warningf(at, source.Type, "the members of `%s` are of type %s, so no %s is among them", excerpt(from), member, sought)
	}
}

// warnOfOwnClosure warns of a test for cycles that was written for the older closure, which left its source out.
func (c *Checker) warnOfOwnClosure(from, sought expr.Expr, at source.Span) {
	closure, isLoop := from.(*expr.Loop)
	variable, isVariable := sought.(*expr.Var)
	if !isLoop || !isVariable || closure.Kind != expr.Closure {
		return
	}
	for start := closure.Source; ; {
		switch e := start.(type) {
		case *expr.Apply:
			if e.Op == expr.AsSingleton || e.Op == expr.Convert {
				start = e.Arguments[0]
				continue
			}
		case *expr.Var:
			if e.Variable == variable.Variable {
				c.Report.Warningf(at, source.Type,
					"a closure holds what it starts from, so `%s` is always in this one; "+
						"to look for a cycle, start it one step away from `%[1]s`", excerpt(sought))
			}
		}
		return
	}
}

func (c *Checker) typeTest(op expr.Op, from expr.Expr, a *Access, at source.Span) expr.Expr {
	if len(a.Arguments) != 1 {
		return c.fail(at, "`%s` takes the name of a type", a.Name.Text)
	}
	written := asType(unmarked(a.Arguments[0]))
	if name, ok := written.(Name); written == nil || ok && c.holdsType(name) {
		return c.dynamicTest(op, from, a, at)
	}
	target := c.Type(written)
	var of model.Type = model.Boolean
	switch {
	case target == model.Broken:
		return bad(at)
	case op == expr.AsType:
		of = target
		if c.Dialect == model.USE && !model.Conforms(target, from.Type()) && from.Type() != model.Void {
			return c.fail(at, "USE casts only down, and %s is not a kind of %s", target, from.Type())
		}
	case op == expr.SelectByKind || op == expr.SelectByType:
		of = model.CollectionOf(from.Type().(*model.Collection).Kind, target)
	}
	test := &expr.TypeTest{Node: node(at, of), Op: op, Source: from, Target: target}
	if class, _ := target.(*model.Class); class != nil && class.Open && op == expr.IsTypeOf {
		// Its objects stand for those of a subclass. The test is kept, since it may be invalid.
		no := &expr.Literal{Node: test.Node, Value: value.False}
		return &expr.If{Node: test.Node, Condition: test, Then: no, Else: no}
	}
	return test
}

// holdsType reports whether a name is that of a variable whose value is a type.
func (c *Checker) holdsType(name Name) bool {
	v := c.Variable(name.Text)
	return v != nil && v.Type == model.Classifier
}

// unmarked drops the marker of `T[1]`, which the parser cannot tell from a qualifier.
func unmarked(e Expr) Expr {
	if a, ok := e.(*Access); ok && len(a.Brackets) == 1 && len(a.Brackets[0]) == 1 {
		if bound, ok := a.Brackets[0][0].(*Literal); ok && bound.Value == value.Int(1) {
			bare := *a
			bare.Brackets = nil
			return &bare
		}
	}
	return e
}

// dynamicTest checks a test against a type that is worked out, as in `x.oclIsKindOf(y.oclType())`.
func (c *Checker) dynamicTest(op expr.Op, from expr.Expr, a *Access, at source.Span) expr.Expr {
	target := c.Check(a.Arguments[0])
	switch {
	case anyBroken(target):
		return bad(at)
	case target.Type() != model.Classifier || op != expr.IsKindOf && op != expr.IsTypeOf:
		return c.fail(at, "`%s` takes the name of a type", a.Name.Text)
	}
	compare := map[expr.Op]expr.Op{expr.IsKindOf: expr.ConformsTo, expr.IsTypeOf: expr.Equal}[op]
	return c.hold(from, at, func(v expr.Expr) expr.Expr {
		// A test of null or invalid is invalid.
		defined := &expr.TypeTest{Node: node(at, model.Boolean), Op: expr.IsKindOf, Source: v, Target: model.Any}
		fits := apply(at, model.Boolean, compare, apply(v.Span(), model.Classifier, expr.TypeOf, v), target)
		return &expr.If{Node: defined.Node, Condition: defined, Then: fits, Else: null(at)}
	})
}

func (c *Checker) inState(from expr.Expr, a *Access, at source.Span) expr.Expr {
	class, isObject := from.Type().(*model.Class)
	if !isObject || len(a.Arguments) != 1 {
		return c.fail(at, "`%s` is called on an object, with the name of a state", a.Name.Text)
	}
	named, ok := a.Arguments[0].(*Access)
	if !ok || named.Source != nil {
		return c.fail(at, "`%s` takes the name of a state", a.Name.Text)
	}
	var states []*model.State
	for _, machine := range append(class.AllMachines(), c.Model.Charts...) {
		if machine.Owner != nil && class.Is(machine.Owner) {
			states = append(states, machine.States...)
		}
	}
	state := stateCalled(states, named)
	if state == nil {
		known := func() (names []string) {
			for _, state := range states {
				names = append(names, state.Name)
			}
			return names
		}
		c.Unknown(named.Name, known, "%s has no state `%s`", class.Name, named.Name.Text)
		return bad(at)
	}
	c.Report.Refer(c.Piece.Span(named.Name.At), state)
	if state.Machine.Chart != "" {
		return &expr.Opaque{Node: node(at, model.Boolean), Reason: "no run follows the state machine " + state.Machine.FullName()}
	}
	return &expr.InState{Node: node(at, model.Boolean), Source: from, State: state}
}

// stateCalled finds a state by its name, which may follow those of the machine and of the states around it.
func stateCalled(states []*model.State, named *Access) *model.State {
	written := "::" + strings.TrimPrefix(named.Qualifier.Text+"::"+named.Name.Text, "::")
	for _, state := range states {
		path := ""
		for _, level := range state.Lineage() {
			path = "::" + level.At.Text() + path
		}
		if written == "::"+state.Name || strings.HasSuffix("::"+state.Machine.FullName()+path, written) {
			return state
		}
	}
	return nil
}
