package project

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// constraining holds the code that says which states are valid, and all the queries that it calls.
// An error in an operation stays local only as long as it spoils none of that.
type constraining map[*model.Code]bool

func constrainingIn(m *model.Model) constraining {
	c := constraining{}
	for _, invariant := range m.Invariants {
		c.add(invariant.Code)
	}
	for _, class := range m.Classes {
		for _, attribute := range class.Attributes {
			c.add(attribute.Derive)
		}
		for _, machine := range class.Machines {
			for _, state := range machine.States {
				c.add(state.Invariant)
			}
		}
		if constructor := class.Constructor(); constructor != nil && class.Kind == model.DataType {
			c.add(codeOf(constructor)...)
		}
	}
	for _, association := range m.Associations {
		for _, end := range association.Ends {
			c.add(end.Derive)
		}
	}
	return c
}

func (c constraining) add(pending ...*model.Code) {
	for len(pending) > 0 {
		code := pending[0]
		pending = pending[1:]
		if code == nil || code.Expr == nil || c[code] {
			continue
		}
		c[code] = true
		expr.Walk(code.Expr, func(e expr.Expr) {
			expr.Runs(e, func(called *model.Code) { pending = append(pending, called) })
		})
	}
}

// spoilt gives a place in each such code that cannot be run, and in each constraint that did not get into the model.
func (c constraining) spoilt(m *notation.Model) (places []source.Span) {
	for code := range c {
		if isUnreadable(code) || callsBroken(code) {
			places = append(places, code.Expr.Span())
		}
	}
	for _, clause := range m.Unplaced {
		// The conditions of an operation whose signature has an error find no place, and say nothing of states.
		if keyword := clause.At.Text(); keyword != "pre" && keyword != "post" {
			places = append(places, clause.At)
		}
	}
	return places
}

func callsBroken(code *model.Code) (found bool) {
	expr.Walk(code.Expr, func(e expr.Expr) {
		if call, ok := e.(*expr.Call); ok {
			isBroken := func(class *model.Class) bool { return call.Operation.VersionIn(class).Broken }
			found = found || slices.ContainsFunc(call.Operation.Owner.Family(), isBroken)
		}
	})
	return found
}

// spoilsConstraint reports whether some constraining code cannot be run after a change.
func (r *reviser) spoilsConstraint(c *notation.Change) bool {
	for old, now := range c.After.Operations {
		if r.constraining[old.Query] && now.Query != nil && isUnreadable(now.Query) {
			return true
		}
	}
	return slices.ContainsFunc(r.spoilt, func(at source.Span) bool { return !c.Revision.Changed(at.Outer()) })
}
