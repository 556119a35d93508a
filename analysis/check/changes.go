package check

import (
	"maps"
	"slices"

	"umlls/analysis/project/settings"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// withSlow gives a unit with the solver's results. It is the same unit for as long as those are the same.
func (u *unit) withSlow(results []*Result) *unit {
	if last := u.solved.Load(); last != nil && slices.Equal(last.slow, results) {
		return last
	}
	solved := u.copy()
	solved.slow = results
	solved.origin = u
	solved.findMarked()
	u.solved.Store(solved)
	return solved
}

func (u *unit) copy() *unit {
	return &unit{
		target: u.target, subject: u.subject, quick: u.quick, slow: u.slow, origin: u.origin,
		inputs: u.inputs, settings: u.settings, silencers: u.silencers, notes: u.notes, marked: u.marked,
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
	units := slices.Clone(s.units)
	for i, u := range units {
		if solved := u.solved.Load(); solved != nil {
			units[i] = solved
		}
	}
	return s.with(units)
}

// Changes lists the paths of the files whose marks may differ from an earlier snapshot's, and gives at least all
// diagnostics that are marked in those files. It reports false if it cannot tell the files apart from the others.
func (s *Snapshot) Changes(earlier *Snapshot) (paths map[string]bool, diagnostics []source.Diagnostic, known bool) {
	// Whether a comment silences nothing can depend on any subject.
	if earlier == nil || len(earlier.units) != len(s.units) || s.HasSilencers() || earlier.HasSilencers() {
		return nil, nil, false
	}
	paths = map[string]bool{}
	for i, u := range s.units {
		if old := earlier.units[i]; old != u {
			for _, name := range slices.Concat(old.marked, u.marked) {
				paths[name] = true
			}
		}
	}
	var marking []*unit
	for _, u := range s.units {
		if slices.ContainsFunc(u.marked, func(name string) bool { return paths[name] }) {
			marking = append(marking, u)
		}
	}
	return paths, s.with(marking).Diagnostics(), true
}

// Revised gives a snapshot in which a file has another text. It is only for showing diagnostics. For each subject that
// the file bears on, models first, revise gives a copy whose report holds all that is found in it; or nil, to give up.
func (s *Snapshot) Revised(edited *source.File, revise func(notation.Subject, []*Result) notation.Subject) *Snapshot {
	units := slices.Clone(s.units)
	comments := commentsIn(edited)
	for i, u := range units {
		if u.inputs[edited.Path] == nil && !u.subject.Base().Reads(edited.Path) && !slices.Contains(u.marked, edited.Path) {
			continue
		}
		revised := &unit{target: u.target, subject: revise(u.subject, u.quick), inputs: u.inputs, settings: u.settings, notes: u.notes}
		if revised.subject == nil {
			return nil
		}
		revised.silencers = map[string][]settings.Silencer{}
		maps.Copy(revised.silencers, u.silencers)
		revised.silencers[edited.Path] = comments
		maps.DeleteFunc(revised.silencers, func(_ string, list []settings.Silencer) bool { return list == nil })
		revised.findMarked()
		units[i] = revised
	}
	return s.with(units)
}

// HasSilencers reports whether any file has a `umlls:ignore` comment.
func (s *Snapshot) HasSilencers() bool {
	return slices.ContainsFunc(s.units, func(u *unit) bool { return len(u.silencers) > 0 })
}
