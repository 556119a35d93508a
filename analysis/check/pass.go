package check

import (
	"context"
	"slices"

	"umlls/analysis/memo"
	"umlls/analysis/project"
	"umlls/lang/notation"
	"umlls/lang/parallel"
)

// desk remembers the analyzers' slow results on one subject. Each subject has its own, so that one can be given a
// new problem while the solver works on another. A time-out is remembered too. It serves one try at a time.
type desk struct {
	checker *Checker
	db      memo.DB
	problem problem
	work    []project.Work // by analyzer, since they run side by side
}

// Pass is one analyzer's slow work on one subject. Only the goroutine that was given it may call its methods.
type Pass struct {
	*memo.Context
	Options
	// Project gives the forks on which fixes are tried.
	Project *project.Project
	// Quick is the analyzer's own quick result, or nil.
	Quick *Result
	Work  *project.Work

	desk     *desk
	analyzer int
}

// solve runs the analyzers side by side, and then those that require others. It hands over each result as it comes.
func (d *desk) solve(ctx context.Context, p problem, found func(analyzer int, result *Result)) {
	analyzers := d.checker.Analyzers
	d.problem = p
	d.work = make([]project.Work, len(analyzers))
	d.db.InvalidateAll()
	if _, err := d.db.Run(ctx, func(*memo.Context) {}); err != nil {
		return
	}
	runs := make([]*memo.Context, len(analyzers))
	for _, requiring := range []bool{false, true} {
		parallel.Each(len(analyzers), func(i int) {
			if (analyzers[i].Requires != nil) == requiring {
				// The caller looks at the context.
				runs[i], _ = d.db.Run(ctx, func(c *memo.Context) { found(i, d.result(c, i)) })
			}
		})
	}
	if ctx.Err() == nil {
		d.db.Sweep(runs...)
	}
}

func same[V comparable](a, b V) bool { return a == b }

func (d *desk) unit(c *memo.Context) *unit {
	return c.Get(memo.Typed(memo.Input, "unit", "", func(*memo.Context) *unit { return d.problem.unit }, same)).(*unit)
}

func (d *desk) options(c *memo.Context) Options {
	return c.Get(memo.Typed(memo.Input, "options", "", func(*memo.Context) Options { return d.problem.options }, same)).(Options)
}

func (d *desk) result(c *memo.Context, i int) *Result {
	analyzer := d.checker.Analyzers[i]
	if analyzer.Solve == nil {
		return nil
	}
	return c.Get(memo.Typed(memo.Derived, "result", i, func(c *memo.Context) *Result {
		u := d.unit(c)
		pass := &Pass{
			Context: c, Options: d.options(c).Under(u.settingsOf(u.subject.Base().File)), Project: d.checker.Project,
			Quick: u.quick[i], Work: &d.work[i], desk: d, analyzer: i,
		}
		return analyzer.Solve(pass, u.subject)
	}, nil)).(*Result)
}

// Verdicts gives the verdicts of a required analyzer on the pass's subject, the quick ones included.
func (p *Pass) Verdicts(required *Analyzer) []Verdict {
	i := slices.Index(p.desk.checker.Analyzers, required)
	u := p.desk.unit(p.Context)
	slow := p.desk.result(p.Context, i)
	return merge([]*unit{{subject: u.subject, quick: u.quick[i : i+1], slow: []*Result{slow}}}).verdicts
}

// Keep gives a value that stays the same from one version of the subject to the next, for a cache by content.
func Keep[V any](p *Pass) *V {
	return p.Get(memo.Typed(memo.Kept, "kept", p.analyzer, func(*memo.Context) *V { return new(V) }, nil)).(*V)
}

// FromStates sums up the states of the pass's model. An edit to a state makes the pass run again only if the summary
// then differs. The function must use nothing but its arguments, and an analyzer can have only one.
func FromStates[V any](p *Pass, sumUp func(*notation.Model, []*notation.State) V, equal func(a, b V) bool) V {
	d := p.desk
	return p.Get(memo.Typed(memo.Input, "from states", p.analyzer, func(c *memo.Context) (summary V) {
		if m, isModel := d.unit(c).subject.(*notation.Model); isModel {
			summary = sumUp(m, d.problem.states)
		}
		return summary
	}, equal)).(V)
}

// Users lists what may call the operations of the pass's model: its states, and the other models that have one of its
// files, each with its own states. A change to one of them makes the pass run again.
func (p *Pass) Users() []notation.Subject {
	d := p.desk
	return p.Get(memo.Typed(memo.Input, "users", "", func(*memo.Context) (users []notation.Subject) {
		for _, state := range d.problem.states {
			users = append(users, state)
		}
		return append(users, d.problem.sharing...)
	}, slices.Equal)).([]notation.Subject)
}
