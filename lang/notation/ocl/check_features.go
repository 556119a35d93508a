package ocl

import (
	"slices"
	"strings"
	"unicode/utf8"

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

// rolesNamed finds the roles of a name. The way back along a one-way reference is named after the class
// that it leads to, with a capital or without, and counts only where no declared role has the name.
func rolesNamed(class *model.Class, name string) []*model.Role {
	roles := class.Roles(name)
	if roles == nil && class.Package != nil {
		for _, owner := range class.Lineage() {
			for _, role := range owner.OwnRoles() {
				if isImplicit(role) && sameButForInitial(role.Target().Name, name) {
					roles = append(roles, role)
				}
			}
		}
	}
	if len(roles) < 2 || !slices.ContainsFunc(roles, isImplicit) {
		return roles
	}
	if declared := slices.DeleteFunc(slices.Clone(roles), isImplicit); len(declared) > 0 {
		return declared
	}
	return roles
}

func isImplicit(role *model.Role) bool {
	return role.From != model.LinkObject && role.To != model.LinkObject && role.Association.Ends[role.To].Implicit
}

func sameButForInitial(a, b string) bool {
	_, size := utf8.DecodeRuneInString(a)
	return len(a) == len(b) && a[size:] == b[size:] && strings.EqualFold(a, b)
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

func (c *Checker) navigate(from expr.Expr, roles []*model.Role, a *Access, at source.Span) expr.Expr {
	role, keys := c.chooseRole(roles, a, at)
	if role == nil {
		return bad(at)
	}
	c.Report.Refer(c.Piece.Span(a.Name.At), role.Symbol())
	navigation := &expr.Navigate{Source: from, Role: role, Pre: a.atPre()}
	if len(keys) > 0 {
		qualifiers := role.Qualifiers()
		if len(keys) > 1 || len(keys[0]) != len(qualifiers) {
			return c.fail(at, "`%s` takes %s, but is given %d", role.Name, source.Count(len(qualifiers), "qualifier"), len(keys[0]))
		}
		for i, key := range keys[0] {
			navigation.Qualifiers = append(navigation.Qualifiers, c.Expect(key, qualifiers[i].Type, "the qualifier `"+qualifiers[i].Name+"`"))
		}
	}
	navigation.Node = node(at, RoleType(role, from.Type().(*model.Class), len(keys) > 0))
	return navigation
}

// RoleType is the type of a navigation from an object of a class.
func RoleType(role *model.Role, from *model.Class, qualified bool) model.Type {
	if kind, single := role.Shape(qualified); !single {
		return model.CollectionOf(kind, narrowestTarget(role, from))
	}
	return narrowestTarget(role, from)
}

// narrowestTarget is the class at a role's far end, as redefined for objects of the class from.
func narrowestTarget(role *model.Role, from *model.Class) *model.Class {
	target := role.Target()
	if len(role.Association.Specials) == 0 || role.From == model.LinkObject || role.To == model.LinkObject {
		return target
	}
	for _, view := range role.Association.Sources() {
		start, end := view.Association.Ends[view.Ends[role.From]], view.Association.Ends[view.Ends[role.To]]
		if end.Redefined != nil && from.Is(start.Class()) && end.Class().Is(target) {
			target = end.Class()
		}
	}
	return target
}

// chooseRole picks among the roles of one name, by a role name in brackets if there is one.
// It returns the brackets that are left, which hold qualifiers.
func (c *Checker) chooseRole(roles []*model.Role, a *Access, at source.Span) (*model.Role, [][]Expr) {
	association := roles[0].Association
	leadsElsewhere := func(r *model.Role) bool { return r.Association != association || r.To != roles[0].To }
	if i := slices.IndexFunc(roles, leadsElsewhere); i >= 0 && c.Model.RolesMayClash {
		c.fail(at, "`%s` is ambiguous, because it names an end of %s and another of %s; give one of them a role of its own",
			a.Name.Text, association.Name, roles[i].Association.Name)
		return nil, nil
	}
	if !isImplicit(roles[0]) {
		roles = slices.DeleteFunc(slices.Clone(roles), func(r *model.Role) bool { return r.Association != association })
	}
	// USE names the end at which the navigation starts, and the standard the far one.
	naming := func(r *model.Role) string {
		if r.From == model.LinkObject {
			return ""
		}
		if isImplicit(r) {
			return r.Association.Ends[r.From].Name
		}
		if c.Dialect == model.OCL && len(association.Ends) == 2 {
			return association.Ends[1-r.From].Name
		}
		return association.Ends[r.From].Name
	}
	if len(a.Brackets) > 0 && len(a.Brackets[0]) == 1 {
		if named, ok := a.Brackets[0][0].(*Access); ok && named.Source == nil && named.Plain() {
			for _, role := range roles {
				if naming(role) == named.Name.Text {
					ends := role.Association.Ends
					c.Report.Refer(c.Piece.Span(named.Name.At), ends[slices.IndexFunc(ends, func(end *model.Property) bool {
						return end.Name == named.Name.Text
					})])
					return role, a.Brackets[1:]
				}
			}
		}
	}
	// A class's own way back hides one that it inherits.
	start := func(r *model.Role) model.Type { return r.Association.Ends[r.From].Type }
	if len(roles) == 1 || roles[0].From == model.LinkObject || isImplicit(roles[0]) && narrows(start(roles[0]), start(roles[1])) {
		return roles[0], a.Brackets
	}
	var choices []string
	for _, role := range roles {
		choices = append(choices, "`"+role.Name+"["+naming(role)+"]`")
	}
	if isImplicit(roles[0]) {
		c.fail(at, "%s has several references to this class, so `%s` is ambiguous; write %s",
			roles[0].Target().Name, a.Name.Text, source.List(choices, "or", 4))
		return nil, nil
	}
	c.fail(at, "the class stands at several ends of %s, so `%s` is ambiguous; write %s",
		association.Name, a.Name.Text, source.List(choices, "or", 4))
	return nil, nil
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

func apply(at source.Span, of model.Type, op expr.Op, arguments ...expr.Expr) expr.Expr {
	return &expr.Apply{Node: node(at, of), Op: op, Arguments: arguments}
}
