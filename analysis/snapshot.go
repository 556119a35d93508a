package analysis

import (
	"context"

	"umlls/analysis/check"
	"umlls/analysis/ide"
	"umlls/analysis/preview"
	"umlls/analysis/query"
	"umlls/lang/source"
)

// Snapshot is all that is known of one version of the files, with all that can be asked of it.
// It never changes, so any goroutine may ask it.
type Snapshot struct {
	*check.Snapshot
	ide.Features
	query.Questions
}

func snapshotOf(s *check.Snapshot) *Snapshot {
	return &Snapshot{s, ide.Features{Snapshot: s}, query.Questions{Snapshot: s}}
}

func wrap(s *check.Snapshot, err error) (*Snapshot, error) {
	if err != nil {
		return nil, err
	}
	return snapshotOf(s), nil
}

// Solve gives a new snapshot with the solver's verdicts and diagnostics added. It fails only if the context ends.
func (s *Snapshot) Solve(ctx context.Context, options check.Options) (*Snapshot, error) {
	return wrap(s.Snapshot.Solve(ctx, options))
}

// SolveWithin is Solve under a budget for all verdicts together.
func (s *Snapshot) SolveWithin(ctx context.Context, options check.Options, budget check.Budget) (*Snapshot, error) {
	return wrap(s.Snapshot.SolveWithin(ctx, options, budget))
}

// WithEarlierAnswers gives a snapshot that has the solver's last findings on each subject which has not changed since.
func (s *Snapshot) WithEarlierAnswers() *Snapshot { return snapshotOf(s.Snapshot.WithEarlierAnswers()) }

// WithAllFixes gives a snapshot whose diagnostics hold the fixes that are made only on request, for a report.
func (s *Snapshot) WithAllFixes(ctx context.Context, most int, options check.Options) *Snapshot {
	return snapshotOf(s.Snapshot.WithAllFixes(ctx, most, options))
}

// Preview gives the diagnostics that a check would give if one file had another text, or nil if it cannot follow the edit.
func (s *Snapshot) Preview(ctx context.Context, edited *source.File) *check.Snapshot {
	return preview.Follow(ctx, s.Snapshot, edited)
}
