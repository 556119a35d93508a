package body

import (
	"slices"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/notation/alf/names"
	"umlls/lang/source"
)

// standing gives the object that stands at an end for a value: the value itself, or its box if it has one.
func (c *lowering) standing(end names.Ref, o operand) expr.Expr {
	if end.Boxed == nil {
		return o.x
	}
	at, class := o.at(), end.Boxed.Owner
	box := c.temporary(at, class)
	all := &expr.AllInstances{Node: node(at, model.CollectionOf(model.Set, class)), Class: class}
	holdsIt := test(at, expr.Equal, unboxed(end, read(at, box)), o.x)
	return &expr.Loop{Node: node(at, class), Kind: expr.Any, Source: all, Variables: []*model.Variable{box}, Body: holdsIt}
}

func unboxed(end names.Ref, box expr.Expr) expr.Expr {
	return &expr.Attribute{Node: node(box.Span(), end.Boxed.Type), Source: box, Property: end.Boxed}
}

// boxed is like standing, but makes the box for a value that has none yet.
func (c *lowering) boxed(end names.Ref, o operand) expr.Expr {
	if end.Boxed == nil {
		return o.x
	}
	o = c.pin(c.widened(o, end.Type().Of))
	at, box := o.at(), c.temporary(o.at(), end.Boxed.Owner)
	c.emit(&action.Assign{Node: c.here(), Variable: box, Value: c.standing(end, o)})
	isNeeded := test(at, expr.And, test(at, expr.IsUndefined, read(at, box)), test(at, expr.IsDefined, o.x))
	c.emit(&action.If{Node: c.here(), Condition: isNeeded, Else: c.block(), Then: c.block(
		&action.Create{Node: c.here(), Class: end.Boxed.Owner, NameAt: at, Result: box},
		&action.Set{Node: c.here(), Object: read(at, box), Property: end.Boxed, Value: o.x, Lenient: true},
	)})
	return read(at, box)
}

// valuesAt gives the values that the objects at an end stand for.
func (c *lowering) valuesAt(end names.Ref, objects expr.Expr) expr.Expr {
	switch {
	case end.Boxed == nil:
		return objects
	case !model.IsCollection(objects.Type()):
		return unboxed(end, objects)
	}
	at := objects.Span()
	box := c.temporary(at, end.Boxed.Owner)
	of := model.CollectionOf(model.Sequence, end.Boxed.Type)
	held := unboxed(end, read(at, box))
	return &expr.Loop{Node: node(at, of), Kind: expr.Collect, Source: objects, Variables: []*model.Variable{box}, Body: held}
}

func oppositeOf(end names.Ref) names.Ref {
	ends := end.Owner.Ends()
	return end.Member(ends[1-slices.Index(ends, end.Element)])
}

// followEnd reads an end of a binary association.
func (c *lowering) followEnd(owner operand, end names.Ref, at source.Span) expr.Expr {
	from := c.standing(oppositeOf(end), owner)
	return c.valuesAt(end, &expr.Navigate{Node: node(at, end.Type().CoreType()), Source: from, Role: end.CoreRole})
}

// readEnd reads an end of an association with more than two.
func (c *lowering) readEnd(end names.Ref, m match, at source.Span) operand {
	s := &action.ReadEnd{Node: c.here(), End: end.CoreProperty, Ends: make([]action.LinkEnd, len(m.parameters)+1)}
	for i, other := range m.parameters {
		s.Ends[other.CoreProperty.Index].Object = c.standing(other, c.first(m.input(i, at)))
	}
	s.Result = c.temporary(at, model.CollectionOf(model.Sequence, end.CoreProperty.Type))
	c.emit(s)
	found := several(end.Type().Of, min(end.Type().Lower, 1), c.valuesAt(end, read(at, s.Result)))
	if !end.Type().Many() {
		return c.first(found)
	}
	return found
}

// placeLink adds or removes a link, given an argument for each of some ends.
func (c *lowering) placeLink(ends []names.Ref, arguments []*argument, remove bool) {
	link := action.Link{Node: c.here(), Association: ends[0].CoreProperty.Association, Ends: make([]action.LinkEnd, len(ends)), Remove: remove}
	positions := make([]expr.Expr, len(ends))
	for i, end := range ends {
		link.Ends[end.CoreProperty.Index].Object = c.boxed(end, c.first(arguments[i].read()))
		if arguments[i].index != nil {
			positions[end.CoreProperty.Index] = c.position(arguments[i].position)
		}
	}
	c.emit(&action.PlaceLink{Link: link, Positions: positions})
}

// linkToEach adds or removes the links from one value to each of some, at an end of a binary association.
func (c *lowering) linkToEach(from, to operand, end names.Ref, remove bool) {
	from, to = c.steady(from), c.adapted(to, end.Type())
	v := c.temporary(to.at(), to.Of.InCore())
	arguments := []*argument{{place: readOnly(from)}, {place: readOnly(one(to.Of, read(to.at(), v)))}}
	each := c.capture(func() { c.placeLink([]names.Ref{oppositeOf(end), end}, arguments, remove) })
	c.emit(&action.For{Node: c.here(), Variable: v, Source: c.collection(to), Body: each})
}

// clearEnd removes the links in which a value stands at an end.
func (c *lowering) clearEnd(end names.Ref, o operand) {
	core := end.CoreProperty
	c.emit(&action.ClearLinks{Node: c.here(), Association: core.Association, Object: c.standing(end, o), Ends: []*model.Property{core}})
}
