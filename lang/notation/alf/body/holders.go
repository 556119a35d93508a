package body

import (
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/notation/alf/alias"
	"umlls/lang/notation/alf/names"
)

// holding says where a collection object is kept. The core has only its contents, so a change must be written back there.
type holding struct {
	// by is nil for an object that has just been made.
	by alias.Holder
	// owner has the attribute, if by is one. variable is that of a local name or a parameter.
	owner    expr.Expr
	variable *model.Variable
}

func (o operand) holder() alias.Holder {
	if o.held == nil {
		return alias.Elsewhere{}
	}
	return o.held.by
}

func (c *lowering) site(o operand) alias.Site {
	return alias.Site{Body: c.whole, At: c.at, Text: o.text()}
}

// holderOf is a variable as a holder.
func (c *lowering) holderOf(v *model.Variable) alias.Holder {
	if op := c.owner.CoreOperation; op != nil && v.Slot <= len(op.Parameters) {
		return alias.Parameter{Operation: op.Name, Slot: v.Slot}
	}
	return v
}

// pass records that a holder gets an operand's value, if that is a collection object.
func (c *lowering) pass(o operand, to alias.Holder) {
	if o.Of.IsCollection() && o.holder() != nil {
		c.aliases.Pass(c.site(o), o.holder(), to)
	}
}

// handOver is like convert, for values that go to a known holder.
func (c *lowering) handOver(o operand, to names.Typed, holder alias.Holder) expr.Expr {
	if !to.HoldsContents() {
		return c.convert(o, to)
	}
	contents := to.Of.Contents()
	switch {
	case o.Upper == 0:
		return null(o.at())
	case o.Of.Contents() == nil && !o.Of.IsBroken():
		c.aliases.Pass(c.site(o), alias.Elsewhere{}, holder)
		return unknown(o.at(), to, "%s is a collection class of the model's own", o.Of).x
	}
	c.pass(o, holder)
	o = c.first(o)
	o.x = asKind(o.x, contents.Kind)
	return c.settle(o)
}

// attributeValue is an operand as the new value of an attribute, which is nil if the core does not hold it.
func (c *lowering) attributeValue(o operand, holds names.Typed, attribute *model.Property) expr.Expr {
	if attribute == nil || !holds.HoldsContents() {
		return c.convert(o, holds)
	}
	if o.mayLack() {
		c.emptied[attribute] = true
	}
	return c.handOver(o, holds, attribute)
}

// follow lets a name that is assigned only once stand for the attribute whose collection object it gets.
func (c *lowering) follow(l *local, name string, o operand) bool {
	attribute, isAttribute := o.holder().(*model.Property)
	_, isParameter := l.symbol.(*names.Element)
	assignments := c.changes[name]
	if l.withLet {
		assignments++
	}
	if !isAttribute || isParameter || assignments > 1 || !o.HoldsContents() || !names.Same(o.Of, l.declared.Of) || l.declared.Many() {
		return false
	}
	owner := c.temporary(o.held.owner.Span(), o.held.owner.Type())
	c.emit(&action.Assign{Node: c.here(), Variable: owner, Value: o.held.owner})
	l.follows = &holding{by: attribute, owner: read(o.at(), owner)}
	c.aliases.Follow(c.site(o), attribute)
	return true
}

// writeBack gives a collection object new contents.
func (c *lowering) writeBack(target operand, contents expr.Expr) {
	var write action.Stmt
	holder := target.holder()
	if attribute, ok := holder.(*model.Property); ok {
		contents = asKindOf(contents, attribute.Type)
		write = &action.Set{Node: c.here(), Object: target.held.owner, Property: attribute, Value: contents, Lenient: true}
	} else if target.held != nil && target.held.variable != nil {
		write = &action.Assign{Node: c.here(), Variable: target.held.variable, Value: asKindOf(contents, target.held.variable.Type)}
	}
	if write != nil {
		c.emit(write)
	}
	if holder != nil {
		c.aliases.Change(c.site(target), holder, write)
	}
}

func asKindOf(x expr.Expr, of model.Type) expr.Expr {
	if collection, ok := of.(*model.Collection); ok {
		return asKind(x, collection.Kind)
	}
	return x
}
