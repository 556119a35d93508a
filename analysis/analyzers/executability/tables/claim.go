package tables

import (
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
)

// claim is a condition, or its negation.
type claim struct {
	expr.Expr
	holds bool
}

func (c claim) negated() claim { return claim{c.Expr, !c.holds} }

// parts takes a claim apart into those that must all be true or, without all, of which one must be.
func (c claim) parts(all bool) []claim {
	apply, ok := c.Expr.(*expr.Apply)
	switch {
	case !ok:
	case apply.Op == expr.Not:
		return claim{apply.Arguments[0], !c.holds}.parts(all)
	case apply.Op == expr.And && c.holds == all, apply.Op == expr.Or && c.holds != all:
		return append(claim{apply.Arguments[0], c.holds}.parts(all), claim{apply.Arguments[1], c.holds}.parts(all)...)
	case apply.Op == expr.Implies && c.holds != all:
		return append(claim{apply.Arguments[0], !c.holds}.parts(all), claim{apply.Arguments[1], c.holds}.parts(all)...)
	}
	return []claim{c}
}

// universal reads a claim as "for all members, body", be it a forAll or a denied exists.
func (c claim) universal() (loop *expr.Loop, body claim) {
	loop, ok := c.Expr.(*expr.Loop)
	if ok && (loop.Kind == expr.ForAll && c.holds || loop.Kind == expr.Exists && !c.holds) {
		return loop, claim{loop.Body, c.holds}
	}
	return nil, claim{}
}

// comparison reads a claim as one, with a constant on the right if there is one.
func (c claim) comparison() (op expr.Op, left, right expr.Expr) {
	apply, ok := c.Expr.(*expr.Apply)
	if !ok {
		return 0, nil, nil
	}
	opposite, compares := repair.Opposite[apply.Op]
	op = apply.Op
	if !compares || len(apply.Arguments) != 2 || op == expr.Includes || op == expr.Excludes {
		return 0, nil, nil
	}
	left, right = apply.Arguments[0], apply.Arguments[1]
	if !c.holds {
		op = opposite
	}
	if isConstant(left) {
		return repair.Mirrored[op], right, left
	}
	return op, left, right
}

// tests reads a claim as the operation op, or as its opposite denied, and gives the operands.
func (c claim) tests(op expr.Op) []expr.Expr {
	if !c.holds {
		op = repair.Opposite[op]
	}
	return repair.Operands(c.Expr, op)
}

func isConstant(e expr.Expr) bool {
	if negated := repair.Operands(e, expr.Negate); negated != nil {
		e = negated[0]
	}
	_, is := e.(*expr.Literal)
	return is
}

func isVariable(e expr.Expr, v *model.Variable) bool {
	read, ok := e.(*expr.Var)
	return ok && read.Variable == v
}

// featureOf is the stored attribute or the plain end that an expression reads of a variable, or nil.
func featureOf(e expr.Expr, v *model.Variable) *model.Property {
	if single := repair.Operands(e, expr.AsSingleton); single != nil {
		e = single[0]
	}
	switch e := e.(type) {
	case *expr.Attribute:
		if isVariable(e.Source, v) && e.Property.Derive == nil {
			return e.Property
		}
	case *expr.Navigate:
		if isVariable(e.Source, v) && IsPlain(e.Role.Association) {
			return e.Role.Association.Ends[e.Role.To]
		}
	}
	return nil
}
