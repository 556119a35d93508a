package transformation

import (
	"fmt"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/mapping"
	"umlls/lang/core/model"
)

// A new link does not overfill an end that holds one object: it removes the old link. So does a new container.
// A mandatory feature can lose its value in that way, and the obligations here say that it does not.

func isContainment(p *model.Property) bool {
	return p.Association != nil && p.Association.Kind == model.Composition && p.Index == 1
}

// containersOf lists the bindings, other than those of one feature, that can put an object of a class into a container.
func (c *Checker) containersOf(class *model.Class, but *model.Property) []setter {
	return slices.DeleteFunc(slices.Clone(c.containers), func(s setter) bool {
		return s.Feature == but || !model.Overlap(class, s.Feature.Class())
	})
}

// keepsValue adds the obligation that some value of a binding is taken by no other.
func (q *inquiry) keepsValue(own setter) {
	end := own.Feature
	if end.Opposite().Multiplicity.Upper() != 1 && !isContainment(end) {
		return
	}
	lost := q.some(own.Value, q.scope, func(it item) expr.Expr { return and(q.fits(it, own.Binding), q.contested(own, it)) })
	if lost == no {
		return
	}
	d := obligation{Finding: about(Taken, own.element, end, own.Binding), condition: not(lost)}
	if end.Multiplicity.Lower() > 1 {
		d.condition = unknown(own.At, model.Boolean, "another binding may take away what `"+own.At.Excerpt(50)+"` gives")
	} else if end.ManyValued() {
		kept := q.some(own.Value, q.scope, func(it item) expr.Expr { return and(q.fits(it, own.Binding), not(q.contested(own, it))) })
		d.condition = or(d.condition, kept)
	}
	d.Message = fmt.Sprintf("`%s` can give an object that is also linked elsewhere; it keeps one link only, but %s needs %s",
		own.At.Excerpt(60), end.FullName(), end.Multiplicity.InWords())
	q.owe(d)
}

// keepsContainer adds the obligation that an element which needs one kind of container is put into no other.
func (q *inquiry) keepsContainer(e *mapping.Element, end *model.Property) {
	d := obligation{Finding: about(Taken, e, end, nil)}
	d.condition = not(q.taken(setter{q.rule, nil, nil}, item{element: e, run: q.run}, q.containersOf(e.Class, end.Opposite())))
	d.Message = fmt.Sprintf("`%s` can be put into another container too; it keeps one only, but %s needs %s",
		e.At.Excerpt(60), end.FullName(), end.Multiplicity.InWords())
	q.owe(d)
}

// contested says whether another binding takes an item that one gives, or the item's own binding leads elsewhere.
func (q *inquiry) contested(own setter, it item) expr.Expr {
	end := own.Feature
	switch {
	case it.unknown != nil:
		return it.unknown
	case it.call != nil && it.call.Rule.Unique, it.source != nil && (q.rule.Kind != mapping.Matched || own.element.Each != nil):
		return unknown(own.At, model.Boolean, "another run may take away what `"+own.At.Excerpt(50)+"` gives")
	case it.call != nil:
		return no
	}
	rivals := q.setters[end]
	if isContainment(end) {
		rivals = slices.Concat(rivals, q.containersOf(end.Class(), end))
	}
	ways := []expr.Expr{q.taken(own, it, rivals)}
	for _, back := range q.setters[end.Opposite()] {
		elsewhere := func(other item) expr.Expr {
			return and(q.fits(other, back.Binding), not(sameTarget(other, item{element: own.element, run: q.run})))
		}
		if back.element == it.element {
			ways = append(ways, q.gives(back, it.run, elsewhere))
		} else if it.source != nil && tracedElement(back.rule, it.name) == back.element && len(back.rule.Inputs) == 1 {
			maker := newRun(back.rule, []expr.Expr{it.source})
			if starts := and(q.starts(back.rule, maker.inputs)...); starts != no {
				ways = append(ways, and(starts, q.gives(back, maker, elsewhere)))
			}
		}
	}
	return or(ways...)
}

// taken says whether any of some bindings gives an item too, in this run or another.
func (q *inquiry) taken(own setter, it item, rivals []setter) expr.Expr {
	var ways []expr.Expr
	for _, rival := range rivals {
		q.room = maxNodes
		if rival.rule == q.rule && (rival.element != own.element || rival.Feature != own.Feature) {
			ways = append(ways, q.gives(rival, q.run, func(other item) expr.Expr { return sameTarget(other, it) }))
		}
		if rival.Binding == own.Binding && it.source != nil && q.owned(own.Value, q.scope) {
			continue
		}
		ways = append(ways, q.anyRun(rival.rule, func(another *run) expr.Expr {
			return and(not(sameRun(another, q.run)), q.gives(rival, another, func(other item) expr.Expr {
				if other.element != nil && it.element != nil {
					return no
				}
				return sameTarget(other, it)
			}))
		}))
	}
	return or(ways...)
}

// sameRun says whether two runs are one. A rule that is called runs anew each time.
func sameRun(a, b *run) expr.Expr {
	if a == b || a.rule != b.rule || a.rule.Kind != mapping.Matched {
		return constant(a == b)
	}
	var all []expr.Expr
	for i, input := range a.inputs {
		all = append(all, same(input, b.inputs[i]))
	}
	return and(all...)
}

// sameTarget says whether an item ends up as the same target object as another, which is an element or a source object.
func sameTarget(it, known item) expr.Expr {
	switch {
	case it.unknown != nil:
		class, isObject := it.of.(*model.Class)
		if isObject && known.element != nil && !mapping.Alike(known.element.Class, class) && !mapping.Alike(class, known.element.Class) {
			return no
		}
		return it.unknown
	case it.call != nil:
		if r := it.call.Rule; r.Result == nil || known.element != nil && known.element == r.Result {
			return unfollowed(it.call, model.Boolean)
		}
		return no
	case it.element != nil && known.element != nil:
		return and(constant(it.element == known.element), sameRun(it.run, known.run))
	case it.element != nil:
		return sameTarget(known, it)
	case known.element == nil && it.name != known.name && (it.name == "" || known.name == ""):
		return and(same(it.source, known.source), unfollowed(it.source, model.Boolean))
	case known.element == nil:
		return and(constant(it.name == known.name), same(it.source, known.source))
	case tracedElement(known.run.rule, it.name) != known.element:
		return no
	case len(known.run.inputs) > 1:
		return unknown(known.run.rule.At, model.Boolean, known.run.rule.Name+" matches several objects")
	}
	return same(it.source, known.run.inputs[0])
}

// owned reports whether an expression only gives objects that belong to the one object that a rule matches.
func (q *inquiry) owned(e expr.Expr, s *scope) bool {
	for e = q.expand(e, s); len(q.inputs) == 1; {
		switch x := e.(type) {
		case *expr.TypeTest:
			e = x.Source
		case *expr.Navigate:
			e = x.Source
			if x.Role.Association.Ends[x.Role.From].Multiplicity.Upper() != 1 {
				return false
			}
		case *expr.Loop:
			e = x.Source
			if x.Kind != expr.Select && x.Kind != expr.Reject && x.Kind != expr.Any {
				return false
			}
		case *expr.Apply:
			if !slices.Contains([]expr.Op{expr.Convert, expr.First, expr.Last, expr.At, expr.Slice}, x.Op) {
				return false
			}
			e = x.Arguments[0]
		default:
			return e == q.inputs[0]
		}
	}
	return false
}
