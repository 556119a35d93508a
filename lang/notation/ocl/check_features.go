package ocl

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// dot checks a feature of a single value. On a collection it is short for a collect.
func (c *Checker) dot(from expr.Expr, a *Access, at source.Span) expr.Expr {
	if model.IsMap(from.Type()) && !isCollectionFeature(a.Name.Text) {
		from = mapper{c, at}.keys(from)
	}
	of := from.Type()
	if of == model.Broken {
		return bad(at)
	}
	if a.Source != nil && !c.mayHave(of, a) && isCollectionFeature(a.Name.Text) && (a.Called || model.IsCollection(of)) {
		if _, navigates := from.(*expr.Navigate); navigates || model.IsCollection(of) {
			// USE takes an iterator after either sign, and documents written for Dresden OCL have it too.
			severity := source.Error
			if (c.Dialect == model.USE || c.onEclipse()) && slices.Contains(expr.LoopNames[:], a.Name.Text) && model.IsCollection(of) {
				severity = source.Warning
			}
			c.Report.Add(c.wrongLink(a, severity, "->", "`%s` works on a whole collection, so it is called with `->`", a.Name.Text))
			if severity == source.Error {
				return bad(at)
			}
			return c.arrow(from, a, at)
		}
	}
	if model.IsCollection(of) {
		return c.collectEach(from, a, at)
	}
	if a.Variables == nil {
		if feature := c.ownFeature(from, a, at); feature != nil {
			return feature
		}
		if standard := c.standard(from, a, at); standard != nil {
			return standard
		}
	}
	if static := c.staticCall(of, a, at); static != nil {
		return static
	}
	if class, ok := of.(*model.Class); !ok || !class.MayHaveMore() {
		what := "property"
		if a.Called {
			what = "operation"
		}
		known := func() []string { return c.featureNames(of) }
		c.Unknown(a.Name, known, "%s has no %s `%s`", of, what, a.Name.Text)
	}
	return bad(at)
}

// wrongLink reports a `.` that should be `->`, or the reverse.
func (c *Checker) wrongLink(a *Access, severity source.Severity, right, format string, args ...any) source.Diagnostic {
	link := c.Piece.Span(source.Range{Start: a.Link.Pos.Offset, End: a.Link.Pos.Offset + len(a.Link.Value)})
	d := source.Errorf(link.To(c.Piece.Span(a.Name.At)), source.Type, format, args...)
	d.Severity = severity
	if right != "" {
		d.Fixes = []source.Fix{
			{Title: "Change to `" + right + a.Name.Text + "`", Preferred: true, Edits: []source.Edit{{Span: link, Text: right}}},
		}
	}
	return d
}

// mayHave reports whether a dot after a value of a type can find the name, or an error may hide it.
func (c *Checker) mayHave(of model.Type, a *Access) bool {
	name := a.Name.Text
	switch t := of.(type) {
	case *model.Collection:
		return c.mayHave(t.Member, a)
	case *model.Tuple:
		if t.Part(name) != nil {
			return true
		}
	case *model.Class:
		if c.hasFeature(t, name) || t.MayHaveMore() {
			return true
		}
	}
	return of == model.Broken || c.hasStandard(of, name) || c.defined(of, name, false) != nil
}

func (c *Checker) hasFeature(class *model.Class, name string) bool {
	name = c.featureName(class, name)
	return c.Helpers.Attribute(class, name) != nil || rolesNamed(class, name) != nil ||
		c.Helpers.Operations(name, class.OperationsNamed) != nil
}

func (c *Checker) featureNames(of model.Type) []string {
	names := c.standardNames(of)
	switch t := of.(type) {
	case *model.Tuple:
		names = append(names, t.Names...)
	case *model.Class:
		names = append(names, t.FeatureNames()...)
	}
	return names
}

// ownFeature checks a feature that the model declares, or gives nil if there is none of that name.
func (c *Checker) ownFeature(from expr.Expr, a *Access, at source.Span) expr.Expr {
	name, nameAt := a.Name.Text, c.Piece.Span(a.Name.At)
	if tuple, ok := from.Type().(*model.Tuple); ok && !a.Called && tuple.Part(name) != nil {
		return &expr.Part{Node: node(at, tuple.Part(name)), Source: from, Name: name}
	}
	class, ok := from.Type().(*model.Class)
	var attribute *model.Property
	var roles []*model.Role
	if ok {
		name = c.featureName(class, name)
		attribute, roles = c.Helpers.Attribute(class, name), rolesNamed(class, name)
	}
	switch operations := c.operationsOf(from.Type(), name); {
	case operations != nil && (a.Called || attribute == nil && roles == nil):
		return c.call(from, operations, a, at)
	case a.Called && (attribute != nil || roles != nil) && !c.hasStandard(class, name):
		return c.fail(nameAt, "`%s` is a property of %s and not an operation, so it takes no parentheses", name, class.Name)
	case a.Called:
		return nil
	case attribute != nil && a.Brackets != nil:
		return c.fail(at, "`%s` is an attribute, so it takes no `[...]`", name)
	case attribute != nil:
		c.Report.Refer(nameAt, attribute)
		return &expr.Attribute{Node: node(at, attribute.Type), Source: from, Property: attribute, Pre: a.atPre()}
	case roles != nil:
		return c.navigate(from, roles, a, at)
	}
	return nil
}

// safely checks `x?.f` as null when x is, and `xs?.f` and `xs?->f()` without the nulls in xs.
func (c *Checker) safely(from expr.Expr, a *Access, at source.Span) expr.Expr {
	none := null(at)
	if model.IsCollection(from.Type()) {
		from = apply(from.Span(), from.Type(), expr.Excluding, from, none)
	}
	if a.arrow() {
		return c.arrow(from, a, at)
	}
	if model.IsCollection(from.Type()) {
		return c.dot(from, a, at)
	}
	defer c.Scope()()
	held := c.Declare("", from.Span(), from.Type())
	read := &expr.Var{Node: node(from.Span(), held.Type), Variable: held}
	feature := c.dot(read, a, at)
	guarded := &expr.If{Node: node(at, feature.Type()), Condition: apply(at, model.Boolean, expr.Equal, read, none), Then: none, Else: feature}
	return &expr.Let{Node: guarded.Node, Variable: held, Init: from, Body: guarded}
}
