package check

import (
	"maps"
	"slices"

	"umlls/analysis/project/settings"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// setSlow makes the unit that has the solver's results, and reports false if the last one has the same.
func (u *unit) setSlow(results []*Result) bool {
	if last := u.solved.Load(); last != nil && slices.Equal(last.slow, results) {
		return false
	}
	solved := u.copy()
	solved.slow = results
	solved.origin = u
	solved.findMarked()
	u.solved.Store(solved)
	return true
}

func (u *unit) copy() *unit {
	return &unit{
		target: u.target, subject: u.subject, quick: u.quick, slow: u.slow, origin: u.origin,
		inputs: u.inputs, settings: u.settings, silencers: u.silencers, notes: u.notes, marked: u.marked, size: u.size,
	}
}

// unsolved gives the unit as the check made it.
func (u *unit) unsolved() *unit {
	if u.origin != nil {
		return u.origin
	}
	return u
}

// WithEarlierAnswers gives a snapshot that has the solver's last findings on each subject which has not changed since.
func (s *Snapshot) WithEarlierAnswers() *Snapshot {
	batches := make([]*batch, len(s.batches))
	answers := s.checker.solver.answers.Load()
	for i, b := range s.batches {
		batches[i] = b.withAnswers(answers)
	}
	return s.with(batches...)
}

// Changes lists the paths of the files whose marks may differ from an earlier snapshot's, and gives at least all
// diagnostics that are marked in those files. It reports false if it cannot tell the files apart from the others.
func (s *Snapshot) Changes(earlier *Snapshot) (paths map[string]bool, diagnostics []source.Diagnostic, known bool) {
	// Whether a comment silences nothing can depend on any subject.
	if earlier == nil || len(earlier.batches) != len(s.batches) || s.hasSilencers() || earlier.hasSilencers() {
		return nil, nil, false
	}
	paths = map[string]bool{}
	for i, b := range s.batches {
		if old := earlier.batches[i]; old != b {
			addMarks(paths, old, b)
			addMarks(paths, b, old)
		}
	}
	changed := slices.Collect(maps.Keys(paths))
	hasChanged := func(b *batch) bool {
		return slices.ContainsFunc(changed, func(name string) bool { return b.paths[name] })
	}
	var marking []*unit
	for u := range s.unitsIn(hasChanged) {
		if slices.ContainsFunc(u.marked, func(name string) bool { return paths[name] }) {
			marking = append(marking, u)
		}
	}
	return paths, s.with(newBatch(marking...)).Diagnostics(), true
}

// addMarks adds the files that are marked by the units of a batch which another does not have in the same place.
func addMarks(paths map[string]bool, b, other *batch) {
	for i, u := range b.units {
		if i < len(other.units) && other.units[i] == u {
			continue
		}
		for _, name := range u.marked {
			paths[name] = true
		}
	}
}

// Revised gives a snapshot in which a file has another text. It is only for showing diagnostics. For each subject that
// the file bears on, models first, revise gives a copy whose report holds all that is found in it; or nil, to give up.
func (s *Snapshot) Revised(edits *source.Revision, revise func(notation.Subject, []*Result) notation.Subject) *Snapshot {
	edited := edits.After
	var comments []settings.Silencer
	if s.hasSilencers() || edits.Adds(directive) {
		comments = commentsIn(edited)
	}
	failed := false
	follow := func(u *unit) *unit {
		if failed || !u.restsOn(edited.Path) {
			return u
		}
		revised := &unit{target: u.target, subject: revise(u.subject, u.quick), inputs: u.inputs, settings: u.settings, notes: u.notes}
		if revised.subject == nil {
			failed = true
			return u
		}
		revised.silencers = map[string][]settings.Silencer{}
		maps.Copy(revised.silencers, u.silencers)
		revised.silencers[edited.Path] = comments
		maps.DeleteFunc(revised.silencers, func(_ string, list []settings.Silencer) bool { return list == nil })
		revised.findMarked()
		return revised
	}
	batches := slices.Clone(s.batches)
	for i, b := range batches {
		if b.restsOn(edited.Path) {
			batches[i] = b.replacing(follow)
		}
	}
	if failed {
		return nil
	}
	return s.with(batches...)
}

func (u *unit) restsOn(path string) bool {
	return u.inputs[path] != nil || u.subject.Base().Reads(path) || slices.Contains(u.marked, path)
}

// Affected counts the bytes of text that a check goes through again when a file changes.
func (s *Snapshot) Affected(path string) (bytes int) {
	for u := range s.unitsOn(path) {
		if u.restsOn(path) {
			bytes += u.size
		}
	}
	return bytes
}

func (s *Snapshot) hasSilencers() bool {
	return slices.ContainsFunc(s.batches, func(b *batch) bool { return b.hasSilencers })
}
