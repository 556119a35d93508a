package smt

import (
	"slices"

	"umlls/solver/rat"
)

// What a product may be multiplied out to.
const (
	maxMonomials = 64
	maxDegree    = 6
	// maxSplitBranches is the most cases of a conditional factor that a product is split over.
	maxSplitBranches = 8
)

// multipliedOut returns a product as a sum of monomials, each with its factors in order. Two products that are the same
// polynomial then have the same sum, so that simplex sees p * (q + 1) = p * q + p. The product itself is kept
// beside that sum, since its sign follows from the factors as they were written. One that is too large is returned as it is.
func (b *Builder) multipliedOut(product Num) Num {
	args := b.argsOf(product.ref)
	left, right := b.summandsOf(Num{args[0]}), b.summandsOf(Num{args[1]})
	if len(left)*len(right) > maxMonomials {
		return product
	}
	var sum form
	for _, s := range left {
		for _, t := range right {
			factors := b.factorsOf(b.factorsOf(nil, s.ref), t.ref)
			if len(factors) > maxDegree {
				return product
			}
			b.accumulate(&sum, s.coef.Mul(t.coef), b.monomial(factors))
		}
	}
	return b.number(sum)
}

// summandsOf lists the terms of a sum, with its constant as a multiple of 1.
func (b *Builder) summandsOf(x Num) []term {
	f := b.expand(b.formOf(x))
	if f.constant.IsZero() {
		return f.terms
	}
	return append(f.terms, term{f.constant, b.constant(rat.Int(1)).ref})
}

// factorsOf appends the factors of a nest of products. It stops once there are too many.
func (b *Builder) factorsOf(factors []ref, r ref) []ref {
	if b.node(r).kind != kindMul || len(factors) > maxDegree {
		return append(factors, r)
	}
	return b.factorsOf(b.factorsOf(factors, b.argsOf(r)[0]), b.argsOf(r)[1])
}

// monomial multiplies factors in the order of their nodes. It splits on a small conditional, whose branches may be sums.
func (b *Builder) monomial(factors []ref) Num {
	slices.Sort(factors)
	splits := func(r ref) bool {
		n := b.node(r)
		return n.kind == kindNumIte && !n.finite && n.branches <= maxSplitBranches
	}
	if i := slices.IndexFunc(factors, splits); i >= 0 {
		args := b.argsOf(factors[i])
		rest := b.productOf(slices.Delete(factors, i, i+1))
		return b.IteNum(Bool(args[0]), b.Mul(Num{args[1]}, rest), b.Mul(Num{args[2]}, rest))
	}
	return b.productOf(factors)
}

func (b *Builder) productOf(factors []ref) Num {
	product := b.Int(1)
	for _, factor := range factors {
		product = b.Mul(product, Num{factor})
	}
	return product
}
