package transformation

import (
	"context"
	"slices"
	"time"

	"umlls/analysis/analyzers/executability"
	"umlls/lang/core/expr"
	"umlls/lang/core/repair"
)

// byWorstCase is the argument in a sentence for a student.
const byWorstCase = "all that it makes is valid even if each part that only a run can tell goes wrong"

// assumeWorst decides a rule some of whose obligations cannot be followed in full, by taking each such part to go wrong.
// A run that is good even so is good, whatever those parts do. So the rule is strong if all runs are, and
// weak if one is and another is known to be bad. A run that is bad only in the worst case says nothing.
func (q *inquiry) assumeWorst(ctx context.Context, known executability.Result, hasBadRun bool) (executability.Result, bool) {
	worst := q.worstCase()
	if worst == nil || known.Verdict != executability.Strong && known.Verdict != executability.Weak {
		return known, false
	}
	// The rule's filters are still to be judged.
	ctx, cancel := partOfTime(ctx, 2)
	defer cancel()
	result, _ := worst.ask(ctx)
	if result.Verdict == executability.Strong {
		result.Arguments = append(result.Arguments, byWorstCase)
	}
	return result, result.Verdict == executability.Strong || result.Verdict == executability.Weak && hasBadRun
}

// worstCase gives the inquiry in which all that cannot be followed goes wrong, or nil if no run is plainly left to be good.
func (q *inquiry) worstCase() *inquiry {
	if q.incomplete || q.unfiltered || len(q.broken) > 0 || len(q.unsure) == 0 {
		return nil
	}
	worst := *q
	worst.doubt = ""
	worst.open = slices.Clone(q.open)
	for _, d := range q.unsure {
		d.condition = bound(d.condition, false)
		if d.condition == no {
			return nil
		}
		worst.open = append(worst.open, d)
	}
	return &worst
}

// partOfTime gives a context with one of some equal parts of the time that is left.
func partOfTime(ctx context.Context, parts time.Duration) (context.Context, context.CancelFunc) {
	if end, limited := ctx.Deadline(); limited {
		return context.WithTimeout(ctx, time.Until(end)/parts)
	}
	return context.WithCancel(ctx)
}

// bound gives a condition with no unknown part. With upper it is true wherever the given one may be, and else only where that surely is.
// `and`, `or`, the quantifiers and the branches of a choice keep the direction, and `not` turns it round.
func bound(condition expr.Expr, upper bool) expr.Expr {
	if doubtIn(condition) == "" {
		return condition
	}
	switch x := condition.(type) {
	case *expr.Apply:
		switch x.Op {
		case expr.Not:
			return not(bound(x.Arguments[0], !upper))
		case expr.And:
			return and(bound(x.Arguments[0], upper), bound(x.Arguments[1], upper))
		case expr.Or:
			return or(bound(x.Arguments[0], upper), bound(x.Arguments[1], upper))
		}
	case *expr.If:
		if doubtIn(x.Condition) == "" {
			return repair.Choose(x.Condition, bound(x.Then, upper), bound(x.Else, upper))
		}
	case *expr.Loop:
		if (x.Kind == expr.ForAll || x.Kind == expr.Exists) && doubtIn(x.Source) == "" {
			loop := *x
			loop.Body = bound(x.Body, upper)
			return &loop
		}
	}
	return constant(upper)
}
