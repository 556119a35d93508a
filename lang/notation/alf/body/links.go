package body

import (
	"slices"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/notation/alf/names"
	"umlls/lang/source"
)

func endsOf(association names.Ref) []names.Ref {
	var ends []names.Ref
	for _, end := range association.Ends() {
		ends = append(ends, association.Member(end))
	}
	return ends
}

// isPlain reports whether the core's Link says all that there is to say of an association's links.
func isPlain(a *model.Association) bool {
	return a != nil && a.Class == nil && !a.Qualified()
}

func (c *lowering) linkOperation(association names.Ref, operation string, arguments []*argument, at source.Span) operand {
	if association.IsBroken() || association.Hides("") {
		return c.giveUp(arguments, at)
	}
	core, ends := association.CoreAssociation, endsOf(association)
	switch {
	case association.Abstract && operation == "createLink":
		return c.fail(at, source.WellFormedness, "%s is abstract, so it has no links of its own", association.Name)
	case core != nil && core.Computed():
		return c.fail(at, source.WellFormedness, "the links of %s are derived, so they cannot be changed", association.Name)
	case len(ends) > 0 && !slices.ContainsFunc(ends, func(end names.Ref) bool { return end.VisibleFrom(c.owner) }):
		return c.fail(at, source.WellFormedness, "no end of %s is visible here, so its links cannot be changed", association.Name)
	case operation == "clearAssoc":
		return c.clearAssociation(association, arguments, at)
	}
	m, problem := c.pair(callee{association, ends}, arguments, at)
	c.referParameters(m)
	if problem != nil {
		c.report.Add(*problem)
		return c.giveUp(arguments, at)
	}
	for _, d := range c.misfits(m) {
		c.report.Add(d)
	}
	if c.running && core != nil {
		c.placeLink(ends, m.arguments, operation == "destroyLink")
		return nothing(at)
	}
	if !isPlain(core) || slices.ContainsFunc(arguments, func(a *argument) bool { return a.index != nil }) {
		c.unknownEffect("it changes a link of %s that is more than a pair of objects", association.Name)
		return nothing(at)
	}
	link := &action.Link{
		Node:        c.here(),
		Association: core,
		Ends:        make([]action.LinkEnd, len(ends)),
		Remove:      operation == "destroyLink",
		Lenient:     true,
	}
	for i, end := range ends {
		link.Ends[end.CoreProperty.Index].Object = c.settle(c.first(m.input(i, at)))
	}
	c.emit(link)
	return nothing(at)
}

func (c *lowering) clearAssociation(association names.Ref, arguments []*argument, at source.Span) operand {
	if len(arguments) != 1 || arguments[0].name.Text != "" {
		c.report.Errorf(at, source.Type, "`clearAssoc` takes one argument, with no name: the object whose links are to go")
		return c.giveUp(arguments, at)
	}
	object := c.single(arguments[0].read(), "the argument of `clearAssoc`")
	var types []string
	var ends []*model.Property
	fits := false
	for _, end := range endsOf(association) {
		of := end.Type().Of
		types, fits = append(types, of.String()), fits || names.Conforms(object.Of, of)
		// The object may also be of a subclass, or be classified, so that it stands at another end.
		if names.Conforms(object.Of, of) || !names.Common(object.Of, of).IsAny() {
			ends = append(ends, end.CoreProperty)
		}
	}
	switch {
	case !fits:
		return c.fail(object.at(), source.WellFormedness, "%s links %s, but `%s` is of type %s",
			association.Name, source.List(types, "and", 4), object.text(), object.Of)
	case association.CoreAssociation == nil:
		c.unknownEffect("it clears %s, which is not a plain set of links between objects", association.Name)
	case c.running:
		object = c.steady(object)
		for _, end := range endsOf(association) {
			c.clearEnd(end, object)
		}
	default:
		c.emit(&action.ClearLinks{Node: c.here(), Association: association.CoreAssociation, Object: c.settle(object), Ends: ends})
	}
	return nothing(at)
}

// endCall reads an association's end, given the objects at its other ends.
func (c *lowering) endCall(end names.Ref, arguments []*argument, name, at source.Span) operand {
	association := end.Member(end.Owner)
	others := slices.DeleteFunc(endsOf(association), func(other names.Ref) bool { return other.Element == end.Element })
	c.space.Refer(name, end.Element)
	m, problem := c.pair(callee{association, others}, arguments, at)
	c.referParameters(m)
	if problem != nil {
		c.report.Add(*problem)
		return c.giveUp(arguments, at)
	}
	for i, other := range others {
		c.require(m.input(i, at), names.Typed{Of: other.Type().Of, Upper: 1}, other.FullName(), false)
	}
	if len(others) != 1 && c.running && end.CoreProperty != nil {
		return c.readEnd(end, m, at)
	}
	if len(others) != 1 {
		return unknown(at, end.Type(), "it reads an end of %s, which has more than two", association.Name)
	}
	return c.navigate(c.first(m.input(0, at)), end, at)
}

// makeEndWritable lets an assignment to an object's association end change its links.
func (c *lowering) makeEndWritable(p *place, owner operand, end names.Ref) {
	far := end.CoreProperty
	if far == nil || !isPlain(far.Association) {
		p.write = func(operand) { c.unknownEffect("it sets %s, which %s", end.FullName(), whyNotInCore(end.Owner)) }
		return
	}
	link := func(from, to expr.Expr, remove bool) action.Stmt {
		ends := make([]action.LinkEnd, 2)
		ends[far.Index].Object, ends[1-far.Index].Object = to, from
		return &action.Link{Node: c.here(), Association: far.Association, Ends: ends, Remove: remove, Lenient: true}
	}
	links := func(from, to operand, remove bool) {
		if c.running {
			c.linkToEach(from, to, end, remove)
		} else if to = opened(to); to.Many() {
			v, object := c.temporary(to.at(), far.Type), c.settle(c.steady(from))
			c.emit(&action.For{Node: c.here(), Variable: v, Source: c.settle(to), Body: c.block(link(object, read(to.at(), v), remove))})
		} else if to.Upper > 0 {
			c.emit(link(c.settle(from), c.settle(to), remove))
		}
	}
	p.links = func(to operand, remove bool) { links(owner, to, remove) }
	p.write = func(to operand) {
		from := c.steady(owner)
		to = c.steady(c.adapted(to, p.holds))
		if c.running {
			c.clearEnd(oppositeOf(end), from)
		} else {
			c.emit(&action.ClearLinks{Node: c.here(), Association: far.Association, Object: c.settle(from), Ends: []*model.Property{far.Opposite()}})
		}
		links(from, to, false)
	}
}
