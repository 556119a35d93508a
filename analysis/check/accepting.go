package check

import (
	"fmt"
	"io/fs"
	"slices"

	"umlls/analysis/project/baseline"
	"umlls/analysis/project/settings"
	"umlls/lang/source"
)

// Acceptance says what the baselines have done to a snapshot's findings.
type Acceptance struct {
	// Known counts the findings that they hide, and Gone their entries that are no longer found.
	Known, Gone int
}

// Acceptance counts what the baselines hide.
func (s *Snapshot) Acceptance() Acceptance {
	s.merge()
	return s.merged.acceptance
}

// canBeAccepted leaves out the notes, which fail nothing, what only sums up other findings, and mistakes in the settings themselves.
func canBeAccepted(d source.Diagnostic) bool {
	return d.Severity != source.Information && d.Code != source.InvariantBroken && !settings.IsFile(d.Span.File.Path)
}

// accept takes out the findings that the baseline of their file has.
func (s *Snapshot) accept(all findings, shown []source.Diagnostic) (fresh []source.Diagnostic, done Acceptance) {
	under := map[*baseline.File][]source.Diagnostic{}
	for _, set := range s.joined.settings {
		if set.Accepted != nil {
			under[set.Accepted] = nil
		}
	}
	if len(under) == 0 {
		return shown, done
	}
	for _, d := range shown {
		if accepted := s.Settings(d.Span.File).Accepted; accepted != nil && canBeAccepted(d) {
			under[accepted] = append(under[accepted], d)
		} else {
			fresh = append(fresh, d)
		}
	}
	var hidden []source.Diagnostic
	var unmatched []baseline.Entry
	for accepted, list := range under {
		known, left := accepted.Match(list)
		unmatched = append(unmatched, left...)
		for i, d := range list {
			if known[i] {
				hidden = append(hidden, d)
			} else {
				fresh = append(fresh, d)
			}
		}
	}
	// Only a report says so, and to find out costs a look at the disk.
	if !s.inEditor {
		done = Acceptance{len(dependenciesOnce(hidden)), len(unmatched) - len(s.undisproved(all, unmatched))}
	}
	return source.Sorted(withoutEchoes(fresh, hidden)), done
}

// withoutEchoes takes the mark off an invariant whose violations in a state are all hidden.
func withoutEchoes(fresh, hidden []source.Diagnostic) []source.Diagnostic {
	type breach struct{ invariant, state string }
	allHidden := map[breach]bool{}
	for i, d := range slices.Concat(hidden, fresh) {
		if d.Code == source.InvariantViolated {
			allHidden[breach{d.Subject, d.Span.File.Path}] = i < len(hidden)
		}
	}
	return slices.DeleteFunc(fresh, func(d source.Diagnostic) bool {
		isShown := func(r source.Related) bool { return !allHidden[breach{d.Subject, r.Span.File.Path}] }
		return d.Code == source.InvariantBroken && len(d.Related) > 0 && !slices.ContainsFunc(d.Related, isShown)
	})
}

// undisproved keeps, of some entries that no finding matches, those that this check has not looked for.
func (s *Snapshot) undisproved(all findings, unmatched []baseline.Entry) []baseline.Entry {
	sought := s.sought(all)
	requested := map[string]bool{}
	for _, name := range s.requested {
		requested[name] = true
	}
	return slices.DeleteFunc(slices.Clone(unmatched), func(e baseline.Entry) bool {
		if !requested[e.File] {
			_, missing := fs.Stat(s.Project().Disk, e.File)
			return missing != nil
		}
		return !slices.Contains(source.SolverCodes, e.Code) || sought(source.NewFile(e.File, ""), e.Code)
	})
}

// Baseline lists the snapshot's errors and warnings, with those entries of an earlier baseline that this check cannot speak of.
// blind counts the errors among them that keep some text from being checked.
func (s *Snapshot) Baseline(earlier *baseline.File) (all *baseline.File, blind int) {
	found := slices.DeleteFunc(slices.Clone(s.Diagnostics()), func(d source.Diagnostic) bool { return !canBeAccepted(d) })
	_, unmatched := earlier.Match(found)
	all = &baseline.File{Entries: s.undisproved(s.merged.findings, unmatched)}
	for _, d := range found {
		all.Entries = append(all.Entries, baseline.EntryOf(d))
		if leavesUnchecked(d) {
			blind++
		}
	}
	return all, blind
}

// dependenciesOnce makes one finding of all that name the same missing dependency.
func dependenciesOnce(list []source.Diagnostic) []source.Diagnostic {
	if !slices.ContainsFunc(list, baseline.IsDependency) {
		return list
	}
	var once []source.Diagnostic
	first, others := map[string]int{}, map[int]int{}
	for _, d := range list {
		at, seen := first[d.Subject]
		switch {
		case !baseline.IsDependency(d):
			once = append(once, d)
		case !seen:
			first[d.Subject] = len(once)
			once = append(once, d)
		default:
			once[at] = once[at].See(d.Span, "it is needed here too")
			once[at].Severity = min(once[at].Severity, d.Severity)
			others[at]++
		}
	}
	for at, count := range others {
		once[at].Message += fmt.Sprintf(" (needed in %s)", source.Count(count, "more place"))
	}
	return once
}
