package body

import (
	"strings"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/value"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/source"
)

// holds gives a Boolean that is false where the operand is empty, which is how Alf's tests take it.
func (c *lowering) holds(o operand) expr.Expr {
	if !o.mayLack() {
		return o.x
	}
	return c.share(o.x, func(x expr.Expr) expr.Expr { return test(o.at(), expr.And, test(o.at(), expr.IsDefined, x), x) })
}

func (c *lowering) condition(e *syntax.Expr, what string) operand {
	if e.Kind == syntax.Assignment && e.Text == "=" {
		defer c.suggestComparison(e, len(c.report.Diagnostics))
	}
	return c.typed(c.expression(e), "Boolean", what)
}

// decision is a condition that must have a value.
func (c *lowering) decision(e *syntax.Expr, what string) operand {
	return c.definite(c.condition(e, what), e, what, "false")
}

// definite reports, outside a sheet, an operand that can be empty. fallback is a default of its type.
func (c *lowering) definite(o operand, e *syntax.Expr, what, fallback string) operand {
	if o.Lower > 0 || c.owner.InSheet || o.Of.IsBroken() {
		return o
	}
	at := c.span(e.At)
	d := source.Errorf(at, source.Type, "%s needs a value, but `%s` can be empty; give a default, as with `?? %s`",
		what, at.Excerpt(50), fallback)
	edit := source.Edit{Span: at, Text: "(" + at.Text() + " ?? " + fallback + ")"}
	if before, after := at.File.Text[:at.Start], at.File.Text[at.End:]; strings.HasSuffix(before, "(") && strings.HasPrefix(after, ")") {
		edit.Text = at.Text() + " ?? " + fallback
	}
	d.Fixes = []source.Fix{{Title: "Add `?? " + fallback + "`", Edits: []source.Edit{edit}}}
	c.report.Add(d)
	o.Lower, o.raw = 1, true
	return o
}

// suggestComparison explains the errors of a condition that is an assignment, which is most likely a slip.
func (c *lowering) suggestComparison(e *syntax.Expr, earlier int) {
	if len(c.report.Diagnostics) == earlier {
		return
	}
	between := c.span(source.Range{Start: e.Operands[0].At.End, End: e.Operands[1].At.Start})
	d := source.Errorf(c.span(e.At), source.Type, "`=` assigns, but a condition is needed here; compare with `==`")
	d.Fixes = []source.Fix{source.ChangeTo(between, " == ", false)}
	c.report.Diagnostics = append(c.report.Diagnostics[:earlier], d)
}

// when checks an expression that is evaluated only if a condition has some value.
func (c *lowering) when(condition *syntax.Expr, holds bool, check func() operand) (o operand, effects *action.Block, after outcome) {
	after = c.branch(func() {
		if condition != nil {
			c.assume(condition, holds)
		}
		effects = c.capture(func() { o = check() })
	})
	return o, effects, after
}

// alternatives gives the value of one of two operands, each after its own actions.
func (c *lowering) alternatives(condition expr.Expr, a, b operand, doA, doB *action.Block, at source.Span) operand {
	typed := c.either(a.Typed, b.Typed)
	o := operand{Typed: typed, raw: !typed.Many() && (a.raw || b.raw), loose: (a.loose || !a.Many()) && (b.loose || !b.Many())}
	v := c.temporary(at, typed.CoreType())
	if typed.HoldsContents() {
		o.held = &holding{by: v}
	}
	first, second := c.handOver(a, typed, v), c.handOver(b, typed, v)
	if len(doA.Stmts)+len(doB.Stmts) == 0 {
		o.x = choose(at, typed.CoreType(), condition, first, second)
		return o
	}
	doA.Stmts = append(doA.Stmts, &action.Assign{Node: c.here(), Variable: v, Value: first})
	doB.Stmts = append(doB.Stmts, &action.Assign{Node: c.here(), Variable: v, Value: second})
	c.emit(&action.If{Node: c.here(), Condition: condition, Then: doA, Else: doB})
	o.x = read(at, v)
	return o
}

func (c *lowering) connective(e *syntax.Expr) operand {
	at, what := c.span(e.At), "an operand of `"+e.Text+"`"
	left := c.decision(e.Operands[0], what)
	goesOn := e.Text != "||"
	right, effects, after := c.when(e.Operands[0], goesOn, func() operand { return c.decision(e.Operands[1], what) })
	c.join(after, outcome{})
	if len(effects.Stmts) == 0 {
		o := c.truth(test(at, logical[e.Text], c.holds(left), right.x)).from(right)
		o.Lower = min(o.Lower, left.Lower)
		return o
	}
	decided := c.truth(literal(at, value.Bool(e.Text != "&&")))
	if goesOn {
		return c.alternatives(c.holds(left), right, decided, effects, c.block(), at)
	}
	return c.alternatives(c.holds(left), decided, right, c.block(), effects, at)
}

func (c *lowering) conditional(e *syntax.Expr) operand {
	condition := c.decision(e.Operands[0], "the condition of `?`")
	a, doA, afterA := c.when(e.Operands[0], true, func() operand { return c.expression(e.Operands[1]) })
	b, doB, afterB := c.when(e.Operands[0], false, func() operand { return c.expression(e.Operands[2]) })
	c.join(afterA, afterB)
	return c.alternatives(c.holds(condition), a, b, doA, doB, c.span(e.At))
}

func (c *lowering) coalescing(e *syntax.Expr) operand {
	at, left := c.span(e.At), c.expression(e.Operands[0])
	right, effects, after := c.when(nil, true, func() operand { return c.expression(e.Operands[1]) })
	c.join(after, outcome{})
	var o operand
	pick := func(x expr.Expr) expr.Expr {
		left.x = x
		present := left
		present.Lower, present.raw = 1, false
		o = c.alternatives(c.isEmpty(left, false, at).x, present, right, c.block(), effects, at)
		return o.x
	}
	lower := left.Lower
	if len(effects.Stmts) > 0 {
		left = c.pin(left)
		pick(left.x)
	} else {
		// pick sets the rest of o, so it must run before the field is assigned.
		x := c.share(left.x, pick)
		o.x = x
	}
	o.Lower = max(min(lower, 1), o.Lower)
	return o
}
