package ocl

import (
	"cmp"
	"maps"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

func isCollectionFeature(name string) bool {
	return collectionLibrary[name].rule != nil || slices.Contains(expr.LoopNames[:], name) ||
		name == "selectByKind" || name == "selectByType"
}

// arrow checks an operation on a whole collection.
func (c *Checker) arrow(from expr.Expr, a *Access, at source.Span) expr.Expr {
	if bare := c.unescaped(a); bare != nil && isCollectionFeature(bare.Name.Text) && c.Model.Defined(from.Type(), a.Name.Text, false) == nil {
		a = bare
	}
	name := a.Name.Text
	if of := from.Type(); of != model.Broken && !model.IsCollection(of) {
		_, navigates := from.(*expr.Navigate)
		_, isTypeTest := typeTests[name]
		switch {
		case c.Dialect == model.USE && navigates && slices.Contains(expr.LoopNames[:], name):
			d := c.wrongLink(a, source.Error, "", "`%s` is one %s, and USE runs `%s` only on a collection; put `->asSet()` before it",
				excerpt(from), of, name)
			d.Fixes = []source.Fix{{Title: "Insert `->asSet()`", Preferred: true,
				Edits: []source.Edit{{Span: at.File.Span(d.Span.Start, d.Span.Start), Text: "->asSet()"}}}}
			c.Report.Add(d)
			return bad(at)
		case c.Dialect == model.OCL || navigates && (!isTypeTest || isCollectionFeature(name)):
			from = singleton(from)
		case of == model.Void:
			from = apply(from.Span(), model.CollectionOf(model.Bag, of), expr.AsSingleton, from)
		default:
			return c.arrowOnSingle(from, a, at)
		}
	}
	switch kind := slices.Index(expr.LoopNames[:], name); {
	case kind >= 0 && a.Called && model.IsMap(from.Type()):
		return c.overMap(expr.LoopKind(kind), from, a, at)
	case kind == int(expr.Closure) && a.Called:
		return c.closure(from, a, at)
	case kind >= 0 && a.Called && countsPositions(a, from):
		return c.overPositions(expr.LoopKind(kind), from, a, at)
	case kind >= 0 && a.Called:
		return c.loop(expr.LoopKind(kind), from, a, at)
	case from.Type() == model.Broken:
		return bad(at)
	case name == "collectBy" && c.Dialect == model.OCL:
		return c.collectBy(from, a, at)
	}
	if a.Variables == nil {
		if defined := c.defined(from.Type(), name, false); defined != nil {
			return c.call(from, defined, a, at)
		}
		if _, ofMap := mapOperations[name]; ofMap && !isCollectionFeature(name) {
			from = cmp.Or(c.asMap(from), from)
		}
		if model.IsMap(from.Type()) {
			return c.onMap(from, a, at)
		}
		if standard := c.standard(from, a, at); standard != nil {
			return standard
		}
	}
	if c.mayHave(from.Type(), a) && a.Source != nil && a.Variables == nil {
		c.Report.Add(c.wrongLink(a, source.Error, ".", "`%s` belongs to each %s and not to the collection, so it follows a `.`",
			name, model.MemberOf(from.Type())))
		return bad(at)
	}
	known := func() []string { return slices.AppendSeq(expr.LoopNames[:], maps.Keys(collectionLibrary)) }
	c.Unknown(a.Name, known, "%s has no operation `%s`", from.Type(), name)
	return bad(at)
}

// arrowOnSingle follows USE, which reads `->` after a simple value as `.`, and refuses it after most objects.
func (c *Checker) arrowOnSingle(from expr.Expr, a *Access, at source.Span) expr.Expr {
	of := from.Type()
	_, isTypeTest := typeTests[a.Name.Text]
	_, isTuple := of.(*model.Tuple)
	class, _ := of.(*model.Class)
	if !c.mayHave(of, a) {
		c.Report.Add(c.wrongLink(a, source.Error, "", "`%s` is one %s and not a collection; to use `->%s`, write `Set{%[1]s}`",
			excerpt(from), of, a.Name.Text))
		return bad(at)
	}
	d := c.wrongLink(a, source.Warning, ".", "`%s` is one %s and not a collection, so `%s` follows a `.`", excerpt(from), of, a.Name.Text)
	if !isTypeTest && (isTuple || class != nil && class.Kind == model.PlainClass) {
		d.Severity = source.Error
	}
	c.Report.Add(d)
	return c.dot(from, a, at)
}

// collectEach spells out `xs.f` as `xs->collect(x | x.f)`.
func (c *Checker) collectEach(from expr.Expr, a *Access, at source.Span) expr.Expr {
	defer c.Scope()()
	c.statement = nil
	each := c.Declare("", from.Span(), model.MemberOf(from.Type()))
	body := c.dot(&expr.Var{Node: node(at.File.Span(at.Start, at.Start), each.Type), Variable: each}, a, at)
	return c.finishLoop(&expr.Loop{Kind: expr.Collect, Source: from, Variables: []*model.Variable{each}, Body: body}, at)
}

// binder declares an iterator's variables, and the lets by which its body sees them under other names.
type binder func(declared []Declaration, from expr.Expr) ([]*model.Variable, []*expr.Let)

func (c *Checker) loop(kind expr.LoopKind, from expr.Expr, a *Access, at source.Span) expr.Expr {
	if model.IsMap(from.Type()) {
		return c.boundLoop(kind, from, a, at, c.entryVariables)
	}
	return c.boundLoop(kind, from, a, at, func(declared []Declaration, from expr.Expr) ([]*model.Variable, []*expr.Let) {
		return c.loopVariables(declared, from), nil
	})
}

// countsPositions reports whether an iterator has a `with` that takes the positions in an ordered collection.
func countsPositions(a *Access, from expr.Expr) bool {
	of, ok := from.Type().(*model.Collection)
	return ok && of.Kind.Ordered() && slices.ContainsFunc(a.Variables, func(d Declaration) bool { return d.With != nil })
}

// overPositions spells out `xs->select(x with i | ...)` as an iterator over the positions of xs.
func (c *Checker) overPositions(kind expr.LoopKind, from expr.Expr, a *Access, at source.Span) expr.Expr {
	return c.hold(from, at, func(held expr.Expr) expr.Expr {
		memberOf := func(position expr.Expr) expr.Expr { return memberAt(held, position) }
		loop := c.boundLoop(kind, positionsIn(held), a, at, func(declared []Declaration, positions expr.Expr) ([]*model.Variable, []*expr.Let) {
			return c.pairedVariables(declared, positions, memberOf, func(position expr.Expr) expr.Expr { return position })
		})
		switch {
		case anyBroken(loop):
		case kind == expr.Any:
			return memberOf(loop)
		case kind == expr.Select || kind == expr.Reject || kind == expr.SortedBy:
			return converted(c.over(expr.CollectNested, loop, at, memberOf), from.Type().(*model.Collection).Kind)
		}
		return loop
	})
}

func (c *Checker) boundLoop(kind expr.LoopKind, from expr.Expr, a *Access, at source.Span, bind binder) expr.Expr {
	several := kind == expr.ForAll || kind == expr.Exists || kind == expr.One || kind == expr.Iterate
	switch {
	case len(a.Arguments) != 1:
		return c.fail(at, "`%s` takes one expression, as in `%[1]s(x | ...)`", kind)
	case kind == expr.Iterate && a.Accumulator == nil:
		return c.fail(at, "`iterate` needs an accumulator, as in `iterate(x; sum : Integer = 0 | sum + x)`")
	case kind != expr.Iterate && a.Accumulator != nil:
		return c.fail(at, "only `iterate` has an accumulator")
	case len(a.Variables) > 1 && !several:
		return c.fail(c.Piece.Span(a.Variables[1].Name.At), "`%s` takes only one variable", kind)
	}
	defer c.Scope()()
	loop := &expr.Loop{Kind: kind, Source: from}
	var want model.Type
	if a.Accumulator != nil {
		loop.Init, want = c.initialised(*a.Accumulator)
	}
	var lets []*expr.Let
	loop.Variables, lets = bind(a.Variables, from)
	switch kind {
	case expr.Iterate:
		loop.Accumulator = c.DeclareName(a.Accumulator.Name, want)
	case expr.ForAll, expr.Exists, expr.One, expr.Any, expr.Select, expr.Reject:
		want = model.Boolean
	}
	loop.Body = c.Expect(a.Arguments[0], want, "the body of `"+kind.String()+"`")
	for _, let := range slices.Backward(lets) {
		let.Node, let.Body = node(loop.Body.Span(), loop.Body.Type()), loop.Body
		loop.Body = let
	}
	return c.finishLoop(loop, at)
}

func (c *Checker) loopVariables(declared []Declaration, from expr.Expr) []*model.Variable {
	member := model.MemberOf(from.Type())
	if len(declared) == 0 {
		implicit := c.Declare("", from.Span(), member)
		c.Imply(implicit)
		return []*model.Variable{implicit}
	}
	var variables []*model.Variable
	for _, d := range declared {
		of := member
		if d.Type != nil {
			if of = c.Type(d.Type); !model.Conforms(member, of) {
				c.fail(c.Piece.Span(d.Type.Range()), "`%s` is declared as %s, but the members of `%s` are of type %s",
					d.Name.Text, of, excerpt(from), member)
			}
		}
		if slices.ContainsFunc(variables, func(v *model.Variable) bool { return v.Name == d.Name.Text }) {
			c.fail(c.Piece.Span(d.Name.At), "this iterator already has a variable `%s`", d.Name.Text)
		}
		variables = append(variables, c.DeclareName(d.Name, of))
		if d.With != nil {
			c.DeclareName(d.With.Name, model.Broken)
			if member != model.Broken {
				c.fail(c.Piece.Span(d.With.Name.At), "`%s` takes the values of a map or the positions of an ordered collection, but `%s` is of type %s",
					d.With.Name.Text, excerpt(from), from.Type())
			}
		}
	}
	return variables
}

func (c *Checker) finishLoop(loop *expr.Loop, at source.Span) expr.Expr {
	if anyBroken(loop.Source, loop.Body) {
		return bad(at)
	}
	from, body := loop.Source.Type().(*model.Collection), loop.Body.Type()
	of := c.loopType(loop.Kind, from, body)
	switch loop.Kind {
	case expr.SortedBy:
		if !model.IsNumber(body) && body != model.String {
			return c.fail(loop.Body.Span(), "`sortedBy` needs a number or a String to sort by, but `%s` is of type %s", excerpt(loop.Body), body)
		}
	case expr.Closure:
		each := loop.Variables[0].Type
		if !model.Conforms(body, each) && !model.Conforms(model.MemberOf(body), each) {
			return c.fail(loop.Body.Span(), "`closure` must lead from each %s to more of them, but `%s` is of type %s",
				each, excerpt(loop.Body), body)
		}
		of = model.CollectionOf(model.KindOf(from.Kind.Ordered(), true), each)
	case expr.Iterate:
		of = loop.Accumulator.Type
	}
	loop.Node, loop.Closed = node(at, of), expr.Closed(loop)
	return loop
}

// loopType is the type of an iterator's result, as far as its source and its body tell.
func (c *Checker) loopType(kind expr.LoopKind, from *model.Collection, body model.Type) model.Type {
	switch kind {
	case expr.Any:
		return from.Member
	case expr.Select, expr.Reject:
		return from
	case expr.Collect:
		return model.CollectionOf(model.KindOf(from.Kind.Ordered(), false), c.flattened(body))
	case expr.CollectNested:
		return model.CollectionOf(model.KindOf(from.Kind.Ordered(), false), body)
	case expr.SortedBy:
		return model.CollectionOf(model.KindOf(true, from.Kind.Unique()), from.Member)
	case expr.Closure:
		return model.CollectionOf(model.KindOf(from.Kind.Ordered(), true), from.Member)
	case expr.Iterate:
		return body
	}
	return model.Boolean
}

// flattened is what a type contributes to a flat collection: USE removes one level, and the standard all.
func (c *Checker) flattened(t model.Type) model.Type {
	for t = model.MemberOf(t); c.Dialect == model.OCL && model.IsCollection(t); {
		t = model.MemberOf(t)
	}
	return t
}
