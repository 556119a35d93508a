package ocl

import (
	"maps"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// mapper spells out what is done to a map in operations on its set of entries, so no analysis needs to know maps.
type mapper struct {
	*Checker
	at source.Span
}

func part(entry expr.Expr, name string) expr.Expr {
	return &expr.Part{Node: node(entry.Span(), entry.Type().(*model.Tuple).Part(name)), Source: entry, Name: name}
}

func (m mapper) entry(key, of expr.Expr) expr.Expr {
	entry := model.MemberOf(model.MapOf(key.Type(), of.Type())).(*model.Tuple)
	return &expr.Construct{Node: node(m.at, entry), Names: entry.Names, Parts: []expr.Expr{key, of}}
}

func (m mapper) keys(from expr.Expr) expr.Expr {
	return converted(m.over(expr.CollectNested, from, from.Span(), func(e expr.Expr) expr.Expr { return part(e, model.MapKey) }), model.Set)
}

func (m mapper) values(from expr.Expr) expr.Expr {
	return m.over(expr.CollectNested, from, from.Span(), func(e expr.Expr) expr.Expr { return part(e, model.MapValue) })
}

// having keeps or drops the entries whose keys a collection holds, or with Equal the one of a key.
func (m mapper) having(kind expr.LoopKind, from expr.Expr, test expr.Op, keys expr.Expr) expr.Expr {
	return m.strictIn(keys, m.at, func(keys expr.Expr) expr.Expr {
		return m.over(kind, from, m.at, func(e expr.Expr) expr.Expr { return apply(m.at, model.Boolean, test, keys, part(e, model.MapKey)) })
	})
}

func (m mapper) including(from, key, of expr.Expr) expr.Expr {
	return m.hold(key, m.at, func(key expr.Expr) expr.Expr {
		entry := m.entry(key, of)
		wider := model.Common(from.Type(), model.CollectionOf(model.Set, entry.Type()))
		return apply(m.at, wider, expr.Including, m.having(expr.Reject, from, expr.Equal, key), entry)
	})
}

func (c *Checker) mapLiteral(e *mapLiteral, at source.Span) expr.Expr {
	var keyType, valueType model.Type
	of := model.MapOf(model.Void, model.Void)
	if e.of != nil {
		if of = c.Type(e.of); of == model.Broken {
			return bad(at)
		}
		keyType, valueType, _ = model.MapParts(of)
	}
	m, distinct := mapper{c, at}, &expr.Collection{Node: node(at, of), Kind: model.Set}
	var built expr.Expr = distinct
	seen := map[string]bool{}
	for _, entry := range e.entries {
		key, v := c.Expect(entry[0], keyType, "a key"), c.Expect(entry[1], valueType, "a value")
		if anyBroken(built, key, v) {
			built = bad(at)
			continue
		}
		// Only a new constant is known here not to replace an earlier entry.
		literal, _ := key.(*expr.Literal)
		if built == distinct && literal != nil && key.Type() != model.Real && !seen[value.Format(literal.Value)] {
			seen[value.Format(literal.Value)] = true
			distinct.Items = append(distinct.Items, expr.Item{First: m.entry(key, v)})
			distinct.Of = model.Common(distinct.Of, model.MapOf(key.Type(), v.Type()))
		} else {
			built = m.including(built, key, v)
		}
	}
	return built
}

// mapOperations gives the number of arguments that each takes, at least and at most.
var mapOperations = map[string][2]int{
	"size": {}, "isEmpty": {}, "notEmpty": {}, "keys": {}, "values": {},
	"at": {1, 1}, "includes": {1, 2}, "excludes": {1, 2}, "includesValue": {1, 1}, "excludesValue": {1, 1},
	"includesAll": {1, 1}, "excludesAll": {1, 1}, "includesMap": {1, 1}, "excludesMap": {1, 1},
	"including": {2, 2}, "excluding": {1, 2}, "includingMap": {1, 1}, "excludingMap": {1, 1}, "excludingAll": {1, 1},
}

var mapTests = map[string]expr.Op{
	"includes": expr.Includes, "excludes": expr.Excludes, "includesValue": expr.Includes, "excludesValue": expr.Excludes,
	"includesAll": expr.IncludesAll, "excludesAll": expr.ExcludesAll, "includesMap": expr.IncludesAll, "excludesMap": expr.ExcludesAll,
}

// onMap checks an operation of a map that is no iterator.
func (c *Checker) onMap(from expr.Expr, a *Access, at source.Span) expr.Expr {
	name, m := a.Name.Text, mapper{c, at}
	arity, known := mapOperations[name]
	if !known {
		c.Unknown(a.Name, func() []string { return slices.Collect(maps.Keys(mapOperations)) }, "%s has no operation `%s`", from.Type(), name)
		return bad(at)
	}
	arguments := c.checkAll(a.Arguments)
	if len(arguments) < arity[0] || len(arguments) > arity[1] {
		return c.fail(at, "`%s` on a map takes %s, but is given %d", name, source.Count(arity[0], "argument"), len(arguments))
	}
	switch name {
	case "includesMap", "excludesMap", "includingMap", "excludingMap":
		arguments[0] = c.Require(arguments[0], model.MapOf(model.Any, model.Any), "the argument of `"+name+"`")
	case "includesAll", "excludesAll", "excludingAll":
		arguments[0] = c.Require(arguments[0], model.CollectionOf(model.AnyKind, model.Any), "the argument of `"+name+"`")
	}
	switch {
	case anyBroken(arguments...):
		return bad(at)
	case name == "keys":
		return m.keys(from)
	case name == "values":
		return m.values(from)
	case len(arguments) == 0:
		return c.standard(from, a, at)
	case name == "including":
		return m.including(from, arguments[0], arguments[1])
	case len(arguments) == 2 && name == "excluding":
		return apply(at, from.Type(), expr.Excluding, from, m.entry(arguments[0], arguments[1]))
	case len(arguments) == 2:
		return apply(at, model.Boolean, mapTests[name], from, m.entry(arguments[0], arguments[1]))
	}
	return m.withOne(name, from, arguments[0])
}

func (m mapper) withOne(name string, from, argument expr.Expr) expr.Expr {
	switch name {
	case "at":
		return part(m.having(expr.Any, from, expr.Equal, argument), model.MapValue)
	case "excluding":
		return m.having(expr.Reject, from, expr.Equal, argument)
	case "excludingAll":
		return m.having(expr.Reject, from, expr.Includes, argument)
	case "excludingMap":
		return apply(m.at, from.Type(), expr.Difference, from, argument)
	case "includingMap":
		if !model.IsMap(argument.Type()) {
			return m.fail(argument.Span(), "`includingMap` needs a map, but `%s` is of type %s", excerpt(argument), argument.Type())
		}
		return m.hold(argument, m.at, func(other expr.Expr) expr.Expr {
			return apply(m.at, model.Common(from.Type(), other.Type()), expr.Union, m.having(expr.Reject, from, expr.Includes, m.keys(other)), other)
		})
	case "includesValue", "excludesValue":
		from = m.values(from)
	case "includes", "excludes", "includesAll", "excludesAll":
		from = m.keys(from)
	}
	return apply(m.at, model.Boolean, mapTests[name], from, argument)
}

// overMap checks an iterator whose variable takes the keys of a map, and after `<-` its values.
func (c *Checker) overMap(kind expr.LoopKind, from expr.Expr, a *Access, at source.Span) expr.Expr {
	keepsEntries := kind == expr.Select || kind == expr.Reject
	if !keepsEntries && !slices.ContainsFunc(a.Variables, func(d Declaration) bool { return d.With != nil }) {
		return c.loop(kind, mapper{c, at}.keys(from), a, at)
	}
	if kind == expr.Closure || kind == expr.SortedBy {
		return c.fail(at, "`%s` cannot take the values of a map", kind)
	}
	loop := c.loop(kind, from, a, at)
	if kind == expr.Any && !anyBroken(loop) {
		return part(loop, model.MapKey)
	}
	return loop
}

// entryVariables declares a loop's variables over a map's entries.
func (c *Checker) entryVariables(declared []Declaration, from expr.Expr) ([]*model.Variable, []*expr.Let) {
	key := func(entry expr.Expr) expr.Expr { return part(entry, model.MapKey) }
	return c.pairedVariables(declared, from, key, func(entry expr.Expr) expr.Expr { return part(entry, model.MapValue) })
}

// pairedVariables declares a loop's variables where each `x with y` names two things that follow from one member.
// The lets give those names, and lack a body.
func (c *Checker) pairedVariables(
	declared []Declaration, from expr.Expr, first, second func(expr.Expr) expr.Expr,
) (entries []*model.Variable, lets []*expr.Let) {
	if len(declared) == 0 {
		declared = []Declaration{{}}
	}
	for _, d := range declared {
		entry := c.Declare("", from.Span(), model.MemberOf(from.Type()))
		entries = append(entries, entry)
		name := func(d Declaration, which func(expr.Expr) expr.Expr) {
			init := which(&expr.Var{Node: node(c.Piece.Span(d.Name.At), entry.Type), Variable: entry})
			of := init.Type()
			if d.Type != nil {
				of = c.Type(d.Type)
				init = c.Require(init, of, "`"+d.Name.Text+"`")
			}
			let := &expr.Let{Init: init, Variable: c.Declare(d.Name.Text, init.Span(), of)}
			lets = append(lets, let)
			if d.Name.Text == "" {
				c.Imply(let.Variable)
			} else {
				c.Report.Refer(let.Variable.At, let.Variable)
			}
		}
		name(d, first)
		if d.With != nil {
			name(*d.With, second)
		}
	}
	return entries, lets
}

// collectBy checks the iterator that maps each member to its body's value.
func (c *Checker) collectBy(from expr.Expr, a *Access, at source.Span) expr.Expr {
	checked := c.loop(expr.CollectNested, from, a, at)
	loop, sound := checked.(*expr.Loop)
	if !sound {
		return checked
	}
	var key expr.Expr = &expr.Var{Node: node(at, loop.Variables[0].Type), Variable: loop.Variables[0]}
	if model.IsMap(from.Type()) {
		key = part(key, model.MapKey)
	}
	loop.Body = mapper{c, at}.entry(key, loop.Body)
	return converted(c.finishLoop(loop, at), model.Set)
}

// asMap reads objects with a `key` and a `value`, which is how Ecore stores a map, as one. It gives nil for anything else.
func (c *Checker) asMap(from expr.Expr) expr.Expr {
	class, _ := model.MemberOf(from.Type()).(*model.Class)
	has := func(name string) bool { return class.Attribute(name) != nil || len(class.Roles(name)) == 1 }
	if !c.onEclipse() || !model.IsCollection(from.Type()) || class == nil || !has("key") || !has("value") {
		return nil
	}
	at := from.Span()
	quiet := *c
	quiet.Report = &source.Report{}
	return converted(c.over(expr.CollectNested, from, at, func(e expr.Expr) expr.Expr {
		read := func(name string) expr.Expr { return quiet.ownFeature(e, &Access{Name: Name{Text: name}}, at) }
		key, of := read("key"), read("value")
		if anyBroken(key, of) {
			return bad(at)
		}
		return mapper{c, at}.entry(key, of)
	}), model.Set)
}
