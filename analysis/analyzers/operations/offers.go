package operations

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/check"
	"umlls/analysis/project"
	"umlls/lang/notation"
	"umlls/lang/parallel"
	"umlls/lang/source"
)

// offer is the fixes of one finding. Each costs a run of the engine, so only the preferred one comes with the verdict.
type offer struct {
	before  *Version
	finding executability.Finding
	// preferred holds one fix, or none.
	preferred []source.Fix
	// late says that the time ran out before the preferred one was found.
	late bool
	all  atomic.Pointer[[]source.Fix]
}

// offers holds the offer of each finding in a model.
type offers struct {
	project   *project.Project
	byFinding map[check.Identity]*offer
}

// attachFixes gives the diagnostics of some operations their preferred fixes.
func attachFixes(p *check.Pass, m *notation.Model, checked []checkedOperation, cache *executability.Cache) offers {
	made := make([][]*offer, len(checked))
	shared := time.Now().Add(p.FixTime())
	parallel.Each(len(checked), func(i int) {
		end := shared
		if p.OneFix {
			// The fixes are what is asked for, so each operation has the time of a verdict.
			end = time.Now().Add(p.Time())
		}
		limited, cancel := context.WithDeadline(p, end)
		defer cancel()
		c, mender := checked[i], NewMender(p.Project)
		mender.results = cache
		made[i] = make([]*offer, len(c.Findings))
		for _, j := range ByUrgency(c.Findings) {
			o := &offer{before: &Version{m, c.op, c.Result}, finding: c.Findings[j]}
			o.preferred = mender.preferred(limited, o.before, o.finding)
			o.late = o.preferred == nil && limited.Err() != nil
			made[i][j] = o
			c.diagnostics[j].Fixes = o.preferred
			c.diagnostics[j].FixesTimedOut = o.late
			if p.OneFix && o.preferred != nil {
				break
			}
		}
	})
	all := offers{p.Project, map[check.Identity]*offer{}}
	for i, c := range checked {
		for j, o := range made[i] {
			all.byFinding[check.IdentityOf(c.diagnostics[j])] = o
		}
	}
	return all
}

func (all offers) fixesOf(ctx context.Context, d source.Diagnostic) ([]source.Fix, bool) {
	o := all.byFinding[check.IdentityOf(d)]
	if o == nil {
		return nil, false
	}
	return o.fixes(ctx, NewMender(all.project)), true
}

// ByUrgency lists the indices of some findings: first the values and links that are always missing, since guards depend on them.
func ByUrgency(findings []executability.Finding) []int {
	var first, rest []int
	for i, f := range findings {
		if f.Always && f.Constraint.Property != nil {
			first = append(first, i)
		} else {
			rest = append(rest, i)
		}
	}
	return append(first, rest...)
}

// fixes gives the preferred fix, and then the others that work.
func (o *offer) fixes(ctx context.Context, mender *Mender) []source.Fix {
	if known := o.all.Load(); known != nil {
		return *known
	}
	fixes := slices.Clone(o.preferred)
	if o.late {
		fixes = mender.preferred(ctx, o.before, o.finding)
	}
	if len(fixes) == 0 {
		return nil
	}
	for t := range mender.trials(ctx, o.before, o.finding) {
		if !slices.Equal(t.Edits, fixes[0].Edits) {
			fixes = append(fixes, t.Fix)
		}
	}
	if ctx.Err() == nil {
		o.all.Store(&fixes)
	}
	return fixes
}
