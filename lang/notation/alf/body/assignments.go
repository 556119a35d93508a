package body

import (
	"slices"

	"umlls/lang/notation/alf/syntax"
	"umlls/lang/source"
)

// requireOutputs reports each mandatory `out` parameter that some way through the body does not assign.
func (c *lowering) requireOutputs() {
	for _, p := range c.owner.Parameters {
		if c.facts[p.Name].unassigned && p.Typed().Lower > 0 && !c.hidden[p.Name] {
			c.report.Errorf(p.At, source.WellFormedness, "%s must give the `out` parameter `%s` a value, but can end without assigning it",
				c.owner.FullName(), p.Name)
		}
	}
}

// refuseSharedAssignments reports a name that two of some expressions assign, which Alf evaluates in no order.
func (c *lowering) refuseSharedAssignments(what string, parts ...*syntax.Expr) {
	// A long chain of operators nests to the left, so the first part is only walked if another assigns.
	var assigned [][]*syntax.Expr
	for i, part := range slices.Backward(parts) {
		if i == 0 && assigned == nil {
			return
		}
		if own := assignedNames(part.Walk); own != nil {
			assigned = slices.Insert(assigned, 0, own)
		}
	}
	c.refuseShared(what, "assign it in a statement of its own", assigned)
}

func (c *lowering) refuseShared(what, advice string, assigned [][]*syntax.Expr) {
	earlier := map[string]bool{}
	for _, own := range assigned {
		for _, name := range own {
			if earlier[name.Word()] && !c.hidden[name.Word()] {
				c.report.Errorf(c.span(name.At), source.WellFormedness, "%s assign `%s`; %s", what, name.Word(), advice)
				return
			}
		}
		for _, name := range own {
			earlier[name.Word()] = true
		}
	}
}

func assignedNames(walk func(func(*syntax.Expr) bool)) (assigned []*syntax.Expr) {
	walk(func(part *syntax.Expr) bool {
		if (part.Kind == syntax.Assignment || part.Kind == syntax.Step) && part.Operands[0].Word() != "" {
			assigned = append(assigned, part.Operands[0])
		}
		return true
	})
	return assigned
}

// refuseSharedOutputs reports a name that two arguments of a call assign, also as `out` or `inout` ones.
func (c *lowering) refuseSharedOutputs(m match) {
	var assigned [][]*syntax.Expr
	for i, a := range m.arguments {
		switch {
		case a == nil || a.written == nil:
		case givesOut(m.parameters[i]) && a.written.Word() != "":
			assigned = append(assigned, []*syntax.Expr{a.written})
		default:
			assigned = append(assigned, assignedNames(a.written.Walk))
		}
	}
	c.refuseShared("two arguments of this call", "give each a name of its own", assigned)
}

// checkConcurrency applies the rules for the parts of a statement that run in no order. It follows their lowering.
func (c *lowering) checkConcurrency(s *syntax.Statement) {
	switch {
	case s.Block != nil && annotated(s, "parallel"):
		var assigned [][]*syntax.Expr
		for _, part := range s.Block.List {
			assigned = append(assigned, assignedNames(part.Walk))
		}
		c.refuseShared("two statements of this parallel block", "leave that to one of them", assigned)
	case s.Switch != nil:
		var labels []*syntax.Expr
		for _, written := range s.Switch.Cases {
			labels = append(labels, written.Labels...)
		}
		c.refuseSharedAssignments("two cases of this `switch`", labels...)
	case s.If != nil:
		var rivals []*syntax.Expr
		for _, clause := range append(clausesOf(s.If), clause{Guarded: &syntax.Guarded{}}) {
			if !clause.rival {
				c.refuseSharedAssignments("two conditions joined by `or if`", rivals...)
				rivals = nil
			}
			rivals = append(rivals, clause.Condition)
		}
	}
}

// refuseOuterAssignments reports, outside a sheet, that something which is done for all members at once assigns an outer name.
func (c *lowering) refuseOuterAssignments(walk func(func(*syntax.Expr) bool), what string) {
	for _, name := range assignedNames(walk) {
		if f := c.facts[name.Word()]; f.local != nil && f.fixed == "" && !f.partial && !c.owner.InSheet {
			c.report.Errorf(c.span(name.At), source.WellFormedness, "%s cannot assign the outer name `%s`; use a plain `for` loop",
				what, name.Word())
			return
		}
	}
}

// requireNewName reports an iterator's or a signal's variable whose name is taken. OCL, which a sheet can use, lets it hide the other.
func (c *lowering) requireNewName(variable syntax.Name, what string) {
	if f := c.facts[variable.Text]; f.local != nil && !f.partial && !c.owner.InSheet {
		c.report.Errorf(c.span(variable.At), source.WellFormedness, "`%s` is already defined, so it cannot name %s here", variable.Text, what)
	}
}
