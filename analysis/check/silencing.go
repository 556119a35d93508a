package check

import (
	"fmt"
	"slices"

	"umlls/analysis/project/settings"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// textCodes are those whose errors mean that a part of the text was not checked.
// Hiding one would pass off a part for the whole.
var textCodes = []source.Code{source.Syntax, source.Unresolved, source.Type, source.WellFormedness, source.Unreadable, source.Limit}

func leavesUnchecked(d source.Diagnostic) bool {
	return d.Severity == source.Error && slices.Contains(textCodes, d.Code)
}

type fileLine struct {
	file *source.File
	line int
}

// silencers holds a snapshot's `umlls:ignore` comments.
type silencers struct {
	all    []settings.Silencer
	byLine map[fileLine][]int
}

func (s *silencers) add(comments []settings.Silencer) {
	if s.byLine == nil {
		s.byLine = map[fileLine][]int{}
	}
	for _, comment := range comments {
		at := comment.Target
		for line := at.Line(); line <= at.File.LineAt(at.End); line++ {
			s.byLine[fileLine{at.File, line}] = append(s.byLine[fileLine{at.File, line}], len(s.all))
		}
		s.all = append(s.all, comment)
	}
}

// of lists the comments that are meant for a finding.
func (s *silencers) of(d source.Diagnostic) (meant []int) {
	if len(s.all) == 0 {
		return nil
	}
	meant = slices.Clone(s.byLine[fileLine{d.Span.File, d.Span.Line()}])
	for _, related := range d.Related {
		if d.MarkRelated && related.Span.Known() {
			meant = append(meant, s.byLine[fileLine{related.Span.File, related.Span.Line()}]...)
		}
	}
	return slices.DeleteFunc(meant, func(i int) bool { return !s.all[i].Silences(d) })
}

// Heeded gives some findings in order, without those that a comment or a setting silences.
func (s *Snapshot) Heeded(found []source.Diagnostic) []source.Diagnostic {
	s.join()
	return slices.DeleteFunc(source.Sorted(slices.Clone(found)), func(d source.Diagnostic) bool {
		return len(s.joined.silencers.of(d)) > 0 || s.Settings(d.Span.File).Levels[d.Code] == settings.Off
	})
}

// present gives what the user wants to see of some sorted findings.
func (s *Snapshot) present(all findings) []source.Diagnostic {
	s.join()
	levelled := false
	for _, set := range s.joined.settings {
		levelled = levelled || len(set.Levels) > 0
	}
	if !levelled && len(s.joined.silencers.all) == 0 {
		return all.diagnostics
	}
	var shown []source.Diagnostic
	silenced := map[int]source.Diagnostic{}
	for _, d := range all.diagnostics {
		comments := s.joined.silencers.of(d)
		for _, i := range comments {
			silenced[i] = d
		}
		if len(comments) == 0 || leavesUnchecked(d) {
			shown = append(shown, d)
		}
	}
	shown = append(shown, s.idleComments(all, silenced)...)
	for i, d := range shown {
		if level, set := s.Settings(d.Span.File).Levels[d.Code]; set && !leavesUnchecked(d) {
			shown[i].Severity = level
		}
	}
	return source.Sorted(slices.DeleteFunc(shown, func(d source.Diagnostic) bool { return d.Severity == settings.Off }))
}

// idleComments reports the comments that silence nothing.
func (s *Snapshot) idleComments(all findings, silenced map[int]source.Diagnostic) (idle []source.Diagnostic) {
	if len(s.joined.silencers.all) == 0 {
		return nil
	}
	sought := s.sought(all)
	// A file that was not asked for may have only some of its findings.
	judged := map[string]bool{}
	for _, name := range s.requested {
		judged[name] = true
	}
	for i, comment := range s.joined.silencers.all {
		d, used := silenced[i]
		var message string
		switch fault := comment.Fault(); {
		case fault != nil:
			idle = append(idle, *fault)
			continue
		case used && leavesUnchecked(d):
			message = fmt.Sprintf("%s error cannot be silenced, because what it is in is not checked", source.WithArticle("`"+d.Code+"`"))
		case used || !judged[comment.At.File.Path] || !sought(comment.At.File, comment.Code):
			continue
		default:
			about := ""
			if comment.About != "" {
				about = " about `" + comment.About + "`"
			}
			message = fmt.Sprintf("this comment silences nothing, because line %d has no `%s` finding%s",
				comment.Target.Line(), comment.Code, about)
		}
		removal := source.Fix{Title: "Remove the comment", Edits: []source.Edit{{Span: comment.Comment}}}
		unused := source.Warningf(comment.At, source.UnusedIgnore, "%s", message)
		unused.Fixes = []source.Fix{removal}
		idle = append(idle, unused)
	}
	return idle
}

// sought gives the test for whether a file has all its findings of a code, so that one which is missing is really gone.
func (s *Snapshot) sought(all findings) func(*source.File, source.Code) bool {
	faulty, undecided, hasState := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, d := range all.diagnostics {
		faulty[d.Span.File.Path] = faulty[d.Span.File.Path] || leavesUnchecked(d)
	}
	for _, verdict := range all.verdicts {
		if verdict.Verdict == "unknown" && verdict.At.Known() {
			undecided[verdict.At.Outer().File.Path] = true
		}
	}
	for _, state := range All[*notation.State](s) {
		hasState[state.File.Path] = true
		for _, m := range state.Uses {
			for name := range m.Inputs {
				hasState[name] = true
			}
			faulty[state.File.Path] = faulty[state.File.Path] || m.Model.Faulty
		}
	}
	// A fault in one file of a model, or a time-out, holds back findings in the others.
	for subject := range s.Subjects() {
		spread(faulty, subject.Base().Inputs)
		spread(undecided, subject.Base().Inputs)
	}
	return func(file *source.File, code source.Code) bool {
		switch {
		case faulty[file.Path]:
			return false
		case slices.Contains(source.StateCodes, code):
			return hasState[file.Path] || s.Project().Notations.ByName(file.Path).HoldsState || code == source.DesignRule
		case code == source.Undecided || code == source.Exclusive:
			// The first depends on the machine's speed, and `check` never looks for the second.
			return false
		case code == source.Redundant:
			return s.redundant && !undecided[file.Path]
		case slices.Contains(source.SolverCodes, code):
			return s.Solved && !undecided[file.Path]
		}
		return true
	}
}

// spread marks all of some files if one of them is marked.
func spread(marked map[string]bool, files map[string]*source.File) {
	some := false
	for name := range files {
		some = some || marked[name]
	}
	for name := range files {
		marked[name] = some
	}
}
