package encode

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// filter keeps the members for which a test is true. some says whether there are any,
// which is known as soon as one is found, even if the others are unknown. of is the collection's type.
func (e *Encoder) filter(from Value, of model.Type, path string, test func(member Value) Value) (kept, some Value) {
	return e.keep(from, of, path, each(from.List, test), e.someOf(from.Extra))
}

// each encodes something for every member that can be there.
func each(l *List, encode func(member Value) Value) []Value {
	results := make([]Value, len(l.Members))
	for i, member := range l.Members {
		if member.When != smt.False {
			results[i] = encode(member.Value)
		}
	}
	return results
}

// keep is filter with the results of the test at hand, and with the number of members outside that pass it.
func (e *Encoder) keep(from Value, of model.Type, path string, tests []Value, outside smt.Num) (kept, some Value) {
	members := slices.Clone(from.Members)
	var surely, perhaps, doubts []smt.Bool
	for i, member := range members {
		passes := tests[i]
		truth := e.Truth(passes)
		members[i].When = e.And(member.When, e.isTrue(passes))
		surely = append(surely, e.And(member.When, truth.Must))
		perhaps = append(perhaps, e.And(member.When, truth.May))
		doubts = append(doubts, e.And(member.When, passes.Unknown))
	}
	kept = Value{Sort: CollectionSort, List: from.with(members), Unknown: e.Or(from.Unknown, e.Or(doubts...))}
	kept.Extra = outside
	if class := objectsOf(of); class != nil && e.Scope.Open {
		candidates := candidatesIn(members)
		for i := range candidates {
			candidates[i].truth = Truth{surely[i], perhaps[i]}
		}
		e.choose(path, class, 1, e.known(from), e.isOpen(kept.List), candidates)
	}
	some = Boolean(e.Or(e.Or(surely...), e.isOpen(kept.List)))
	some.Unknown = e.Or(from.Unknown, e.And(some.Bool.Not(), e.Or(doubts...)))
	return kept, some
}

// bound encodes something with a variable bound to a member.
func (e *Encoder) bound(variable *model.Variable, member Value, f *Frame, at string, encode func() Value) Value {
	outer := f.Path
	f.Slots[variable.Slot] = member
	f.Path = ""
	if at != "" {
		if atom, ok := member.AsAtom(); ok {
			f.Path = subKey(at, atom)
		}
	}
	v := encode()
	f.Path = outer
	return v
}

// quantifier is a `forAll` or an `exists` on a collection of some type.
type quantifier struct {
	exists bool
	over   Value
	of     model.Type
	body   func() Value
	// deciding counts the members outside that decide it.
	deciding func() smt.Num
}

// quantify says whether a body is true for all members, or for some, with one member for each variable. at is the quantifier's path.
func (e *Encoder) quantify(q quantifier, variables []*model.Variable, f *Frame, at string) Value {
	if len(variables) == 0 {
		return q.body()
	}
	exists := q.exists
	over := q.over
	bodies := each(over.List, func(member Value) Value {
		return e.bound(variables[0], member, f, at, func() Value { return e.quantify(q, variables[1:], f, f.Path) })
	})
	tests, operands := make([]Value, len(bodies)), make([]Value, len(bodies))
	for i, v := range bodies {
		tests[i] = e.blurred(Boolean(e.Ite(constant(exists), e.isTrue(v), e.isTrue(v).Not())), v)
		operands[i] = e.Choose(over.Members[i].When, e.Choose(constant(exists), negation(v), v), Boolean(smt.True))
	}
	outside, decided := e.keep(over, q.of, at, tests, q.deciding())
	if f.Dialect == model.USE {
		return e.Choose(constant(exists), decided, negation(decided))
	}
	// In the standard an undefined body can make the whole undefined. The members outside are one more operand.
	rest := Boolean(e.isOpen(outside.List).Not())
	rest.Null = e.maybe(e.Ite(constant(exists), e.And(rest.Bool, e.isOpen(over.List)), rest.Bool.Not()))
	rest.Invalid = e.maybe(rest.Null)
	rest.Null = e.And(rest.Null, rest.Invalid.Not())
	all := e.blurred(e.conjunction(append(operands, rest)...), over)
	return e.Choose(constant(exists), negation(all), all)
}

func (e *Encoder) loop(x *expr.Loop, f *Frame) Value {
	if x.Kind == expr.Iterate && e.Scope.asSum(x) != nil {
		sum := e.sum(e.Scope.asSum(x), f, f.at(x))
		sum.Num = e.Add(sum.Num, e.Eval(x.Init, f).Num)
		return sum
	}
	over := e.Eval(x.Source, f)
	if over.Sort != CollectionSort || over.Unknown == smt.True {
		return e.strictly(null, f.Dialect, over)
	}
	at := f.at(x)
	body := func(member Value) Value {
		return e.bound(x.Variables[0], member, f, at, func() Value { return e.Eval(x.Body, f) })
	}
	var result Value
	switch {
	case x.Kind == expr.ForAll || x.Kind == expr.Exists:
		result = e.quantify(quantifier{
			exists: x.Kind == expr.Exists, over: over, of: x.Source.Type(),
			body:     func() Value { return e.Eval(x.Body, f) },
			deciding: func() smt.Num { return e.passingOutside(x, f, over.Extra, x.Kind == expr.Exists) },
		}, x.Variables, f, at)
	case len(x.Variables) > 1 && x.Kind != expr.One:
		result = e.unsupported(x)
	case len(x.Variables) > 1:
		result = e.oneOfSeveral(x, over, f)
	case x.Kind == expr.Iterate:
		result = e.iterate(x, over.List, f)
	case x.Kind == expr.Closure:
		result = e.closure(x, over.List, body, f.Dialect)
	case x.Kind == expr.Select || x.Kind == expr.Reject || x.Kind == expr.One || x.Kind == expr.Any:
		result = e.selection(x, over, each(over.List, body), at, f)
	default:
		result = e.mapped(x, over.List, each(over.List, body), at, f.Dialect)
	}
	return e.strictly(result, f.Dialect, over)
}

// anyBody says when some member's body has a trait. For a member outside, that is not known.
func (e *Encoder) anyBody(l *List, bodies []Value, trait func(Value) smt.Bool) smt.Bool {
	ways := make([]smt.Bool, len(bodies))
	for i, body := range bodies {
		ways[i] = e.And(l.Members[i].When, trait(body))
	}
	return e.Or(ways...)
}

func (e *Encoder) selection(x *expr.Loop, over Value, bodies []Value, at string, f *Frame) Value {
	tests := slices.Clone(bodies)
	dialect := f.Dialect
	if x.Kind == expr.Reject {
		for i, body := range bodies {
			tests[i] = e.blurred(Boolean(e.isTrue(body).Not()), body)
		}
	}
	result, _ := e.keep(over, x.Source.Type(), at, tests, e.passingOutside(x, f, over.Extra, x.Kind != expr.Reject))
	switch x.Kind {
	case expr.One:
		result = e.blurred(Boolean(e.Eq(e.size(result.List), e.Int(1))), result)
	case expr.Any:
		result = e.blurred(e.memberAt(e.inOrder(result.List), zero, dialect), result)
	}
	if dialect == model.USE {
		return result
	}
	undefined := e.anyBody(over.List, bodies, func(body Value) smt.Bool { return e.Defined(body).Not() })
	return e.blurred(e.undefinedIf(e.Or(undefined, e.undefinedOutside(x, over.List)), result, dialect), result)
}

// undefinedOutside is whether the body of a standard iterator may be undefined for a member outside.
func (e *Encoder) undefinedOutside(x *expr.Loop, l *List) smt.Bool {
	if _, isVariable := x.Body.(*expr.Var); isVariable && x.Body.Type() != model.Boolean {
		return smt.False
	}
	return e.maybe(e.isOpen(l))
}

func (e *Encoder) oneOfSeveral(x *expr.Loop, over Value, f *Frame) Value {
	if len(x.Variables) > 2 || f.Dialect == model.OCL {
		return e.unsupported(x)
	}
	var ways []smt.Bool
	unsure := e.isOpen(over.List)
	for _, first := range over.Members {
		for _, second := range over.Members {
			f.Slots[x.Variables[0].Slot] = first.Value
			body := e.bound(x.Variables[1], second.Value, f, "", func() Value { return e.Eval(x.Body, f) })
			both := e.And(first.When, second.When)
			ways = append(ways, e.And(both, e.isTrue(body)))
			unsure = e.Or(unsure, e.And(both, body.Unknown))
		}
	}
	return Value{Sort: BoolSort, Bool: e.Eq(e.Count(ways...), e.Int(1)), Unknown: unsure}
}

func (e *Encoder) mapped(x *expr.Loop, l *List, bodies []Value, at string, dialect model.Dialect) Value {
	results := slices.Clone(l.Members)
	for i, body := range bodies {
		results[i].Value = body
	}
	var result Value
	switch x.Kind {
	case expr.IsUnique:
		result = e.isUnique(l, results, objectsOf(x.Source.Type()), at)
	case expr.SortedBy:
		result = e.sortedBy(x, l, bodies)
	default:
		kind := x.Of.(*model.Collection).Kind
		mapped := l.with(results)
		mapped.Kind = kind
		if x.Kind == expr.Collect && model.IsCollection(x.Body.Type()) {
			return e.flatten(kind, mapped, x.Of, dialect)
		}
		// A member outside gives one value, which may be an atom.
		mapped.Extra = e.asMany(l.Extra)
		result = e.gather(mapped)
		result.Unknown = e.Or(result.Unknown, e.And(e.isOpen(l), constant(objectsOf(x.Of) != nil)))
	}
	invalid := e.anyBody(l, bodies, func(body Value) smt.Bool {
		return e.Or(body.Invalid, e.And(body.Null, constant(x.Kind == expr.SortedBy && dialect == model.OCL)))
	})
	if dialect == model.OCL && x.Kind != expr.IsUnique {
		invalid = e.Or(invalid, e.undefinedOutside(x, l))
	}
	return e.blurred(e.undefinedIf(invalid, result, dialect), result)
}

// isUnique compares the keys of some members, which are objects if a class is given.
func (e *Encoder) isUnique(l *List, keys []Member, class *model.Class, at string) Value {
	var clashes, doubts []smt.Bool
	for i, first := range keys {
		for _, second := range keys[:i] {
			same := e.Equal(first.Value, second.Value)
			both := e.And(first.When, second.When)
			clashes = append(clashes, e.And(both, same.Bool, same.Unknown.Not()))
			doubts = append(doubts, e.And(both, same.Unknown))
		}
	}
	clash := e.Or(clashes...)
	// Members outside may clash, or have an invalid key. Two objects show either, so that is a choice.
	outside := e.maybe(e.isOpen(l))
	shown := []smt.Bool{clash, e.Or(doubts...)}
	if class != nil && outside != smt.False {
		for _, key := range keys {
			shown = append(shown, e.And(key.When, e.Or(key.Value.Invalid, key.Value.Unknown)))
		}
		e.choose(at, class, 2, smt.True, outside, slices.Repeat([]candidate{{-1, Certainly(e.Or(shown...))}}, 2))
	}
	return Value{Sort: BoolSort, Bool: clash.Not(), Unknown: e.And(clash.Not(), e.Or(shown[1], outside))}
}

func (e *Encoder) sortedBy(x *expr.Loop, l *List, keys []Value) Value {
	ties := e.inOrder(l)
	sorted := *ties
	sorted.Kind = model.KindOf(true, x.Of.(*model.Collection).Kind.Unique() && l.Kind.Unique())
	sorted.Unordered = sorted.Unordered || x.Body.Type() == model.String
	sorted.Before = func(i, j int) smt.Bool {
		return e.Ite(ties.before(i, j), e.precedes(keys[i], keys[j], true), e.precedes(keys[i], keys[j], false))
	}
	return Value{Sort: CollectionSort, List: &sorted, Unknown: e.anyBody(l, keys, func(key Value) smt.Bool { return key.Unknown })}
}

// maxShuffled is the most members that iterate follows in an order that the state decides.
const maxShuffled = 10

func (e *Encoder) iterate(x *expr.Loop, l *List, f *Frame) Value {
	l = e.inOrder(l)
	steps := l.Members
	unsure := e.isOpen(l)
	if l.Unordered || l.Before != nil && !e.inListOrder(l) {
		if len(steps) > maxShuffled {
			return e.Unsupported(x.At, "`iterate` over more than %d members in no fixed order", maxShuffled)
		}
		steps = make([]Member, len(steps))
		for i := range steps {
			steps[i] = Member{e.AtLeast(i+1, presences(l.Members)...), e.memberAt(l, e.Int(int64(i)), model.USE)}
			unsure = e.Or(unsure, steps[i].Value.Unknown)
			steps[i].Value.Unknown = smt.False
		}
	}
	accumulated := e.Eval(x.Init, f)
	for _, step := range steps {
		f.Slots[x.Accumulator.Slot] = accumulated
		accumulated = e.Choose(step.When, e.bound(x.Variables[0], step.Value, f, "", func() Value { return e.Eval(x.Body, f) }), accumulated)
	}
	accumulated.Unknown = e.Or(accumulated.Unknown, unsure)
	return accumulated
}

// inListOrder reports whether a list's members are constant numbers or atoms that are sure to ascend.
func (e *Encoder) inListOrder(l *List) bool {
	for i := 1; i < len(l.Members); i++ {
		_, isAtom := l.Members[i].Value.AsAtom()
		ordered := l.Members[i].Value.Sort == NumberSort || isAtom && e.Scope.InNameOrder != nil
		if !ordered || l.before(i-1, i) != smt.True {
			return false
		}
	}
	return true
}

func (e *Encoder) closure(x *expr.Loop, from *List, body func(Value) Value, dialect model.Dialect) Value {
	class := objectsOf(x.Of)
	if class == nil {
		return e.unsupported(x)
	}
	atoms := e.Could(class)
	successors := make([]Value, len(atoms))
	reached := make([]smt.Bool, len(atoms))
	edges := make([][]smt.Bool, len(atoms))
	for i, atom := range atoms {
		successors[i] = body(Atom(atom))
		if successors[i].Sort != CollectionSort {
			successors[i] = e.gather(&List{Kind: model.Set, Members: []Member{{smt.True, successors[i]}}})
		}
		reached[i] = e.includes(from, Atom(atom)).Bool
		for _, target := range atoms {
			edges[i] = append(edges[i], e.And(e.Defined(successors[i]), e.includes(successors[i].List, Atom(target)).Bool))
		}
	}
	reached = e.spread(reached, edges)
	result := Value{Sort: CollectionSort, List: &List{Kind: model.Set}}
	nullReached := e.includes(&List{Members: from.Members}, null).Bool
	leaves := e.isOpen(from)
	for i, next := range successors {
		result.Members = append(result.Members, Member{reached[i], Atom(atoms[i])})
		nullReached = e.Or(nullReached, e.And(reached[i], e.Or(next.Null, e.includes(&List{Members: next.Members}, null).Bool)))
		result.Unknown = e.Or(result.Unknown, e.And(reached[i], next.Unknown))
		result.Invalid = e.Or(result.Invalid, e.And(reached[i], next.Invalid))
		leaves = e.Or(leaves, e.And(reached[i], e.isOpen(next.List)))
	}
	if dialect == model.USE {
		result.Members = append(result.Members, Member{nullReached, null})
	} else {
		result.Invalid = e.Or(result.Invalid, e.maybe(leaves))
	}
	// A path that leaves the scope may come back to any atom.
	rest := e.converted(e.joined(model.Bag, result.List, e.unknownMembers(leaves, x.Of, model.Set)), model.Set)
	result.List = rest.List
	return e.relabelled(result, x.Of.(*model.Collection).Kind)
}

// spread says which nodes can be reached from some, along edges.
func (e *Encoder) spread(reached []smt.Bool, edges [][]smt.Bool) []smt.Bool {
	for range len(reached) - 1 {
		next := make([]smt.Bool, len(reached))
		for to := range reached {
			ways := []smt.Bool{reached[to]}
			for from := range reached {
				if from != to {
					ways = append(ways, e.And(reached[from], edges[from][to]))
				}
			}
			next[to] = e.Or(ways...)
		}
		e.spend(len(reached) * len(reached))
		if slices.Equal(next, reached) {
			break
		}
		reached = next
	}
	return reached
}
