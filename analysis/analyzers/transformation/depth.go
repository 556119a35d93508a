package transformation

import (
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
)

// trend is the set of ways in which some depth can change from one object to another.
type trend uint8

const (
	deeper trend = 1 << iota
	level
	higher
	anyTrend = deeper | level | higher
)

func (t trend) reversed() trend { return t&level | t&deeper<<2 | t&higher>>2 }

// then is the trend after one more step, which is deeper or higher.
func (t trend) then(step trend) trend {
	if t&step.reversed() != 0 {
		return anyTrend
	}
	return step
}

// nests reports whether the links of an association must not form a circle.
func nests(a *model.Association) bool {
	return a != nil && a.Kind != model.PlainAssociation && len(a.Ends) == 2 && !a.Computed()
}

// depthOf compares the objects that an expanded expression gives with the rule's first input, by their depth in the source's containment.
func (q *inquiry) depthOf(e expr.Expr) trend {
	switch x := e.(type) {
	case *expr.Literal:
		return 0
	case *expr.Var:
		if over := q.ranges[x.Variable]; over != nil {
			return q.depthOf(over)
		} else if len(q.inputs) > 0 && e == q.inputs[0] {
			return level
		}
	case *expr.TypeTest:
		return q.depthOf(x.Source)
	case *expr.Navigate:
		if role := x.Role; nests(role.Association) && role.From == 0 && role.To == 1 {
			return q.depthOf(x.Source).then(deeper)
		} else if nests(role.Association) && role.From == 1 && role.To == 0 {
			return q.depthOf(x.Source).then(higher)
		}
	case *expr.If:
		return q.depthOf(x.Then) | q.depthOf(x.Else)
	case *expr.Collection:
		var all trend
		for _, member := range x.Items {
			all |= q.depthOf(member.First)
		}
		return all
	case *expr.Loop:
		switch x.Kind {
		case expr.Select, expr.Reject, expr.Any, expr.SortedBy:
			return q.depthOf(x.Source)
		case expr.Collect, expr.CollectNested:
			q.ranges[x.Variables[0]] = x.Source
			return q.depthOf(x.Body)
		}
	case *expr.Apply:
		switch x.Op {
		case expr.Convert, expr.Flatten, expr.AsSingleton, expr.Reverse, expr.First, expr.Last, expr.At, expr.Slice,
			expr.Excluding, expr.Difference, expr.Intersection:
			return q.depthOf(x.Arguments[0])
		case expr.Union, expr.Including, expr.Append, expr.Prepend, expr.SymmetricDifference:
			return q.depthOf(x.Arguments[0]) | q.depthOf(x.Arguments[1])
		}
	}
	return anyTrend
}
