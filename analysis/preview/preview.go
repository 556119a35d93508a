// Package preview gives the diagnostics of an edit to a large subject, in time for what has changed and not for the
// subject's size. Places in the core are offsets in one version of a text, so a check lowers an edited subject anew.
// A preview keeps the old core, reads only the changed lines, and moves the places of the old diagnostics at the end.
// It must decline whatever it cannot follow exactly.
package preview

import (
	"context"
	"slices"

	"umlls/analysis/analyzers/operations"
	"umlls/analysis/check"
	"umlls/analysis/script"
	"umlls/lang/core/model"
	"umlls/lang/notation"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// Follow gives a snapshot with the diagnostics, without their fixes, that a check would give if one file had another text.
// It gives nil if it cannot follow the edit. The snapshot must be an editor's.
func Follow(ctx context.Context, s *check.Snapshot, edited *source.File) *check.Snapshot {
	before := s.File(edited.Path)
	if before == nil || s.HasSilencers() || len(edited.Text) > source.MaxFileSize {
		return nil
	}
	p := &preview{Snapshot: s, ctx: ctx, revision: source.Compare(before, edited), outdated: map[findingKey]bool{}}
	if p.revision == nil || p.revision.Adds("umlls:") || !p.follow() {
		return nil
	}
	affected := func(subject notation.Subject) bool { return subject.Base().Reads(edited.Path) }
	for _, d := range s.QuickFindings(affected) {
		if !p.outdated[keyOfFinding(d)] && !p.revision.Changed(d.Span) {
			p.fresh = append(p.fresh, d)
		}
	}
	if !p.move(p.fresh) {
		return nil
	}
	return s.Replacing(affected, p.fresh)
}

// preview is the work on one edited file.
type preview struct {
	*check.Snapshot
	ctx      context.Context
	revision *source.Revision
	// outdated holds the snapshot's findings that fresh replaces, besides those in changed text.
	outdated map[findingKey]bool
	fresh    []source.Diagnostic
}

type findingKey struct {
	at      source.Span
	message string
}

func keyOfFinding(d source.Diagnostic) findingKey { return findingKey{d.Span, d.Message} }

func (p *preview) replace(old, fresh []source.Diagnostic) {
	for _, d := range old {
		p.outdated[keyOfFinding(d)] = true
	}
	p.fresh = append(p.fresh, fresh...)
}

// move puts diagnostics into the newer version. It fails if one refers to text that is gone.
func (p *preview) move(diagnostics []source.Diagnostic) bool {
	all := true
	move := func(at *source.Span) {
		moved, stays := p.revision.Move(*at)
		*at, all = moved, all && stays
	}
	for i := range diagnostics {
		d := &diagnostics[i]
		d.Related, d.Fixes = slices.Clone(d.Related), nil
		move(&d.Span)
		for j := range d.Related {
			move(&d.Related[j].Span)
		}
	}
	return all
}

// follow works on a file that only its own subject reads, apart from the states of a model.
func (p *preview) follow() bool {
	file := p.revision.Before
	isState := p.Project().Notations.ByName(file.Path).HoldsState
	var readers []notation.Subject
	for subject := range p.Subjects() {
		if _, state := subject.(*notation.State); subject.Base().Inputs[file.Path] != nil && (isState || !state) {
			readers = append(readers, subject)
		}
	}
	if len(readers) != 1 || readers[0].Base().File != file {
		return false
	}
	switch syntax := readers[0].Base().Syntax.(type) {
	case *script.Script:
		revised, revision, followed := syntax.Revise(p.ctx, p.revision)
		p.revision = revision
		p.replace(revised.Outdated, revised.Fresh)
		return followed
	case use.Layout:
		return p.followModel(readers[0].(*notation.Model), syntax)
	}
	return false
}

func (p *preview) followModel(loaded *notation.Model, layout use.Layout) bool {
	if len(loaded.Model.Hidden)+len(loaded.Parts)+len(check.All[*notation.DesignRules](p.Snapshot)) > 0 {
		return false
	}
	var report source.Report
	m, revision := layout.Reconstrain(loaded.Model, p.revision, &report)
	// The invariants of data types get notes, which only a check makes.
	if m == nil || slices.ContainsFunc(m.Invariants, func(i *model.Invariant) bool { return i.Class.Kind != model.PlainClass }) {
		return false
	}
	p.revision = revision
	m.Faulty = report.Failures > 0
	for _, d := range loaded.Report.Diagnostics {
		// An unclosed quote reads ahead, and a clash ties two invariants together.
		stays := !revision.Changed(d.Span)
		if d.Code == source.Syntax && stays || d.Code == source.WellFormedness {
			return false
		}
		m.Faulty = m.Faulty || stays && d.IsError()
	}
	p.replace(byTables(loaded.Model), append(byTables(m), report.Diagnostics...))
	for _, state := range check.All[*notation.State](p.Snapshot) {
		if !slices.Contains(state.Uses, loaded) {
			continue
		}
		revised, followed := state.Syntax.(*script.Script).Reconstrain(p.ctx, m)
		if !followed {
			return false
		}
		p.replace(revised.Outdated, revised.Fresh)
	}
	return true
}

func byTables(m *model.Model) (found []source.Diagnostic) {
	for _, answer := range operations.ByTables(m).Answers {
		found = append(found, answer.Diagnostics...)
	}
	return found
}
