package validate

import (
	"slices"

	"umlls/analysis/engine/cause"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// attributes counts the values of each attribute that has a multiplicity.
func (c *checker) attributes() {
	for _, class := range c.Model.Classes {
		for _, attribute := range class.Attributes {
			if attribute.Derive != nil || attribute.AllowsAll() || class.Kind != model.PlainClass {
				continue
			}
			for _, member := range c.members(class) {
				c.countValues(member.(*value.Object), attribute)
			}
		}
	}
}

func (c *checker) countValues(object *value.Object, attribute *model.Property) {
	s := c.Job.State
	held := []value.Value{s.Value(object, attribute)}
	if several, ok := held[0].(*value.Collection); ok && attribute.ManyValued() {
		held = slices.Clone(several.Members)
	}
	held = slices.DeleteFunc(held, func(v value.Value) bool {
		other, isObject := v.(*value.Object)
		return v == nil && !attribute.CountsNull || isObject && !s.Alive(other)
	})
	if attribute.Multiplicity.Allows(len(held)) {
		c.checkRange(object, attribute, held)
		return
	}
	read := c.readOf(object, attribute)
	if c.doubtful(read) {
		return
	}
	count := "no value"
	if len(held) > 0 {
		count = source.Count(len(held), "value")
	}
	d := source.Errorf(object.At, source.MultiplicityViolated, "%s breaks the multiplicity %s of %s: %s has %s, but needs %s",
		object.Name, attribute.Multiplicity, attribute.FullName(), read.Name(), count, attribute.Multiplicity.InWords())
	d.Subject = attribute.FullName()
	d.Object = object.Name
	cause.Blame(&d, read)
	c.report(d.See(attribute.At, "the attribute is declared here"))
}

func (c *checker) readOf(object *value.Object, attribute *model.Property) *cause.Read {
	set := c.Job.State.Cell(object, attribute).At
	read := &cause.Read{Object: object, Property: attribute.Name, Unset: !set.Known()}
	if set.Known() {
		read.Origins = []source.Related{{Span: set, Message: read.Name() + " is last set here", Blamed: true}}
	}
	return read
}

// checkRange reports the first value of an attribute that its declared type lacks.
func (c *checker) checkRange(object *value.Object, attribute *model.Property, held []value.Value) {
	if attribute.Range == nil {
		return
	}
	for _, v := range held {
		if n := value.AsBig(v); n != nil && !attribute.Range.Holds(n) {
			read := c.readOf(object, attribute)
			d := source.Errorf(object.At, source.InvariantViolated, "%s breaks the type of %s: %s must be %s, but is %s",
				object.Name, attribute.FullName(), read.Name(), attribute.Range, value.Brief(v))
			d.Subject, d.Object = attribute.FullName(), object.Name
			cause.Blame(&d, read)
			c.report(d.See(attribute.At, "the attribute is declared here"))
			return
		}
	}
}
