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
	set := s.Cell(object, attribute).At
	read := &cause.Read{Object: object, Property: attribute.Name, Unset: !set.Known()}
	if c.doubtful(read) {
		return
	}
	count := "no value"
	if len(held) > 0 {
		count = source.Count(len(held), "value")
	}
	if set.Known() {
		read.Origins = []source.Related{{Span: set, Message: read.Name() + " is last set here", Blamed: true}}
	}
	d := source.Errorf(object.At, source.MultiplicityViolated, "%s breaks the multiplicity %s of %s: %s has %s, but needs %s",
		object.Name, attribute.Multiplicity, attribute.FullName(), read.Name(), count, attribute.Multiplicity.InWords())
	d.Subject = attribute.FullName()
	d.Object = object.Name
	cause.Blame(&d, read)
	c.report(d.See(attribute.At, "the attribute is declared here"))
}

// checkRange reports the first value of an attribute that its declared type lacks.
func (c *checker) checkRange(object *value.Object, attribute *model.Property, held []value.Value) {
	if attribute.Range == nil {
		return
	}
	for _, v := range held {
		if n := value.AsBig(v); n != nil && !attribute.Range.Holds(n) {
			read := &cause.Read{Object: object, Property: attribute.Name}
			if set := c.Job.State.Cell(object, attribute).At; set.Known() {
				read.Origins = []source.Related{{Span: set, Message: read.Name() + " is last set here", Blamed: true}}
			}
			d := source.Errorf(object.At, source.InvariantViolated, "%s breaks the type of %s: %s must be %s, but is %s",
				object.Name, attribute.FullName(), read.Name(), attribute.Range, value.Brief(v))
			d.Subject, d.Object = attribute.FullName(), object.Name
			cause.Blame(&d, read)
			c.report(d.See(attribute.At, "the attribute is declared here"))
			return
		}
	}
}

// strandedLinks finds objects that stand at an end whose class they have lost.
func (c *checker) strandedLinks() {
	s := c.Job.State
	if !s.HasReclassified() {
		return
	}
	for _, object := range s.Objects() {
		for _, cell := range s.Cells(object) {
			end := cell.Property
			if len(cell.Links) == 0 || s.IsKindOf(object, end.Class()) {
				continue
			}
			const format = "%s breaks %s: it is no longer of the class %s, but still has %s of %s"
			links := source.Count(len(cell.Links), "link")
			d := source.Errorf(object.At, source.MultiplicityViolated, format, object.Name, end.FullName(), end.Type, links, end.Association.Name)
			d.Subject = end.FullName()
			d.Object = object.Name
			d.Cause = []string{object.Name + "." + end.Association.Ends[(end.Index+1)%len(end.Association.Ends)].Name}
			d.Related = []source.Related{{Span: cell.Links[0].At, Message: "the link is made here", Blamed: true}}
			if !cell.Links[0].At.Known() {
				d.Related = nil
			}
			c.report(d.See(end.At, "the end is declared here"))
		}
	}
}
