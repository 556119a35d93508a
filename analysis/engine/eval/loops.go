package eval

import (
	"iter"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// Combinations yields each way to take one item from every list. It reuses the slice that it yields.
func Combinations[T any](lists [][]T) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		if slices.ContainsFunc(lists, func(list []T) bool { return len(list) == 0 }) {
			return
		}
		chosen := make([]T, len(lists))
		positions := make([]int, len(lists))
		for changed := 0; changed >= 0; {
			for i := changed; i < len(lists); i++ {
				chosen[i] = lists[i][positions[i]]
			}
			if !yield(chosen) {
				return
			}
			for changed = len(lists) - 1; changed >= 0; changed-- {
				positions[changed]++
				if positions[changed] < len(lists[changed]) {
					break
				}
				positions[changed] = 0
			}
		}
	}
}

// Each binds a loop's variables to every combination of members, until visit returns false.
func (e *Evaluator) Each(x *expr.Loop, members []value.Value, f *Frame, visit func() bool) {
	e.each(x.Variables, members, f, visit)
}

func (e *Evaluator) each(variables []*model.Variable, members []value.Value, f *Frame, visit func() bool) bool {
	for _, member := range members {
		e.Spend(1)
		f.Slots[variables[0].Slot] = member
		if last := len(variables) == 1; last && !visit() || !last && !e.each(variables[1:], members, f, visit) {
			return false
		}
	}
	return true
}

func (e *Evaluator) loop(x *expr.Loop, f *Frame) value.Value {
	source := x.Source
	if all, but := allBut(x, f); but != nil {
		source = all
	}
	over, ok := e.Eval(source, f).(*value.Collection)
	if !ok {
		return f.Undefined()
	}
	worthKeeping := len(over.Members) >= ManyMembers && f.State == e.State && !x.Closed
	if worthKeeping && lasts(x.Source) && x.Init == nil && expr.Closed(x.Body, x.Variables...) {
		return once(e, loopKey{x, over}, func() value.Value { return e.loopOver(x, over, f) })
	}
	return e.loopOver(x, over, f)
}

type loopKey struct {
	loop *expr.Loop
	over *value.Collection
}

func (e *Evaluator) loopOver(x *expr.Loop, over *value.Collection, f *Frame) value.Value {
	switch x.Kind {
	case expr.ForAll, expr.Exists:
		return e.quantify(x, over, f)
	case expr.One, expr.Any, expr.Select, expr.Reject:
		return e.filter(x, over, f)
	case expr.Closure:
		reached, _ := e.Reach(x, over, f)
		if slices.ContainsFunc(reached, value.IsInvalid) {
			return value.Invalid{}
		}
		return value.Collect(x.Of.(*model.Collection).Kind, reached)
	case expr.Iterate:
		accumulator := &f.Slots[x.Accumulator.Slot]
		*accumulator = e.Eval(x.Init, f)
		e.Each(x, over.Members, f, func() bool {
			*accumulator = e.Eval(x.Body, f)
			return true
		})
		return *accumulator
	}
	return e.mapped(x, over, f)
}

func (e *Evaluator) quantify(x *expr.Loop, over *value.Collection, f *Frame) value.Value {
	deciding := value.Bool(x.Kind == expr.Exists)
	var result value.Value = !deciding
	e.EachTelling(x, over, f, func() bool {
		switch v := f.Truth(e.Eval(x.Body, f)); {
		case v == deciding:
			result = deciding
		case value.IsInvalid(v) || v == nil && !value.IsInvalid(result):
			result = v
		}
		return result != deciding
	})
	return result
}

// Truth is what an iterator makes of the value of its condition: USE counts undefined as false.
func (f *Frame) Truth(v value.Value) value.Value {
	if v == nil && f.Dialect == model.USE {
		return value.False
	}
	return v
}

func (e *Evaluator) filter(x *expr.Loop, over *value.Collection, f *Frame) value.Value {
	var kept []value.Value
	keep := value.Bool(x.Kind != expr.Reject)
	defined := true
	visit := func() bool {
		v := f.Truth(e.Eval(x.Body, f))
		defined = !value.Undefined(v)
		if v == keep {
			kept = append(kept, f.Slots[x.Variables[0].Slot])
		}
		decided := x.Kind == expr.Any && len(kept) == 1 || x.Kind == expr.One && len(kept) == 2
		return defined && (!decided || f.Dialect == model.OCL)
	}
	if x.Kind == expr.Reject {
		e.Each(x, over.Members, f, visit)
	} else {
		e.EachTelling(x, over, f, visit)
	}
	switch {
	case !defined || x.Kind == expr.Any && kept == nil:
		return f.Undefined()
	case x.Kind == expr.Any:
		return kept[0]
	case x.Kind == expr.One:
		return value.Bool(len(kept) == 1)
	}
	return value.Arranged(over.Kind, kept)
}

// Bodies evaluates a loop's body for each member.
func (e *Evaluator) Bodies(x *expr.Loop, members []value.Value, f *Frame) []value.Value {
	results := make([]value.Value, 0, len(members))
	weight := 0
	e.Each(x, members, f, func() bool {
		v := e.Eval(x.Body, f)
		w, _ := value.Measure(v)
		weight += w
		refuseMembers(weight, x)
		results = append(results, v)
		return true
	})
	return results
}

func (e *Evaluator) mapped(x *expr.Loop, over *value.Collection, f *Frame) value.Value {
	results := e.Bodies(x, over.Members, f)
	if slices.ContainsFunc(results, value.IsInvalid) {
		return value.Invalid{}
	}
	switch x.Kind {
	case expr.IsUnique:
		return value.Bool(value.Repeats(results) == nil)
	case expr.SortedBy:
		if f.Dialect == model.OCL && slices.Contains(results, nil) {
			return value.Invalid{}
		}
		return value.Arranged(sortedKind(x, over), sortedBy(over.Members, results))
	case expr.Collect:
		if model.IsCollection(x.Body.Type()) || f.Dialect == model.OCL {
			results = Flatten(nil, results, f.Dialect)
		}
	}
	return e.sized(value.Collect(x.Of.(*model.Collection).Kind, results), x)
}

func sortedKind(x *expr.Loop, over *value.Collection) model.Kind {
	return model.KindOf(true, x.Of.(*model.Collection).Kind.Unique() && over.Kind.Unique())
}

func sortedBy(members, keys []value.Value) []value.Value {
	order := make([]int, len(members))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return value.Compare(keys[i], keys[j]) })
	sorted := make([]value.Value, len(members))
	for i, from := range order {
		sorted[i] = members[from]
	}
	return sorted
}

// Flatten appends members to a list, with each collection among them opened: one level deep in USE, else all the way.
func Flatten(flat, members []value.Value, dialect model.Dialect) []value.Value {
	for _, member := range members {
		switch inner, nested := member.(*value.Collection); {
		case !nested:
			flat = append(flat, member)
		case dialect == model.USE:
			flat = append(flat, inner.Members...)
		default:
			flat = Flatten(flat, inner.Members, dialect)
		}
	}
	return flat
}

// Reach lists the members of a closure: the source's, and then the others depth first.
// from gives the index of the member that led to each, or -1.
func (e *Evaluator) Reach(x *expr.Loop, over *value.Collection, f *Frame) (reached []value.Value, from []int) {
	seen := map[any]bool{}
	add := func(v value.Value, origin int) bool {
		key := identity(v)
		if seen[key] || v == nil && f.Dialect == model.OCL {
			return false
		}
		e.Spend(8)
		refuseMembers(len(reached), x)
		seen[key] = true
		reached = append(reached, v)
		from = append(from, origin)
		return true
	}
	type pending struct {
		origin     int
		successors []value.Value
	}
	expand := func(i int) pending {
		f.Slots[x.Variables[0].Slot] = reached[i]
		v := e.Eval(x.Body, f)
		if several, ok := v.(*value.Collection); ok && !model.Conforms(x.Body.Type(), x.Variables[0].Type) {
			return pending{i, several.Members}
		}
		return pending{i, []value.Value{v}}
	}
	for _, member := range over.Members {
		add(member, -1)
	}
	for root := range len(reached) {
		for stack := []pending{expand(root)}; len(stack) > 0; {
			top := &stack[len(stack)-1]
			if len(top.successors) == 0 {
				stack = stack[:len(stack)-1]
				continue
			}
			next := top.successors[0]
			top.successors = top.successors[1:]
			if add(next, top.origin) {
				stack = append(stack, expand(len(reached)-1))
			}
		}
	}
	return reached, from
}

// identity is a map key that equal values share.
func identity(v value.Value) any {
	switch v := v.(type) {
	case value.Real, value.Rational:
		exact := value.AsRat(v)
		if exact == nil {
			return value.Format(v)
		}
		if exact.IsInt() {
			return identity(value.Integer(exact.Num()))
		}
		return exact.String()
	case value.BigInt, *value.Collection, *value.Record:
		return value.Format(v)
	}
	return v
}
