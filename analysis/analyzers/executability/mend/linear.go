package mend

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/core/value"
)

// linear is a sum of terms and a whole number. No term is there twice, or with the factor 0.
type linear struct {
	terms    []term
	constant int
}

type term struct {
	expr.Expr
	factor int
}

// maxFactor keeps products of factors from overflowing.
const maxFactor = 1 << 30

func wholeNumber(e expr.Expr) (int, bool) {
	v, _ := constant(e)
	n, whole := v.(value.Int)
	return int(n), whole && -maxFactor < n && n < maxFactor
}

func linearOf(e expr.Expr) linear {
	if n, whole := wholeNumber(e); whole {
		return linear{constant: n}
	}
	if apply, ok := e.(*expr.Apply); ok && model.IsNumber(apply.Of) {
		first, last := apply.Arguments[0], apply.Arguments[len(apply.Arguments)-1]
		switch apply.Op {
		case expr.Add:
			return linearOf(first).plus(linearOf(last), 1)
		case expr.Subtract:
			return linearOf(first).plus(linearOf(last), -1)
		case expr.Negate:
			return linear{}.plus(linearOf(first), -1)
		case expr.Multiply:
			if product, ok := productOf(first, last); ok {
				return product
			}
		}
	}
	return linear{terms: []term{{e, 1}}}
}

// productOf multiplies out a product in which one side is a sum or a whole number.
func productOf(a, b expr.Expr) (product linear, ok bool) {
	x, y := linearOf(a), linearOf(b)
	isLarge := func(l linear) bool {
		return max(l.constant, -l.constant) >= maxFactor ||
			slices.ContainsFunc(l.terms, func(t term) bool { return max(t.factor, -t.factor) >= maxFactor })
	}
	if isLarge(x) || isLarge(y) || len(x.terms) > 1 && len(y.terms) > 1 {
		return linear{}, false
	}
	product = linear{}.plus(x, y.constant).plus(linear{terms: y.terms}, x.constant)
	for _, s := range x.terms {
		for _, t := range y.terms {
			both := repair.Apply(model.Common(s.Type(), t.Type()), expr.Multiply, s.Expr, t.Expr)
			product = product.plus(linear{terms: []term{{both, s.factor}}}, t.factor)
		}
	}
	return product, true
}

// plus adds a multiple of another sum.
func (l linear) plus(other linear, times int) linear {
	total := linear{slices.Clone(l.terms), l.constant + times*other.constant}
	for _, added := range other.terms {
		if i := total.index(added.Expr); i >= 0 {
			total.terms[i].factor += times * added.factor
		} else {
			total.terms = append(total.terms, term{added.Expr, times * added.factor})
		}
	}
	total.terms = slices.DeleteFunc(total.terms, func(t term) bool { return t.factor == 0 })
	return total
}

func (l linear) index(e expr.Expr) int {
	return slices.IndexFunc(l.terms, func(t term) bool { return repair.Same(t.Expr, e) })
}

func (l linear) isZero() bool { return len(l.terms) == 0 && l.constant == 0 }

// isNegative reports whether a sum is written with minus signs alone.
func (l linear) isNegative() bool {
	return !l.isZero() && l.constant <= 0 && !slices.ContainsFunc(l.terms, func(t term) bool { return t.factor > 0 })
}

// negativePart gives what is subtracted, with its signs turned.
func (l linear) negativePart() linear {
	part := linear{constant: max(0, -l.constant)}
	for _, t := range l.terms {
		if t.factor < 0 {
			part.terms = append(part.terms, term{t.Expr, -t.factor})
		}
	}
	return part
}

// expr writes a sum with what is added first.
func (l linear) expr() expr.Expr {
	terms := slices.Clone(l.terms)
	if l.constant != 0 || len(terms) == 0 {
		terms = append(terms, term{nil, l.constant})
	}
	if first := slices.IndexFunc(terms, func(t term) bool { return t.factor > 0 }); first > 0 {
		terms = slices.Concat(terms[first:first+1], terms[:first], terms[first+1:])
	}
	var written expr.Expr
	for _, t := range terms {
		switch part := t.magnitude(); {
		case written == nil && t.Expr == nil:
			written = repair.Integer(t.factor)
		case written == nil && t.factor < 0:
			written = repair.Apply(part.Type(), expr.Negate, part)
		case written == nil:
			written = part
		case t.factor < 0:
			written = repair.Apply(model.Common(written.Type(), part.Type()), expr.Subtract, written, part)
		default:
			written = repair.Apply(model.Common(written.Type(), part.Type()), expr.Add, written, part)
		}
	}
	return written
}

func (t term) magnitude() expr.Expr {
	n := max(t.factor, -t.factor)
	switch {
	case t.Expr == nil:
		return repair.Integer(n)
	case n == 1:
		return t.Expr
	}
	return repair.Apply(t.Type(), expr.Multiply, repair.Integer(n), t.Expr)
}

func add(a, b expr.Expr) expr.Expr { return linearOf(a).plus(linearOf(b), 1).expr() }

func subtract(a, b expr.Expr) expr.Expr { return linearOf(a).plus(linearOf(b), -1).expr() }

// balanced writes a comparison of numbers with nothing on both sides, and with no minus sign on a side that faces 0.
// It gives nil for anything else.
func balanced(e expr.Expr) expr.Expr {
	op, left, right := comparison(e)
	if left == nil || !model.IsNumber(left.Type()) || !model.IsNumber(right.Type()) {
		return nil
	}
	l, r := linearOf(left), linearOf(right)
	move := func(part linear) { l, r = l.plus(part, 1), r.plus(part, 1) }
	for _, t := range r.terms {
		if l.index(t.Expr) >= 0 {
			move(linear{terms: []term{{t.Expr, -t.factor}}})
		}
	}
	if r.isZero() || l.isNegative() && len(l.terms) > 0 {
		move(l.negativePart())
	} else if l.isZero() || r.isNegative() && len(r.terms) > 0 {
		move(r.negativePart())
	}
	return compare(op, l.expr(), r.expr())
}

// comparison takes one apart. The sides are nil for anything else.
func comparison(e expr.Expr) (op expr.Op, left, right expr.Expr) {
	if apply, ok := e.(*expr.Apply); ok {
		if _, compares := repair.Mirrored[apply.Op]; compares {
			return apply.Op, apply.Arguments[0], apply.Arguments[1]
		}
	}
	return 0, nil, nil
}
