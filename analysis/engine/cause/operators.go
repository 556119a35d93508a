package cause

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

func (g *grower) apply(n *Node, x *expr.Apply, f *frame, d demand) {
	switch {
	case x.Op == expr.Not:
		n.add(g.explain(x.Arguments[0], f, demand{expected: negated(d.expected)}))
	case x.Op == expr.And || x.Op == expr.Or || x.Op == expr.Implies:
		g.connective(n, x, f, d.expected)
	case x.Op.OnCollections() && !value.Undefined(n.Value):
		g.onCollection(n, x, f, d)
	default:
		g.operands(n, x, f)
	}
}

func negated(expected value.Value) value.Value {
	if truth, ok := expected.(value.Bool); ok {
		return !truth
	}
	return nil
}

// fails reports whether a value is to blame. Where nothing was expected, only an undefined one is.
func fails(v, expected value.Value) bool {
	if expected == nil {
		return value.Undefined(v)
	}
	return v != expected
}

// connective blames each operand that is not as expected. A chain such as `a and b and c` is one node.
func (g *grower) connective(n *Node, x *expr.Apply, f *frame, expected value.Value) {
	operands := []expr.Expr{x.Arguments[1], x.Arguments[0]}
	for x.Op != expr.Implies {
		left, chained := operands[len(operands)-1].(*expr.Apply)
		if !chained || left.Op != x.Op {
			break
		}
		operands = append(operands[:len(operands)-1], left.Arguments[1], left.Arguments[0])
	}
	slices.Reverse(operands)
	decided := false
	for i, operand := range operands {
		wanted := expected
		if x.Op == expr.Implies && i == 0 {
			wanted = negated(expected)
		}
		blame := func() {
			v := g.Eval(operand, f.Frame)
			decided = decided || v == value.Bool(x.Op == expr.Or)
			if fails(v, wanted) {
				n.add(g.known(operand, f, v, demand{expected: wanted}))
			}
		}
		if decided {
			g.speculate(blame)
		} else {
			blame()
		}
	}
}

// onCollection asks of each operand only for the members that mattered.
func (g *grower) onCollection(n *Node, x *expr.Apply, f *frame, d demand) {
	values := g.All(x.Arguments, f.Frame)
	demands := make([]demand, len(values))
	skipped := make([]bool, len(values))
	if receiver, ok := values[0].(*value.Collection); ok && d.members == nil {
		demandsOfTest(x.Op, receiver, values, demands)
	} else if ok {
		demandsOfMembers(x.Op, values, d, f.Dialect, demands, skipped)
	}
	for i, argument := range x.Arguments {
		if !skipped[i] {
			n.add(g.known(argument, f, values[i], demands[i]))
		}
	}
}

// demandsOfTest handles the tests that present members decide. Where an absence decides, the whole matters.
func demandsOfTest(op expr.Op, receiver *value.Collection, values []value.Value, demands []demand) {
	switch op {
	case expr.IsEmpty, expr.NotEmpty:
		if len(receiver.Members) > 0 {
			demands[0] = only(receiver.Members...)
		}
	case expr.Includes, expr.Excludes:
		if receiver.Has(values[1]) {
			demands[0] = only(values[1])
		}
	case expr.IncludesAll:
		sought := values[1].(*value.Collection)
		held := receiver.As(model.Set)
		if missing := sought.Filter(func(v value.Value) bool { return !held.Has(v) }); len(missing.Members) > 0 {
			demands[1] = only(missing.Members...)
		} else {
			demands[0] = only(sought.Members...)
		}
	case expr.ExcludesAll:
		if both := values[1].(*value.Collection).Filter(receiver.As(model.Set).Has); len(both.Members) > 0 {
			demands[0], demands[1] = only(both.Members...), only(both.Members...)
		}
	}
}

// demandsOfMembers traces some members of a result back to the operands that they came from.
func demandsOfMembers(op expr.Op, values []value.Value, d demand, dialect model.Dialect, demands []demand, skipped []bool) {
	from := func(i int) {
		held := values[i].(*value.Collection).Filter(d.members.Has)
		demands[i] = only(held.Members...)
		skipped[i] = len(held.Members) == 0
	}
	switch op {
	case expr.Convert, expr.Reverse, expr.Excluding, expr.Difference:
		from(0)
	case expr.Union, expr.Intersection:
		from(0)
		from(1)
	case expr.Including, expr.Append, expr.Prepend, expr.InsertAt:
		from(0)
		added := len(values) - 1
		skipped[added] = !d.members.Has(values[added])
	case expr.Flatten:
		holders := values[0].(*value.Collection).Filter(func(inner value.Value) bool {
			_, holds := d.within(inner, dialect)
			return holds
		})
		demands[0] = only(holders.Members...)
	case expr.Product:
		for i, name := range []string{"first", "second"} {
			var parts []value.Value
			for _, pair := range d.members.Members {
				parts = append(parts, pair.(*value.Record).Part(name))
			}
			demands[i] = only(parts...)
		}
	}
}
