package body

import (
	"slices"
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/notation/alf/names"
	"umlls/lang/source"
)

// opened gives the members of a collection object, and any other operand as it is.
func opened(o operand) operand {
	member, isCollection := names.MemberType(o.Of)
	switch {
	case !isCollection || o.Many():
		return o
	case o.Of.Running():
		return membersByCall(o, member)
	case o.Of.Contents() == nil:
		typed := names.Typed{Of: member, Upper: model.Many, Kind: model.Sequence}
		return unknown(o.at(), typed, "`%s` is an object of the collection class %s", o.text(), o.Of)
	}
	members := several(member, 0, contentsOf(o))
	members.raw = o.mayLack()
	return members
}

// contentsOf is what a collection object holds. It is undefined if there is no object.
func contentsOf(o operand) expr.Expr {
	contents := o.Of.Contents()
	if !model.IsCollection(o.x.Type()) {
		return unknown(o.at(), o.Typed, "`%s` is not declared as %s", o.text(), source.WithArticle(o.Of)).x
	}
	x := asKind(o.x, contents.Kind)
	if o.Lower == 0 {
		// Where the core lets a collection be null, it lets its members be so too.
		return apply(o.at(), contents, expr.Excluding, x, null(o.at()))
	}
	return x
}

// newCollection is an object of a collection class that has just been made, with some members.
func (c *lowering) newCollection(class names.Ref, members operand, at source.Span) operand {
	contents := class.Contents()
	x := c.convert(members, names.Typed{Of: opened(one(class, null(at))).Of, Upper: model.Many, Kind: contents.Kind})
	if model.IsMap(contents) && members.Upper > 0 {
		x = c.withEntries(empty(at, contents), c.adapted(members, names.Typed{Upper: model.Many}), at)
	}
	o := one(class, x)
	o.held = &holding{}
	return o
}

// edits gives, for each operation that changes a collection object, the function on sequences that computes its new contents.
var edits = map[string]string{
	"add": "including", "addLast": "including", "addAll": "union", "addAt": "includeAt", "addFirst": "includeAt",
	"addAllAt": "includeAllAt", "remove": "excluding", "removeAll": "difference", "retainAll": "intersection",
	"removeOne": "excludingOne", "removeFirstOne": "excludingOne", "removeLastOne": "excludingLast",
	"removeAt": "excludeAt", "removeFirst": "excludeAt", "removeLast": "excludeAt",
	"replace": "replacing", "replaceOne": "replacingOne", "replaceAt": "replacingAt", "clear": "clear",
}

// changesCollection reports whether an operation of a library class changes the object that it is called on.
func changesCollection(op *names.Element) bool {
	return names.Ref{Element: op.Owner}.IsCollection() && (edits[op.Name] != "" || strings.HasPrefix(op.Name, "put"))
}

func goesByPosition(m match) bool {
	return m.Name == "indexOf" || len(m.parameters) > 0 && slices.Contains([]string{"index", "lower"}, m.parameters[0].Name)
}

// collectionCall applies an operation of a collection class to the contents of one object.
func (c *lowering) collectionCall(m match, target operand, at source.Span) operand {
	typed := names.Typed{Of: names.Null}
	if m.Result != nil {
		typed = m.Member(m.Result).Type()
	}
	arguments := c.inputs(m, at)

	switch {
	case anyBroken(arguments...):
		return c.broken(at)
	case m.IsDestructor():
		return nothing(at)
	case c.zeroBased && goesByPosition(m):
		return c.invokeUnknown(m, operand{Typed: typed, x: null(at)}, "counts from 0 here", at)
	}
	whole := opened(target)
	whole.raw = false
	var result operand
	var contents expr.Expr
	switch {
	case model.IsMap(whole.x.Type()):
		result, contents = c.onMap(m.Name, whole, arguments, typed, at)
	case changesCollection(m.Element):
		result, contents = c.edit(m.Name, target.Of, whole, arguments, typed, at)
	default:
		result = c.ask(m.Name, target.Of, whole, arguments, typed, at)
	}
	if result.Upper > 0 {
		result = result.from(target)
	}
	if contents == nil {
		return result
	}
	if target.mayLack() {
		contents = choose(at, contents.Type(), test(at, expr.IsUndefined, target.x), null(at), contents)
	}
	if !c.discards(at) {
		result = c.pin(result)
	}
	c.writeBack(target, contents)
	return result
}

// ask applies an operation that leaves a collection as it is.
func (c *lowering) ask(name string, class names.Ref, whole operand, arguments []operand, typed names.Typed, at source.Span) operand {
	inputs := append([]operand{whole}, arguments...)
	switch {
	case name == "toSequence":
		return whole
	case name == "subList" || name == "subOrderedSet":
		return c.newCollection(typed.Of, c.onSequence("subsequence", inputs, sequenceOf(whole.Of), at), at)
	case name != "equals" || class.Name == "List":
		return c.onSequence(name, inputs, typed, at)
	case class.Name == "Set" || class.Name == "OrderedSet" || class.Name == "Bag":
		return c.truth(test(at, expr.Equal, whole.x, asKind(c.collection(arguments[0]), whole.Kind)))
	}
	return unknown(at, typed, "it uses `equals` on %s", source.WithArticle(class.Name))
}

func sequenceOf(member names.Ref) names.Typed {
	return names.Typed{Of: member, Upper: model.Many, Kind: model.Sequence}
}

// edit gives the result of an operation that changes a collection, and the new contents. Both are in terms of the old ones.
func (c *lowering) edit(
	name string, class names.Ref, whole operand, arguments []operand, typed names.Typed, at source.Span,
) (operand, expr.Expr) {
	function, size := edits[name], apply(at, model.Integer, expr.Size, whole.x)
	if function == "clear" {
		return nothing(at), empty(at, whole.x.Type())
	}
	inputs := append([]operand{whole}, arguments...)
	switch name {
	case "addFirst", "removeFirst":
		inputs = slices.Insert(inputs, 1, one(c.builtIn("Integer"), literal(at, value.Int(1))))
	case "removeLast":
		inputs = append(inputs, one(c.builtIn("Integer"), size))
	}
	edited := c.onSequence(function, inputs, sequenceOf(whole.Of), at)
	if class.Name == "Collection" && !strings.HasPrefix(name, "remove") {
		edited = unknown(at, edited.Typed, "a Collection may or may not keep a member twice")
	}
	contents := asKind(edited.x, whole.Kind)
	switch name {
	case "remove", "replace":
		return c.onSequence("count", inputs, typed, at), contents
	case "removeOne", "replaceOne":
		return c.onSequence("includes", inputs, typed, at), contents
	case "removeAt", "replaceAt", "removeFirst", "removeLast":
		return operand{Typed: typed, x: apply(at, typed.CoreType(), expr.At, whole.x, inputs[1].x), raw: true}, contents
	case "removeFirstOne", "removeLastOne":
		found := c.onSequence("includes", inputs, c.truth(nil).Typed, at)
		return operand{Typed: typed, x: choose(at, typed.CoreType(), found.x, inputs[1].x, null(at)), raw: true}, contents
	}
	return c.truth(test(at, expr.NotEqual, apply(at, model.Integer, expr.Size, contents), size)), contents
}
