package mend

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/core/value"
)

// A collection after the effects is the collection as it is, but for a few members that have names: those that are
// added or removed, and those whose values change. What is asked of it is asked of the others and of each of those.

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

func none(member model.Type) expr.Expr {
	return &expr.Collection{Node: expr.Node{Of: model.CollectionOf(model.Set, member)}, Kind: model.Set}
}

func isNone(things expr.Expr) bool {
	collection, ok := things.(*expr.Collection)
	return ok && len(collection.Items) == 0
}

func isUnique(things expr.Expr) bool {
	collection, ok := things.Type().(*model.Collection)
	return ok && collection.Kind.Unique()
}

// relink adds a member under a condition, or removes it.
func relink(things, member, when expr.Expr, removes bool) expr.Expr {
	if removes && isNone(things) {
		return things
	}
	op := expr.Including
	if removes {
		op = expr.Excluding
	}
	return choose(when, repair.Apply(things.Type(), op, things, member), things)
}

// includes says when a collection that may have changed has a member.
func (p *prediction) includes(things, object expr.Expr) expr.Expr {
	if choice, ok := things.(*expr.If); ok {
		return choose(choice.Condition, p.includes(choice.Then, object), p.includes(choice.Else, object))
	}
	if one := repair.Operands(things, expr.AsSingleton); one != nil {
		return p.equal(one[0], object)
	}
	if there, ok := things.(*expr.Navigate); ok && leadsBack(there, object) {
		return p.defined(there.Source)
	}
	if some, ok := object.(*expr.Loop); ok && some.Kind == expr.Any && is(some.Body, value.True) && repair.Same(some.Source, things) {
		return repair.Test(expr.NotEmpty, things)
	}
	all, isExtent := things.(*expr.AllInstances)
	switch rest, member, by := changed(things); {
	case by > 0:
		return or(p.includes(rest, object), p.same(object, member))
	case by < 0:
		return and(p.includes(rest, object), not(p.same(object, member)))
	case isNone(things) || p.isFresh(object) || !mayBeSame(model.MemberOf(things.Type()), object.Type()):
		return repair.False
	case isExtent && model.Conforms(repair.Uncast(object).Type(), all.Class):
		return p.defined(object)
	case isExtent:
		return repair.IsKindOf(repair.Uncast(object), all.Class)
	}
	return repair.Test(expr.Includes, things, object)
}

// leadsBack reports whether a path goes from an object to its partner, and back along the same association.
func leadsBack(back *expr.Navigate, object expr.Expr) bool {
	there, ok := repair.Uncast(back.Source).(*expr.Navigate)
	return ok && there.Role.Association == back.Role.Association && there.Role.From == back.Role.To && there.Role.To == back.Role.From &&
		len(there.Qualifiers)+len(back.Qualifiers) == 0 && repair.Same(there.Source, object)
}

// members is a set after the effects.
type members struct {
	all expr.Expr
	// base is the set as it is.
	base  expr.Expr
	named []expr.Expr
}

// split gives nil for a choice between sets that have no base in common.
func split(things expr.Expr) *members {
	if choice, ok := things.(*expr.If); ok {
		then, otherwise := split(choice.Then), split(choice.Else)
		if then == nil || otherwise == nil || !repair.Same(then.base, otherwise.base) {
			return nil
		}
		then.all = things
		then.name(otherwise.named...)
		return then
	}
	rest, member, by := changed(things)
	if by == 0 || !isUnique(rest) {
		return &members{all: things, base: things}
	}
	m := split(rest)
	if m != nil {
		m.all = things
		m.name(member)
	}
	return m
}

func (m *members) name(objects ...expr.Expr) {
	for _, object := range objects {
		if !among(m.named, object) {
			m.named = append(m.named, object)
		}
	}
}

// bySet asks something of each set that a collection may be.
func bySet(things expr.Expr, ask func(*members) expr.Expr) expr.Expr {
	if m := split(things); m != nil {
		return ask(m)
	}
	return byChoice(things, func(side expr.Expr) expr.Expr { return bySet(side, ask) })
}

// byChoice asks something of both sides of the first choice under some changes.
func byChoice(things expr.Expr, ask func(expr.Expr) expr.Expr) expr.Expr {
	if choice, ok := things.(*expr.If); ok {
		return choose(choice.Condition, ask(choice.Then), ask(choice.Else))
	}
	rest, member, by := changed(things)
	return byChoice(rest, func(one expr.Expr) expr.Expr { return ask(relink(one, member, repair.True, by < 0)) })
}

// ofOthers gives a term for any member without a name. It first names those for which the term would come out differently.
func (p *prediction) ofOthers(m *members, each *model.Variable, term func(expr.Expr) expr.Expr) expr.Expr {
	if isUnique(m.base) {
		term(repair.Read(each))
		m.name(slices.DeleteFunc(p.compared[each], func(object expr.Expr) bool { return expr.Uses(object, each) })...)
		p.apart[each] = m.named
	}
	return term(repair.Read(each))
}

// hasName says when a member of the base is one of those with names.
func (p *prediction) hasName(m *members, each *model.Variable) expr.Expr {
	named := repair.False
	for _, object := range m.named {
		if !p.isFresh(object) {
			named = or(named, repair.Test(expr.Equal, repair.Read(each), repair.Uncast(object)))
		}
	}
	return named
}

// isFirst says when a member is none of those that are named before it.
func (p *prediction) isFirst(m *members, i int) expr.Expr {
	first := repair.True
	for _, earlier := range m.named[:i] {
		first = and(first, not(p.same(m.named[i], earlier)))
	}
	return first
}

// all says that a test will hold for each member.
func (p *prediction) all(things expr.Expr, names []string, test func(expr.Expr) expr.Expr) expr.Expr {
	return bySet(things, func(m *members) expr.Expr {
		if rest, member, by := changed(m.base); by > 0 {
			return and(p.all(rest, names, test), test(member))
		}
		each, release := p.bind(m.base, names...)
		others := p.ofOthers(m, each, test)
		holds := forAll(m.base, each, or(p.hasName(m, each), others))
		release()
		for _, object := range m.named {
			holds = and(holds, implication(p.includes(m.all, object), test(object)))
		}
		return holds
	})
}

// distinct says that no two members will have the same key.
func (p *prediction) distinct(things expr.Expr, names []string, key func(expr.Expr) expr.Expr) expr.Expr {
	return bySet(things, func(m *members) expr.Expr {
		each, release := p.bind(m.base, names...)
		defer release()
		others := p.ofOthers(m, each, key)
		holds := repair.Quantify(expr.IsUnique, m.base, each, others)
		if isNone(m.base) {
			holds = repair.True
		}
		for i, object := range m.named {
			differs := forAll(m.base, each, or(p.hasName(m, each), compare(expr.NotEqual, others, key(object))))
			for _, earlier := range m.named[:i] {
				both := and(p.includes(m.all, earlier), not(p.same(object, earlier)))
				differs = and(differs, implication(both, compare(expr.NotEqual, key(object), key(earlier))))
			}
			holds = and(holds, implication(p.includes(m.all, object), differs))
		}
		return holds
	})
}

// total gives what the sum of a term over the members will be.
func (p *prediction) total(things expr.Expr, names []string, term func(expr.Expr) expr.Expr) expr.Expr {
	zero := repair.Integer(0)
	return bySet(things, func(m *members) expr.Expr {
		if rest, member, by := changed(m.base); by > 0 {
			return add(p.total(rest, names, term), term(member))
		}
		each, release := p.bind(m.base, names...)
		others := p.ofOthers(m, each, term)
		total := sum(m.base, each, others)
		release()
		for i, object := range m.named {
			gained := choose(p.includes(m.all, object), term(object), zero)
			lost := choose(p.includes(m.base, object), substitute(others, each, object), zero)
			total = add(total, choose(p.isFirst(m, i), subtract(gained, lost), zero))
		}
		return total
	})
}

func forAll(over expr.Expr, each *model.Variable, body expr.Expr) expr.Expr {
	switch one := repair.Operands(over, expr.AsSingleton); {
	case isNone(over) || is(body, value.True):
		return repair.True
	case !expr.Uses(body, each):
		return or(repair.Test(expr.IsEmpty, over), body)
	case one != nil:
		return implication(repair.Test(expr.IsDefined, one[0]), substitute(body, each, one[0]))
	}
	return repair.Quantify(expr.ForAll, over, each, body)
}

func filter(over expr.Expr, each *model.Variable, test expr.Expr) expr.Expr {
	if is(test, value.True) {
		return over
	}
	kept := repair.Quantify(expr.Select, over, each, test).(*expr.Loop)
	kept.Of = kept.Source.Type()
	return kept
}

// sum adds up a term, and writes it as a count or over a selection where it can.
func sum(over expr.Expr, each *model.Variable, term expr.Expr) expr.Expr {
	if isNone(over) || is(term, value.Int(0)) {
		return repair.Integer(0)
	}
	if choice, ok := term.(*expr.If); ok && is(choice.Else, value.Int(0)) {
		return sum(filter(over, each, choice.Condition), each, choice.Then)
	}
	if negated := linearOf(term); negated.isNegative() {
		return subtract(repair.Integer(0), sum(over, each, linear{}.plus(negated, -1).expr()))
	}
	switch {
	case is(term, value.Int(1)):
		return repair.Size(over)
	case !expr.Uses(term, each):
		return repair.Apply(term.Type(), expr.Multiply, repair.Size(over), term)
	case variableOf(term) == each:
		return repair.Apply(term.Type(), expr.Sum, over)
	}
	terms := repair.Quantify(expr.Collect, over, each, term).(*expr.Loop)
	terms.Of = model.CollectionOf(model.Bag, term.Type())
	return repair.Apply(term.Type(), expr.Sum, terms)
}

// stream is a collection that is selected from and mapped, taken member by member.
type stream struct {
	source expr.Expr
	names  []string
	// at says when a member of the source is kept, and what it is mapped to.
	at func(member expr.Expr) (kept, mapped expr.Expr)
}

func (p *prediction) streamOf(e expr.Expr, vars frame) stream {
	if converted := repair.Operands(e, expr.Convert); converted != nil && (!isUnique(e) || isUnique(converted[0])) {
		return p.streamOf(converted[0], vars)
	}
	loop, ok := e.(*expr.Loop)
	selects := ok && (loop.Kind == expr.Select || loop.Kind == expr.Reject)
	if !selects && (!ok || loop.Kind != expr.Collect || model.IsCollection(loop.Body.Type())) {
		return stream{source: p.now(e, vars), at: func(member expr.Expr) (expr.Expr, expr.Expr) { return repair.True, member }}
	}
	inner := p.streamOf(loop.Source, vars)
	return stream{inner.source, append(inner.names, nameOf(loop.Variables[0])...), func(member expr.Expr) (expr.Expr, expr.Expr) {
		kept, mapped := inner.at(member)
		body := p.now(loop.Body, with(vars, loop.Variables[0], mapped))
		switch loop.Kind {
		case expr.Select:
			return and(kept, body), mapped
		case expr.Reject:
			return and(kept, not(body)), mapped
		}
		return kept, body
	}}
}

// each says that a test will hold for all that a stream gives.
func (p *prediction) each(s stream, names []string, test func(expr.Expr) expr.Expr) expr.Expr {
	return p.all(s.source, append(names, s.names...), func(member expr.Expr) expr.Expr {
		kept, mapped := s.at(member)
		return implication(kept, test(mapped))
	})
}

func (p *prediction) totalOf(s stream, term func(expr.Expr) expr.Expr) expr.Expr {
	return p.total(s.source, s.names, func(member expr.Expr) expr.Expr {
		kept, mapped := s.at(member)
		return choose(kept, term(mapped), repair.Integer(0))
	})
}

func one(expr.Expr) expr.Expr { return repair.Integer(1) }

// aggregate gives what an operation on a collection will give, or nil if there is no better way than to apply it.
func (p *prediction) aggregate(e *expr.Apply, vars frame) expr.Expr {
	size := func() expr.Expr { return p.totalOf(p.streamOf(e.Arguments[0], vars), one) }
	switch e.Op {
	case expr.Size:
		return size()
	case expr.Sum:
		return p.totalOf(p.streamOf(e.Arguments[0], vars), func(mapped expr.Expr) expr.Expr { return mapped })
	case expr.IsEmpty:
		return compare(expr.Equal, size(), repair.Integer(0))
	case expr.NotEmpty:
		return compare(expr.Greater, size(), repair.Integer(0))
	case expr.Includes:
		return p.includes(p.now(e.Arguments[0], vars), p.now(e.Arguments[1], vars))
	case expr.Excludes:
		return not(p.includes(p.now(e.Arguments[0], vars), p.now(e.Arguments[1], vars)))
	}
	return nil
}

// loop gives what an iterator will give.
func (p *prediction) loop(e *expr.Loop, vars frame) expr.Expr {
	v := e.Variables[0]
	body := func(member expr.Expr) expr.Expr {
		if len(e.Variables) == 1 {
			return p.now(e.Body, with(vars, v, member))
		}
		inner := *e
		inner.Variables = e.Variables[1:]
		return p.loop(&inner, with(vars, v, member))
	}
	switch e.Kind {
	case expr.ForAll:
		return p.each(p.streamOf(e.Source, vars), nameOf(v), body)
	case expr.Exists:
		return not(p.each(p.streamOf(e.Source, vars), nameOf(v), func(member expr.Expr) expr.Expr { return not(body(member)) }))
	case expr.IsUnique:
		return p.distinct(p.now(e.Source, vars), nameOf(v), body)
	case expr.One:
		count := p.totalOf(p.streamOf(e.Source, vars), func(member expr.Expr) expr.Expr {
			return choose(body(member), repair.Integer(1), repair.Integer(0))
		})
		return compare(expr.Equal, count, repair.Integer(1))
	}
	return p.rebuilt(e, vars)
}

// rebuilt gives a loop over what its source will be, with variables whose names are free.
func (p *prediction) rebuilt(e *expr.Loop, vars frame) expr.Expr {
	loop := &expr.Loop{Node: expr.Node{Of: e.Of}, Kind: e.Kind, Source: p.now(e.Source, vars)}
	if e.Accumulator != nil {
		loop.Init = p.now(e.Init, vars)
		loop.Accumulator = repair.NewVariable(p.names.Take(e.Accumulator.Name), e.Accumulator.Type)
		defer delete(p.names, loop.Accumulator.Name)
		vars = with(vars, e.Accumulator, repair.Read(loop.Accumulator))
	}
	for _, old := range e.Variables {
		v, release := p.bind(loop.Source, nameOf(old)...)
		defer release()
		v.Type = old.Type
		loop.Variables = append(loop.Variables, v)
		vars = with(vars, old, repair.Read(v))
	}
	loop.Body = p.now(e.Body, vars)
	return loop
}
