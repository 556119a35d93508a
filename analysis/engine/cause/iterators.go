package cause

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/value"
)

// iteration explains one evaluation of an iterator.
type iteration struct {
	*grower
	loop    *expr.Loop
	frame   *frame
	members []value.Value
	bodies  []*Node
	// mattered holds the members of the source that are to blame, unless all of it is.
	mattered    []value.Value
	wholeSource bool
}

func (g *grower) loop(n *Node, x *expr.Loop, f *frame, d demand) {
	over := g.Eval(x.Source, f.Frame)
	it := &iteration{grower: g, loop: x, frame: f, wholeSource: true}
	if source, defined := over.(*value.Collection); defined {
		it.members = source.Members
		it.explain(n, source, d)
	}
	sourceDemand := whole
	if !it.wholeSource {
		sourceDemand = only(it.mattered...)
	}
	n.add(g.known(x.Source, f, over, sourceDemand))
	n.Children = append(n.Children, it.bodies...)
}

func (it *iteration) explain(n *Node, source *value.Collection, d demand) {
	switch kind := it.loop.Kind; {
	case kind == expr.Iterate:
		it.iterate(d)
	case kind == expr.ForAll || kind == expr.Exists:
		it.quantifier(source, n.Value, d.expected)
	case value.IsInvalid(n.Value):
		it.blameUndefined()
		it.wholeSource = it.mattered == nil
	case kind == expr.Closure:
		it.closure(source, d)
	case kind == expr.IsUnique && n.Value == value.False:
		it.duplicates()
	case kind == expr.One && n.Value == value.False:
		it.blameMatches(source)
		if it.mattered == nil {
			it.blameAll()
		}
	case kind == expr.Any && n.Value != nil:
		it.blameMembers([]value.Value{n.Value})
	case d.members == nil:
		it.blameAll()
	case kind == expr.Select || kind == expr.Reject:
		it.blameMembers(d.members.Members)
	case kind == expr.SortedBy:
		it.mattered = d.members.Members
		it.wholeSource = false
	default:
		it.yielding(d)
	}
}

// blame explains the body for the members that are bound now.
func (it *iteration) blame(v value.Value, d demand) {
	var bindings []Binding
	for _, variable := range it.loop.Variables {
		member := it.frame.Slots[variable.Slot]
		bindings = append(bindings, Binding{variable, member})
		it.mattered = append(it.mattered, member)
	}
	body := Node{Expr: it.loop.Body, Value: v, Expected: d.expected}
	if explained := it.known(it.loop.Body, it.frame, v, d); explained != nil {
		body = *explained
	}
	body.Bindings = bindings
	it.bodies = append(it.bodies, &body)
}

func (it *iteration) each(members []value.Value, visit func(body value.Value)) {
	it.Each(it.loop, members, it.frame.Frame, func() bool {
		visit(it.Eval(it.loop.Body, it.frame.Frame))
		return true
	})
}

func (it *iteration) blameAll() {
	it.blameMembers(it.members)
	it.wholeSource = true
}

func (it *iteration) blameMembers(members []value.Value) {
	it.each(members, func(body value.Value) { it.blame(body, whole) })
	it.wholeSource = false
}

func (it *iteration) blameUndefined() {
	it.speculate(func() {
		it.each(it.members, func(body value.Value) {
			if value.Undefined(body) {
				it.blame(body, whole)
			}
		})
	})
}

func (it *iteration) blameMatches(source *value.Collection) {
	it.wholeSource = false
	it.speculate(func() {
		it.EachTelling(it.loop, source, it.frame.Frame, func() bool {
			if it.Eval(it.loop.Body, it.frame.Frame) == value.True {
				it.blame(value.True, whole)
			}
			return true
		})
	})
}

// quantifier blames the members for which the body is not as expected. If a member that
// is not there could have mended it, as in a failed exists, the whole source is to blame too.
func (it *iteration) quantifier(source *value.Collection, result, expected value.Value) {
	deciding := value.Bool(it.loop.Kind == expr.Exists)
	decided := false
	visit := func() bool {
		blame := func() {
			body := it.Eval(it.loop.Body, it.frame.Frame)
			truth := it.frame.Truth(body)
			decided = decided || truth == deciding
			if fails(truth, expected) {
				it.blame(body, demand{expected: expected})
			}
		}
		if decided {
			it.speculate(blame)
		} else {
			blame()
		}
		return true
	}
	if expected == !deciding {
		it.EachTelling(it.loop, source, it.frame.Frame, visit)
	} else {
		it.Each(it.loop, it.members, it.frame.Frame, visit)
	}
	it.wholeSource = result == !deciding
}

func (it *iteration) duplicates() {
	for _, group := range value.Repeats(it.Bodies(it.loop, it.members, it.frame.Frame)) {
		var alike []value.Value
		for _, i := range group {
			alike = append(alike, it.members[i])
		}
		it.blameMembers(alike)
	}
}

// yielding blames the members for which a collect gives one of the values in demand.
func (it *iteration) yielding(d demand) {
	it.wholeSource = false
	it.each(it.members, func(body value.Value) {
		inner, yields := d.within(body, it.frame.Dialect)
		if yields && (it.loop.Kind == expr.Collect || d.members.Has(body)) {
			it.blame(body, inner)
		}
	})
}

// closure blames the path by which each member in demand was reached.
func (it *iteration) closure(source *value.Collection, d demand) {
	reached, from := it.Reach(it.loop, source, it.frame.Frame)
	if d.members == nil {
		it.members = slices.DeleteFunc(reached, value.Undefined)
		it.blameAll()
		return
	}
	var roots []value.Value
	leadsTo := make([][]value.Value, len(reached))
	onPath := make([]bool, len(reached))
	for i, member := range reached {
		for step := i; step >= 0 && !onPath[step] && d.members.Has(member); step = from[step] {
			onPath[step] = true
			if from[step] < 0 {
				roots = append(roots, reached[step])
			} else {
				leadsTo[from[step]] = append(leadsTo[from[step]], reached[step])
			}
		}
	}
	for i, next := range leadsTo {
		if next != nil {
			it.each(reached[i:i+1], func(body value.Value) { it.blame(body, only(next...)) })
		}
	}
	it.mattered = roots
	it.wholeSource = false
}

// iterate goes backwards from the last step, for as long as a step's result depends on the one before.
func (it *iteration) iterate(d demand) {
	f := it.frame
	accumulator := it.loop.Accumulator.Slot
	variables := append(slices.Clone(it.loop.Variables), it.loop.Accumulator)
	var steps [][]value.Value
	f.Slots[accumulator] = it.Eval(it.loop.Init, f.Frame)
	it.Each(it.loop, it.members, f.Frame, func() bool {
		it.Spend(20)
		step := make([]value.Value, len(variables))
		for i, variable := range variables {
			step[i] = f.Slots[variable.Slot]
		}
		steps = append(steps, step)
		f.Slots[accumulator] = it.Eval(it.loop.Body, f.Frame)
		return true
	})
	asked := []demand{d}
	f.origins[accumulator] = origin{asked: &asked}
	for i := len(steps) - 1; i >= 0 && len(asked) > 0; i-- {
		for j, variable := range variables {
			f.Slots[variable.Slot] = steps[i][j]
		}
		step := merged(asked)
		asked = nil
		it.blame(it.Eval(it.loop.Body, f.Frame), step)
	}
	if len(asked) > 0 {
		if init := it.grower.explain(it.loop.Init, f, merged(asked)); init != nil {
			it.bodies = append(it.bodies, init)
		}
	}
	slices.Reverse(it.bodies)
}

// merged is a demand that covers several.
func merged(demands []demand) demand {
	if slices.ContainsFunc(demands, func(d demand) bool { return d != demands[0] }) {
		return whole
	}
	return demands[0]
}
