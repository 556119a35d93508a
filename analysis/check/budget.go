package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"umlls/lang/notation"
	"umlls/lang/source"
)

// Budget is the time for a whole run.
type Budget struct {
	Total time.Duration
	// End is when that time is over.
	End time.Time
}

func (b Budget) reason() string {
	return fmt.Sprintf("the run's budget of %s is spent; `umlls check --budget` raises it", b.Total)
}

// share is what one try on one subject gets of a budget.
type share struct {
	Budget
	// each is the time for one verdict, and until the end of that for all of them.
	each  time.Duration
	until time.Time
	// cut says that some question would have had more time without the budget.
	cut atomic.Bool
}

// cutting is the context of a question that has less than its full time. Whoever learns that it has ended marks the share.
type cutting struct {
	context.Context
	share *share
}

func (c *cutting) Err() error {
	err := c.Context.Err()
	if errors.Is(err, context.DeadlineExceeded) {
		c.share.cut.Store(true)
	}
	return err
}

const (
	// leastTime is the shortest time for a verdict that is worth a try, and growth how much longer it is in each round.
	leastTime = 50 * time.Millisecond
	growth    = 4
	// firstPart is the part of a subject's even share that each of its verdicts gets in the first round.
	firstPart = 32
	// overtime is how long subjects still get a try with no time, which names their questions.
	overtime = time.Second
)

// account is the work on one subject under a budget.
type account struct {
	problem
	desk    desk
	results []*Result
	// cut says that a question is open for want of time, and hurried that some fixes are.
	cut, hurried bool
}

// SolveWithin is Solve under a budget. It goes through the subjects in rounds, with more time for each verdict in each round, so
// that no hard question keeps an easy one from its answer. What is still open at the end says that the budget is the reason.
func (s *Snapshot) SolveWithin(ctx context.Context, options Options, budget Budget) (*Snapshot, error) {
	progress := func(string, int, int) {}
	if options.Schedule != nil && options.Schedule.Progress != nil {
		progress = options.Schedule.Progress
	}
	options.Schedule = nil
	var all []*account
	for _, p := range s.problems(options) {
		all = append(all, &account{problem: p, desk: desk{checker: s.checker}, cut: true})
	}
	pending := slices.Clone(all)
	each := max(leastTime, time.Until(budget.End)/time.Duration(firstPart*max(1, len(all))))
	last := time.Now().Add(max(0, time.Until(budget.End)) + overtime)
	for ; len(pending) > 0; each = min(budget.Total, growth*each) {
		for i, a := range pending {
			left := time.Until(budget.End)
			if left <= 0 && a.results != nil || time.Now().After(last) {
				pending = nil
				break
			}
			progress(nameOf(a.unit.subject), len(all)-len(pending), len(all))
			even := left / time.Duration(len(pending)-i)
			if a.results != nil {
				even = max(even, min(each, left))
			}
			a.try(ctx, &share{Budget: budget, each: each, until: time.Now().Add(even)})
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
		pending = slices.DeleteFunc(pending, func(a *account) bool { return !a.cut && !a.hurried })
	}
	for _, a := range all {
		a.unit.setSlow(a.settled(budget))
	}
	s.checker.solver.answers.Add(1)
	solved := s.WithEarlierAnswers()
	solved.Solved, solved.redundant = true, options.Redundant
	solved.OverBudget = slices.ContainsFunc(all, func(a *account) bool { return a.cut })
	return solved, nil
}

// try keeps each analyzer's earlier result if the new one, which the end of the share may have cut, settles less.
func (a *account) try(ctx context.Context, given *share) {
	asked := a.problem
	asked.options.share = given
	found := make([]*Result, len(a.desk.checker.Analyzers))
	a.desk.solve(ctx, asked, func(analyzer int, result *Result) { found[analyzer] = result })
	a.cut = given.cut.Load()
	full := a.options.Under(a.unit.settingsOf(a.unit.subject.Base().File)).fullTime()
	a.hurried = min(given.each, time.Until(given.until)) < full && slices.ContainsFunc(found, lacksFixes)
	for i, earlier := range a.results {
		if a.cut && weight(found[i]) < weight(earlier) {
			found[i] = earlier
		}
	}
	a.results = found
}

func diagnosticsOf(result *Result) []source.Diagnostic {
	if result == nil {
		return nil
	}
	all := slices.Clone(result.Diagnostics)
	for _, answer := range result.Answers {
		all = append(all, answer.Diagnostics...)
	}
	return all
}

func lacksFixes(result *Result) bool {
	return slices.ContainsFunc(diagnosticsOf(result), func(d source.Diagnostic) bool { return d.FixesTimedOut })
}

// weight says how much a result settles: its faults, and its proofs.
func weight(result *Result) (sum int) {
	if result == nil {
		return 0
	}
	for _, d := range diagnosticsOf(result) {
		if d.Severity != source.Information {
			sum++
		}
	}
	for _, answer := range result.Answers {
		if answer.Proved {
			sum++
		}
	}
	return sum
}

// settled gives the results, with a note on a subject that was cut short and has no verdict to say so.
func (a *account) settled(budget Budget) []*Result {
	saysSo := func(result *Result) bool {
		return result != nil && slices.ContainsFunc(result.Answers, func(answer Answer) bool { return answer.Reason == budget.reason() })
	}
	if !a.cut || slices.ContainsFunc(a.results, saysSo) {
		return a.results
	}
	name, at := nameOf(a.unit.subject), a.unit.subject.Base().File.Span(0, 0)
	if m, isModel := a.unit.subject.(*notation.Model); isModel && m.Model.At.Known() {
		at = m.Model.At
	}
	note := Undecided(at, name, "the solver's work on "+name+" is cut short, because "+budget.reason())
	// The note follows the analyzers' results, of which there are none if there was no try.
	results := make([]*Result, len(a.desk.checker.Analyzers))
	copy(results, a.results)
	return append(results, &Result{Diagnostics: []source.Diagnostic{note}})
}
