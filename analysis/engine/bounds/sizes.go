package bounds

import (
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// sum is a linear expression over the counts of classes, and the size of at most one navigation from self.
type sum struct {
	terms    []term
	constant int64
	end      *model.Property
	// partners is the factor of that size.
	partners int64
}

// maxNumber keeps all arithmetic on sums within 64 bits.
const maxNumber = 1 << 31

func (s sum) times(factor int64) sum {
	scaled := sum{constant: s.constant * factor, end: s.end, partners: s.partners * factor}
	for _, t := range s.terms {
		scaled.terms = append(scaled.terms, term{t.factor * factor, t.class})
	}
	return scaled
}

func (s sum) plus(other sum) (sum, bool) {
	if s.end != nil && other.end != nil && s.end != other.end {
		return s, false
	}
	if other.end != nil {
		s.end = other.end
	}
	s.terms = slices.Concat(s.terms, other.terms)
	s.constant = s.constant + other.constant
	s.partners = s.partners + other.partners
	return s, s.small()
}

func (s sum) small() bool {
	large := func(n int64) bool { return n > maxNumber || n < -maxNumber }
	return !large(s.constant) && !large(s.partners) && !slices.ContainsFunc(s.terms, func(t term) bool { return large(t.factor) })
}

func (s sum) isConstant() bool { return s.terms == nil && s.end == nil }

// sizeReader finds the size constraints in one invariant. What it does not understand it leaves to the search.
type sizeReader struct {
	*ruleMaker
	invariant *model.Invariant
}

func (m *ruleMaker) invariant(invariant *model.Invariant) {
	sizeReader{m, invariant}.fact(invariant.Code.Expr, true)
}

// fact notes what follows from an expression having a truth value.
func (r sizeReader) fact(e expr.Expr, holds bool) {
	switch e := e.(type) {
	case *expr.Loop:
		size, ok := r.sizeOf(e.Source)
		if ok && (holds && (e.Kind == expr.Exists || e.Kind == expr.One) || !holds && e.Kind == expr.ForAll) {
			r.compare(e, size, expr.Greater)
		}
	case *expr.Apply:
		r.test(e, holds)
	}
}

var opposites = map[expr.Op]expr.Op{
	expr.Less: expr.GreaterOrEqual, expr.LessOrEqual: expr.Greater, expr.Greater: expr.LessOrEqual, expr.GreaterOrEqual: expr.Less,
	expr.Equal: expr.NotEqual, expr.NotEqual: expr.Equal,
}

func (r sizeReader) test(e *expr.Apply, holds bool) {
	first := e.Arguments[0]
	switch op := e.Op; {
	case op == expr.Not:
		r.fact(first, !holds)
	case op == expr.And && holds || op == expr.Or && !holds || op == expr.Implies && !holds:
		r.fact(first, holds || op == expr.Implies)
		r.fact(e.Arguments[1], holds)
	case op == expr.IsEmpty || op == expr.NotEmpty || (op == expr.IsDefined || op == expr.IsUndefined) && !model.IsCollection(first.Type()):
		if size, ok := r.sizeOf(first); ok {
			some := (op == expr.NotEmpty || op == expr.IsDefined) == holds
			r.compare(e, size, map[bool]expr.Op{true: expr.Greater, false: expr.LessOrEqual}[some])
		}
	case opposites[op] != 0:
		if !holds {
			op = opposites[op]
		}
		left, leftOK := r.linear(first)
		right, rightOK := r.linear(e.Arguments[1])
		if difference, ok := left.plus(right.times(-1)); ok && leftOK && rightOK {
			r.compare(e, difference, op)
		} else if op == expr.Equal || op == expr.NotEqual {
			r.modulo(e, first, e.Arguments[1], op)
			r.modulo(e, e.Arguments[1], first, op)
		}
	}
}

// sizeOf is the size of all objects of a class, or of a navigation from self.
func (r sizeReader) sizeOf(e expr.Expr) (sum, bool) {
	switch e := e.(type) {
	case *expr.AllInstances:
		return sum{terms: []term{{1, e.Class}}}, true
	case *expr.Apply:
		if e.Op == expr.AsSingleton || e.Op == expr.Convert {
			size, ok := r.sizeOf(e.Arguments[0])
			dropsRepeats := size.end != nil && size.end.Repeats() && e.Of.(*model.Collection).Kind.Unique()
			return size, ok && !dropsRepeats
		}
	case *expr.Navigate:
		self, isVariable := e.Source.(*expr.Var)
		a := e.Role.Association
		to := e.Role.To
		if !isVariable || !slices.Contains(r.invariant.Code.Inputs, self.Variable) || len(a.Ends) != 2 || e.Role.From == model.LinkObject ||
			len(a.Ends[0].Qualifiers)+len(a.Ends[1].Qualifiers) > 0 || to == model.LinkObject && (!a.Simple() || a.Repeats()) {
			break
		}
		return sum{end: a.Ends[1-e.Role.From], partners: 1}, true
	}
	return sum{}, false
}

func (r sizeReader) linear(e expr.Expr) (sum, bool) {
	if literal, ok := e.(*expr.Literal); ok {
		n, isInteger := literal.Value.(value.Int)
		s := sum{constant: int64(n)}
		return s, isInteger && s.small()
	}
	apply, ok := e.(*expr.Apply)
	if !ok {
		return sum{}, false
	}
	if apply.Op == expr.Size {
		return r.sizeOf(apply.Arguments[0])
	}
	if apply.Op != expr.Negate && apply.Op != expr.Add && apply.Op != expr.Subtract && apply.Op != expr.Multiply {
		return sum{}, false
	}
	left, ok := r.linear(apply.Arguments[0])
	if !ok || apply.Op == expr.Negate {
		return left.times(-1), ok
	}
	right, ok := r.linear(apply.Arguments[1])
	switch {
	case !ok:
	case apply.Op == expr.Add:
		return left.plus(right)
	case apply.Op == expr.Subtract:
		return left.plus(right.times(-1))
	case left.isConstant():
		return right.times(left.constant).plus(sum{})
	case right.isConstant():
		return left.times(right.constant).plus(sum{})
	}
	return sum{}, false
}

// compare notes that a sum stands in some relation to 0.
func (r sizeReader) compare(at expr.Expr, s sum, op expr.Op) {
	switch op {
	case expr.Equal:
		r.atLeast(at, s, 0)
		r.atLeast(at, s.times(-1), 0)
	case expr.GreaterOrEqual:
		r.atLeast(at, s, 0)
	case expr.Greater:
		r.atLeast(at, s, 1)
	case expr.LessOrEqual:
		r.atLeast(at, s.times(-1), 0)
	case expr.Less:
		r.atLeast(at, s.times(-1), 1)
	default:
		// A size that is not 0 is positive.
		if s.constant == 0 && (len(s.terms) == 1 && s.end == nil && s.terms[0].factor > 0 || s.terms == nil && s.partners > 0) {
			r.atLeast(at, s, 1)
		}
	}
}

func (r sizeReader) ruleFor(at expr.Expr, s sum, bound int64) rule {
	return rule{
		members: constraints{{Invariant: r.invariant}}, when: []*model.Class{r.invariant.Class}, terms: s.terms, bound: bound - s.constant,
		why: func() string { return "it constrains " + at.Span().Excerpt(80) },
	}
}

func (r sizeReader) limitsAt(end *model.Property) *limits {
	if r.stated[end] == nil {
		r.stated[end] = &limits{}
	}
	return r.stated[end]
}

func (r sizeReader) limit(count, modulus int64) limit {
	return limit{constraint.Constraint{Invariant: r.invariant}, r.invariant.Class, int(count), int(modulus)}
}

func (r sizeReader) atLeast(at expr.Expr, s sum, bound int64) {
	needed := bound - s.constant
	switch {
	case s.end == nil && s.terms != nil:
		r.add(r.ruleFor(at, s, bound))
	case s.terms != nil:
	case s.partners > 0 && needed > 0:
		r.limitsAt(s.end).lower = append(r.limitsAt(s.end).lower, r.limit((needed+s.partners-1)/s.partners, 0))
	case s.partners < 0 && needed <= 0:
		r.limitsAt(s.end).upper = append(r.limitsAt(s.end).upper, r.limit(needed/s.partners, 0))
	}
}

// modulo notes `size.mod(m) = k`, and `size.mod(2) <> k`.
func (r sizeReader) modulo(at, left, right expr.Expr, op expr.Op) {
	mod, ok := left.(*expr.Apply)
	if !ok || mod.Op != expr.Mod {
		return
	}
	s, isLinear := r.linear(mod.Arguments[0])
	modulus, modulusOK := r.linear(mod.Arguments[1])
	rest, restOK := r.linear(right)
	if !isLinear || !modulusOK || !restOK || !modulus.isConstant() || !rest.isConstant() {
		return
	}
	if modulus.constant < 1 || rest.constant < 0 || rest.constant >= modulus.constant {
		return
	}
	isSize := s.constant == 0 && (s.terms == nil && s.partners == 1 || s.end == nil && len(s.terms) == 1 && s.terms[0].factor == 1)
	if op == expr.NotEqual {
		if modulus.constant != 2 || !isSize {
			return
		}
		rest.constant = 1 - rest.constant
	}
	if s.end == nil {
		congruence := r.ruleFor(at, s, rest.constant)
		congruence.modulus = modulus.constant
		r.add(congruence)
	} else if isSize {
		r.limitsAt(s.end).remainders = append(r.limitsAt(s.end).remainders, r.limit(rest.constant, modulus.constant))
		r.atLeast(at, s, rest.constant)
	}
}
