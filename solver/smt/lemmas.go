package smt

import (
	"slices"

	"umlls/solver/rat"
)

const (
	// maxLandmarks is the most constants of a factor that tangents are tried at, besides -1, 0 and 1.
	maxLandmarks = 8
	// maxCompared is the most products that a wrong one is compared with.
	maxCompared = 64
)

// multiplication says that x * y is a term, which need not be a product node: it may be the difference of two.
type multiplication struct{ x, y, product Num }

func (b *Builder) multiplicationOf(product ref) multiplication {
	args := b.argsOf(product)
	return multiplication{Num{args[0]}, Num{args[1]}, Num{product}}
}

// addLemmas rules out a wrong product by facts that hold far from the present point. Tangents at that point alone
// would chase an unbounded factor for ever. Every lemma is true of multiplication, so none can cause a wrong Unsat.
func (c *check) addLemmas(point []rat.Rat, product ref) {
	e := &c.encoder
	m := e.b.multiplicationOf(product)
	c.addTangents(point, m)
	for _, other := range e.products[:min(len(e.products), maxCompared)] {
		if other != product {
			n := e.b.multiplicationOf(other)
			c.relate(point, m, n)
			c.relate(point, m, multiplication{n.y, n.x, n.product})
		}
	}
}

// relate compares two products whose first factors or whose second factors now have the same value.
func (c *check) relate(point []rat.Rat, m, n multiplication) {
	e := &c.encoder
	b := opaque{e.b}
	agree := func(x, y Num) bool { return e.valueAt(point, x.ref).Equal(e.valueAt(point, y.ref)) }
	switch difference := b.Sub(m.product, n.product); {
	case m.x == n.x:
		// x * y - x * z is x * (y - z), which makes multiplication monotonic.
		c.addTangents(point, multiplication{m.x, b.Sub(m.y, n.y), difference})
	case m.y == n.y:
		c.addTangents(point, multiplication{m.y, b.Sub(m.x, n.x), difference})
	case agree(m.x, n.x) && agree(m.y, n.y) && !agree(m.product, n.product):
		sameFactors := b.And(b.eq(m.x, n.x), b.eq(m.y, n.y))
		e.unasserted = append(e.unasserted, b.Implies(sameFactors, b.eq(m.product, n.product)))
	}
}

// addTangents adds the planes at landmarks of the two factors that the point lies on the wrong side of.
// At the ends of two ranges these are McCormick's envelopes: a rate of at most 100 gives price * rate <= 100 * price.
func (c *check) addTangents(point []rat.Rat, m multiplication) {
	e := &c.encoder
	x, y, product := e.valueAt(point, m.x.ref), e.valueAt(point, m.y.ref), e.valueAt(point, m.product.ref)
	across := c.landmarksOf(m.y)
	for _, p := range c.landmarksOf(m.x) {
		for _, q := range across {
			excess := product.Sub(q.Mul(x)).Sub(p.Mul(y)).Add(p.Mul(q))
			if excess.Sign() != x.Sub(p).Sign()*y.Sub(q).Sign() {
				e.unasserted = append(e.unasserted, opaque{e.b}.tangent(m, p, q))
			}
		}
	}
}

// landmarksOf lists -1, 0, 1 and the constants that the problem itself compares a number with.
func (c *check) landmarksOf(x Num) []rat.Rat {
	b := c.encoder.b
	landmarks := []rat.Rat{{}, rat.Int(1), rat.Int(-1)}
	f := b.expand(b.formOf(x))
	if len(f.terms) == 0 {
		return landmarks
	}
	factor, terms := primitive(f.terms)
	for _, limit := range c.limitsOf(b.number(form{terms: terms}).ref) {
		if k := limit.Mul(factor).Add(f.constant); !slices.ContainsFunc(landmarks, k.Equal) {
			landmarks = append(landmarks, k)
		}
	}
	return landmarks
}

func (c *check) limitsOf(sum ref) []rat.Rat {
	if c.limits == nil {
		c.limits = c.encoder.b.limitsIn(slices.Concat(c.assertions, c.assumptions))
	}
	return c.limits[sum][:min(len(c.limits[sum]), maxLandmarks)]
}

// limitsIn gives, for each sum, the constants at which its bounds in some formulas start or cease to hold.
func (b *Builder) limitsIn(formulas []Bool) map[ref][]rat.Rat {
	roots := make([]ref, len(formulas))
	for i, f := range formulas {
		roots[i] = ref(f)
	}
	limits := map[ref][]rat.Rat{}
	for _, r := range topDown(roots, b.argsOf) {
		if kind := b.node(r).kind; kind != kindAtMost && kind != kindBelow {
			continue
		}
		sum, limit := b.argsOf(r)[0], b.numbersOf(r)[0]
		limits[sum] = append(limits[sum], limit)
		if b.node(sum).integer {
			limits[sum] = append(limits[sum], limit.Add(rat.Int(1)))
		}
	}
	return limits
}
