package body

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/notation/alf/names"
	"umlls/lang/notation/alf/primitive"
	"umlls/lang/source"
)

func native(at source.Span, of model.Type, function expr.Function, arguments ...expr.Expr) *expr.Native {
	return &expr.Native{Node: node(at, of), Function: function, Arguments: arguments}
}

// nativeSequence applies a function that gives a sequence without copying one.
func nativeSequence(at source.Span, member names.Ref, function expr.Function, arguments ...expr.Expr) expr.Expr {
	x := native(at, model.CollectionOf(model.Sequence, member.InCore()), function, arguments...)
	x.Shares = true
	return x
}

// compute applies an operation of the core. A run keeps its Reals short.
func (c *lowering) compute(at source.Span, of model.Type, op expr.Op, arguments ...expr.Expr) expr.Expr {
	x := apply(at, of, op, arguments...)
	if c.running && of == model.Real {
		return native(at, of, primitive.Shorten, x)
	}
	return x
}

// converted applies a function to each value of an operand.
func converted(o operand, to names.Ref, function expr.Function) operand {
	o.Of, o.raw = to, true
	of := to.InCore()
	if collection, many := o.x.Type().(*model.Collection); many {
		of = model.CollectionOf(collection.Kind, of)
	}
	o.x = native(o.at(), of, function, o.x)
	return o
}

// widened makes Reals of Integers where those are wanted. Only a run can tell the two apart.
func (c *lowering) widened(o operand, to names.Ref) operand {
	if !c.running || o.Upper == 0 || to.Element != c.builtIn("Real").Element || !c.is(o, "Integer") {
		return o
	}
	return converted(o, to, primitive.ToReal)
}

// isLibraryNumber reports whether a type is one of those whose values the core has as plain numbers.
func isLibraryNumber(t names.Ref) bool {
	return !t.IsAny() && t.InLibrary && model.IsNumber(t.CoreType)
}

// castToNumber converts an operand's values where Alf does, and otherwise keeps those of the type.
func (c *lowering) castToNumber(o operand, to names.Ref) operand {
	switch {
	case c.converts(o.Of, to):
		o = c.widened(o, to)
		o.Of = to
		return o
	case to.Name == "Integer" && (c.is(o, "Real") || c.is(o, "BitString")):
		return converted(o, to, primitive.ToInteger)
	}
	o.Lower = 0
	return converted(o, to, primitive.Keep(to.Name))
}

// onNatives applies a primitive behaviour that the core has no operation for. The result has no expression for any other.
func (c *lowering) onNatives(owner, function string, inputs []operand, typed names.Typed, at source.Span) operand {
	if name := map[string]string{"ListSize": "size", "ListGet": "at", "ListConcat": "union"}[function]; name != "" {
		return c.onSequence(name, inputs, typed, at)
	}
	found := primitive.Functions[owner+"::"+function]
	if found == nil {
		return operand{}
	}
	x := native(at, typed.CoreType(), found)
	for _, input := range inputs {
		x.Arguments = append(x.Arguments, input.x)
	}
	return operand{Typed: typed, x: x, raw: true}
}

// membersByCall asks a collection object for its members.
func membersByCall(o operand, member names.Ref) operand {
	namesakes := o.Of.Inherited("toSequence")
	i := slices.IndexFunc(namesakes, func(op names.Ref) bool { return op.Kind == names.Operation && len(op.Parameters) == 0 })
	call := &expr.Call{Node: node(o.at(), model.Any), Source: o.x, Operation: namesakes[i].CoreOperation}
	return several(member, 0, nativeSequence(o.at(), member, primitive.Members, call))
}

// listedObject makes an object of a collection class, by its constructor for some members.
func (c *lowering) listedObject(named names.Ref, members operand, at source.Span) operand {
	class := named
	if class.Abstract {
		class = implementation(class)
	}
	m, ok := c.constructor(class, class.Name, []*argument{{place: readOnly(members)}}, at, at)
	if !ok {
		return c.broken(at)
	}
	o := c.create(class, m, at, at)
	o.Of = named
	return o
}

// record makes a data value or a signal.
func (c *lowering) record(of names.Ref, at source.Span, part func(attribute names.Ref) operand) operand {
	x := &expr.Construct{Node: node(at, of.CoreClass()), Class: of.CoreClass()}
	for _, attribute := range of.Attributes() {
		x.Names, x.Parts = append(x.Names, attribute.Name), append(x.Parts, c.convert(part(attribute), attribute.Type()))
	}
	return one(of, x)
}
