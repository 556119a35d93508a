package analysis

import (
	"context"
	"slices"
	"strings"

	"umlls/analysis/engine/validate"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Preview gives the diagnostics, without their fixes, that a check would give if one file had another text. It takes time
// for what has changed and not for the size of the file, but follows only the commonest edits to a large one: those to
// a script of plain commands, and those to a USE model's invariants. The snapshot must be an editor's, and not solved.
//
// Places in the core are offsets in one version of a text, so a check builds the core anew after any edit. A preview
// keeps the old core, reads only the changed lines, and moves the places of its diagnostics at the end.
func (s *Snapshot) Preview(ctx context.Context, edited *source.File) ([]source.Diagnostic, bool) {
	before := s.File(edited.Path)
	if before == nil || len(s.silencers.all) > 0 || len(edited.Text) > source.MaxFileSize {
		return nil, false
	}
	p := &preview{Snapshot: s, ctx: ctx, revision: source.Compare(before, edited), outdated: map[findingKey]bool{}}
	readers := 0
	for made := range s.products() {
		if made.inputs[edited.Path] != nil && (notationOf(edited.Path) == useScript || !p.isScript(made)) {
			readers++
		}
	}
	if p.revision == nil || readers != 1 || p.adds("umlls:") || !p.followScript() && !p.followModel() {
		return nil, false
	}
	for _, d := range s.found {
		if !p.outdated[keyOfFinding(d)] && !p.revision.Changed(d.Span) {
			p.fresh = append(p.fresh, d)
		}
	}
	shown := *s
	if shown.Diagnostics = p.fresh; !p.move(shown.Diagnostics) {
		return nil, false
	}
	shown.Diagnostics = source.Sorted(shown.Diagnostics)
	shown.present(afterCheck)
	return shown.Diagnostics, true
}

// preview is the work on one edited file.
type preview struct {
	*Snapshot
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

func (p *preview) isScript(made *product) bool {
	return slices.ContainsFunc(p.scripts, func(ran *ranScript) bool { return &ran.product == made })
}

func (p *preview) adds(text string) bool {
	return slices.ContainsFunc(p.revision.Hunks, func(hunk source.Hunk) bool { return strings.Contains(hunk.New.Text(), text) })
}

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

func (p *preview) revalidate(ran *ranScript, job validate.Job, touched map[*value.Object][]*model.Property) bool {
	if job.Earlier = ran.result; job.Earlier == nil {
		return false
	}
	found, done := validate.Revise(p.ctx, job, touched)
	p.replace(ran.found, found)
	return done
}

func (p *preview) followModel() bool {
	loaded := p.modelOf(p.revision.Before)
	if notationOf(p.revision.Before.Path) != useModel || loaded == nil || loaded.file != p.revision.Before ||
		len(loaded.model.Hidden)+len(loaded.parts.documents)+len(loaded.parts.sheets)+len(p.teams) > 0 {
		return false
	}
	var report source.Report
	m, revision := loaded.layout.Reconstrain(loaded.model, p.revision, &report)
	// The invariants of data types get notes, which only a check makes.
	if m == nil || slices.ContainsFunc(m.Invariants, func(i *model.Invariant) bool { return i.Class.Kind != model.PlainClass }) {
		return false
	}
	p.revision, m.Faulty = revision, report.Failures > 0
	for _, d := range loaded.report.Diagnostics {
		// An unclosed quote reads ahead, and a clash ties two invariants together.
		stays := !revision.Changed(d.Span)
		if d.Code == source.Syntax && stays || d.Code == source.WellFormedness {
			return false
		}
		m.Faulty = m.Faulty || stays && d.Severity == source.Error
	}
	p.replace(loaded.settled.diagnostics, append(settleOperations(m).diagnostics, report.Diagnostics...))
	for _, ran := range p.scripts {
		if !slices.Contains(ran.used, loaded) {
			continue
		}
		job := ran.job()
		if job.Model = m; len(ran.used) > 1 || !p.revalidate(ran, job, nil) {
			return false
		}
	}
	return true
}
