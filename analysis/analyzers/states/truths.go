package states

import (
	"slices"

	"umlls/analysis/engine/cause"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

func (p *proposer) exhausted() bool {
	p.visits++
	return p.visits > maxVisits
}

// turn gives the ways to make a Boolean expression what was expected of it.
func (p *proposer) turn(n *cause.Node) []way {
	if p.exhausted() {
		return nil
	}
	wanted := n.Expected != value.False
	switch x := n.Expr.(type) {
	case *expr.Apply:
		return p.turnApply(n, x, wanted)
	case *expr.Loop:
		return p.turnLoop(n, x, wanted)
	case *expr.If:
		// The branch comes last, and is the likelier to be wrong.
		return either(reversed(each(n.Children, p.turn))...)
	}
	if inner := body(n); inner != nil {
		return p.turn(inner)
	}
	return p.become(n, value.Bool(wanted))
}

func (p *proposer) turnApply(n *cause.Node, x *expr.Apply, wanted bool) []way {
	switch x.Op {
	case expr.Not, expr.Xor:
		return either(each(n.Children, p.turn)...)
	case expr.And, expr.Or, expr.Implies:
		ways := each(n.Children, p.turn)
		if wanted == (x.Op == expr.And) {
			return all(ways...)
		}
		if x.Op == expr.Implies {
			slices.Reverse(ways)
		}
		return either(ways...)
	}
	operands := p.operands(n, x)
	if operands == nil {
		return nil
	}
	first, last := operands[0], operands[len(operands)-1]
	switch x.Op {
	case expr.Equal, expr.NotEqual:
		if wanted == (x.Op == expr.Equal) {
			return either(p.become(first, last.Value), p.become(last, first.Value))
		}
		return either(p.differ(first), p.differ(last))
	case expr.Less, expr.LessOrEqual, expr.Greater, expr.GreaterOrEqual:
		strict := wanted == (x.Op == expr.Less || x.Op == expr.Greater)
		direction := 1
		if wanted == (x.Op == expr.Less || x.Op == expr.LessOrEqual) {
			direction = -1
		}
		return either(p.pass(first, last.Value, direction, strict), p.pass(last, first.Value, -direction, strict))
	case expr.IsDefined, expr.IsUndefined:
		if wanted == (x.Op == expr.IsDefined) {
			return p.differ(first)
		}
		return p.become(first, nil)
	case expr.IsEmpty, expr.NotEmpty:
		if wanted == (x.Op == expr.IsEmpty) {
			return p.resize(first, 0)
		}
		return p.resize(first, 1)
	case expr.Includes, expr.Excludes:
		if wanted == (x.Op == expr.Includes) {
			return either(p.admit(first, last.Value), p.becomeOneOf(last, members(first.Value)))
		}
		return either(p.drop(first, last.Value), p.differ(last))
	case expr.IncludesAll, expr.ExcludesAll:
		if wanted {
			return p.alignMembers(first, last, x.Op == expr.IncludesAll)
		}
	}
	return nil
}

// alignMembers makes one collection include all members of another, or none.
func (p *proposer) alignMembers(holder, sought *cause.Node, include bool) []way {
	var needs [][]way
	for _, member := range members(sought.Value) {
		switch held := holds(holder.Value, member); {
		case include && !held:
			needs = append(needs, either(p.admit(holder, member), p.drop(sought, member)))
		case !include && held:
			needs = append(needs, either(p.drop(holder, member), p.drop(sought, member)))
		}
	}
	return all(needs...)
}

func (p *proposer) turnLoop(n *cause.Node, x *expr.Loop, wanted bool) []way {
	over, bodies := partsOf(n)
	switch {
	case x.Kind == expr.IsUnique && wanted:
		return p.tellApart(bodies)
	case x.Kind == expr.One && wanted:
		if satisfied := withValue(bodies, value.True); len(satisfied) > 1 {
			return windows(each(satisfied, func(body *cause.Node) []way { return p.dismiss(over, body) }), len(satisfied)-1)
		}
	case x.Kind != expr.ForAll && x.Kind != expr.Exists:
		return nil
	case wanted == (x.Kind == expr.ForAll):
		return all(each(bodies, func(body *cause.Node) []way { return p.dismiss(over, body) })...)
	}
	return either(either(each(bodies, p.turn)...), p.resize(over, len(members(over.Value))+1))
}

// dismiss turns the body of an iterator for one member, or takes the member away.
func (p *proposer) dismiss(over, body *cause.Node) []way {
	return either(append(p.turn(body), p.drop(over, body.Bindings[0].Value)...))
}

// tellApart leaves one of each group of bodies with the same value as it is.
func (p *proposer) tellApart(bodies []*cause.Node) []way {
	values := make([]value.Value, len(bodies))
	for i, body := range bodies {
		values[i] = body.Value
	}
	var needs [][]way
	for _, group := range value.Repeats(values) {
		var ways [][]way
		for _, i := range group {
			ways = append(ways, p.differ(bodies[i]))
		}
		needs = append(needs, windows(reversed(ways), len(group)-1))
	}
	return all(needs...)
}

// windows gives ways that meet some number of the needs, for each run of that many neighbours.
func windows(needs [][]way, count int) []way {
	needs = slices.DeleteFunc(needs, func(need []way) bool { return len(need) == 0 })
	var runs [][]way
	for i := 0; i+count <= len(needs) && i < maxWays && count <= maxSteps; i++ {
		runs = append(runs, all(needs[i:i+count]...))
	}
	return either(runs...)
}

// operands gives a node for each operand, or nil. A cause has none for a constant or for self.
func (p *proposer) operands(n *cause.Node, x *expr.Apply) []*cause.Node {
	var operands []*cause.Node
	blamed := n.Children
	for _, argument := range x.Arguments {
		literal, isLiteral := argument.(*expr.Literal)
		variable, isVariable := argument.(*expr.Var)
		switch {
		case isLiteral:
			operands = append(operands, &cause.Node{Expr: literal, Value: literal.Value})
		case isVariable && isSelf(variable.Variable) && len(blamed) < len(x.Arguments)-len(operands):
			operands = append(operands, &cause.Node{Expr: variable, Value: p.culprit})
		case len(blamed) == 0:
			return nil
		default:
			operands = append(operands, blamed[0])
			blamed = blamed[1:]
		}
	}
	return operands
}

// partsOf splits an iterator's node into its source and its blamed bodies.
func partsOf(n *cause.Node) (over *cause.Node, bodies []*cause.Node) {
	over = &cause.Node{}
	for _, child := range n.Children {
		if len(child.Bindings) > 0 {
			bodies = append(bodies, child)
		} else if bodies == nil {
			over = child
		}
	}
	return over, bodies
}

// body is the node that gives its value to a call, a derived attribute, a conditional or a conversion; or nil.
func body(n *cause.Node) *cause.Node {
	hands := false
	switch x := n.Expr.(type) {
	case *expr.Call, *expr.If:
		hands = true
	case *expr.Attribute:
		hands = x.Property.Derive != nil
	case *expr.TypeTest:
		hands = x.Op == expr.AsType
	}
	if last := len(n.Children) - 1; hands && last >= 0 && value.Equal(n.Children[last].Value, n.Value) {
		return n.Children[last]
	}
	return nil
}

func withValue(nodes []*cause.Node, v value.Value) []*cause.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *cause.Node) bool { return n.Value != v })
}

func each[T any](items []T, ways func(T) []way) [][]way {
	found := make([][]way, len(items))
	for i, item := range items {
		found[i] = ways(item)
	}
	return found
}

func reversed[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

// isSelf reports whether a variable is the context's object, written or implicit.
func isSelf(v *model.Variable) bool { return v.Name == "self" || v.Name == "" }
