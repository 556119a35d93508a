package ocl

import (
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// PropertyCode is Code for the value of a property.
func (c *Checker) PropertyCode(e Expr, want model.Type, what string) *model.Code {
	return c.CodeOf(func() expr.Expr { return c.propertyValue(e, want, what) })
}

// propertyValue follows Eclipse, which fills a property that holds several values from one, or from a collection of any kind.
func (c *Checker) propertyValue(e Expr, want model.Type, what string) expr.Expr {
	checked := c.Check(e)
	many, ok := want.(*model.Collection)
	if !ok || !c.onEclipse() || model.Conforms(checked.Type(), want) {
		return c.Require(checked, want, what)
	}
	if member := model.MemberOf(checked.Type()); model.Conforms(member, many.Member) || narrows(many.Member, member) {
		if !model.IsCollection(checked.Type()) {
			checked = singleton(checked)
		}
		checked = converted(checked, many.Kind)
	}
	return c.Require(checked, want, what)
}

// narrows reports whether a class is a more special type of objects than another.
func narrows(special, general model.Type) bool {
	_, isClass := special.(*model.Class)
	return isClass && special != general && general != model.Any && general != model.Broken && model.Conforms(special, general)
}

// fitsByBranch gives a conditional the wanted type if both branches have it, which
// their first common superclass may not. It reports whether the expression now conforms.
func fitsByBranch(e expr.Expr, want model.Type) bool {
	if model.Conforms(e.Type(), want) {
		return true
	}
	switch e := e.(type) {
	case *expr.If:
		if fitsByBranch(e.Then, want) && fitsByBranch(e.Else, want) {
			e.Of = want
		}
	case *expr.Let:
		if fitsByBranch(e.Body, want) {
			e.Of = want
		}
	}
	return e.Type() == want
}

// adapted converts a value of the wrong type where Eclipse would go on with it, and else gives nil.
func (c *Checker) adapted(e expr.Expr, want model.Type, what string) expr.Expr {
	switch {
	case c.Dialect == model.OCL && fitsByBranch(e, want):
		return e
	case !c.onEclipse():
		return nil
	case model.IsMap(want):
		if asMap := c.asMap(e); asMap != nil && model.Conforms(asMap.Type(), want) {
			return asMap
		}
		return nil
	}
	if asNull := emptyAsNull(e, want); asNull != nil && !model.IsCollection(want) {
		c.Report.Warningf(e.Span(), source.Type,
			"%s must be of type %s, so an empty collection here is read as `null`, as older UML meant it", what, want)
		return asNull
	}
	fitted, missing := e, ""
	wanted, many := want.(*model.Collection)
	if member := model.MemberOf(want); many == model.IsCollection(e.Type()) && narrows(member, model.MemberOf(e.Type())) {
		cast := func(one expr.Expr) expr.Expr {
			return &expr.TypeTest{Node: node(e.Span(), member), Op: expr.AsType, Source: one, Target: member}
		}
		missing = ".oclAsType(" + member.String() + ")"
		if many {
			fitted = converted(c.over(expr.CollectNested, e, e.Span(), cast), e.Type().(*model.Collection).Kind)
		} else {
			fitted = cast(e)
		}
	}
	if many && !model.Conforms(fitted.Type(), want) {
		fitted, missing = converted(fitted, wanted.Kind), missing+"->as"+wanted.Kind.String()+"()"
	}
	if !model.Conforms(fitted.Type(), want) {
		return nil
	}
	c.Report.Warningf(e.Span(), source.Type, "%s must be of type %s, but `%s` is of type %s; it is read as if `%s` followed it",
		what, want, excerpt(e), e.Type(), missing)
	return fitted
}

// emptyAsNull puts null for each `Set{}` that an expression can give. It gives nil if that does not make it fit.
func emptyAsNull(e expr.Expr, want model.Type) expr.Expr {
	if model.Conforms(e.Type(), want) {
		return e
	}
	switch e := e.(type) {
	case *expr.Collection:
		if len(e.Items) == 0 {
			return null(e.At)
		}
	case *expr.If:
		if then, otherwise := emptyAsNull(e.Then, want), emptyAsNull(e.Else, want); then != nil && otherwise != nil {
			return &expr.If{Node: node(e.At, want), Condition: e.Condition, Then: then, Else: otherwise}
		}
	case *expr.Let:
		if body := emptyAsNull(e.Body, want); body != nil {
			return &expr.Let{Node: node(e.At, want), Variable: e.Variable, Init: e.Init, Body: body}
		}
	}
	return nil
}

// closure checks that iterator. One whose body leads to a superclass of the members is checked again with that class for its variable.
func (c *Checker) closure(from expr.Expr, a *Access, at source.Span) expr.Expr {
	if !c.onEclipse() || c.widening || len(a.Arguments) != 1 || len(a.Variables) > 1 ||
		len(a.Variables) == 1 && a.Variables[0].Type != nil || anyBroken(from) {
		return c.loop(expr.Closure, from, a, at)
	}
	trial := *c
	trial.Report, trial.widening = &source.Report{}, true
	trial.visible, trial.implicit = c.Inputs(), append([]*model.Variable(nil), c.implicit...)
	trial.loopVariables(a.Variables, from)
	of := from.Type().(*model.Collection)
	if reached := model.MemberOf(trial.Check(a.Arguments[0]).Type()); narrows(of.Member, reached) {
		from = apply(from.Span(), model.CollectionOf(of.Kind, reached), expr.Convert, from)
	}
	return c.loop(expr.Closure, from, a, at)
}
