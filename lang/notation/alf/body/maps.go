package body

import (
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/notation/alf/names"
	"umlls/lang/source"
)

func partOf(entry expr.Expr, name string, at source.Span) expr.Expr {
	return &expr.Part{Node: node(at, entry.Type().(*model.Tuple).Part(name)), Source: entry, Name: name}
}

func newEntry(of model.Type, key, held expr.Expr, at source.Span) expr.Expr {
	return &expr.Construct{Node: node(at, of), Names: of.(*model.Tuple).Names, Parts: []expr.Expr{key, held}}
}

// function makes an expression around another.
type function = func(expr.Expr) expr.Expr

// overEntries applies an iterator to one part of each entry.
func (c *lowering) overEntries(kind expr.LoopKind, of model.Type, entries expr.Expr, part string, body function) expr.Expr {
	at := entries.Span()
	v := c.variable(model.Named{Name: "entry", At: at}, model.MemberOf(entries.Type()))
	each := body(partOf(read(at, v), part, at))
	return &expr.Loop{Node: node(at, of), Kind: kind, Source: entries, Variables: []*model.Variable{v}, Body: each}
}

func equalTo(x expr.Expr) function {
	return func(part expr.Expr) expr.Expr { return test(x.Span(), expr.Equal, part, x) }
}

func (c *lowering) withoutKey(entries, key expr.Expr) expr.Expr {
	return c.overEntries(expr.Reject, entries.Type(), entries, model.MapKey, equalTo(key))
}

// withEntries puts some entries in a map, one after the other.
func (c *lowering) withEntries(entries expr.Expr, added operand, at source.Span) expr.Expr {
	of := entries.Type()
	sofar, next := c.temporary(at, of), c.temporary(at, model.MemberOf(of))
	others := c.withoutKey(read(at, sofar), partOf(read(at, next), model.MapKey, at))
	return &expr.Loop{
		Node: node(at, of), Kind: expr.Iterate, Source: c.collection(added), Variables: []*model.Variable{next},
		Accumulator: sofar, Init: entries, Body: apply(at, of, expr.Including, others, read(at, next)),
	}
}

// onMap gives the result of an operation of a map and, if that changes the map, its new entries.
func (c *lowering) onMap(name string, whole operand, arguments []operand, typed names.Typed, at source.Span) (operand, expr.Expr) {
	entries, of := whole.x, whole.x.Type()
	switch name {
	case "clear":
		return nothing(at), empty(at, of)
	case "putAll":
		return nothing(at), c.withEntries(entries, arguments[0], at)
	case "removeAll":
		listed := func(key expr.Expr) expr.Expr { return test(at, expr.Includes, c.collection(arguments[0]), key) }
		return nothing(at), c.overEntries(expr.Reject, of, entries, model.MapKey, listed)
	case "put":
		key := c.settle(arguments[0])
		entry := newEntry(model.MemberOf(of), key, c.settle(arguments[1]), at)
		return c.valueAt(entries, key, typed, at), apply(at, of, expr.Including, c.withoutKey(entries, key), entry)
	case "remove":
		key := c.settle(arguments[0])
		return c.valueAt(entries, key, typed, at), c.withoutKey(entries, key)
	}
	return c.askMap(name, whole, arguments, typed, at), nil
}

func (c *lowering) askMap(name string, whole operand, arguments []operand, typed names.Typed, at source.Span) operand {
	switch name {
	case "get":
		return c.valueAt(whole.x, c.settle(arguments[0]), typed, at)
	case "includesKey":
		return c.truth(c.overEntries(expr.Exists, model.Boolean, whole.x, model.MapKey, equalTo(c.settle(arguments[0]))))
	case "includesValue":
		return c.truth(c.overEntries(expr.Exists, model.Boolean, whole.x, model.MapValue, equalTo(c.settle(arguments[0]))))
	case "toSequence":
		return whole
	case "entries":
		return c.newCollection(typed.Of, whole, at)
	case "keys", "values":
		member, _ := names.MemberType(typed.Of)
		of := model.CollectionOf(model.Bag, member.InCore())
		itself := func(part expr.Expr) expr.Expr { return part }
		parts := c.overEntries(expr.CollectNested, of, whole.x, names.EntryParts[strings.TrimSuffix(name, "s")], itself)
		return c.newCollection(typed.Of, several(member, 0, apply(at, of, expr.Excluding, parts, null(at))), at)
	}
	return c.onSequence(name, append([]operand{whole}, arguments...), typed, at)
}

// valueAt is what a map holds for a key, if anything.
func (c *lowering) valueAt(entries, key expr.Expr, typed names.Typed, at source.Span) operand {
	entry := c.overEntries(expr.Any, model.MemberOf(entries.Type()), entries, model.MapKey, equalTo(key))
	return operand{Typed: typed, x: partOf(entry, model.MapValue, at), raw: true}
}
