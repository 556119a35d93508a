package body

import (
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

// refuseSharedAssignments reports a name that both operands of an operator assign.
func (c *lowering) refuseSharedAssignments(e *syntax.Expr) {
	// The right operand comes first, since a long chain of operators nests to the left.
	for _, second := range assignedNames(e.Operands[1]) {
		for _, first := range assignedNames(e.Operands[0]) {
			if first.Word() == second.Word() && c.facts[first.Word()].local != nil {
				c.report.Errorf(c.span(second.At), source.WellFormedness, "both operands of `%s` assign `%s`; assign it in a statement of its own",
					e.Text, second.Word())
				return
			}
		}
	}
}

func assignedNames(e *syntax.Expr) (assigned []*syntax.Expr) {
	e.Walk(func(part *syntax.Expr) bool {
		if (part.Kind == syntax.Assignment || part.Kind == syntax.Step) && part.Operands[0].Word() != "" {
			assigned = append(assigned, part.Operands[0])
		}
		return true
	})
	return assigned
}

// requireNewName reports an iterator's variable whose name is taken. OCL, which a sheet can use, lets it hide the other.
func (c *lowering) requireNewName(variable syntax.Name) {
	if f := c.facts[variable.Text]; f.local != nil && !f.partial && !c.owner.InSheet {
		c.report.Errorf(c.span(variable.At), source.WellFormedness, "`%s` is already defined, so it cannot name each member here", variable.Text)
	}
}
