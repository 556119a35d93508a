package body

import (
	"slices"

	"umlls/lang/action"
	"umlls/lang/alf/names"
	"umlls/lang/alf/syntax"
	"umlls/lang/expr"
	"umlls/lang/model"
	"umlls/lang/source"
	"umlls/lang/value"
)

// place is an expression that can be read and perhaps assigned. What it does on the way has been emitted once.
type place struct {
	at   source.Span
	name string
	// holds is what can be assigned to it. A fresh place is a name that the first assignment defines.
	holds names.Typed
	fresh bool
	read  func() operand
	// write is nil if the place cannot be assigned, and then fixed may say why.
	write func(operand)
	fixed string
	// links is set for an end of a binary association: it adds or removes the links to some objects.
	links func(to operand, remove bool)
}

func readOnly(o operand) *place {
	return &place{at: o.at(), holds: o.Typed, read: func() operand { return o }}
}

func (c *lowering) place(e *syntax.Expr) *place {
	if member, walked := c.members[e]; walked {
		return readOnly(member)
	}
	switch e = c.dotted(e); e.Kind {
	case syntax.Named:
		return c.namedPlace(e)
	case syntax.Feature:
		return c.featurePlace(c.place(e.Operands[0]), e.Path.Last().Name, c.span(e.At))
	case syntax.Index:
		return c.indexPlace(c.place(e.Operands[0]), c.expression(e.Operands[1]), c.span(e.At))
	}
	return readOnly(c.expression(e))
}

// assign checks and makes an assignment.
func (c *lowering) assign(p *place, o operand) {
	switch {
	case p.holds.Of.IsBroken():
	case p.write == nil && p.fixed == "":
		c.report.Errorf(p.at, source.WellFormedness, "`%s` cannot be assigned; only a name or a property can", source.Shorten(oneLine(p.at.Text()), 50))
	case p.write == nil:
		c.report.Errorf(p.at, source.WellFormedness, "%s %s, so it cannot be assigned", p.name, p.fixed)
	case p.fresh || c.require(o, p.holds, p.name, false):
		p.write(o)
	}
}

func (c *lowering) namedPlace(e *syntax.Expr) *place {
	name, at := e.Path.Last().Name, c.span(e.At)
	isLocal := e.Word() != "" && c.facts[name.Text].local != nil
	if e.Word() == "" {
		found := c.space.Try(c.where(), e.Path, values)
		isLocal = len(found) == 1 && found[0].Owner == c.owner
	}
	p := &place{at: at, name: "`" + name.Text + "`"}
	switch {
	case isLocal:
		f := c.facts[name.Text]
		c.report.Refer(c.span(name.At), f.symbol)
		p.holds, p.fixed, p.read = f.declared, f.fixed, func() operand { return c.value(c.facts[name.Text], at) }
		if p.fresh = f.partial; f.fixed == "" {
			p.write = func(o operand) {
				if f.partial && c.misfit(o, f.declared, "", false) != nil {
					c.defineBy(name, o)
				}
				c.store(name.Text, o)
			}
		}
	case e.Word() == "" || name.Text == "self" && c.owner.InSheet:
		return readOnly(c.named(e))
	default:
		p.fresh, p.read = true, func() operand { return c.named(e) }
		p.write = func(o operand) {
			c.defineBy(name, o)
			c.store(name.Text, o)
		}
	}
	return p
}

// defineBy defines a name by the first value that it is assigned.
func (c *lowering) defineBy(name syntax.Name, o operand) {
	declared := o.Typed
	switch {
	case c.hidden[name.Text]:
		declared.Of = names.Broken
	case declared.Of.IsNull():
		declared.Of = names.Ref{}
	case declared.Of.Element == c.builtIn("Natural").Element:
		declared.Of = c.builtIn("Integer")
	}
	if declared.Upper == 0 {
		declared.Kind = model.Sequence
	}
	if declared.Upper != 1 {
		declared.Upper = model.Many
	}
	c.define(name, declared).loose = o.Upper == 0 || o.loose
}

func (c *lowering) store(name string, o operand) {
	f := c.facts[name]
	o = c.adapted(o, f.declared)
	if f.variable != nil {
		c.emit(&action.Assign{Node: c.here(), Variable: f.variable, Value: c.convert(o, f.declared)})
	}
	f.known, f.lower, f.shaky, f.partial = f.declared.Of, min(o.Lower, 1), o.raw && !f.declared.Many(), false
	if names.Conforms(o.Of, f.declared.Of) && !o.Of.IsBroken() && !f.declared.Of.IsBroken() && (!o.Of.IsNull() || f.declared.Of.IsAny()) {
		f.known = o.Of
	}
	f.shaky = f.shaky || o.Lower < f.declared.Lower
	c.learn(name, f)
}

// properties lists the attributes and association ends of a name that the values of a type have.
func (c *lowering) properties(of names.Ref, name string) []names.Ref {
	if of.IsAny() || of.IsNull() {
		return nil
	}
	found := slices.DeleteFunc(of.Inherited(name), func(m names.Ref) bool { return m.Kind != names.Property })
	if len(found) == 0 {
		return c.space.Reachable(of, name)
	}
	return found
}

func (c *lowering) noFeature(owner operand, name syntax.Name, noun string) operand {
	at := c.span(name.At)
	switch {
	case owner.Of.IsAny() || owner.Of.IsNull():
		c.report.Errorf(at, source.Type, "`%s` has no type, so it has no %s `%s`; cast it first", owner.text(), noun, name.Text)
	case owner.Of.Hides(name.Text) || c.space.Hidden(c.owner, name.Text):
	case len(c.properties(owner.Of, name.Text)) > 0:
		c.report.Errorf(at, source.Type, "`%s` is a property of %s, so it cannot be called", name.Text, owner.Of)
	case slices.ContainsFunc(owner.Of.Inherited(name.Text), func(m names.Ref) bool { return m.Kind == names.Operation }):
		c.report.Errorf(at, source.Type, "`%s` is an operation of %s; call it, as in `%[1]s()`", name.Text, owner.Of)
	case noun == "operation" && len(c.space.CollectionFunction(name.Text)) > 0:
		d := source.Errorf(at, source.Unresolved, "%s has no operation `%s`; a function on sequences follows `->`", owner.Of, name.Text)
		if dot := at.File.Span(at.Start-1, at.Start); dot.Text() == "." {
			d.Fixes = []source.Fix{{Title: "Change to `->" + name.Text + "`", Edits: []source.Edit{{Span: dot, Text: "->"}}}}
		}
		c.report.Add(d)
	default:
		c.report.Unknown(at, func() []string { return c.space.FeatureNames(owner.Of) }, "%s has no %s `%s`", owner.Of, noun, name.Text)
	}
	return c.broken(at)
}

func (c *lowering) featurePlace(of *place, name syntax.Name, at source.Span) *place {
	owner := of.read()
	if owner.Of.IsBroken() {
		return readOnly(c.broken(at))
	}
	found := c.properties(owner.Of, name.Text)
	if inside := opened(owner); len(found) == 0 && len(c.properties(inside.Of, name.Text)) > 0 {
		owner, found = inside, c.properties(inside.Of, name.Text)
	}
	if len(found) == 0 {
		return readOnly(c.noFeature(owner, name, "property"))
	}
	if found = c.space.Accessible(found, c.owner, c.span(name.At)); len(found) == 0 {
		return readOnly(c.broken(at))
	}
	property := found[0]
	if len(found) > 1 && property.Owner.Kind == names.Association {
		return readOnly(c.fail(c.span(name.At), source.Unresolved, "`%s` is an end of both %s and %s; name one, as in `%[2]s::%[1]s(%[4]s)`",
			name.Text, property.Owner.Name, found[1].Owner.Name, owner.text()))
	}
	c.space.Refer(c.span(name.At), property.Element)
	p := &place{at: at, name: property.FullName(), holds: property.Type(), read: func() operand { return c.navigate(owner, property, at) }}
	target := c.first(owner)
	switch core := property.CoreProperty; {
	case owner.Many() && !owner.loose:
		p.fixed = "is reached from `" + owner.text() + "`, which can be several objects"
	case core != nil && (core.Derive != nil || core.Association != nil && core.Association.Computed()):
		p.fixed = "is derived"
	case property.Owner.Kind == names.Association:
		c.makeEndWritable(p, target, property)
	case owner.Of.Kind == names.DataType:
		p.write = func(o operand) { c.assign(of, c.withAttribute(target, property, o)) }
	case core == nil || owner.Of.Kind != names.Class:
		p.write = func(operand) {
			c.unknownEffect("it sets %s, which %s", property.FullName(), whyNotInCore(property.Owner))
		}
	default:
		p.write = func(o operand) {
			c.emit(&action.Set{Node: c.here(), Object: c.settle(target), Property: core, Value: c.convert(o, p.holds), Lenient: true})
		}
	}
	return p
}

// whyNotInCore completes "X, which ...", for a feature or classifier that the core does not hold.
func whyNotInCore(owner *names.Element) string {
	switch {
	case owner.InLibrary:
		return "belongs to the standard library"
	case owner.InTemplate():
		return "belongs to a template"
	case owner.Kind == names.Association:
		return "belongs to an association that is not a plain set of links between objects"
	}
	return "belongs to " + owner.Kind.WithArticle()
}

// navigate reads a property of each value of an operand.
func (c *lowering) navigate(owner operand, property names.Ref, at source.Span) operand {
	typed := property.Type()
	if owner.Many() {
		v := c.temporary(owner.at(), owner.Of.InCore())
		return c.collected(owner, v, c.navigate(one(owner.Of, read(owner.at(), v)), property, at), at)
	}
	o := operand{Typed: typed}
	switch core := property.CoreProperty; {
	case property.CoreRole != nil:
		o.x = &expr.Navigate{Node: node(at, typed.CoreType()), Source: owner.x, Role: property.CoreRole}
	case core != nil && core.Association == nil:
		o.x = &expr.Attribute{Node: node(at, core.Type), Source: owner.x, Property: core}
		// An attribute with no multiplicity may be null even if it is a collection, and a derived one may be invalid.
		o.raw = core.Multiplicity == nil && typed.Many() || core.Derive != nil
	default:
		o = unknown(at, typed, "it reads %s, which %s", property.FullName(), whyNotInCore(property.Owner))
	}
	return o.from(owner)
}

// collected gathers, in one sequence, what an operand gives for each member of another.
func (c *lowering) collected(over operand, v *model.Variable, each operand, at source.Span) operand {
	kind, body := model.Bag, each.x
	if over.Kind.Ordered() || each.Many() && each.Kind.Ordered() || !over.Many() {
		kind = model.Sequence
	}
	if each.Many() || each.mayLack() {
		body = c.collection(each)
	}
	of := model.CollectionOf(kind, each.Of.InCore())
	x := &expr.Loop{Node: node(at, of), Kind: expr.Collect, Source: c.collection(over), Variables: []*model.Variable{v}, Body: body}
	o := several(each.Of, min(over.Lower, each.Lower, 1), x)
	if o.loose = over.loose; !over.Many() && !each.Many() {
		return c.first(o)
	}
	return o
}

// withAttribute is a copy of a data value with one attribute changed.
func (c *lowering) withAttribute(owner operand, changed names.Ref, to operand) operand {
	return c.dataValue(owner.Of, owner.at(), func(attribute names.Ref) operand {
		if attribute.Element == changed.Element {
			return to
		}
		return c.navigate(owner, attribute, owner.at())
	})
}

func (c *lowering) indexPlace(of *place, index operand, at source.Span) *place {
	whole := opened(of.read())
	if index = c.typed(index, "Integer", "an index"); anyBroken(whole, index) {
		return readOnly(c.broken(at))
	}
	p := &place{at: at, name: "a member of " + of.name, holds: names.Typed{Of: of.holds.Of, Upper: 1}, fixed: of.fixed}
	p.read = func() operand { return c.member(whole, index, at) }
	if member, isCollection := memberType(of.holds.Of); isCollection && !of.holds.Many() {
		p.holds.Of = member
	}
	if of.write != nil {
		p.write = func(o operand) {
			typed := whole.Typed
			typed.Of = c.common(whole.Of, o.Of)
			if !c.converts(typed.Of, of.holds.Of) {
				typed.Of = of.holds.Of
			}
			of.write(unknown(at, typed, "it assigns the member `%s` by its position", oneLine(at.Text())))
		}
	}
	return p
}

func (c *lowering) member(whole, index operand, at source.Span) operand {
	position := index.x
	if c.zeroBased {
		position = apply(index.at(), model.Integer, expr.Add, position, literal(index.at(), value.Int(1)))
	}
	x := apply(at, whole.Of.InCore(), expr.At, c.sequence(whole), position)
	return operand{Typed: names.Typed{Of: whole.Of, Upper: 1}, x: x, raw: true}
}

func (c *lowering) assignment(e *syntax.Expr) operand {
	p := c.place(e.Operands[0])
	o := c.expression(e.Operands[1])
	if e.Text != "=" {
		o = c.updated(p, e.Text[:len(e.Text)-1], p.read(), o, c.span(e.At))
	}
	if e != c.discarded {
		o = c.pin(o)
	}
	c.assign(p, o)
	return o
}

// updated is the value that a compound assignment gives a place. It keeps the type of an integer.
func (c *lowering) updated(p *place, operator string, old, by operand, at source.Span) operand {
	o := c.operate(operator, old, by, at)
	if !anyBroken(o) && (c.is(old, "Integer") && c.is(o, "Integer") || c.is(o, "BitString")) && !old.Of.IsNull() {
		o.Of = old.Of
	}
	if p.write != nil {
		o.Lower = old.Lower
	}
	return o
}

func (c *lowering) step(e *syntax.Expr) operand {
	p, at := c.place(e.Operands[0]), c.span(e.At)
	old := p.read()
	if !c.isNumber(old) {
		return c.fail(old.at(), source.Type, "`%s` needs a number, but `%s` is of type %s", e.Text, old.text(), old.Of)
	}
	if e != c.discarded {
		old = c.pin(old)
	}
	now := c.updated(p, e.Text[:1], old, one(c.builtIn("Natural"), literal(at, value.Int(1))), at)
	if c.assign(p, now); e.Postfix {
		return old
	}
	return now
}
