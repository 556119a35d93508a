// Package preview gives the diagnostics of an edit to a large subject, in time for what has changed and not for the
// subject's size. Places in the core are offsets in one version of a text, so a check lowers an edited subject anew.
// A preview keeps the old core, has the front end check only the changed pieces, has each analyzer redo what read
// them, and moves the places of the old diagnostics at the end. It declines whatever it cannot follow exactly.
// It must know no notation and no one analysis.
package preview

import (
	"context"
	"slices"

	"umlls/analysis/check"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// Follow gives a snapshot with the diagnostics, without their fixes, that a check would give if one file had another text.
// It gives nil if it cannot follow the edit. The snapshot must be an editor's.
func Follow(ctx context.Context, s *check.Snapshot, edited *source.File) *check.Snapshot {
	before := s.File(edited.Path)
	if before == nil || len(edited.Text) > source.MaxFileSize {
		return nil
	}
	p := &preview{snapshot: s, ctx: ctx, edits: source.Compare(before, edited), models: map[*notation.Model]revisedModel{}}
	if p.edits == nil {
		return nil
	}
	revised := s.Revised(p.edits, func(subject notation.Subject, results []*check.Result) notation.Subject {
		switch subject := subject.(type) {
		case *notation.Model:
			return p.model(subject, results)
		case *notation.State:
			return p.state(subject, results)
		}
		return nil
	})
	if ctx.Err() != nil {
		return nil
	}
	return revised
}

// preview is the work on one edited file.
type preview struct {
	snapshot *check.Snapshot
	ctx      context.Context
	edits    *source.Revision
	models   map[*notation.Model]revisedModel
}

type revisedModel struct {
	*notation.Model
	change *notation.Change
}

func (p *preview) model(m *notation.Model, results []*check.Result) notation.Subject {
	change := m.Revise(p.edits)
	if change == nil {
		return nil
	}
	revised, core := *m, *m.Model
	core.Faulty = change.Faulty
	revised.Model = &core
	p.models[m] = revisedModel{&revised, change}
	own := append(source.Without(m.Report.Diagnostics, change.Before.Report.Diagnostics), change.After.Report.Diagnostics...)
	if !p.analyze(&revised.Loaded, own, results, change) {
		return nil
	}
	return &revised
}

func (p *preview) state(s *notation.State, results []*check.Result) notation.Subject {
	revised := *s
	if s.File == p.edits.Before && s.Revise != nil {
		found, revision := s.Revise(p.ctx, p.edits)
		if revision == nil || !p.place(&revised.Loaded, found, revision) {
			return nil
		}
		return &revised
	}
	if len(s.Uses) != 1 || p.models[s.Uses[0]].Model == nil {
		return nil
	}
	m := p.models[s.Uses[0]]
	revised.Uses = []*notation.Model{m.Model}
	if !p.analyze(&revised.Loaded, s.Report.Diagnostics, results, m.change) {
		return nil
	}
	return &revised
}

// analyze gives a subject its own diagnostics, and those that the analyzers now find.
func (p *preview) analyze(subject *notation.Loaded, own []source.Diagnostic, results []*check.Result, change *notation.Change) bool {
	all := slices.Clone(own)
	for _, result := range results {
		if result == nil {
			continue
		}
		if result.Revise == nil {
			return false
		}
		found, ok := result.Revise(check.Edit{Context: p.ctx, Change: change})
		if !ok {
			return false
		}
		all = append(all, found...)
	}
	hasOldName := func(d source.Diagnostic) bool { return change.Renumbered.MatchString(d.Message) }
	if change.Renumbered != nil && slices.ContainsFunc(all, hasOldName) {
		return false
	}
	return p.place(subject, all, change.Revision)
}

// place makes some diagnostics a subject's report, with their places in the newer version. It fails if one refers to text that is gone.
func (p *preview) place(subject *notation.Loaded, diagnostics []source.Diagnostic, revision *source.Revision) bool {
	all := true
	move := func(at *source.Span) {
		moved, stays := revision.Carry(at.Outer())
		*at = moved
		all = all && stays && (!at.Known() || p.snapshot.File(at.File.Path) != nil)
	}
	for i := range diagnostics {
		d := &diagnostics[i]
		d.Related, d.Fixes = slices.Clone(d.Related), nil
		move(&d.Span)
		for j := range d.Related {
			move(&d.Related[j].Span)
		}
	}
	subject.Report = source.Report{Diagnostics: diagnostics}
	return all
}
