package ocl

import (
	"math"
	"strings"
	"unicode/utf8"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

func (c *Checker) literal(e *Literal, at source.Span) expr.Expr {
	of := value.TypeOf(e.Value)
	if e.Type != nil {
		of = c.Type(e.Type)
	}
	if of == model.String && Garbled(at.Text()) {
		c.Report.Warningf(at, source.Encoding,
			"a character of this string cannot be read, so it may compare wrongly; save the file as UTF-8")
	}
	v, fits := Constant(e.Value, c.floats())
	if !fits {
		c.Report.Errorf(at, source.Limit, "this number is too large")
		return bad(at)
	}
	return &expr.Literal{Node: node(at, of), Value: v}
}

// floats reports whether the Reals of the code being checked are floats.
func (c *Checker) floats() bool { return c.Dialect == model.USE && c.Model.Floats }

// Constant gives a literal's value, with a Real as a float if they are floats. It can be too large to fit one.
func Constant(written value.Value, floats bool) (v value.Value, fits bool) {
	if exact, isReal := written.(value.Rational); isReal && floats {
		near := exact.Float()
		return near, !math.IsInf(float64(near), 0)
	}
	return written, true
}

// compute applies an operation that may meet Reals.
func (c *Checker) compute(at source.Span, of model.Type, op expr.Op, arguments ...expr.Expr) expr.Expr {
	return &expr.Apply{Node: node(at, of), Op: op, Arguments: arguments, Float: c.floats()}
}

// Garbled reports whether a text lost a character when its file was decoded.
func Garbled(text string) bool { return strings.Contains(text, string(utf8.RuneError)) }

func (c *Checker) marked(e *marked, at source.Span) expr.Expr {
	nameAt := c.Piece.Span(e.name.At)
	if e.mark == "@" {
		if c.Globals == nil {
			return c.fail(at, "only a script can name an object with `@`")
		}
		if global := c.global(e.name, true); global != nil {
			return global
		}
		c.Unknown(e.name, c.Globals.Names, "there is no object `%s`", e.name.Text)
		return bad(at)
	}
	var known []string
	for _, enum := range c.Model.Enums {
		if literal := enum.Literal(e.name.Text); literal != nil {
			return c.enumLiteral(literal, nameAt, at)
		}
		known = append(known, enum.LiteralNames()...)
	}
	c.Unknown(e.name, func() []string { return known }, "no enumeration has a literal `%s`", e.name.Text)
	return bad(at)
}

func (c *Checker) enumLiteral(literal *model.Literal, nameAt, at source.Span) expr.Expr {
	c.Report.Refer(nameAt, literal)
	return &expr.Literal{Node: node(at, literal.Enum), Value: value.Enum{Literal: literal}}
}

func (c *Checker) conditional(e *conditional, at source.Span) expr.Expr {
	condition := c.Expect(e.condition, model.Boolean, "the condition of an `if`")
	then, otherwise := c.Check(e.then), c.Check(e.otherwise)
	of := c.common(then.Type(), otherwise.Type())
	if of == nil {
		return c.fail(at, "one branch of this `if` is of type %s and the other of type %s", then.Type(), otherwise.Type())
	}
	return &expr.If{Node: node(at, of), Condition: condition, Then: then, Else: otherwise}
}

func (c *Checker) let(variables []Declaration, body Expr, at source.Span) expr.Expr {
	if len(variables) == 0 {
		return c.Check(body)
	}
	init, of := c.initialised(variables[0])
	v := c.DeclareName(variables[0].Name, of)
	rest := c.let(variables[1:], body, at)
	return &expr.Let{Node: node(at, rest.Type()), Variable: v, Init: init, Body: rest}
}

// initialised checks a declaration's value, and gives the declared type or else the value's.
func (c *Checker) initialised(d Declaration) (expr.Expr, model.Type) {
	if d.Type == nil {
		init := c.Check(d.Init)
		return init, init.Type()
	}
	of := c.Type(d.Type)
	return c.Expect(d.Init, of, "the value of `"+d.Name.Text+"`"), of
}

func (c *Checker) collection(e *collectionLiteral, at source.Span) expr.Expr {
	if e.kind == model.AnyKind {
		return c.fail(at, "say which kind of collection this is: Set, Bag, Sequence or OrderedSet")
	}
	var declared model.Type
	var member model.Type = model.Void
	if e.member != nil {
		declared = c.Type(e.member)
		member = declared
	}
	items := make([]expr.Item, len(e.items))
	for i, item := range e.items {
		if item[1] == nil {
			items[i].First = c.Expect(item[0], declared, "a member")
		} else {
			items[i].First = c.Expect(item[0], model.Integer, "the start of a range")
			items[i].Last = c.Expect(item[1], model.Integer, "the end of a range")
		}
		first := items[i].First
		wider := c.common(member, first.Type())
		if wider == nil {
			return c.fail(first.Span(), "`%s` is of type %s, but the members before it are of type %s", excerpt(first), first.Type(), member)
		}
		member = wider
	}
	return &expr.Collection{Node: node(at, model.CollectionOf(e.kind, member)), Kind: e.kind, Items: items}
}

func (c *Checker) tuple(e *tupleLiteral, at source.Span) expr.Expr {
	of, sound := &model.Tuple{}, true
	var parts []expr.Expr
	for _, part := range e.parts {
		init, partType := c.initialised(part)
		sound = c.addPart(of, part.Name, partType) && sound
		parts = append(parts, init)
	}
	if !sound {
		return bad(at)
	}
	return &expr.Construct{Node: node(at, of), Names: of.Names, Parts: parts}
}
