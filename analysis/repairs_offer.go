package analysis

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/analyzers/states"
	"umlls/lang/parallel"
	"umlls/lang/source"
)

// fixTime bounds how long a model's verdicts wait for their preferred fixes, and one request for the others.
// It grows with the time-out, so that whoever can wait gets the same fixes on any machine.
func (o SolveOptions) fixTime() time.Duration {
	return max(min(4*time.Second, o.timeout()), o.timeout()/4)
}

// offer is the fixes of one finding. Each costs a run of the engine, so only the preferred one comes with the verdict.
type offer struct {
	before  *version
	finding executability.Finding
	// preferred holds one fix, or none.
	preferred []source.Fix
	// late says that the time ran out before the preferred one was found.
	late bool
	all  atomic.Pointer[[]source.Fix]
}

type offerKey struct {
	at         source.Span
	constraint string
}

// knownRepairs keeps the offers for a model's findings for as long as its text stays the same.
type knownRepairs struct {
	of     *loadedModel
	offers map[offerKey]*offer
	// results serves the trials, most of which an edit elsewhere leaves as they were.
	results executability.Cache
}

func offerKeyOf(d source.Diagnostic) offerKey {
	return offerKey{d.Span.Outer(), strings.Join(d.Cause, " ")}
}

// attach gives the diagnostics of some operations their preferred fixes, and lists the offers.
func (k *knownRepairs) attach(ctx context.Context, loaded *loadedModel, checked []checkedOperation, options SolveOptions) map[offerKey]*offer {
	if k.of != loaded {
		k.of, k.offers = loaded, nil
		k.results.Sweep()
	}
	made, end := make([][]*offer, len(checked)), time.Now().Add(options.fixTime())
	parallel.Each(len(checked), func(i int) {
		own := end
		if options.oneFix {
			// The fixes are what is asked for, so each operation has the time of a verdict.
			own = time.Now().Add(options.timeout())
		}
		limited, cancel := context.WithDeadline(ctx, own)
		defer cancel()
		c, m := checked[i], &mender{results: &k.results}
		made[i] = make([]*offer, len(c.Findings))
		for _, j := range byUrgency(c.Findings) {
			o := k.offers[offerKeyOf(c.diagnostics[j])]
			if o == nil || o.late && options.oneFix {
				o = &offer{before: &version{loaded, c.op, c.Result}, finding: c.Findings[j]}
				o.preferred = m.preferred(limited, o.before, o.finding)
				o.late = o.preferred == nil && limited.Err() != nil
			}
			made[i][j] = o
			c.diagnostics[j].Fixes, c.diagnostics[j].FixesTimedOut = o.preferred, o.late
			if options.oneFix && o.preferred != nil {
				break
			}
		}
	})
	offers := map[offerKey]*offer{}
	for i, c := range checked {
		for j, o := range made[i] {
			if o != nil {
				offers[offerKeyOf(c.diagnostics[j])] = o
			}
		}
	}
	if ctx.Err() == nil {
		k.offers = offers
	}
	return offers
}

// byUrgency lists the indices of some findings: first the values and links that are always missing, since guards depend on them.
func byUrgency(findings []executability.Finding) []int {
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
func (o *offer) fixes(ctx context.Context) []source.Fix {
	if known := o.all.Load(); known != nil {
		return *known
	}
	fixes := slices.Clone(o.preferred)
	if o.late {
		fixes = new(mender).preferred(ctx, o.before, o.finding)
	}
	if len(fixes) == 0 {
		return nil
	}
	for t := range new(mender).trials(ctx, o.before, o.finding) {
		if !slices.Equal(t.Edits, fixes[0].Edits) {
			fixes = append(fixes, t.Fix)
		}
	}
	if ctx.Err() == nil {
		o.all.Store(&fixes)
	}
	return fixes
}

func hasCostlyFixes(d source.Diagnostic) bool {
	return d.Code == source.Incomplete || d.Code == source.MayViolate || d.Code == source.AlwaysViolates
}

// Fixes gives all fixes of one of the snapshot's diagnostics, with those that are made only when asked for:
// the operation for a missing action, the other ways to mend an action, and the changes to a state.
// timedOut says that there may be more.
func (s *Snapshot) Fixes(ctx context.Context, d source.Diagnostic, options SolveOptions) (fixes []source.Fix, timedOut bool) {
	ctx, cancel := context.WithTimeout(ctx, options.under(s.settingsOf(d.Span.File)).fixTime())
	defer cancel()
	fixes, searched := s.searchFixes(ctx, d)
	if !searched {
		return d.Fixes, d.FixesTimedOut
	}
	return fixes, ctx.Err() != nil
}

// searchFixes reports whether a diagnostic has fixes that are made only when asked for.
func (s *Snapshot) searchFixes(ctx context.Context, d source.Diagnostic) ([]source.Fix, bool) {
	if d.Code == source.Incomplete {
		return s.newOperation(ctx, d), true
	} else if states.Mends(d) {
		return s.stateFixes(ctx, d), true
	} else if d.Code == source.Refinement && d.Fixes == nil {
		return s.deferredForbids(ctx, d), true
	}
	for _, offers := range s.offers {
		if o := offers[offerKeyOf(d)]; o != nil && hasCostlyFixes(d) {
			return o.fixes(ctx), true
		}
	}
	return nil, false
}

// WithAllFixes gives a snapshot whose diagnostics hold what Fixes gives: for states as far as their
// budgets go, and for operations unless more than some number have findings.
func (s *Snapshot) WithAllFixes(ctx context.Context, most int, options SolveOptions) *Snapshot {
	var costly []int
	for i, d := range s.Diagnostics {
		if hasCostlyFixes(d) {
			costly = append(costly, i)
		}
	}
	if len(costly) > most {
		costly = nil
	}
	ctx, cancel := context.WithTimeout(ctx, options.fixTime())
	defer cancel()
	full := *s
	full.Diagnostics = slices.Clone(s.Diagnostics)
	full.addStateFixes(ctx)
	parallel.Each(len(costly), func(i int) {
		d := &full.Diagnostics[costly[i]]
		d.Fixes, d.FixesTimedOut = s.Fixes(ctx, *d, options)
	})
	return &full
}
