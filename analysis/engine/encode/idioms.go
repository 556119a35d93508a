package encode

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/core/value"
)

// An open scope knows little of the values that are collected from objects outside, since only an object can be chosen.
// So a thorough one asks its questions of the objects themselves. Each rewriting keeps the value that USE gives, null included.

// plainer gives an expression of the same value of which an open scope knows more, or the expression itself.
func (s *Scope) plainer(x expr.Expr, dialect model.Dialect) expr.Expr {
	if !s.thorough || dialect != model.USE {
		return x
	}
	// Each refinement must get the same nodes, as for asSum.
	return remembered(&s.plain, x, func() expr.Expr {
		switch x := x.(type) {
		case *expr.Loop:
			if x.Kind == expr.Select {
				return s.selectedOnce(x)
			}
			return quantifiedAtSource(x)
		case *expr.Apply:
			if x.Op == expr.Equal {
				return keepsAll(x)
			}
			return soughtAtSource(x)
		}
		return x
	})
}

func test(like expr.Expr, op expr.Op, arguments ...expr.Expr) expr.Expr {
	return &expr.Apply{Node: expr.Node{At: like.Span(), Of: model.Boolean}, Op: op, Arguments: arguments}
}

func truthValue(like expr.Expr, truth bool) expr.Expr {
	return &expr.Literal{Node: expr.Node{At: like.Span(), Of: model.Boolean}, Value: value.Bool(truth)}
}

// overTheSame is another iterator on the source and the variable of a loop.
func overTheSame(loop *expr.Loop, kind expr.LoopKind, body expr.Expr) *expr.Loop {
	other := withBody(loop, body)
	other.Kind, other.Closed, other.Of = kind, false, model.Boolean
	if kind == expr.Select {
		other.Of = loop.Source.Type()
	}
	return other
}

// quantifiedAtSource reads `cars.tons->forAll(t | ...)` and `ferries.cars->exists(c | ...)` as quantifiers on the first collection.
func quantifiedAtSource(x *expr.Loop) expr.Expr {
	if x.Kind != expr.ForAll && x.Kind != expr.Exists || len(x.Variables) != 1 {
		return x
	}
	if collect := collectsOne(x.Source); collect != nil {
		return overTheSame(collect, x.Kind, &expr.Let{Node: x.Node, Variable: x.Variables[0], Init: collect.Body, Body: x.Body})
	}
	if collect := collectsPartners(x.Source); collect != nil {
		inner := *x
		inner.Source, inner.Closed = collect.Body, false
		return overTheSame(collect, x.Kind, &inner)
	}
	return x
}

// collectsKeys gives x if it collects one value for each object, and those are compared exactly.
func collectsKeys(x expr.Expr) *expr.Loop {
	if collect := collectsOne(x); collect != nil && collect.Body.Type() != model.Real {
		return collect
	}
	return nil
}

// soughtAtSource reads `cars.tons->includes(3)` as a search for such a car, and likewise `excludes` and `count`.
func soughtAtSource(x *expr.Apply) expr.Expr {
	if x.Op != expr.Includes && x.Op != expr.Excludes && x.Op != expr.Count {
		return x
	}
	collect, sought := collectsKeys(x.Arguments[0]), x.Arguments[1]
	if collect == nil || sought.Type() != collect.Body.Type() {
		return x
	}
	has := test(x, expr.Equal, collect.Body, sought)
	if x.Op != expr.Count {
		// Of an undefined collection, both are false.
		return test(x, expr.Equal, overTheSame(collect, expr.Exists, has), truthValue(x, x.Op == expr.Includes))
	}
	size := &expr.Apply{Node: x.Node, Op: expr.Size, Arguments: []expr.Expr{overTheSame(collect, expr.Select, has)}}
	none := &expr.Literal{Node: x.Node, Value: value.Int(0)}
	return &expr.If{Node: x.Node, Condition: test(x, expr.IsDefined, collect.Source), Then: size, Else: none}
}

// keepsAll reads `cars->select(...) = cars` as `forAll`.
func keepsAll(x *expr.Apply) expr.Expr {
	for i, operand := range x.Arguments {
		if loop := selectsBy(operand); loop != nil && sameText(loop.Source, x.Arguments[1-i]) {
			return unlessFalse(overTheSame(loop, expr.ForAll, loop.Body))
		}
	}
	return asUniqueness(x)
}

// unlessFalse is true of an undefined collection too, as an equality is that has it on both sides.
func unlessFalse(x expr.Expr) expr.Expr { return test(x, expr.NotEqual, x, truthValue(x, false)) }

// asUniqueness reads `cars.plate->asSet()->size() = cars->size()` as `isUnique`.
func asUniqueness(x *expr.Apply) expr.Expr {
	for i, operand := range x.Arguments {
		distinct, all := repair.Operands(operand, expr.Size), repair.Operands(x.Arguments[1-i], expr.Size)
		if distinct == nil || all == nil {
			continue
		}
		keys := repair.Operands(distinct[0], expr.Convert)
		if keys == nil || !resultKind(distinct[0].(*expr.Apply), &List{Kind: model.Bag}).Unique() {
			continue
		}
		if collect := collectsKeys(keys[0]); collect != nil && (sameText(collect.Source, all[0]) || sameText(collect, all[0])) {
			return unlessFalse(overTheSame(collect, expr.IsUnique, collect.Body))
		}
	}
	return x
}

// sameText reports whether two expressions in one place are written alike.
func sameText(a, b expr.Expr) bool {
	return slices.Equal(expr.AppendMeaning(nil, &model.Code{Expr: a}), expr.AppendMeaning(nil, &model.Code{Expr: b}))
}

// selectsBy gives x if it is a `select` with one variable, and else nil.
func selectsBy(x expr.Expr) *expr.Loop {
	if loop, ok := x.(*expr.Loop); ok && loop.Kind == expr.Select && len(loop.Variables) == 1 {
		return loop
	}
	return nil
}

// selectedOnce reads `cars->select(a)->select(b)` as `cars->select(a and b)`.
func (s *Scope) selectedOnce(x *expr.Loop) expr.Expr {
	first := selectsBy(s.plainer(x.Source, model.USE))
	if first == nil || selectsBy(x) == nil {
		return s.alongTheRole(x)
	}
	member := &expr.Var{Node: expr.Node{At: x.At, Of: first.Variables[0].Type}, Variable: first.Variables[0]}
	second := &expr.Let{Node: expr.Node{At: x.At, Of: model.Boolean}, Variable: x.Variables[0], Init: member, Body: x.Body}
	return overTheSame(first, expr.Select, test(x, expr.And, first.Body, second))
}

// alongTheRole reads `Car.allInstances()->select(c | c.ferry = self and ...)` as `self.cars->select(c | ...)`.
func (s *Scope) alongTheRole(x *expr.Loop) expr.Expr {
	all, overAll := x.Source.(*expr.AllInstances)
	if !overAll || all.Pre || selectsBy(x) == nil {
		return x
	}
	conditions := repair.Conjuncts(x.Body)
	for i, condition := range conditions {
		step, partner := linkTested(condition, x.Variables[0])
		if step == nil {
			continue
		}
		a, from, to := step.Role.Association, step.Role.From, step.Role.To
		if a.Ends[from].Class() != all.Class || !model.Conforms(partner.Of, a.Ends[to].Class()) {
			continue
		}
		var found expr.Expr = &expr.Navigate{Node: all.Node, Source: partner, Role: &model.Role{Association: a, From: to, To: from}}
		if others := slices.Delete(conditions, i, i+1); len(others) > 0 {
			body := others[0]
			for _, other := range others[1:] {
				body = test(x, expr.And, body, other)
			}
			rest := overTheSame(x, expr.Select, body)
			rest.Source = found
			found = rest
		}
		written := withBody(x, x.Body)
		s.plain[written] = written
		return &expr.If{Node: x.Node, Condition: test(x, expr.IsDefined, partner), Then: found, Else: written}
	}
	return x
}

// linkTested gives the parts of `member.role = partner` or `member.role->includes(partner)`, where the partner is another variable.
func linkTested(condition expr.Expr, member *model.Variable) (*expr.Navigate, *expr.Var) {
	apply, ok := condition.(*expr.Apply)
	if !ok || apply.Op != expr.Equal && apply.Op != expr.Includes {
		return nil, nil
	}
	for i, operand := range apply.Arguments {
		step, isStep := operand.(*expr.Navigate)
		partner, isVariable := apply.Arguments[1-i].(*expr.Var)
		if !isStep || !isVariable || stepOf(step) == nil || partner.Variable == member || model.ObjectClass(partner.Of) == nil {
			continue
		}
		start, fromVariable := step.Source.(*expr.Var)
		plain := step.Role.From != model.LinkObject && step.Role.To != model.LinkObject && !step.Role.Association.Qualified()
		if plain && fromVariable && start.Variable == member && model.IsCollection(step.Of) == (apply.Op == expr.Includes) {
			return step, partner
		}
	}
	return nil, nil
}
