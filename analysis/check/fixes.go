package check

import (
	"context"
	"slices"

	"umlls/lang/parallel"
	"umlls/lang/source"
)

// Fixes gives all fixes of one of the snapshot's diagnostics, with those that are made only when asked for:
// the operation for a missing action, the other ways to mend an action, and the changes to a state.
// timedOut says that there may be more.
func (s *Snapshot) Fixes(ctx context.Context, d source.Diagnostic, options Options) (fixes []source.Fix, timedOut bool) {
	ctx, cancel := context.WithTimeout(ctx, options.Under(s.Settings(d.Span.File)).FixTime())
	defer cancel()
	for result := range s.results() {
		if result.MoreFixes == nil {
			continue
		}
		if fixes, searched := result.MoreFixes(ctx, d); searched {
			return fixes, ctx.Err() != nil
		}
	}
	return d.Fixes, d.FixesTimedOut
}

// Identity tells diagnostics apart, whatever settings do to them.
type Identity struct {
	at      source.Span
	message string
}

// IdentityOf identifies a diagnostic.
func IdentityOf(d source.Diagnostic) Identity { return Identity{d.Span.Outer(), d.Message} }

// WithAllFixes gives a snapshot whose diagnostics hold what Fixes gives: for states as far as their budgets go,
// and for operations unless more than some number have findings.
func (s *Snapshot) WithAllFixes(ctx context.Context, most int, options Options) *Snapshot {
	ctx, cancel := context.WithTimeout(ctx, options.FixTime())
	defer cancel()
	budgeted := map[Identity]source.Diagnostic{}
	for result := range s.results() {
		if result.ReportFixes != nil {
			for _, d := range result.ReportFixes(ctx) {
				budgeted[IdentityOf(d)] = d
			}
		}
	}
	all := slices.Clone(s.Diagnostics())
	var costly []*source.Diagnostic
	for i := range all {
		d := &all[i]
		if fixed, has := budgeted[IdentityOf(*d)]; has {
			d.Fixes, d.FixesTimedOut = fixed.Fixes, fixed.FixesTimedOut
		} else if d.Code == source.Incomplete || d.Code == source.MayViolate || d.Code == source.AlwaysViolates {
			costly = append(costly, d)
		}
	}
	if len(costly) <= most {
		parallel.Each(len(costly), func(i int) { costly[i].Fixes, costly[i].FixesTimedOut = s.Fixes(ctx, *costly[i], options) })
	}
	full := s.with(s.batches...)
	full.merged.Do(func() {
		full.merged.findings = s.merged.findings
		full.merged.shown = all
		full.merged.acceptance = s.merged.acceptance
	})
	return full
}
