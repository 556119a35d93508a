package encode

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// The longest range of integers that is spelt out: with constant ends, and with others.
const (
	maxConstantRange = 1000
	maxVariableRange = 8
)

func (e *Encoder) collection(x *expr.Collection, f *Frame) Value {
	list := &List{Kind: x.Kind}
	var ends []Value
	cut := smt.False
	for _, item := range x.Items {
		first := e.Eval(item.First, f)
		if item.Last == nil {
			list.Members = append(list.Members, Member{smt.True, first})
			continue
		}
		last := e.Eval(item.Last, f)
		ends = append(ends, first, last)
		length := max(maxVariableRange, e.Scope.Values)
		if span, ok := e.smallConstant(e.Sub(last.Num, first.Num)); ok {
			length = max(0, min(span+1, maxConstantRange))
		}
		for i := range length {
			n := e.Add(first.Num, e.Int(int64(i)))
			list.Members = append(list.Members, Member{e.Le(n, last.Num), number(n)})
		}
		if longer := e.Le(e.Add(first.Num, e.Int(int64(length))), last.Num); longer != smt.False {
			e.note(Approximation{At: x.At, What: "all of the long range `" + x.At.Excerpt(40) + "`"})
			cut = e.Or(cut, longer)
		}
	}
	v := Value{Sort: CollectionSort, List: list}
	// One range has no repeats to look for.
	if len(x.Items) != 1 || len(ends) == 0 {
		v = e.gather(list)
	}
	v.Unknown = e.Or(v.Unknown, cut)
	return e.strictly(v, f.Dialect, ends...)
}

// onCollection applies an operation as if no operand were invalid or unknown.
func (e *Encoder) onCollection(x *expr.Apply, operands []Value, f *Frame) Value {
	receiver, last := operands[0], operands[len(operands)-1]
	ifUndefined := e.undefinedIf(smt.True, null, f.Dialect)
	if f.Dialect == model.USE && (x.Op == expr.Includes || x.Op == expr.Excludes) {
		ifUndefined = Boolean(smt.False)
	} else if f.Dialect == model.USE && x.Op == expr.Count {
		ifUndefined = number(zero)
	}
	if receiver.Sort != CollectionSort {
		return ifUndefined
	}
	var result Value
	switch x.Op {
	case expr.IncludesAll, expr.ExcludesAll, expr.Union, expr.Intersection, expr.Difference, expr.SymmetricDifference, expr.Product:
		result = ifUndefined
		if last.Sort == CollectionSort {
			result = e.Choose(last.Null, ifUndefined, e.combine(x, receiver, last, f))
		}
	case expr.First, expr.Last, expr.At, expr.IndexOf, expr.Slice, expr.InsertAt:
		result = e.byPosition(x, receiver.List, operands[1:], f.Dialect)
	case expr.Convert, expr.Flatten, expr.Including, expr.Excluding, expr.Append, expr.Prepend, expr.Reverse:
		result = e.rearrange(x, receiver.List, last, f.Dialect)
	default:
		result = e.measure(x, receiver, last, f)
	}
	return e.Choose(receiver.Null, ifUndefined, result)
}

func (e *Encoder) measure(x *expr.Apply, receiver, argument Value, f *Frame) Value {
	l := receiver.List
	switch x.Op {
	case expr.Size:
		return number(e.size(l))
	case expr.NotEmpty, expr.IsEmpty:
		some := Boolean(e.nonEmpty(receiver, objectsOf(x.Arguments[0].Type()), f.at(x)))
		return e.Choose(constant(x.Op == expr.NotEmpty), some, negation(some))
	case expr.Includes:
		return e.includes(l, argument)
	case expr.Excludes:
		return negation(e.includes(l, argument))
	case expr.Count:
		return e.count(l, argument)
	case expr.Single:
		only := e.memberAt(&List{Members: l.Members, Extra: l.Extra}, zero, f.Dialect)
		return e.undefinedIf(e.Eq(e.size(l), e.Int(1)).Not(), only, f.Dialect)
	}
	return e.fold(x, l, f.Dialect)
}

func (e *Encoder) fold(x *expr.Apply, l *List, dialect model.Dialect) Value {
	var terms []smt.Num
	extreme := zero
	some := smt.False
	undefined := smt.False
	for _, member := range l.Members {
		v := member.Value
		if v.Sort == StringSort {
			return e.unsupported(x)
		}
		undefined = e.Or(undefined, e.And(member.When, v.Null))
		if x.Op == expr.Sum {
			terms = append(terms, e.IteNum(member.When, v.Num, zero))
			continue
		}
		better := e.Ite(constant(x.Op == expr.Least), e.Lt(v.Num, extreme), e.Lt(extreme, v.Num))
		extreme = e.IteNum(e.And(member.When, e.Or(some.Not(), better)), v.Num, extreme)
		some = e.Or(some, member.When)
	}
	result := e.undefinedIf(e.Or(undefined, some.Not()), number(extreme), dialect)
	if x.Op == expr.Sum {
		result = e.undefinedIf(undefined, number(e.Add(terms...)), dialect)
	}
	result.Unknown = e.isOpen(l)
	return result
}

func resultKind(x *expr.Apply, receiver *List) model.Kind {
	if of, ok := x.Of.(*model.Collection); ok && of.Kind != model.AnyKind {
		return of.Kind
	}
	return receiver.Kind
}

func (e *Encoder) combine(x *expr.Apply, own, other Value, f *Frame) Value {
	l := own.List
	path := f.at(x)
	// What is looked for in a collection that means nothing is no choice to pin.
	own.Unknown = e.Or(own.Unknown, other.Unknown)
	other.Unknown = own.Unknown
	own.Null = e.Or(own.Null, other.Null)
	own.Invalid = e.Or(own.Invalid, other.Invalid)
	other.Null, other.Invalid = own.Null, own.Invalid
	keep := func(from Value, in *List, wanted bool, path string) Value {
		kept, _ := e.filter(from, x.Arguments[0].Type(), path, func(member Value) Value {
			has := e.includes(in, member)
			return e.Choose(constant(wanted), has, negation(has))
		})
		return kept
	}
	switch x.Op {
	case expr.IncludesAll, expr.ExcludesAll:
		_, offending := e.filter(other, x.Arguments[1].Type(), path, func(member Value) Value {
			has := e.includes(l, member)
			return e.Choose(constant(x.Op == expr.ExcludesAll), has, negation(has))
		})
		return negation(offending)
	case expr.Union:
		return e.union(resultKind(x, l), l, other.List)
	case expr.Difference:
		return keep(own, other.List, false, path)
	case expr.SymmetricDifference:
		left, right := keep(own, other.List, false, ""), keep(other, l, false, "")
		return e.blurred(e.union(model.Set, left.List, right.List), left, right)
	case expr.Intersection:
		if kind := resultKind(x, l); kind.Unique() {
			common := keep(own, other.List, true, path)
			return e.blurred(e.converted(common.List, kind), common)
		}
		return e.bagIntersection(l, other.List)
	}
	pairs := &List{Kind: model.Set}
	for _, first := range l.Members {
		for _, second := range other.Members {
			pair := Value{Sort: RecordSort, Names: []string{"first", "second"}, Parts: []Value{first.Value, second.Value}}
			pairs.Members = append(pairs.Members, Member{e.And(first.When, second.When), pair})
		}
	}
	product := e.gather(pairs)
	product.Unknown = e.Or(product.Unknown, e.isOpen(l), e.isOpen(other.List))
	return product
}

// bagIntersection keeps the nth of some equal members if the other bag has n of them.
func (e *Encoder) bagIntersection(l, other *List) Value {
	v := Value{Sort: CollectionSort, List: &List{Kind: model.Bag}, Unknown: e.Or(e.isOpen(l), e.isOpen(other))}
	for i, member := range l.Members {
		earlier := e.count(&List{Members: l.Members[:i]}, member.Value)
		theirs := e.count(other, member.Value)
		v.Members = append(v.Members, Member{e.And(member.When, e.Lt(earlier.Num, theirs.Num)), member.Value})
		v.Unknown = e.Or(v.Unknown, e.And(member.When, e.Or(earlier.Unknown, theirs.Unknown)))
	}
	return v
}

func (e *Encoder) union(kind model.Kind, lists ...*List) Value {
	return e.converted(e.joined(model.KindOf(kind.Ordered(), false), lists...), kind)
}

// converted gives a collection's members as one of another kind.
func (e *Encoder) converted(l *List, kind model.Kind) Value {
	changed := *l
	if kind.Ordered() {
		changed = *e.inOrder(l)
	} else {
		changed.Before = nil
		changed.Unordered = false
	}
	changed.Kind = kind
	if !kind.Unique() || l.Kind.Unique() {
		return Value{Sort: CollectionSort, List: &changed}
	}
	// Members outside may repeat each other or, unless they are objects, one inside.
	changed.Extra = e.someOf(l.Extra)
	e.Assume(e.Implies(e.isOpen(l), e.Or(append(presences(l.Members), e.isOpen(&changed))...)))
	return e.distinct(&changed)
}

func (e *Encoder) rearrange(x *expr.Apply, l *List, argument Value, dialect model.Dialect) Value {
	switch x.Op {
	case expr.Convert:
		return e.converted(l, resultKind(x, l))
	case expr.Flatten:
		return e.flatten(l.Kind, l, x.Of, dialect)
	case expr.Excluding:
		return e.excluding(l, argument)
	case expr.Reverse:
		reversed := *l
		reversed.Before = func(i, j int) smt.Bool { return l.before(j, i) }
		return Value{Sort: CollectionSort, List: &reversed}
	}
	added := e.gather(&List{Kind: l.Kind, Members: []Member{{smt.True, argument}}})
	rest := Value{Sort: CollectionSort, List: l}
	// In a unique collection, USE leaves a present member in its place, and the standard moves it.
	if l.Kind.Unique() && dialect == model.OCL && x.Op != expr.Including {
		rest = e.excluding(l, argument)
	} else if l.Kind.Unique() {
		present := e.includes(l, argument)
		_, unsure := e.matches(l, argument)
		if argument.Sort != ObjectSort && argument.Sort != NoSort {
			// It may be one of the members outside.
			present.Bool = e.Or(present.Bool, e.maybe(e.unseen(l, argument)))
			present.Unknown = unsure
		}
		added.List = e.restricted(added.List, present.Bool.Not())
		added.Unknown = present.Unknown
	}
	parts := []*List{rest.List, added.List}
	if x.Op == expr.Prepend {
		slices.Reverse(parts)
	}
	result := Value{Sort: CollectionSort, List: e.joined(l.Kind, parts...)}
	if l.Kind == model.Set {
		result.Members = e.mergeAtoms(result.Members)
	}
	return e.blurred(result, rest, added)
}

func (e *Encoder) excluding(l *List, unwanted Value) Value {
	found, unsure := e.matches(l, unwanted)
	members := slices.Clone(l.Members)
	for i := range members {
		members[i].When = e.And(members[i].When, found[i].Not())
	}
	v := Value{Sort: CollectionSort, List: l.with(members), Unknown: unsure}
	v.Extra = e.chooseExtra(e.unseen(l, unwanted), e.someOf(l.Extra), l.Extra)
	return v
}

// flatten opens the collections among some members. of is the type of the result.
func (e *Encoder) flatten(kind model.Kind, l *List, of model.Type, dialect model.Dialect) Value {
	if kind.Ordered() {
		l = e.inOrder(l)
	}
	result := Value{Sort: CollectionSort}
	lists := make([]*List, len(l.Members))
	for i, member := range l.Members {
		v := member.Value
		if v.Sort == CollectionSort && dialect == model.OCL && slices.ContainsFunc(v.Members, func(m Member) bool { return m.Value.Sort == CollectionSort }) {
			flat := e.flatten(model.Sequence, v.List, of, dialect)
			v.List = flat.List
			v.Unknown = e.Or(v.Unknown, flat.Unknown)
		}
		whole := Member{member.When, v}
		if v.Sort == CollectionSort {
			whole = Member{e.And(member.When, v.Null), Value{Null: smt.True, Invalid: v.Invalid}}
		}
		single := e.gather(&List{Kind: model.Bag, Members: []Member{whole}})
		result.Unknown = e.Or(result.Unknown, e.And(member.When, v.Unknown))
		result.Invalid = e.Or(result.Invalid, e.And(member.When, v.Invalid))
		lists[i] = single.List
		if v.Sort == CollectionSort {
			present := e.And(member.When, v.Null.Not())
			inner := e.restricted(e.inOrder(v.List), present)
			inner.Extra = e.chooseExtra(present, inner.Extra, zero)
			lists[i] = e.joined(model.Sequence, single.List, inner)
		}
	}
	flat := e.flattened(model.KindOf(kind.Ordered(), false), append(lists, e.unknownMembers(e.isOpen(l), of, kind)), l.Before)
	flat.Unordered = flat.Unordered || l.Unordered && kind.Ordered()
	converted := e.converted(flat, kind)
	result.List = converted.List
	result.Unknown = e.Or(result.Unknown, converted.Unknown)
	// What a member outside holds may be any number of times the same atom, which no list can say.
	if objectsOf(of) != nil && !kind.Unique() || kind.Ordered() || dialect == model.OCL {
		result.Unknown = e.Or(result.Unknown, e.isOpen(l))
	}
	return result
}

// unknownMembers is what members outside the scope may bring to a collection of some type.
func (e *Encoder) unknownMembers(when smt.Bool, of model.Type, kind model.Kind) *List {
	l := &List{Kind: kind}
	if when == smt.False || kind.Ordered() {
		return l
	}
	l.Extra = e.IteNum(when, e.beyond(), zero)
	if class := objectsOf(of); class != nil {
		for _, atom := range e.Could(class) {
			l.Members = append(l.Members, Member{e.maybe(when), Atom(atom)})
		}
		l.Members = append(l.Members, Member{e.maybe(when), null})
	}
	return l
}

func (e *Encoder) byPosition(x *expr.Apply, l *List, arguments []Value, dialect model.Dialect) Value {
	one := e.Int(1)
	switch x.Op {
	case expr.First:
		return e.memberAt(l, zero, dialect)
	case expr.Last:
		return e.memberAt(l, e.Sub(e.size(l), one), dialect)
	case expr.At:
		return e.strictly(e.memberAt(l, e.Sub(arguments[0].Num, one), dialect), dialect, arguments[0])
	}
	positions, unsure := e.places(l)
	var result Value
	switch x.Op {
	case expr.IndexOf:
		found, doubt := e.matches(l, arguments[0])
		first := e.size(l)
		for i := range found {
			first = e.IteNum(e.And(found[i], e.Lt(positions[i], first)), positions[i], first)
		}
		result = e.undefinedIf(e.Or(found...).Not(), number(e.Add(first, one)), dialect)
		unsure = e.Or(unsure, doubt)
	case expr.Slice:
		from, to := arguments[0].Num, arguments[1].Num
		fits := e.And(e.Le(one, from), e.Le(from, to), e.Le(to, e.size(l)))
		result = e.strictly(e.undefinedIf(fits.Not(), Value{Sort: CollectionSort, List: e.between(l, positions, e.Sub(from, one), to)}, dialect), dialect, arguments...)
	default:
		if l.Kind.Unique() {
			return e.unsupported(x)
		}
		at := e.Sub(arguments[0].Num, one)
		added := e.gather(&List{Kind: l.Kind, Members: []Member{{smt.True, arguments[1]}}})
		added.List = e.joined(l.Kind, e.between(l, positions, zero, at), added.List, e.between(l, positions, at, e.size(l)))
		result = e.strictly(e.undefinedIf(e.And(e.Le(zero, at), e.Le(at, e.size(l))).Not(), added, dialect), dialect, arguments[0])
	}
	result.Unknown = e.Or(result.Unknown, unsure)
	return result
}

// between keeps the members from one position up to another.
func (e *Encoder) between(l *List, positions []smt.Num, from, to smt.Num) *List {
	members := slices.Clone(l.Members)
	for i := range members {
		members[i].When = e.And(members[i].When, e.Le(from, positions[i]), e.Lt(positions[i], to))
	}
	return l.with(members)
}
