package eval

import (
	"math/big"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

func (e *Evaluator) collection(x *expr.Collection, f *Frame) value.Value {
	var members []value.Value
	for _, item := range x.Items {
		first := e.Eval(item.First, f)
		if item.Last == nil {
			members = append(members, first)
			continue
		}
		from, to := value.AsBig(first), value.AsBig(e.Eval(item.Last, f))
		if from == nil || to == nil {
			return f.Undefined()
		}
		count := 0
		if span := new(big.Int).Sub(to, from); span.Sign() >= 0 {
			count = MaxMembers + 1
			if span.IsInt64() {
				count = int(min(span.Int64(), MaxMembers)) + 1
			}
		}
		refuseMembers(len(members)+count, x)
		e.Spend(count)
		for i := range count {
			members = append(members, e.onWhole(x, expr.Add, first, value.Int(i)))
		}
	}
	if slices.ContainsFunc(members, value.IsInvalid) {
		return value.Invalid{}
	}
	return e.sized(value.Collect(x.Kind, members), x)
}

// onCollection applies an operation whose operands are not invalid.
func (e *Evaluator) onCollection(x *expr.Apply, receiver, first, second value.Value, f *Frame) value.Value {
	c, defined := receiver.(*value.Collection)
	if !defined {
		// USE looks in an undefined collection and finds nothing, not even that something is absent.
		if f.Dialect == model.USE && (x.Op == expr.Includes || x.Op == expr.Excludes) {
			return value.False
		}
		if f.Dialect == model.USE && x.Op == expr.Count {
			return value.Int(0)
		}
		return f.Undefined()
	}
	var result value.Value
	switch x.Op {
	case expr.Size:
		return value.Int(len(c.Members))
	case expr.IsEmpty, expr.NotEmpty:
		return value.Bool((len(c.Members) == 0) == (x.Op == expr.IsEmpty))
	case expr.First, expr.Last, expr.At, expr.Single:
		if i := position(x.Op, first, len(c.Members)); 0 <= i && i < len(c.Members) {
			return c.Members[i]
		}
	case expr.Includes, expr.Excludes, expr.Count, expr.IndexOf:
		result = e.search(x.Op, c, first)
	case expr.Sum, expr.Least, expr.Greatest:
		result = e.fold(x, c)
	case expr.IncludesAll, expr.ExcludesAll, expr.Product, expr.Union, expr.Intersection, expr.Difference, expr.SymmetricDifference:
		if other, ok := first.(*value.Collection); ok {
			e.Spend(c.Weight + other.Weight)
			result = combine(x, c, other)
		}
	default:
		e.Spend(c.Weight / 2)
		result = rearrange(x, c, first, second, f.Dialect)
	}
	if result == nil {
		return f.Undefined()
	}
	return e.sized(result, x)
}

func position(op expr.Op, given value.Value, size int) int {
	switch {
	case op == expr.First || op == expr.Single && size == 1:
		return 0
	case op == expr.Last:
		return size - 1
	}
	if from, _, ok := stretch(given, given, size); ok {
		return from
	}
	return -1
}

func (e *Evaluator) search(op expr.Op, c *value.Collection, sought value.Value) value.Value {
	if c.Kind.Ordered() {
		e.Spend(c.Weight / 2)
	}
	switch op {
	case expr.Count:
		count := c.Count(sought)
		e.Spend(count)
		return value.Int(count)
	case expr.IndexOf:
		if i := c.Index(sought); i >= 0 {
			return value.Int(i + 1)
		}
		return nil
	}
	return value.Bool(c.Has(sought) == (op == expr.Includes))
}

func (e *Evaluator) fold(x *expr.Apply, c *value.Collection) value.Value {
	e.Spend(len(c.Members))
	switch {
	case slices.Contains(c.Members, nil) || len(c.Members) == 0 && x.Op != expr.Sum:
		return nil
	case x.Op == expr.Least:
		return slices.MinFunc(c.Members, value.Compare)
	case x.Op == expr.Greatest:
		return slices.MaxFunc(c.Members, value.Compare)
	}
	var sum value.Value = value.Int(0)
	if x.Of == model.Real && x.Float {
		sum = value.Real(0)
	} else if x.Of == model.Real {
		sum = value.Fraction(0, 1)
	}
	for _, member := range c.Members {
		sum = e.arithmetic(expr.Add, sum, member, x)
		if sum == nil {
			break
		}
	}
	return sum
}

// resultKind is the kind that the type names or, where that is any kind, the receiver's.
func resultKind(x *expr.Apply, receiver *value.Collection) model.Kind {
	if kind := x.Of.(*model.Collection).Kind; kind != model.AnyKind {
		return kind
	}
	return receiver.Kind
}

var pairNames = []string{"first", "second"}

func combine(x *expr.Apply, c, other *value.Collection) value.Value {
	switch x.Op {
	case expr.Union:
		return value.Collect(resultKind(x, c), slices.Concat(c.Members, other.Members))
	case expr.Product:
		refuseMembers(c.Weight*other.Weight, x)
		var pairs []value.Value
		for pair := range Combinations([][]value.Value{c.Members, other.Members}) {
			pairs = append(pairs, value.NewRecord(nil, pairNames, slices.Clone(pair)))
		}
		return value.Collect(model.Set, pairs)
	}
	mine, theirs := sorted(c), sorted(other)
	lacks := func(in *value.Collection) func(value.Value) bool {
		return func(v value.Value) bool { return !in.Has(v) }
	}
	switch x.Op {
	case expr.IncludesAll:
		return value.Bool(!slices.ContainsFunc(other.Members, lacks(mine)))
	case expr.ExcludesAll:
		return value.Bool(!slices.ContainsFunc(other.Members, mine.Has))
	case expr.Difference:
		return c.Filter(lacks(theirs))
	case expr.SymmetricDifference:
		return value.Collect(model.Set, slices.Concat(c.Filter(lacks(theirs)).Members, other.Filter(lacks(mine)).Members))
	}
	return value.Collect(resultKind(x, c), common(mine.Members, theirs.Members))
}

func sorted(c *value.Collection) *value.Collection {
	if c.Kind.Ordered() {
		return c.As(model.Bag)
	}
	return c
}

// common merges two sorted lists into what both hold, as often as both do.
func common(a, b []value.Value) []value.Value {
	var both []value.Value
	for len(a) > 0 && len(b) > 0 {
		switch order := value.Compare(a[0], b[0]); {
		case order < 0:
			a = a[1:]
		case order > 0:
			b = b[1:]
		default:
			both = append(both, a[0])
			a = a[1:]
			b = b[1:]
		}
	}
	return both
}

// rearrange applies the operations that give the receiver's members anew, with one more or some fewer.
func rearrange(x *expr.Apply, c *value.Collection, first, second value.Value, dialect model.Dialect) value.Value {
	switch x.Op {
	case expr.Convert:
		return c.As(resultKind(x, c))
	case expr.Flatten:
		return value.Collect(c.Kind, Flatten(nil, c.Members, dialect))
	case expr.Excluding:
		return c.Filter(func(member value.Value) bool { return !value.Equal(member, first) })
	case expr.Reverse:
		reversed := slices.Clone(c.Members)
		slices.Reverse(reversed)
		return value.Arranged(c.Kind, reversed)
	case expr.Slice:
		if from, to, ok := stretch(first, second, len(c.Members)); ok {
			return value.Arranged(c.Kind, c.Members[from:to:to])
		}
		return nil
	case expr.InsertAt:
		size := len(c.Members) + 1
		if dialect == model.OCL && c.Kind.Unique() && c.Has(second) {
			// The member only moves, so the result has no further position.
			size--
		}
		if at, _, ok := stretch(first, first, size); ok {
			return inserted(c, at, second, dialect == model.OCL)
		}
		return nil
	case expr.Prepend:
		return inserted(c, 0, first, dialect == model.OCL)
	}
	return inserted(c, len(c.Members), first, x.Op == expr.Append && dialect == model.OCL)
}

// inserted adds a member. One that a unique collection has already stays in place, unless it is to move.
func inserted(c *value.Collection, at int, member value.Value, move bool) value.Value {
	members := c.Members
	if c.Kind.Unique() {
		if present := c.Index(member); present >= 0 && !move {
			return c
		} else if present >= 0 {
			members = slices.Concat(members[:present], members[present+1:])
			at = min(at, len(members))
		}
	}
	if !c.Kind.Ordered() {
		at, _ = slices.BinarySearchFunc(members, member, value.Compare)
	}
	return value.Arranged(c.Kind, slices.Concat(members[:at], []value.Value{member}, members[at:]))
}
