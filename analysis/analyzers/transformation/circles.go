package transformation

import (
	"fmt"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
)

// No object may contain itself. A [nesting] rules that out for most bindings. For the others a short circle is looked for.

// The limits of that search: the links of one circle, the circles of one binding, and the nests that are tried for them.
const (
	maxCircleLinks = 3
	maxCircles     = 6
	maxCircleSteps = 10_000
)

// closesNoCircle adds the obligations that no link which the rule makes leads an object to contain itself.
func (q *inquiry) closesNoCircle() {
	n := q.nesting()
	for _, a := range n.assignable {
		if q.linksBlindly(q.rule, a) {
			q.omit("a statement may set " + a.Ends[1].FullName() + " so that an object contains itself")
		}
	}
	for _, by := range nestersOf(q.rule) {
		if n.closing[by] != nil {
			q.staysOpen(by, n)
		}
	}
}

func (q *inquiry) staysOpen(by setter, n *nesting) {
	a := by.Feature.Association
	d := obligation{Finding: about(Circle, by.element, by.Feature, by.Binding)}
	d.Cause = []string{a.FullName()}
	d.Message = fmt.Sprintf("`%s` can make an object contain itself, which the %s %s forbids", by.At.Excerpt(60), a.Kind, a.FullName())
	d.always = fmt.Sprintf("`%s` always makes an object contain itself, which the %s %s forbids", by.At.Excerpt(60), a.Kind, a.FullName())
	upward := by.Feature.Index == 0
	var ways []expr.Expr
	for _, circle := range n.shortCircles(by, upward) {
		q.room = maxNodes
		ways = append(ways, bound(q.closes(circle, q.run, upward), false))
		// A later link to the same part would open the circle again.
		if slices.ContainsFunc(circle, func(one *nest) bool { return n.wholes[one.part] > 1 || one.trends[inSource] != level }) {
			d.Fault = Taken
		}
	}
	d.condition = not(or(ways...))
	q.owe(d)
	longer := unknown(by.At, model.Boolean, "a circle of containment through "+quote(by.At)+" cannot be ruled out")
	d.condition = not(q.gives(by, q.run, func(item) expr.Expr { return longer }))
	q.owe(d)
}

// ends gives the two places of a nest in the order of a walk.
func (one *nest) ends(upward bool) (from, to place) {
	if upward {
		return one.part, one.whole
	}
	return one.whole, one.part
}

func (one *nest) isExact() bool {
	return !one.vague && one.whole.rule != nil && one.part.rule != nil && one.whole.element.Each == nil && one.part.element.Each == nil
}

// shortCircles lists some walks from a binding's element back to it that start with that binding, the shortest first.
func (n *nesting) shortCircles(by setter, upward bool) (circles [][]*nest) {
	onward := map[place][]*nest{}
	for _, one := range n.circular {
		if one.isExact() {
			from, _ := one.ends(upward)
			onward[from] = append(onward[from], one)
		}
	}
	var walks [][]*nest
	for _, first := range n.closing[by] {
		if first.isExact() {
			walks = append(walks, []*nest{first})
		}
	}
	for i := 0; i < len(walks) && len(circles) < maxCircles; i++ {
		walk := walks[i]
		_, at := walk[len(walk)-1].ends(upward)
		if at == (place{by.rule, by.element}) {
			circles = append(circles, walk)
		}
		if len(walk) < maxCircleLinks && len(walks) < maxCircleSteps {
			for _, next := range onward[at] {
				walks = append(walks, append(slices.Clip(walk), next))
			}
		}
	}
	return circles
}

// closes says whether the links of a walk lead from an object of some run to that of the run in hand.
func (q *inquiry) closes(walk []*nest, at *run, upward bool) expr.Expr {
	one := walk[0]
	linked := func(next *run) expr.Expr {
		if upward {
			return q.contains(one, next, at)
		}
		return q.contains(one, at, next)
	}
	onward := func(next *run) expr.Expr { return and(linked(next), q.closes(walk[1:], next, upward)) }
	switch _, to := one.ends(upward); {
	case len(walk) == 1:
		return linked(q.run)
	case one.inOneRun:
		return onward(at)
	default:
		return q.anyRun(to.rule, onward)
	}
}

// contains says whether a nest's binding links the objects of two runs.
func (q *inquiry) contains(one *nest, whole, part *run) expr.Expr {
	own, other := whole, item{element: one.part.element, run: part}
	if one.by.Feature.Index == 0 {
		own, other = part, item{element: one.whole.element, run: whole}
	}
	return q.gives(one.by, own, func(it item) expr.Expr { return sameTarget(it, other) })
}
