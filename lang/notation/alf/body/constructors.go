package body

import (
	"slices"

	"umlls/lang/notation/alf/names"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/source"
)

// statementsBefore lists those of the body's own block that precede the one which is just the expression at a place.
func (c *lowering) statementsBefore(at source.Span) (earlier []*syntax.Statement, found bool) {
	list := c.written.Block().List
	i := slices.IndexFunc(list, func(s *syntax.Statement) bool { return s.Expression != nil && c.span(s.Expression.At) == at })
	return list[:max(i, 0)], i >= 0
}

// requireFirst reports a constructor's call of another of its class that is not its first statement.
func (c *lowering) requireFirst(at source.Span) {
	if earlier, found := c.statementsBefore(at); !c.owner.InSheet && (!found || len(earlier) > 0) {
		c.report.Errorf(at, source.WellFormedness, "the call of another constructor must be the first statement of %s", c.owner.FullName())
	}
}

// requireLeading reports a call of a superclass's constructor that follows anything but such calls, or repeats one.
func (c *lowering) requireLeading(super *names.Element, at source.Span) {
	isOther := func(s *syntax.Statement) bool {
		return !s.Broken && (s.Expression == nil || s.Expression.Kind != syntax.SuperCall)
	}
	switch earlier, found := c.statementsBefore(at); {
	case c.owner.InSheet:
	case !found || slices.ContainsFunc(earlier, isOther):
		c.report.Errorf(at, source.WellFormedness, "the constructor of %s must be called at the start of %s, before any other statement",
			super.Name, c.owner.FullName())
	case slices.Contains(c.constructed, super):
		c.report.Errorf(at, source.WellFormedness, "%s has already called a constructor of %s", c.owner.FullName(), super.Name)
	}
	c.constructed = append(c.constructed, super)
}

func inheritsConstructor(class *names.Element) bool {
	return slices.ContainsFunc(class.Ancestors()[1:], func(ancestor names.Ref) bool { return !hasDefaultConstructor(ancestor) })
}
