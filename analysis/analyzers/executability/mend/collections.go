package mend

import (
	"slices"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/core/value"
)

// changed reads a collection as another with one member more (1) or less (-1).
func changed(things expr.Expr) (rest, member expr.Expr, by int) {
	if converted := repair.Operands(things, expr.Convert); converted != nil {
		return changed(converted[0])
	}
	for op, by := range map[expr.Op]int{expr.Including: 1, expr.Append: 1, expr.Excluding: -1} {
		if parts := repair.Operands(things, op); parts != nil {
			return parts[0], parts[1], by
		}
	}
	return nil, nil, 0
}

func isNone(things expr.Expr) bool {
	collection, ok := things.(*expr.Collection)
	return ok && len(collection.Items) == 0
}

// apply moves an operation on a changed collection to the collection as it is.
func (p *prediction) apply(e *expr.Apply) expr.Expr {
	first, last := e.Arguments[0], e.Arguments[len(e.Arguments)-1]
	on := func(things expr.Expr) expr.Expr {
		return p.apply(repair.Apply(e.Of, e.Op, slices.Concat([]expr.Expr{things}, e.Arguments[1:])...).(*expr.Apply))
	}
	converted := repair.Operands(first, expr.Convert)
	if converted != nil && !first.Type().(*model.Collection).Kind.Unique() && e.Op != expr.At {
		return on(converted[0])
	}
	if choice, ok := first.(*expr.If); ok && e.Op.OnCollections() {
		return choose(choice.Condition, on(choice.Then), on(choice.Else))
	}
	if e.Op == expr.Equal || e.Op == expr.NotEqual || e.Op == expr.IsDefined || e.Op == expr.IsUndefined {
		if v := variableOf(first); p.isFresh(first) || p.isFresh(last) || len(e.Arguments) == 1 && v != nil && v.Slot == 0 {
			return truth(repair.Same(first, last) == (e.Op == expr.Equal || e.Op == expr.IsDefined))
		}
	}
	rest, member, by := changed(first)
	switch op := e.Op; {
	case op == expr.Excludes && (by != 0 || isNone(first) || p.isFresh(last)):
		return not(p.apply(repair.Test(expr.Includes, first, last).(*expr.Apply)))
	case op == expr.Includes && by != 0:
		equal := p.apply(repair.Test(expr.Equal, member, last).(*expr.Apply))
		if by > 0 {
			return or(on(rest), equal)
		}
		return and(on(rest), not(equal))
	case op == expr.Includes && (isNone(first) || p.isFresh(last)):
		return repair.False
	case (op == expr.Size || op == expr.Sum) && isNone(first):
		return repair.Integer(0)
	case op == expr.Size && by != 0 && !p.exact:
		p.assumeOf(rest, member, by)
		return fold(repair.Apply(e.Of, expr.Add, on(rest), repair.Integer(by)))
	case op == expr.Sum && by != 0 && !p.exact:
		return fold(repair.Apply(e.Of, map[int]expr.Op{1: expr.Add, -1: expr.Subtract}[by], on(rest), member))
	case (op == expr.IsEmpty || op == expr.NotEmpty) && (by > 0 || isNone(first)):
		return truth(isNone(first) == (op == expr.IsEmpty))
	case (op == expr.IsEmpty || op == expr.NotEmpty) && by < 0 && !p.exact:
		size := p.apply(repair.Size(first).(*expr.Apply))
		return compare(map[expr.Op]expr.Op{expr.IsEmpty: expr.Less, expr.NotEmpty: expr.GreaterOrEqual}[op], size, repair.Integer(1))
	}
	return fold(e)
}

// assumeOf notes that a member that is added is taken to be new, and one that is removed to be there.
func (p *prediction) assumeOf(rest, member expr.Expr, by int) {
	if inner, _, changes := changed(rest); changes != 0 {
		p.assumeOf(inner, member, by)
	} else if all, ok := rest.(*expr.AllInstances); ok && by > 0 {
		p.assume(not(repair.IsKindOf(member, all.Class)))
	} else if !ok && !isNone(rest) {
		p.assume(repair.Test(map[int]expr.Op{1: expr.Excludes, -1: expr.Includes}[by], rest, member))
	}
}

// loop takes the members that the effects touch out of a loop, and treats each on its own.
func (p *prediction) loop(e *expr.Loop, over expr.Expr, vars frame) expr.Expr {
	if len(e.Variables) == 1 && e.Kind != expr.Closure && e.Kind != expr.Iterate && !p.exact {
		for _, object := range p.touched(e) {
			if _, last, by := changed(over); by <= 0 || !repair.Same(last, object) {
				over = change(expr.Including, change(expr.Excluding, over, object, repair.True), object, repair.True)
			}
		}
	}
	return p.unroll(e, over, vars)
}

// touched lists the old objects that get a value or a link that a loop's body reads of its members.
func (p *prediction) touched(e *expr.Loop) []expr.Expr {
	var objects []expr.Expr
	expr.Walk(e.Body, func(read expr.Expr) {
		attribute, ok := read.(*expr.Attribute)
		for _, effect := range p.effects {
			set, sets := effect.Stmt.(*action.Set)
			if !ok || !sets || variableOf(attribute.Source) != e.Variables[0] {
				continue
			}
			if set.Property == attribute.Property && !p.isFresh(set.Object) && !among(objects, set.Object) {
				objects = append(objects, set.Object)
			}
		}
	})
	return objects
}

func (p *prediction) unroll(e *expr.Loop, over expr.Expr, vars frame) expr.Expr {
	if choice, ok := over.(*expr.If); ok {
		return choose(choice.Condition, p.unroll(e, choice.Then, vars), p.unroll(e, choice.Else, vars))
	}
	whole := p.rebuilt(e, over, vars)
	rest, member, by := changed(over)
	if isNone(over) && e.Kind != expr.Iterate && e.Kind != expr.Any {
		if e.Of == model.Boolean {
			return truth(e.Kind == expr.ForAll || e.Kind == expr.IsUnique)
		}
		return none(model.MemberOf(e.Of))
	}
	if by > 0 && len(e.Variables) == 2 && e.Kind == expr.ForAll {
		return and(p.unroll(e, rest, vars), p.pairsWith(e, member, rest, vars))
	}
	if by == 0 || len(e.Variables) > 1 || p.exact && by < 0 {
		if e.Kind == expr.ForAll && is(whole.Body, value.True) || e.Kind == expr.Exists && is(whole.Body, value.False) {
			return whole.Body
		}
		return whole
	}
	op := expr.Excluding
	own := fold(repair.Substitute(whole.Body, whole.Variables[0], member))
	if by > 0 {
		op = expr.Including
		own = p.now(e.Body, with(vars, e.Variables[0], member))
	}
	switch others := p.unroll(e, rest, vars); {
	case by < 0 && (e.Kind == expr.ForAll || e.Kind == expr.IsUnique):
		return others
	case e.Kind == expr.ForAll:
		return and(others, own)
	case e.Kind == expr.Exists && by > 0:
		return or(others, own)
	case e.Kind == expr.IsUnique:
		return and(others, p.differs(e, rest, own, vars))
	case e.Kind == expr.Select && (by > 0 || !is(own, value.False)):
		return change(op, others, member, or(truth(by < 0), own))
	case e.Kind == expr.Reject:
		return change(op, others, member, or(truth(by < 0), not(own)))
	case e.Kind == expr.Collect && !model.IsCollection(e.Body.Type()):
		return change(op, others, own, repair.True)
	}
	return whole
}

// pairsWith says that a rule over all pairs holds for a new member and each other.
// Most such rules are symmetric, so one order is tried first.
func (p *prediction) pairsWith(e *expr.Loop, member, others expr.Expr, vars frame) expr.Expr {
	parts := []expr.Expr{p.now(e.Body, with(with(vars, e.Variables[0], member), e.Variables[1], member))}
	for i, each := range e.Variables {
		if i == 0 || p.exact {
			one := &expr.Loop{Node: e.Node, Kind: expr.ForAll, Variables: []*model.Variable{each}, Body: e.Body}
			parts = append(parts, p.unroll(one, others, with(vars, e.Variables[1-i], member)))
		}
	}
	return and(parts...)
}

// differs says that no member gives a loop's body some value.
func (p *prediction) differs(e *expr.Loop, over, key expr.Expr, vars frame) expr.Expr {
	rest, member, by := changed(over)
	switch {
	case by > 0:
		return and(p.differs(e, rest, key, vars), compare(expr.NotEqual, p.now(e.Body, with(vars, e.Variables[0], member)), key))
	case by < 0:
		return p.differs(e, rest, key, vars)
	}
	keys := p.rebuilt(e, over, vars)
	return not(repair.Quantify(expr.Exists, over, keys.Variables[0], repair.Test(expr.Equal, keys.Body, key)))
}

// rebuilt gives a loop over other members, with variables whose names are free.
func (p *prediction) rebuilt(e *expr.Loop, over expr.Expr, vars frame) *expr.Loop {
	loop := &expr.Loop{Node: expr.Node{Of: e.Of}, Kind: e.Kind, Source: over}
	declare := func(old *model.Variable) *model.Variable {
		preferred := []string{old.Name, repair.Initial(old.Type), "other"}
		if repair.IsTemporary(old) {
			preferred = preferred[1:]
		}
		v := repair.NewVariable(p.names.Take(preferred...), old.Type)
		p.bound[v] = true
		vars = with(vars, old, repair.Read(v))
		return v
	}
	if e.Accumulator != nil {
		loop.Init = p.now(e.Init, vars)
		loop.Accumulator = declare(e.Accumulator)
		defer delete(p.names, loop.Accumulator.Name)
	}
	for _, old := range e.Variables {
		v := declare(old)
		loop.Variables = append(loop.Variables, v)
		defer delete(p.names, v.Name)
	}
	loop.Body = p.now(e.Body, vars)
	return loop
}
