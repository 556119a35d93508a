package transformation

import (
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
)

// ATL reads features as sequences, but a proof for models of any size knows little of order. Whether a collection has
// some member does not depend on its order or its repeats, so such questions are asked of the links or the extent behind it.

// exists says whether some member of a collection on the source model meets a condition.
func (b *builder) exists(over expr.Expr, condition func(member expr.Expr) expr.Expr) expr.Expr {
	over = unconverted(over)
	if loop, ok := over.(*expr.Loop); ok && len(loop.Variables) == 1 && model.IsCollection(loop.Source.Type()) {
		body := func(member expr.Expr) expr.Expr { return repair.Substitute(loop.Body, loop.Variables[0], member) }
		through := func(meets func(member expr.Expr) expr.Expr) expr.Expr {
			return and(b.isDefined(over), b.exists(loop.Source, meets))
		}
		switch loop.Kind {
		case expr.Select:
			return through(func(member expr.Expr) expr.Expr { return and(b.holds(body(member)), condition(member)) })
		case expr.Reject:
			return through(func(member expr.Expr) expr.Expr { return and(not(b.holds(body(member))), condition(member)) })
		case expr.CollectNested:
			return through(func(member expr.Expr) expr.Expr { return condition(body(member)) })
		}
	}
	v := b.variable("each", model.MemberOf(over.Type()), isStored(over))
	if b.ranges != nil {
		b.ranges[v] = over
	}
	switch body := condition(repair.Read(v)); body {
	case no:
		return no
	case yes:
		return b.notEmpty(over)
	default:
		// That is what `exists` means. But a proof can single out the member that fails a `forAll`, be the body false or undefined for it.
		return and(b.isDefined(over), not(repair.Quantify(expr.ForAll, over, v, not(body))))
	}
}

// unconverted gives the collection behind some changes of kind.
func unconverted(e expr.Expr) expr.Expr {
	if operands := repair.Operands(e, expr.Convert); operands != nil {
		return unconverted(operands[0])
	}
	return e
}

// isStored reports whether a collection is the links of an object or the extent of a class.
func isStored(e expr.Expr) bool {
	switch e.(type) {
	case *expr.Navigate, *expr.AllInstances:
		return true
	}
	return false
}

// holdsOnlyObjects reports whether a collection is a part of a stored one, and so has no undefined member.
func holdsOnlyObjects(e expr.Expr) bool {
	e = unconverted(e)
	if loop, ok := e.(*expr.Loop); ok && (loop.Kind == expr.Select || loop.Kind == expr.Reject) && len(loop.Variables) == 1 {
		return holdsOnlyObjects(loop.Source)
	}
	return isStored(e)
}

// simplified rewrites a test of an expanded operand so that it needs no order.
func (b *builder) simplified(test *expr.Apply) expr.Expr {
	operand := test.Arguments[0]
	switch test.Op {
	case expr.IsEmpty, expr.NotEmpty:
		if !holdsOnlyObjects(operand) || isStored(operand) || b.isDefined(operand) != yes {
			break
		}
		some := b.hasMember(operand)
		if test.Op == expr.IsEmpty {
			return not(some)
		}
		return some
	case expr.IsUndefined:
		if _, isChoice := operand.(*expr.If); isChoice {
			return not(b.isDefined(operand))
		}
	}
	return test
}

// hasMember says whether a collection has a value and a member.
func (b *builder) hasMember(e expr.Expr) expr.Expr {
	return b.exists(e, func(expr.Expr) expr.Expr { return yes })
}
