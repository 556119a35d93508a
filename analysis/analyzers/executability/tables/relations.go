package tables

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
)

// leadsTo reads a claim as "an end of from holds to", and gives the end.
func leadsTo(c claim, from, to *model.Variable) *model.Property {
	sides := c.tests(expr.Includes)
	if loop, body := c.negated().universal(); loop != nil && equates(body.negated(), loop.Variables[0], to) {
		sides = []expr.Expr{loop.Source, repair.Read(to)}
	} else if equal := c.tests(expr.Equal); equal != nil {
		sides = equal
		if isVariable(equal[0], to) {
			sides = []expr.Expr{equal[1], equal[0]}
		}
	}
	if sides == nil || !isVariable(sides[1], to) {
		return nil
	}
	return endOf(sides[0], from)
}

func endOf(e expr.Expr, v *model.Variable) *model.Property {
	if end := featureOf(e, v); end != nil && end.Association != nil {
		return end
	}
	return nil
}

// relation reads the rules of an association between objects of one class.
func (r reader) relation(c claim) []Rule {
	if end := leadsTo(c.negated(), r.subject, r.subject); end != nil {
		return r.one(Rule{Kind: Irreflexive, Property: end})
	}
	if end := r.returned(c); end != nil {
		return r.one(Rule{Kind: Symmetric, Property: end})
	}
	if loop, body := c.universal(); loop != nil && endOf(loop.Source, r.subject) != nil {
		end := endOf(loop.Source, r.subject)
		body := body.parts(true)
		for kind, back := range map[Kind]claim{Symmetric: body[0], Asymmetric: body[0].negated()} {
			if len(body) == 1 && (leadsTo(back, loop.Variables[0], r.subject) == end ||
				leadsTo(back, r.subject, loop.Variables[0]) == end.Opposite()) {
				return r.one(Rule{Kind: kind, Property: end})
			}
		}
	}
	if sides := c.tests(expr.Excludes); sides != nil && isVariable(sides[1], r.subject) {
		if loop, ok := sides[0].(*expr.Loop); ok && loop.Kind == expr.Closure {
			if end := endOf(loop.Source, r.subject); end != nil && end == endOf(loop.Body, loop.Variables[0]) {
				return r.one(Rule{Kind: Acyclic, Property: end})
			}
		}
	}
	return r.bothEnds(c)
}

// returned reads "self has no partner, or is the partner's partner", and gives the end.
func (r reader) returned(c claim) *model.Property {
	choices := c.parts(false)
	if len(choices) != 2 {
		return nil
	}
	partner, least, most := choices[0].negated().counted()
	end := endOf(partner, r.subject)
	sides := choices[1].tests(expr.Equal)
	if end == nil || least != 1 || most != model.Many || end.ManyValued() {
		return nil
	}
	andBack := repair.Get(repair.Get(repair.Read(r.subject), end), end)
	for i := range sides {
		if isVariable(sides[i], r.subject) && repair.Same(sides[1-i], andBack) {
			return end
		}
	}
	return nil
}

// bothEnds reads claims that compare the objects at the two ends.
func (r reader) bothEnds(c claim) []Rule {
	kind := Symmetric
	sides := c.tests(expr.Equal)
	if apply, ok := c.Expr.(*expr.Apply); ok && c.holds && slices.Contains([]expr.Op{expr.IncludesAll, expr.ExcludesAll}, apply.Op) {
		sides = apply.Arguments
		if apply.Op == expr.ExcludesAll {
			kind = Asymmetric
		}
	} else if empty := c.tests(expr.IsEmpty); empty != nil {
		kind = Asymmetric
		sides = repair.Operands(empty[0], expr.Intersection)
	}
	if sides == nil {
		return nil
	}
	if end := endOf(sides[0], r.subject); end != nil && end.Opposite() == endOf(sides[1], r.subject) {
		return r.one(Rule{Kind: kind, Property: end})
	}
	return nil
}
