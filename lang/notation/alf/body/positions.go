package body

import (
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/notation/alf/primitive"
	"umlls/lang/source"
)

// editing makes the expressions for one change to a sequence. Positions count from 1.
type editing struct {
	*lowering
	at source.Span
}

// rearranged applies a function that inserts, removes or replaces members. It gives nil for any other.
func (c *lowering) rearranged(name string, inputs []operand, at source.Span) expr.Expr {
	e, whole := editing{c, at}, inputs[0]
	switch {
	case name == "excludingOne" && whole.Many() && whole.Kind.Unique():
		return apply(at, whole.x.Type(), expr.Excluding, c.collection(whole), c.settle(inputs[1]))
	case name == "excludingOne" && whole.Many() && whole.Kind == model.Bag:
		return e.withOneLess(c.collection(whole), c.settle(inputs[1]))
	case name == "replacing" || name == "replacingOne" && whole.Many() && whole.Kind.Unique():
		return e.replaced(whole, inputs[1], inputs[2])
	}
	var edit func(all expr.Expr) expr.Expr
	switch name {
	case "includeAt", "insertAt", "includeAllAt":
		edit = func(all expr.Expr) expr.Expr { return e.inserted(all, c.position(inputs[1]), c.sequence(inputs[2])) }
	case "excludeAt":
		edit = func(all expr.Expr) expr.Expr { return e.replacedAt(all, c.position(inputs[1]), nil) }
	case "replacingAt":
		edit = func(all expr.Expr) expr.Expr { return e.replacedAt(all, c.position(inputs[1]), c.sequence(inputs[2])) }
	case "excludingOne":
		edit = func(all expr.Expr) expr.Expr { return e.replacedFirst(all, c.settle(inputs[1]), nil) }
	case "excludingLast":
		edit = func(all expr.Expr) expr.Expr {
			return e.reversed(e.replacedFirst(e.reversed(all), c.settle(inputs[1]), nil))
		}
	case "replacingOne":
		edit = func(all expr.Expr) expr.Expr { return e.replacedFirst(all, c.settle(inputs[1]), c.sequence(inputs[2])) }
	case "subsequence":
		edit = func(all expr.Expr) expr.Expr {
			from := apply(at, model.Integer, expr.Max, c.position(inputs[1]), e.number(1))
			return e.between(all, from, apply(at, model.Integer, expr.Min, c.position(inputs[2]), e.size(all)))
		}
	default:
		return nil
	}
	return c.share(c.sequence(whole), edit)
}

// position is an index as the core counts it.
func (c *lowering) position(index operand) expr.Expr {
	if c.zeroBased {
		return editing{c, index.at()}.plus(index.x, 1)
	}
	return index.x
}

func (e editing) number(n int) expr.Expr { return literal(e.at, value.Int(n)) }

func (e editing) plus(x expr.Expr, n int) expr.Expr {
	return apply(e.at, model.Integer, expr.Add, x, e.number(n))
}

func (e editing) size(all expr.Expr) expr.Expr { return apply(e.at, model.Integer, expr.Size, all) }

func (e editing) reversed(all expr.Expr) expr.Expr { return apply(e.at, all.Type(), expr.Reverse, all) }

func (e editing) joined(first, second expr.Expr) expr.Expr {
	return apply(e.at, first.Type(), expr.Union, first, second)
}

// has says whether a sequence has a member at a position.
func (e editing) has(all, position expr.Expr) expr.Expr {
	above := test(e.at, expr.LessOrEqual, e.number(1), position)
	below := test(e.at, expr.LessOrEqual, position, e.size(all))
	return test(e.at, expr.And, test(e.at, expr.IsDefined, position), test(e.at, expr.And, above, below))
}

// between keeps the members from one position to another, of which there may be none.
func (e editing) between(all, from, to expr.Expr) expr.Expr {
	some := apply(e.at, all.Type(), expr.Slice, all, from, to)
	return choose(e.at, all.Type(), test(e.at, expr.LessOrEqual, from, to), some, empty(e.at, all.Type()))
}

// spliced puts a sequence, which may be nil, in place of some number of members from a position on.
func (e editing) spliced(all, position expr.Expr, count int, middle expr.Expr) expr.Expr {
	front := e.between(all, e.number(1), e.plus(position, -1))
	if middle != nil {
		front = e.joined(front, middle)
	}
	return e.joined(front, e.between(all, e.plus(position, count), e.size(all)))
}

// inserted puts members before a position or, if there is no such, at the end.
func (e editing) inserted(all, position, members expr.Expr) expr.Expr {
	return choose(e.at, all.Type(), e.has(all, position), e.spliced(all, position, 0, members), e.joined(all, members))
}

// replacedAt leaves a sequence as it is if it has no such position.
func (e editing) replacedAt(all, position, members expr.Expr) expr.Expr {
	return e.share(position, func(position expr.Expr) expr.Expr {
		return choose(e.at, all.Type(), e.has(all, position), e.spliced(all, position, 1, members), all)
	})
}

func (e editing) replacedFirst(all, old, members expr.Expr) expr.Expr {
	return e.replacedAt(all, apply(e.at, model.Integer, expr.IndexOf, all, old), members)
}

// replaced puts a new value wherever an old one stands.
func (e editing) replaced(whole, old, by operand) expr.Expr {
	v := e.temporary(e.at, whole.Of.InCore())
	member := read(e.at, v)
	isOld := test(e.at, expr.Equal, member, e.settle(old))
	each := operand{Typed: by.Typed, x: choose(e.at, v.Type, isOld, e.settle(by), member), raw: by.raw}
	return e.collection(e.collected(whole, v, each, e.at))
}

// withOneLess takes one of some equal members out of a bag, which has no positions to find it by.
func (e editing) withOneLess(bag, member expr.Expr) expr.Expr {
	rest := expr.Item{First: e.number(2), Last: apply(e.at, model.Integer, expr.Count, bag, member)}
	numbers := model.CollectionOf(model.Bag, model.Integer)
	rounds := &expr.Collection{Node: node(e.at, numbers), Kind: model.Bag, Items: []expr.Item{rest}}
	round := []*model.Variable{e.temporary(e.at, model.Integer)}
	kept := &expr.Loop{Node: node(e.at, bag.Type()), Kind: expr.Collect, Source: rounds, Variables: round, Body: member}
	return e.joined(apply(e.at, bag.Type(), expr.Excluding, bag, member), kept)
}

// assignedAt is a sequence after `xs[i] = v`, which can also add a member at the end.
func (c *lowering) assignedAt(whole, index, to operand, at source.Span) expr.Expr {
	if c.running {
		first := 1
		if c.zeroBased {
			first = 0
		}
		return native(at, sequenceOf(whole.Of).CoreType(), primitive.Assign(first), whole.x, index.x, c.first(to).x)
	}
	e, position, members := editing{c, at}, c.position(index), c.sequence(to)
	return c.share(c.sequence(whole), func(all expr.Expr) expr.Expr {
		beyond := unknown(at, sequenceOf(whole.Of), "it assigns a position that the sequence may not have").x
		appends := test(at, expr.Equal, position, e.plus(e.size(all), 1))
		otherwise := choose(at, all.Type(), appends, e.joined(all, members), beyond)
		return choose(at, all.Type(), e.has(all, position), e.spliced(all, position, 1, members), otherwise)
	})
}
