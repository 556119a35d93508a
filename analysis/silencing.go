package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"umlls/analysis/project/settings"
	"umlls/lang/source"
)

// stage says how much has been looked for, and so which comments can be known to silence nothing.
type stage uint8

const (
	afterCheck stage = iota
	afterSolving
	afterRedundancy
)

// textCodes are those whose errors mean that a part of the text was not checked. Hiding one would pass off a part for the whole.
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
	// judged holds the files that were asked for. Another may have only some of its findings.
	judged map[*source.File]bool
}

func (p *pass) findSilencers() silencers {
	found := silencers{byLine: map[fileLine][]int{}, judged: map[*source.File]bool{}}
	for _, file := range p.snapshot.Files {
		if !IsSettings(file.Path) {
			found.all = append(found.all, settings.Silencers(file)...)
		}
	}
	for i, comment := range found.all {
		at := comment.Target
		for line := at.Line(); line <= at.File.LineAt(at.End); line++ {
			found.byLine[fileLine{at.File, line}] = append(found.byLine[fileLine{at.File, line}], i)
		}
	}
	for _, file := range p.requested {
		found.judged[file] = true
	}
	return found
}

// of lists the comments that are meant for a finding.
func (s silencers) of(d source.Diagnostic) (meant []int) {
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

// present keeps what was found, and leaves in Diagnostics what the user wants to see of it. The snapshot must be no one else's yet.
func (s *Snapshot) present(reached stage) {
	s.found = s.Diagnostics
	levelled := false
	for _, set := range s.settings {
		levelled = levelled || len(set.Levels) > 0
	}
	if !levelled && len(s.silencers.all) == 0 {
		return
	}
	var shown []source.Diagnostic
	silenced := map[int]source.Diagnostic{}
	for _, d := range s.found {
		comments := s.silencers.of(d)
		for _, i := range comments {
			silenced[i] = d
		}
		if len(comments) == 0 || leavesUnchecked(d) {
			shown = append(shown, d)
		}
	}
	shown = append(shown, s.idleComments(silenced, reached)...)
	for i, d := range shown {
		if level, set := s.settingsOf(d.Span.File).Levels[d.Code]; set && !leavesUnchecked(d) {
			shown[i].Severity = level
		}
	}
	s.Diagnostics = source.Sorted(slices.DeleteFunc(shown, func(d source.Diagnostic) bool { return d.Severity == settings.Off }))
}

// idleComments reports the comments that silence nothing.
func (s *Snapshot) idleComments(silenced map[int]source.Diagnostic, reached stage) (idle []source.Diagnostic) {
	if len(s.silencers.all) == 0 {
		return nil
	}
	sought := s.sought(reached)
	for i, comment := range s.silencers.all {
		d, used := silenced[i]
		var message string
		switch fault := comment.Fault(); {
		case fault != nil:
			idle = append(idle, *fault)
			continue
		case used && leavesUnchecked(d):
			message = fmt.Sprintf("a `%s` error cannot be silenced, because what it is in is not checked", d.Code)
		case used || !s.silencers.judged[comment.At.File] || !sought(comment.At.File, comment.Code):
			continue
		default:
			about := ""
			if comment.About != "" {
				about = " about `" + comment.About + "`"
			}
			message = fmt.Sprintf("this comment silences nothing, because line %d has no `%s` finding%s", comment.Target.Line(), comment.Code, about)
		}
		removal := source.Fix{Title: "Remove the comment", Edits: []source.Edit{{Span: comment.Comment}}}
		idle = append(idle, source.Diagnostic{Span: comment.At, Severity: source.Warning, Code: source.UnusedIgnore, Message: message, Fixes: []source.Fix{removal}})
	}
	return idle
}

// sought gives the test for whether a file has all its findings of a code, so that one which is missing is really gone.
func (s *Snapshot) sought(reached stage) func(*source.File, source.Code) bool {
	faulty, undecided, hasState := map[*source.File]bool{}, map[*source.File]bool{}, map[*source.File]bool{}
	for _, d := range s.found {
		faulty[d.Span.File] = faulty[d.Span.File] || leavesUnchecked(d)
	}
	for _, verdict := range s.Verdicts {
		if verdict.Verdict == "unknown" {
			undecided[verdict.At.Outer().File] = true
		}
	}
	for _, ran := range s.scripts {
		for _, loaded := range ran.used {
			for _, file := range loaded.inputs {
				hasState[file] = true
			}
			faulty[ran.file] = faulty[ran.file] || loaded.model.Faulty
		}
	}
	// A fault in one file of a model, or a time-out, holds back findings in the others.
	for made := range s.products() {
		anyFaulty, anyUndecided := false, false
		for _, file := range made.inputs {
			anyFaulty, anyUndecided = anyFaulty || faulty[file], anyUndecided || undecided[file]
		}
		for _, file := range made.inputs {
			faulty[file], undecided[file] = cmp.Or(faulty[file], anyFaulty), cmp.Or(undecided[file], anyUndecided)
		}
	}
	return func(file *source.File, code source.Code) bool {
		switch {
		case faulty[file]:
			return false
		case slices.Contains(source.StateCodes, code):
			kind := notationOf(file.Path)
			return hasState[file] || kind == useScript || kind == xmiState || code == source.DesignRule
		case code == source.Undecided || code == source.Exclusive:
			// The first depends on the machine's speed, and `check` never looks for the second.
			return false
		case code == source.Redundant:
			return reached == afterRedundancy && !undecided[file]
		case slices.Contains(source.SolverCodes, code):
			return reached >= afterSolving && !undecided[file]
		}
		return true
	}
}
