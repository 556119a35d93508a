package body

import (
	"slices"
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/notation/alf/alias"
	"umlls/lang/notation/alf/names"
	"umlls/lang/notation/alf/primitive"
	"umlls/lang/source"
)

// inputs gives the value for each parameter of one of the library's functions or operations.
func (c *lowering) inputs(m match, at source.Span) []operand {
	inputs := make([]operand, len(m.parameters))
	for i, p := range m.parameters {
		inputs[i] = c.widened(c.adapted(m.input(i, at), p.Type()), p.Type().Of)
		if !p.Type().Many() {
			inputs[i] = c.first(inputs[i])
		}
		if inputs[i].Of.IsCollection() {
			object := inputs[i]
			c.pass(object, alias.Elsewhere{})
			inputs[i] = unknown(object.at(), object.Typed, "it treats `%s` as a member, and not by its contents", object.text())
		}
	}
	return inputs
}

func (c *lowering) libraryCall(m match, at source.Span) operand {
	typed := names.Typed{Of: names.Null}
	if m.Result != nil {
		typed = m.Member(m.Result).Type()
	}
	if c.running && (m.Owner.Name == "BasicInputOutput" || m.Owner == c.space.Console()) {
		return c.consoleCall(m, at)
	}
	if m.Owner.Name == "BasicInputOutput" {
		return c.invokeUnknown(m, operand{Typed: typed, x: null(at)}, whyNotInCore(m.Owner), at)
	}
	inputs := c.inputs(m, at)
	if anyBroken(inputs...) {
		return c.broken(at)
	}
	if len(inputs) > 0 && givesOut(m.parameters[0]) {
		return c.change(m, inputs, at)
	}
	var o operand
	if m.Owner.Name == "CollectionFunctions" || m.Owner.Name == "SequenceFunctions" {
		o = c.onSequence(source.Small(m.Name), inputs, typed, at)
	} else {
		o = c.onPrimitives(m.Element, inputs, typed, at)
	}
	if o.x == nil {
		return unknown(at, typed, "it uses the library's %s", m.Name)
	}
	return o
}

// change applies a function that assigns its first argument.
func (c *lowering) change(m match, inputs []operand, at source.Span) operand {
	typed, pure := m.parameters[0].Type(), edits[m.Name]
	if m.arguments[0] == nil {
		return c.fail(at, source.Type, "%s needs the sequence that it changes", m.Name)
	}
	p := m.arguments[0].place
	switch {
	case c.isCollectionObject(m.arguments[0], typed):
		c.unknownEffect("`->%s` assigns a sequence, and a collection object is changed with `.%[1]s`", m.Name)
		return unknown(at, typed, "it changes an object of a collection class")
	case p.links != nil && slices.Contains([]string{"add", "addAll", "remove", "removeAll"}, m.Name):
		p.links(inputs[1], strings.HasPrefix(m.Name, "remove"))
		return p.read()
	}
	o := nothing(at)
	if pure != "clear" {
		if o = c.onSequence(pure, inputs, typed, at); o.x == nil {
			o = unknown(at, typed, "it uses the library's %s", m.Name)
		}
	}
	c.assign(p, o)
	if pure == "clear" || p.write == nil {
		return o
	}
	return p.read()
}

var sequenceTests = map[string]expr.Op{
	"includes": expr.Includes, "excludes": expr.Excludes, "count": expr.Count,
	"includesAll": expr.IncludesAll, "excludesAll": expr.ExcludesAll,
}

// onSequence applies a function on sequences. The result has no expression if the core has no counterpart.
func (c *lowering) onSequence(name string, inputs []operand, typed names.Typed, at source.Span) operand {
	o, of, whole := operand{Typed: typed}, typed.CoreType(), inputs[0]
	switch name {
	case "isEmpty", "notEmpty":
		return c.isEmpty(whole, name == "isEmpty", at)
	case "size":
		o.x = apply(at, of, expr.Size, c.collection(whole))
	case "includes", "excludes", "count":
		o.x = apply(at, of, sequenceTests[name], c.collection(whole), c.settle(inputs[1]))
	case "includesAll", "excludesAll":
		o.x = apply(at, of, sequenceTests[name], c.collection(whole), c.collection(inputs[1]))
	case "equals":
		o.x = test(at, expr.Equal, c.sequence(whole), c.sequence(inputs[1]))
	case "at":
		o.x, o.raw = c.member(whole, inputs[1], at).x, true
	case "first":
		o.x, o.raw = apply(at, of, expr.First, c.sequence(whole)), true
	case "last":
		o.x, o.raw = apply(at, of, expr.Last, c.sequence(whole)), true
	case "indexOf":
		if !c.zeroBased {
			o.x, o.raw = apply(at, of, expr.IndexOf, c.sequence(whole), c.settle(inputs[1])), true
		} else if c.running {
			o.x, o.raw = editing{c, at}.plus(apply(at, of, expr.IndexOf, c.sequence(whole), c.settle(inputs[1])), -1), true
		}
	case "including", "union":
		if name == "including" && c.running {
			o.x = nativeSequence(at, typed.Of, primitive.Append, whole.x, inputs[1].x)
		} else if name == "including" && !inputs[1].mayLack() {
			o.x = apply(at, of, expr.Including, c.sequence(whole), inputs[1].x)
		} else {
			o.x = apply(at, of, expr.Union, c.sequence(whole), c.sequence(inputs[1]))
		}
	case "excluding":
		all := c.collection(whole)
		return several(typed.Of, 0, apply(at, all.Type(), expr.Excluding, all, c.settle(inputs[1])))
	case "intersection", "difference":
		v, kind := c.temporary(at, whole.Of.InCore()), expr.Select
		if name == "difference" {
			kind = expr.Reject
		}
		all := several(typed.Of, 0, c.collection(whole))
		return c.loop(kind, all, []*model.Variable{v}, c.truth(test(at, expr.Includes, c.collection(inputs[1]), read(at, v))), at)
	case "toOrderedSet":
		o.x = asKind(c.collection(whole), model.OrderedSet)
	default:
		if x := c.rearranged(name, inputs, at); x != nil {
			return several(typed.Of, 0, x)
		}
	}
	return o
}

var primitiveOps = map[string]expr.Op{
	"Neg": expr.Negate, "Abs": expr.Abs, "Max": expr.Max, "Min": expr.Min, "Floor": expr.Floor, "Round": expr.Round,
	"+": expr.Add, "-": expr.Subtract, "*": expr.Multiply, "/": expr.Divide, "Div": expr.Div, "Mod": expr.Mod,
	"<": expr.Less, "<=": expr.LessOrEqual, ">": expr.Greater, ">=": expr.GreaterOrEqual,
	"And": expr.And, "Or": expr.Or, "Xor": expr.Xor, "Not": expr.Not, "Implies": expr.Implies,
	"Concat": expr.Concat, "Size": expr.Length, "Substring": expr.Substring,
}

func (c *lowering) onPrimitives(function *names.Element, inputs []operand, typed names.Typed, at source.Span) operand {
	if c.running {
		if o := c.onNatives(function.Owner.Name, function.Name, inputs, typed, at); o.x != nil {
			return o
		}
	}
	op, known := primitiveOps[function.Name]
	if owner := function.Owner.Name; function.Name == "ToString" && (owner == "IntegerFunctions" || owner == "BooleanFunctions") {
		op, known = expr.ToString, true
	} else if function.Name == "ToReal" && owner == "IntegerFunctions" {
		return operand{Typed: typed, x: inputs[0].x}.from(inputs...)
	}
	if !known {
		return operand{}
	}
	arguments := make([]expr.Expr, len(inputs))
	for i, input := range inputs {
		arguments[i] = input.x
	}
	o := operand{Typed: typed, x: c.compute(at, typed.CoreType(), op, arguments...), raw: typed.Lower == 0 || op == expr.Mod}.from(inputs...)
	o.Lower = typed.Lower
	return o
}
