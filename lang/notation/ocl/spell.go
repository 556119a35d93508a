package ocl

import (
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// hold spells out a `let`, so that a value is worked out once however often the body uses it.
func (c *Checker) hold(init expr.Expr, at source.Span, body func(held expr.Expr) expr.Expr) expr.Expr {
	if _, isVariable := init.(*expr.Var); isVariable {
		return body(init)
	}
	defer c.Scope()()
	v := c.Declare("", init.Span(), init.Type())
	inner := body(&expr.Var{Node: node(init.Span(), v.Type), Variable: v})
	return &expr.Let{Node: node(at, inner.Type()), Variable: v, Init: init, Body: inner}
}

// strictIn is hold for a body that must be invalid if the value is, even where it does not come to use it.
func (c *Checker) strictIn(init expr.Expr, at source.Span, body func(held expr.Expr) expr.Expr) expr.Expr {
	return c.hold(init, at, func(held expr.Expr) expr.Expr {
		inner := body(held)
		if _, fixed := init.(*expr.Literal); fixed && init.Type() != model.Invalid {
			return inner
		}
		invalid := &expr.Literal{Node: node(at, model.Invalid), Value: value.Invalid{}}
		return &expr.If{Node: node(at, inner.Type()), Condition: apply(at, model.Boolean, expr.IsInvalid, held), Then: invalid, Else: inner}
	})
}

// over spells out an iterator.
func (c *Checker) over(kind expr.LoopKind, from expr.Expr, at source.Span, body func(each expr.Expr) expr.Expr) expr.Expr {
	defer c.Scope()()
	each := c.Declare("", from.Span(), model.MemberOf(from.Type()))
	inner := body(&expr.Var{Node: node(at, each.Type), Variable: each})
	return c.finishLoop(&expr.Loop{Kind: kind, Source: from, Variables: []*model.Variable{each}, Body: inner}, at)
}

// converted gives a collection's members as a collection of another kind.
func converted(from expr.Expr, kind model.Kind) expr.Expr {
	if of, ok := from.Type().(*model.Collection); !ok || of.Kind == kind || kind == model.AnyKind {
		return from
	}
	return apply(from.Span(), model.CollectionOf(kind, model.MemberOf(from.Type())), expr.Convert, from)
}

func singleton(from expr.Expr) expr.Expr {
	return apply(from.Span(), model.CollectionOf(model.Set, from.Type()), expr.AsSingleton, from)
}

func null(at source.Span) expr.Expr { return &expr.Literal{Node: node(at, model.Void)} }

func constant(at source.Span, v value.Value) expr.Expr {
	return &expr.Literal{Node: node(at, value.TypeOf(v)), Value: v}
}

func choice(at source.Span, condition, then, otherwise expr.Expr) expr.Expr {
	return &expr.If{Node: node(at, model.Common(then.Type(), otherwise.Type())), Condition: condition, Then: then, Else: otherwise}
}

// positionsIn spells out the positions of an ordered collection, as a sequence.
func positionsIn(held expr.Expr) expr.Expr {
	at := held.Span()
	all := expr.Item{First: constant(at, value.Int(1)), Last: apply(at, model.Integer, expr.Size, held)}
	return &expr.Collection{Node: node(at, model.CollectionOf(model.Sequence, model.Integer)), Kind: model.Sequence, Items: []expr.Item{all}}
}

func memberAt(held, position expr.Expr) expr.Expr {
	return apply(position.Span(), model.MemberOf(held.Type()), expr.At, held, position)
}

func apply(at source.Span, of model.Type, op expr.Op, arguments ...expr.Expr) expr.Expr {
	return &expr.Apply{Node: node(at, of), Op: op, Arguments: arguments}
}
