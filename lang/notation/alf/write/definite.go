package write

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
)

// definite writes a condition where standard Alf needs one that is never empty.
func (p *printer) definite(least level, e expr.Expr) string {
	if p.sheet || !mayBeEmpty(e) {
		return p.at(least, e)
	}
	text := p.at(or, e) + " ?? false"
	if least > loosest {
		return "(" + text + ")"
	}
	return text
}

// mayBeEmpty reports whether Alf gives the text of an expression the lower bound 0.
func mayBeEmpty(e expr.Expr) bool {
	switch e := e.(type) {
	case *expr.Var:
		return e.Variable.Multiplicity != nil && e.Variable.Multiplicity.Lower() == 0
	case *expr.Attribute:
		return e.Property.Multiplicity == nil || e.Property.Multiplicity.Lower() == 0 || mayBeEmpty(e.Source)
	case *expr.Navigate:
		return e.Role.To != model.LinkObject && e.Role.Association.Ends[e.Role.To].Multiplicity.Lower() == 0 || mayBeEmpty(e.Source)
	case *expr.Call:
		return mayBeEmpty(e.Source)
	case *expr.TypeTest:
		return e.Op == expr.AsType
	case *expr.Apply:
		return appliesToNothing(e)
	}
	return false
}

func appliesToNothing(e *expr.Apply) bool {
	switch e.Op {
	case expr.Divide, expr.Div, expr.At, expr.First, expr.Last:
		return true
	}
	return (e.Op == expr.Not || e.Op.OnNumbers()) && slices.ContainsFunc(e.Arguments, mayBeEmpty)
}
