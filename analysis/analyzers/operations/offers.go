package operations

import (
	"context"
	"iter"
	"slices"
	"sync/atomic"
	"time"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/check"
	"umlls/analysis/project"
	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/lang/notation"
	"umlls/lang/parallel"
	"umlls/lang/source"
)

// notProved ends the title of a fix that may change what worked.
const notProved = " (not proved harmless)"

// offered gives a fix as the user gets it.
func (m *mending) offered() source.Fix {
	offered := m.Fix
	if !m.harmless {
		offered.Title += notProved
	}
	return offered
}

// offer is the fixes of one finding. Each costs several proofs, so only the one for the whole operation comes with the verdict.
type offer struct {
	before  *Version
	finding executability.Finding
	// whole may be nil. late says that the time ran out before it was found.
	whole *mending
	late  bool
	// preferred holds one fix, or none.
	preferred []source.Fix
	all       atomic.Pointer[[]source.Fix]
}

// offers holds the offer of each finding in a model.
type offers struct {
	project   *project.Project
	users     []notation.Subject
	byFinding map[check.Identity]*offer
}

func (all offers) newMender() *Mender {
	m := NewMender(all.project)
	m.users = all.users
	return m
}

// attachFixes gives the diagnostics of some operations their preferred fixes.
func attachFixes(p *check.Pass, m *notation.Model, checked []checkedOperation, cache *executability.Cache) offers {
	all := offers{project: p.Project, byFinding: map[check.Identity]*offer{}}
	faulty := slices.DeleteFunc(slices.Clone(checked), func(c checkedOperation) bool { return len(c.Findings) == 0 })
	if len(faulty) == 0 {
		return all
	}
	all.users = p.Users()
	versions := make([]*Version, len(faulty))
	for i, c := range faulty {
		versions[i] = &Version{Model: m, Op: c.op, Result: c.Result}
	}
	wholes, late := all.mendEach(p, versions, cache)
	for i, c := range faulty {
		for j, finding := range c.Findings {
			o := &offer{before: versions[i], finding: finding, whole: wholes[c.op], late: late[i]}
			o.preferred = preferredFor(c.op, finding, wholes, p.OneFix)
			c.diagnostics[j].Fixes = o.preferred
			c.diagnostics[j].FixesTimedOut = o.late && o.preferred == nil
			all.byFinding[check.IdentityOf(c.diagnostics[j])] = o
		}
	}
	return all
}

// mendEach finds the fix for the whole of each operation. late says for which the time ran out.
func (all offers) mendEach(
	p *check.Pass, versions []*Version, cache *executability.Cache,
) (wholes map[*model.Operation]*mending, late []bool) {
	shared := time.Now().Add(p.FixTime())
	limits := make([]*limit, len(versions))
	menders := make([]*Mender, len(versions))
	parallel.Each(len(versions), func(i int) {
		limits[i] = newLimit(p)
		menders[i] = all.newMender()
		menders[i].results = cache
		menders[i].onlyHarmless = true
		limits[i].run(timeFor(p, shared), func(ctx context.Context) { menders[i].deriveFirst(ctx, versions[i]) })
	})
	loadTogether(p, menders)
	found := make([]*mending, len(versions))
	late = make([]bool, len(versions))
	parallel.Each(len(versions), func(i int) {
		defer limits[i].cancel()
		limits[i].run(timeFor(p, shared), func(ctx context.Context) { found[i] = menders[i].whole(ctx, versions[i]) })
		// What was found in a hurry may be less than the best.
		late[i] = limits[i].Err() != nil
	})
	wholes = map[*model.Operation]*mending{}
	for i, v := range versions {
		if !late[i] {
			wholes[v.Op] = found[i]
		}
	}
	return wholes, late
}

// timeFor gives each operation the time of a verdict where the fixes are what is asked for. Else they share some time.
func timeFor(p *check.Pass, shared time.Time) time.Duration {
	if p.OneFix {
		return p.Time()
	}
	return time.Until(shared)
}

// limit is a context whose clock runs only while there is work in it.
type limit struct {
	context.Context
	cancel context.CancelFunc
}

func newLimit(parent context.Context) *limit {
	ctx, cancel := context.WithCancel(parent)
	return &limit{ctx, cancel}
}

func (l *limit) run(most time.Duration, work func(context.Context)) {
	if most <= 0 {
		l.cancel()
	}
	if l.Err() == nil {
		defer time.AfterFunc(most, l.cancel).Stop()
		work(l)
	}
}

// preferredFor gives the fix of a finding's operation, unless that of a callee comes first: a callee that does
// all its work, or whose refusal the caller heeds, may leave the caller nothing to refuse. Where fixes are applied
// in rounds, a callee's precondition comes first too, so that the caller's one guard can take it in.
func preferredFor(op *model.Operation, finding executability.Finding, wholes map[*model.Operation]*mending, inRounds bool) []source.Fix {
	chosen := wholes[op]
	var body action.Stmt
	if op.Body != nil {
		body = op.Body.Stmt
	}
	comesFirst := func(callee *model.Operation) bool {
		whole := wholes[callee]
		if callee == op || whole == nil || !whole.harmless || !whole.returnsEarly && !whole.completes && !inRounds {
			return false
		}
		chosen = whole
		return true
	}
	if !action.MayCall(finding.Action, comesFirst) && action.MayCall(body, comesFirst) || chosen == nil || !chosen.harmless {
		return nil
	}
	preferred := chosen.Fix
	preferred.Preferred = true
	return []source.Fix{preferred}
}

func (all offers) fixesOf(ctx context.Context, d source.Diagnostic) ([]source.Fix, bool) {
	o := all.byFinding[check.IdentityOf(d)]
	if o == nil {
		return nil, false
	}
	return o.fixes(ctx, all.newMender()), true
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
func (o *offer) fixes(ctx context.Context, m *Mender) []source.Fix {
	if known := o.all.Load(); known != nil {
		return *known
	}
	fixes := slices.Clone(o.preferred)
	add := func(step *mending) {
		isKnown := func(known source.Fix) bool { return slices.Equal(known.Edits, step.Edits) || known.Title == step.Title }
		if step != nil && !slices.ContainsFunc(fixes, isKnown) {
			fixes = append(fixes, step.offered())
		}
	}
	if o.whole != nil {
		add(o.whole)
	} else {
		add(m.whole(ctx, o.before))
	}
	for step := range m.others(ctx, o.before, o.finding) {
		add(m.forUsers(ctx, o.before, step))
	}
	if ctx.Err() == nil {
		o.all.Store(&fixes)
	}
	return fixes
}

// others yields each other way to end a finding.
func (m *Mender) others(ctx context.Context, before *Version, finding executability.Finding) iter.Seq[*mending] {
	return func(yield func(*mending) bool) {
		completing, others := actionsFor(before, finding)
		helps := func(after *Version) bool { return Mends(ctx, before, after, finding) }
		for _, proposal := range slices.Concat(completing, slices.Collect(m.guards(ctx, before)), others) {
			var step *mending
			if proposal[0].Anchor.Known() {
				step, _ = m.bestOf(ctx, before, finding.Constraint.At(), proposal, helps)
			} else {
				step, _ = m.bestGuard(ctx, before, proposal)
			}
			if step != nil && !yield(step) {
				return
			}
		}
	}
}
