package consistency

import (
	"fmt"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// keyRange is the values that a key can have.
type keyRange struct {
	// count is how many there are, besides the objects of a class if that is set. All undefined values count as one.
	count   int64
	objects *model.Class
	words   []string
	lemmas  []lemma
}

const (
	// maxKey is the furthest from 0 that a bound on a key is sought.
	maxKey = 1 << 24
	// maxListed is the most values of a key that are tried one by one.
	maxListed = 32
)

// rangeOf gives the values of a key, or nil if they are not shown to be finitely many.
// Reals have none, since USE calls two of them equal if they are near.
func (p *premises) rangeOf(u *uniqueness, key expr.Expr) (r *keyRange) {
	enum, isEnum := key.Type().(*model.Enum)
	switch t := key.Type(); {
	case model.ObjectClass(t) != nil:
		r = &keyRange{objects: model.ObjectClass(t), words: []string{source.WithArticle(t)}}
	case isEnum:
		var values []value.Value
		for _, literal := range enum.Literals {
			values = append(values, value.Enum{Literal: literal})
		}
		r = p.sifted(u, key, values, source.WithArticle(enum), nil)
	case t == model.Boolean:
		r = p.sifted(u, key, []value.Value{value.True, value.False}, "", nil)
	case t == model.Integer:
		r = p.interval(u, key)
	case t == model.String:
		r = p.amongLiterals(u, key)
	}
	if r == nil {
		return nil
	}
	if defined, ok := p.establish(u.defined(key)); ok {
		r.lemmas = append(r.lemmas, defined)
	} else {
		r.count++
		r.words = append(r.words, "null")
	}
	return r
}

func (u *uniqueness) defined(key expr.Expr) *model.Invariant {
	return u.ofEach(key, func(key expr.Expr) expr.Expr { return u.test(expr.IsDefined, key) })
}

// sifted is the range of a key that some lemmas confine to some values, less those that it can be shown not to have.
func (p *premises) sifted(u *uniqueness, key expr.Expr, values []value.Value, words string, lemmas []lemma) *keyRange {
	r := &keyRange{count: int64(len(values)), words: []string{words}, lemmas: lemmas}
	if len(values) > maxListed {
		return r
	}
	var left []string
	for _, v := range values {
		differs := func(key expr.Expr) expr.Expr { return u.test(expr.NotEqual, key, u.literal(v)) }
		if never, ok := p.establish(u.ofEachDefined(key, differs)); ok {
			r.lemmas = append(r.lemmas, never)
			r.count--
		} else {
			left = append(left, value.Format(v))
		}
	}
	if len(left) < len(values) || words == "" {
		r.words = left
	}
	return r
}

// amongLiterals is the range of a key that must be one of the literals which the constraints name.
func (p *premises) amongLiterals(u *uniqueness, key expr.Expr) *keyRange {
	var named constraint.Set[value.Value]
	for _, root := range footprintOf(p.near(goal{broken: u.defined(key)})).Roots() {
		expr.Walk(root, func(e expr.Expr) {
			if literal, ok := e.(*expr.Literal); ok && literal.Of == key.Type() {
				switch literal.Value.(type) {
				case value.String, value.Int:
					named.Add(literal.Value)
				}
			}
		})
	}
	if len(named.List) == 0 || len(named.List) > maxListed {
		return nil
	}
	among, ok := p.establish(u.ofEachDefined(key, func(key expr.Expr) expr.Expr {
		isOne := u.literal(value.False)
		for _, v := range named.List {
			isOne = u.test(expr.Or, isOne, u.test(expr.Equal, key, u.literal(v)))
		}
		return isOne
	}))
	if !ok {
		return nil
	}
	return p.sifted(u, key, named.List, "", []lemma{among})
}

// interval is the range of an integer key that has a bound on both sides.
func (p *premises) interval(u *uniqueness, key expr.Expr) *keyRange {
	within := func(op expr.Op, sign int64) func(int64) (lemma, bool) {
		return func(bound int64) (lemma, bool) {
			return p.establish(u.ofEachDefined(key, func(key expr.Expr) expr.Expr { return u.test(op, key, u.literal(value.Int(sign*bound))) }))
		}
	}
	atMost, atLeastMinus := within(expr.LessOrEqual, 1), within(expr.GreaterOrEqual, -1)
	above, ok := atMost(maxKey)
	if !ok {
		return nil
	}
	below, ok := atLeastMinus(maxKey)
	if !ok {
		return nil
	}
	high, above := tightest(atMost, above)
	low, below := tightest(atLeastMinus, below)
	low = -low
	words := fmt.Sprintf("%d..%d", low, high)
	if high-low < maxListed {
		var values []value.Value
		for n := low; n <= high; n++ {
			values = append(values, value.Int(n))
		}
		return p.sifted(u, key, values, words, []lemma{above, below})
	}
	if few := p.amongLiterals(u, key); few != nil {
		return few
	}
	return &keyRange{count: high - low + 1, words: []string{words}, lemmas: []lemma{above, below}}
}

// tightest finds the least bound that can be proved, given the lemma for maxKey. Most bounds are small, so it works outward from 0.
func tightest(attempt func(bound int64) (lemma, bool), best lemma) (int64, lemma) {
	failing, passing := int64(-maxKey), int64(maxKey)
	for next := int64(0); failing+1 < passing; {
		if proved, ok := attempt(next); ok {
			passing, best = next, proved
		} else {
			failing = next
		}
		next = failing + (passing-failing)/2
		if failing >= 0 {
			next = min(next, 4*failing+4)
		} else {
			next = max(next, 4*passing-4)
		}
	}
	return passing, best
}

func (r *keyRange) String() string {
	if len(r.words) == 0 {
		return "no value"
	}
	return source.List(r.words, "or", 6)
}
