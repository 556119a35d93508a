package encode

import (
	"math/big"
	"slices"

	"umlls/lang/expr"
	"umlls/lang/model"
	"umlls/lang/value"
	"umlls/solver/smt"
)

// summed reads the operand of a `sum` as one number for each object of a collection, or gives nil.
func summed(x expr.Expr) *expr.Loop {
	if converted, ok := x.(*expr.Apply); ok && converted.Op == expr.Convert && !resultKind(converted, &List{Kind: model.Set}).Unique() {
		return summed(converted.Arguments[0])
	}
	outer := collectsOne(x)
	if outer == nil || !model.IsNumber(outer.Body.Type()) {
		return nil
	}
	// `lines.product.price` is the price of each line's product.
	for inner := collectsOne(outer.Source); inner != nil && isPath(outer.Body, outer.Variables[0]); inner = collectsOne(outer.Source) {
		joined := *inner
		joined.Body = along(outer.Body, inner.Body)
		outer = &joined
	}
	return outer
}

// collectsOne gives x if it collects one value for each object of a collection, and else nil.
func collectsOne(x expr.Expr) *expr.Loop {
	loop, ok := x.(*expr.Loop)
	if !ok || loop.Kind != expr.Collect && loop.Kind != expr.CollectNested || len(loop.Variables) != 1 {
		return nil
	}
	if model.IsCollection(loop.Body.Type()) || objectsOf(loop.Source.Type()) == nil {
		return nil
	}
	return loop
}

// isPath reports whether an expression only reads properties in a row, starting from a variable.
func isPath(x expr.Expr, start *model.Variable) bool {
	switch x := x.(type) {
	case *expr.Attribute:
		return isPath(x.Source, start)
	case *expr.Navigate:
		return x.Qualifiers == nil && isPath(x.Source, start)
	case *expr.Var:
		return x.Variable == start
	}
	return false
}

// along gives a path with another start.
func along(path, start expr.Expr) expr.Expr {
	switch step := path.(type) {
	case *expr.Attribute:
		moved := *step
		moved.Source = along(step.Source, start)
		return &moved
	case *expr.Navigate:
		moved := *step
		moved.Source = along(step.Source, start)
		return &moved
	}
	return start
}

// addend is what each round of an `iterate` adds to its accumulator, or nil if it does something else.
func addend(body expr.Expr, accumulator *model.Variable) expr.Expr {
	isAccumulator := func(x expr.Expr) bool {
		read, ok := x.(*expr.Var)
		return ok && read.Variable == accumulator
	}
	switch x := body.(type) {
	case *expr.Var:
		if isAccumulator(x) {
			return &expr.Literal{Node: expr.Node{At: x.At, Of: model.Integer}, Value: value.Int(0)}
		}
	case *expr.Apply:
		if x.Op != expr.Add {
			return nil
		}
		for i, operand := range x.Arguments {
			if other := x.Arguments[1-i]; isAccumulator(operand) && !expr.Uses(other, accumulator) {
				return other
			}
		}
	case *expr.If:
		added := *x
		added.Then = addend(x.Then, accumulator)
		added.Else = addend(x.Else, accumulator)
		if added.Then != nil && added.Else != nil && !expr.Uses(x.Condition, accumulator) {
			return &added
		}
	}
	return nil
}

// iteratedSum encodes an `iterate` over objects that only adds, whose order then does not matter. It reports whether x is one.
func (e *Encoder) iteratedSum(x *expr.Loop, f *Frame) (Value, bool) {
	if x.Kind != expr.Iterate || len(x.Variables) != 1 || !model.IsNumber(x.Accumulator.Type) || objectsOf(x.Source.Type()) == nil {
		return Value{}, false
	}
	adding := *x
	adding.Body = addend(x.Body, x.Accumulator)
	start, isLiteral := x.Init.(*expr.Literal)
	if adding.Body == nil || !model.IsNumber(adding.Body.Type()) || !isLiteral || !model.IsNumber(start.Of) {
		return Value{}, false
	}
	sum := e.sum(&adding, f, f.at(x))
	if sum.Sort == NumberSort {
		sum.Num = e.Add(sum.Num, e.Eval(start, f).Num)
	}
	return sum, true
}

// manyMembers is the length from which a sum is tied to the number of its members. The solver would try their subsets one by one.
const manyMembers = 6

// sum adds up a loop's body over the objects of its collection. at is the path of the sum.
func (e *Encoder) sum(x *expr.Loop, f *Frame, at string) Value {
	over := e.Eval(x.Source, f)
	if over.Sort != CollectionSort || over.Vague == smt.True {
		return e.strictly(null, f.Dialect, over)
	}
	addends := slices.Clone(over.Members)
	var terms []smt.Num
	var undefined, unsure []smt.Bool
	for i, member := range addends {
		if member.When == smt.False {
			continue
		}
		v := e.bound(x.Variables[0], member.Value, f, at, func() Value { return e.Eval(x.Body, f) })
		addends[i].Value = v
		terms = append(terms, e.IteNum(member.When, v.Num, zero))
		undefined = append(undefined, e.And(member.When, e.Defined(v).Not()))
		unsure = append(unsure, e.And(member.When, v.Vague))
	}
	inside := e.Add(terms...)
	rest := e.sumOutside(x, f, over.Extra)
	total := e.undefinedIf(e.Or(append(undefined, rest.Null)...), number(e.Add(inside, rest.Num)), f.Dialect)
	total.Vague = e.Or(unsure...)
	total = e.strictly(total, f.Dialect, over)

	s := &summation{Encoder: e, over: over, addends: addends, class: objectsOf(x.Source.Type()), at: at}
	isNew := false
	remembered(&e.summations, [2]any{total.Num, e.known(total)}, func() bool { isNew = true; return true })
	if isNew && over.Extra != zero {
		s.findUndefined(rest.Null)
		s.limitOutside(rest.Num, e.known(total), e.Scope.Thresholds.of(x.Body))
	} else if isNew && len(terms) >= manyMembers {
		s.limitInside(inside, e.Scope.Thresholds.of(x.Body))
	}
	return total
}

// summation adds the facts that limit one sum.
type summation struct {
	*Encoder
	over Value
	// addends has the body's value in the place of each member.
	addends []Member
	class   *model.Class
	at      string
}

// candidates lists the members, each with whether its addend has some trait.
func (s *summation) candidates(trait func(addend Value) Truth) []candidate {
	candidates := candidatesIn(s.over.Members)
	for i, addend := range s.addends {
		candidates[i].truth = s.All(candidates[i].truth, trait(addend.Value))
	}
	return candidates
}

// findUndefined makes a member whose addend is undefined a choice.
func (s *summation) findUndefined(outside smt.Bool) {
	undefined := s.candidates(func(addend Value) Truth { return s.unless(addend.Vague, s.Defined(addend).Not()) })
	s.choose(subKey(s.at, "undefined"), s.class, 1, s.known(s.over), outside, undefined)
}

// limitOutside says that no member outside adds more than the greatest addend, or less than the least. Each of those two is a
// choice, so the constraints on it come to limit the rest. To keep the product linear, it is stated for each threshold.
func (s *summation) limitOutside(rest smt.Num, meant smt.Bool, thresholds []*big.Rat) {
	open := s.isOpen(s.over.List)
	for _, sign := range []int64{1, -1} {
		extreme := s.NewReal()
		for _, addend := range s.addends {
			s.Assume(s.Implies(s.And(meant, addend.When), s.Le(s.Scale(sign, addend.Value.Num), extreme)))
		}
		attaining := s.candidates(func(addend Value) Truth { return Certainly(s.Le(extreme, s.Scale(sign, addend.Num))) })
		outside := s.maybe(open)
		ways := []smt.Bool{outside}
		for _, c := range attaining {
			ways = append(ways, c.truth.Must)
		}
		s.Assume(s.Implies(s.And(meant, open), s.Or(ways...)))
		s.choose(subKey(s.at, sign), s.class, 1, meant, outside, attaining)
		for _, threshold := range thresholds {
			most := s.Scale(sign, s.Rat(threshold))
			s.Assume(s.Implies(s.And(meant, s.Le(extreme, most)), s.Le(s.Scale(sign, rest), s.Mul(most, s.over.Extra))))
		}
	}
}

// limitInside says that a sum is within its number of members times any threshold that they all keep to.
func (s *summation) limitInside(sum smt.Num, thresholds []*big.Rat) {
	count := s.size(s.over.List)
	for _, sign := range []int64{1, -1} {
		for _, threshold := range thresholds {
			most := s.Scale(sign, s.Rat(threshold))
			within := make([]smt.Bool, len(s.addends))
			for i, addend := range s.addends {
				within[i] = s.Implies(addend.When, s.Le(s.Scale(sign, addend.Value.Num), most))
			}
			s.spend(len(within))
			s.Assume(s.Implies(s.And(within...), s.Le(s.Scale(sign, sum), s.Mul(most, count))))
		}
	}
}
