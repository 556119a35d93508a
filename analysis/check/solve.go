package check

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"cmp"

	"umlls/analysis/memo"
	"umlls/analysis/project"
	"umlls/lang/notation"
	"umlls/lang/parallel"
)

// solver remembers the analyzers' slow results. Its inputs are the units of the snapshot that it is solving.
// A time-out is remembered too, so that a hard model does not hold up each edit to another file.
type solver struct {
	mutex   sync.Mutex // held for the length of Solve, and guards the rest
	db      memo.DB
	checker *Checker
	units   map[project.Target]*unit
	// states holds the states of each model.
	states  map[*notation.Model][]*notation.State
	options Options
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

	solver *solver
	job    job
}

// job names a pass.
type job struct {
	analyzer int
	target   project.Target
}

// Solve gives a new snapshot with the solver's verdicts and diagnostics added. It fails only if the context ends.
func (s *Snapshot) Solve(ctx context.Context, options Options) (*Snapshot, error) {
	v := &s.checker.solver
	v.mutex.Lock()
	defer v.mutex.Unlock()
	progress := options.Progress
	options.Progress = nil
	asked := v.start(s, options)
	if _, err := v.db.Run(ctx, func(*memo.Context) {}); err != nil {
		return nil, err
	}
	answered := map[project.Target]*unit{}
	var runs []*memo.Context
	for done, u := range asked {
		if progress != nil {
			progress(nameOf(u.subject), done, len(asked))
		}
		results, ran := v.solve(ctx, u.target)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		answered[u.target] = u.withSlow(results)
		runs = append(runs, ran...)
	}
	v.db.Sweep(runs...)
	solved := s.with()
	for _, b := range s.batches {
		b = b.replacing(func(u *unit) *unit { return cmp.Or(answered[u.target], u) })
		b.solved.Store(b)
		solved.batches = append(solved.batches, b)
	}
	for _, work := range v.work {
		solved.Work.Solved += work.Solved
		solved.Work.Operations += work.Operations
	}
	solved.Solved = true
	solved.redundant = options.Redundant
	return solved, nil
}

// start takes a snapshot as the input, and lists the units that the solver is asked about.
func (v *solver) start(s *Snapshot, options Options) (asked []*unit) {
	v.checker = s.checker
	v.options = options
	v.work = make([]project.Work, len(s.checker.Analyzers))
	v.units = map[project.Target]*unit{}
	v.states = map[*notation.Model][]*notation.State{}
	for u := range s.units() {
		switch subject := u.subject.(type) {
		case *notation.Loaded, *notation.DesignRules:
		case *notation.State:
			for _, used := range subject.Uses {
				v.states[used] = append(v.states[used], subject)
			}
		default:
			v.units[u.target] = u.unsolved()
			asked = append(asked, u.unsolved())
		}
	}
	v.db.InvalidateAll()
	return asked
}

func nameOf(subject notation.Subject) string {
	if m, isModel := subject.(*notation.Model); isModel {
		return m.Model.Name
	}
	return subject.Base().File.Name()
}

// solve runs the analyzers on one subject side by side, and then those that require others.
func (v *solver) solve(ctx context.Context, target project.Target) (results []*Result, runs []*memo.Context) {
	analyzers := v.checker.Analyzers
	results, runs = make([]*Result, len(analyzers)), make([]*memo.Context, len(analyzers))
	for _, requiring := range []bool{false, true} {
		parallel.Each(len(analyzers), func(i int) {
			if (analyzers[i].Requires != nil) == requiring {
				// The caller looks at the context.
				runs[i], _ = v.db.Run(ctx, func(c *memo.Context) { results[i] = v.result(c, job{i, target}) })
			}
		})
	}
	return results, runs
}

func same[V comparable](a, b V) bool { return a == b }

func sameOptions(a, b Options) bool { return reflect.DeepEqual(a, b) }

func (v *solver) unit(c *memo.Context, target project.Target) *unit {
	return c.Get(memo.Typed(memo.Input, "unit", target, func(*memo.Context) *unit { return v.units[target] }, same)).(*unit)
}

func (v *solver) result(c *memo.Context, j job) *Result {
	analyzer := v.checker.Analyzers[j.analyzer]
	if analyzer.Solve == nil {
		return nil
	}
	return c.Get(memo.Typed(memo.Derived, "result", j, func(c *memo.Context) *Result {
		u := v.unit(c, j.target)
		options := c.Get(memo.Typed(memo.Input, "options", "", func(*memo.Context) Options { return v.options }, sameOptions)).(Options)
		pass := &Pass{
			Context: c, Options: options.Under(u.settingsOf(u.subject.Base().File)), Project: v.checker.Project,
			Quick: u.quick[j.analyzer], Work: &v.work[j.analyzer], solver: v, job: j,
		}
		return analyzer.Solve(pass, u.subject)
	}, nil)).(*Result)
}

// Verdicts gives the verdicts of a required analyzer on the pass's subject, the quick ones included.
func (p *Pass) Verdicts(required *Analyzer) []Verdict {
	i := slices.Index(p.solver.checker.Analyzers, required)
	u := p.solver.unit(p.Context, p.job.target)
	slow := p.solver.result(p.Context, job{i, p.job.target})
	return merge([]*unit{{subject: u.subject, quick: u.quick[i : i+1], slow: []*Result{slow}}}).verdicts
}

// Keep gives a value that stays the same from one version of the subject to the next, for a cache by content.
func Keep[V any](p *Pass) *V {
	return p.Get(memo.Typed(memo.Kept, "kept", p.job, func(*memo.Context) *V { return new(V) }, nil)).(*V)
}

// FromStates sums up the states of the pass's model. An edit to a state makes the pass run again only if the summary
// then differs. The function must use nothing but its arguments, and an analyzer can have only one.
func FromStates[V any](p *Pass, sumUp func(*notation.Model, []*notation.State) V, equal func(a, b V) bool) V {
	v, target := p.solver, p.job.target
	return p.Get(memo.Typed(memo.Input, "from states", p.job, func(c *memo.Context) (summary V) {
		if u := v.unit(c, target); u != nil {
			m := u.subject.(*notation.Model)
			summary = sumUp(m, v.states[m])
		}
		return summary
	}, equal)).(V)
}
