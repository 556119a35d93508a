package eval

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// ManyMembers is the size from which a collection is worth a table. Tests lower it.
var ManyMembers = 32

// Search is a condition that is tried for every combination of a collection's members.
type Search struct {
	Variables []*model.Variable
	Body      expr.Expr
	// Neutral is the value of the body that tells nothing.
	Neutral value.Bool
}

// EachTelling is Each for an iterator that looks for members: it may pass over those for which the body
// is true in a forAll, or false in any other. over is the value of the source.
func (e *Evaluator) EachTelling(x *expr.Loop, over *value.Collection, f *Frame, visit func() bool) {
	search := Search{x.Variables, x.Body, x.Kind == expr.ForAll}
	all, but := allBut(x, f)
	if but == nil {
		e.Telling(search, over, lasts(x.Source), f, visit)
		return
	}
	e.Telling(search, e.Eval(all, f).(*value.Collection), true, f, func() bool {
		return f.Slots[x.Variables[0].Slot] == value.Value(but) || visit()
	})
}

// join says that a body is neutral unless each key equals its probe.
// A key depends on the last variable alone, and a probe does not depend on it.
type join struct{ keys, probes []expr.Expr }

// table holds the positions of a collection's members by their keys.
type table struct {
	byKey map[any][]int
	// always holds those whose keys cannot be hashed.
	always []int
}

type (
	joinKey  struct{ body expr.Expr }
	tableKey struct {
		body expr.Expr
		over *value.Collection
	}
)

// Telling is Each without some of the combinations for which the body is neutral, so that comparing keys over
// all pairs takes linear time. lasting says that the same collection will be searched again.
func (e *Evaluator) Telling(s Search, over *value.Collection, lasting bool, f *Frame, visit func() bool) {
	var j *join
	if len(over.Members) >= ManyMembers && e.remembered != nil && f.State == e.State && (lasting || len(s.Variables) > 1) {
		j = once(e, joinKey{s.Body}, func() *join { return joinOf(s) })
	}
	if j == nil {
		e.each(s.Variables, over.Members, f, visit)
		return
	}
	last := len(s.Variables) - 1
	var t *table
	build := func() *table { return e.tabulate(j, s.Variables[last], over, f) }
	if lasting {
		t = once(e, tableKey{s.Body, over}, build)
	} else {
		t = build()
	}
	matching := func() bool {
		key, hashed := e.hash(j.probes, f)
		if !hashed {
			return e.each(s.Variables[last:], over.Members, f, visit)
		}
		positions := t.byKey[key]
		if len(t.always) > 0 {
			positions = slices.Sorted(slices.Values(slices.Concat(positions, t.always)))
		}
		for _, i := range positions {
			if !e.each(s.Variables[last:], over.Members[i:i+1], f, visit) {
				return false
			}
		}
		return true
	}
	if last == 0 {
		matching()
	} else {
		e.each(s.Variables[:last], over.Members, f, matching)
	}
}

// lasts reports whether an expression gives the very same collection each time that it has the same large value.
func lasts(source expr.Expr) bool {
	switch x := source.(type) {
	case *expr.AllInstances:
		return true
	case *expr.Navigate:
		return x.Qualifiers == nil && x.Role.Association.Simple()
	case *expr.Loop:
		return x.Closed
	}
	return false
}

// allBut takes apart the source of a quantifier over "all the others", as `allInstances()->excluding(self)` or
// `->select(o | o <> self)`, which would else be copied for each object. The object is nil for any other loop.
func allBut(x *expr.Loop, f *Frame) (all expr.Expr, but *value.Object) {
	if x.Kind != expr.ForAll && x.Kind != expr.Exists || len(x.Variables) > 1 {
		return nil, nil
	}
	var excluded expr.Expr
	switch source := x.Source.(type) {
	case *expr.Apply:
		if source.Op == expr.Excluding {
			all, excluded = source.Arguments[0], source.Arguments[1]
		}
	case *expr.Loop:
		test, _ := source.Body.(*expr.Apply)
		if test == nil {
			return nil, nil
		}
		excludes := source.Kind == expr.Select && test.Op == expr.NotEqual || source.Kind == expr.Reject && test.Op == expr.Equal
		if !excludes {
			return nil, nil
		}
		for side, operand := range test.Arguments {
			each, ok := operand.(*expr.Var)
			if ok && each.Variable == source.Variables[0] && !expr.Uses(test.Arguments[1-side], each.Variable) {
				all, excluded = source.Source, test.Arguments[1-side]
			}
		}
	}
	if named, ok := excluded.(*expr.Var); ok && lasts(all) {
		but, _ = f.Slots[named.Variable.Slot].(*value.Object)
	}
	return all, but
}

func (e *Evaluator) tabulate(j *join, variable *model.Variable, over *value.Collection, f *Frame) *table {
	t := &table{byKey: make(map[any][]int, len(over.Members))}
	for i, member := range over.Members {
		e.Spend(4)
		f.Slots[variable.Slot] = member
		if key, hashed := e.hash(j.keys, f); hashed {
			t.byKey[key] = append(t.byKey[key], i)
		} else {
			t.always = append(t.always, i)
		}
	}
	return t
}

// hash gives a map key that equal lists of values share. The body might never reach an expression
// that cannot be evaluated, so such a failure only leaves the list without a key.
func (e *Evaluator) hash(parts []expr.Expr, f *Frame) (key any, hashed bool) {
	failure := e.Try(func() {
		for i, x := range parts {
			var part any
			switch v := e.Eval(x, f).(type) {
			case value.Int:
				part = float64(v)
			case value.Rational:
				part = float64(v.Float())
			case value.Real:
				// USE calls near Reals equal.
				part = float64(v)
				if f.Dialect == model.USE || isNaN(v) {
					return
				}
			case nil, value.String, value.Bool, *value.Object:
				part = v
			case value.Enum:
				part = v.Name
			default:
				return
			}
			if i > 0 {
				part = [2]any{key, part}
			}
			key = part
		}
		hashed = true
	})
	if failure != nil {
		e.Poll()
	}
	return key, hashed
}

func joinOf(s Search) *join {
	j := &join{}
	variable := s.Variables[len(s.Variables)-1]
	var gather func(x expr.Expr, neutral value.Bool)
	gather = func(x expr.Expr, neutral value.Bool) {
		switch a, _ := x.(*expr.Apply); {
		case a == nil:
		case a.Op == expr.Not:
			gather(a.Arguments[0], !neutral)
		case a.Op == expr.And && neutral == value.False, a.Op == expr.Or && neutral == value.True:
			gather(a.Arguments[0], neutral)
			gather(a.Arguments[1], neutral)
		case a.Op == expr.Implies && neutral == value.True:
			gather(a.Arguments[0], value.False)
			gather(a.Arguments[1], value.True)
		case a.Op == expr.Equal && neutral == value.False, a.Op == expr.NotEqual && neutral == value.True:
			for side, key := range a.Arguments {
				probe := a.Arguments[1-side]
				if expr.Uses(key, variable) && expr.Closed(key, variable) && !expr.Uses(probe, variable) {
					j.keys = append(j.keys, key)
					j.probes = append(j.probes, probe)
				}
			}
		}
	}
	gather(s.Body, s.Neutral)
	if j.keys == nil {
		return nil
	}
	return j
}
