package smt

import (
	"cmp"
	"slices"

	"umlls/solver/rat"
)

// DefaultRefinements is the default for Limits.Refinements.
const DefaultRefinements = 100

// maxRefinedBits ends a refinement whose numbers keep growing, as they do when
// it closes in on an irrational solution.
const maxRefinedBits = 256

// linearize decides the problem by incremental linearisation. Whenever a model
// gets a product wrong, it adds the tangent plane at that point, and pins one
// factor there, which makes the product linear. Pins are assumptions that get
// dropped when a core blames them, so they never cause an Unsat.
func (c *check) linearize(assumptions []Bool) Result {
	var pins []Bool
	for round := 0; ; {
		result := c.search(append(slices.Clip(assumptions), pins...))
		if result == Unsat && len(pins) > 0 {
			blamed := setOf(c.core)
			before := len(pins)
			pins = slices.DeleteFunc(pins, func(pin Bool) bool { return blamed[pin] })
			if len(pins) < before {
				continue
			}
		}
		if result != Sat || len(c.encoder.products) == 0 {
			return result
		}
		point := c.encoder.solution()
		c.model = c.encoder.model(point)
		fails := func(f Bool) bool { return !c.model.Bool(f) }
		if !slices.ContainsFunc(c.assertions, fails) && !slices.ContainsFunc(assumptions, fails) {
			return Sat
		}
		added := c.refine(point, round%2)
		round++
		if len(added) == 0 || round > cmp.Or(c.Limits.Refinements, DefaultRefinements) {
			c.reason = Nonlinear
			return Unknown
		}
		pins = append(pins, added...)
	}
}

// refine rules out the wrong products of a simplex solution, and returns a pin
// on the given factor of each.
func (c *check) refine(point []rat.Rat, pinned int) (pins []Bool) {
	e := &c.encoder
	b := opaque{e.b}
	for _, product := range e.products {
		factors := b.argsOf(product)
		at := [2]rat.Rat{e.valueAt(point, factors[0]), e.valueAt(point, factors[1])}
		if at[0].Mul(at[1]).Equal(e.valueAt(point, product)) || max(at[0].BitLen(), at[1].BitLen()) > maxRefinedBits {
			continue
		}
		c.addLemmas(point, product)
		// The integers around the point keep the numbers short, and catch the
		// whole solutions that tangents would only approach.
		for _, p := range [][2]rat.Rat{at, {at[0].Floor(), at[1].Floor()}, {at[0].Ceil(), at[1].Ceil()}} {
			e.unasserted = append(e.unasserted, b.tangent(b.multiplicationOf(product), p[0], p[1]))
			if factors[0] == factors[1] {
				// Tangents only bound a square from below; this bounds it from above.
				e.unasserted = append(e.unasserted, b.tangent(b.multiplicationOf(product), p[0], p[0].Neg()))
			}
		}
		pins = append(pins, b.eq(Num{factors[pinned]}, b.constant(at[pinned])))
	}
	return pins
}

// valueAt returns what simplex takes a number to be. Every term in it must have
// a variable, as those in a product's factors do.
func (c *clausifier) valueAt(point []rat.Rat, r ref) rat.Rat {
	f := c.b.expand(c.b.formOf(Num{r}))
	total := f.constant
	for _, t := range f.terms {
		total = total.Add(t.coef.Mul(point[c.encodings.at(t.ref).variable]))
	}
	return total
}
