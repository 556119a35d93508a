package script

import (
	"context"
	"slices"

	"umlls/analysis/engine/interpret"
	"umlls/analysis/engine/validate"
	"umlls/analysis/project"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// plainScript is what a preview needs to know of a script in which every command that ran is plain.
type plainScript struct {
	// start is where the commands after the model's `open` begin.
	start int
	// end is where the closing `check` lines begin, or 0.
	end int
	// faulty holds the commands that did not run. A preview reads them again, since an edit may mend them.
	faulty []source.Span
	asks   bool
}

// maxFaultyCommands bounds what each preview reads again.
const maxFaultyCommands = 50

// note follows a command that has just been performed. It gives nil if the script is no longer plain.
func (s *plainScript) note(command use.Command, ran, failed bool) *plainScript {
	if s == nil || !use.StandsAlone(command) || ran && failed || len(s.faulty) == maxFaultyCommands {
		return nil
	}
	if failed {
		s.faulty = append(s.faulty, command.At.File.Line(command.At.Line()))
	}
	s.asks = s.asks || command.Kind == use.Ask
	return s
}

// revise follows an edit to a plain script without running the rest of it again.
// It widens the revision by the commands that it reads again.
func (s *Script) revise(ctx context.Context, revision *source.Revision) ([]source.Diagnostic, *source.Revision) {
	if s.plain == nil || s.result == nil || revision.Adds("/*") || revision.Adds(`\`) {
		return nil, nil
	}
	revision = revision.Covering(s.plain.faulty...)
	var report source.Report
	amended := s.Runner.Amend(ctx, revision, &report)
	if amended == nil || !s.plain.allows(revision, amended) {
		return nil, nil
	}
	session := &use.Session{Model: s.session.Model, Globals: amended, Cache: &use.Cache{}, Report: &report}
	for _, hunk := range revision.Hunks {
		for command := range use.CommandsIn(hunk.New) {
			amended.Now = command.At.Start
			if !use.StandsAlone(command) || !redo(command, session, amended) {
				return nil, nil
			}
		}
	}
	// What a command that did not run may have meant is in doubt.
	for _, word := range slices.Concat(slices.Concat(session.Refused...), slices.Concat(s.session.Refused...)) {
		if object := amended.State.Named(word); object != nil {
			amended.Touched[object] = append(amended.Touched[object], nil)
		}
	}
	job := project.JobOf((&Script{subject: s.subject, session: session, Runner: amended.Runner}).validation())
	job.Earlier = s.result
	found, done := validate.Revise(ctx, job, amended.Touched)
	if !done {
		return nil, nil
	}
	isOutdated := func(d source.Diagnostic) bool { return d.IsError() || revision.Changed(d.Span) }
	return slices.Concat(slices.DeleteFunc(slices.Clone(s.subject.Report.Diagnostics), isOutdated), report.Diagnostics, found), revision
}

// allows reports whether an edit keeps to the plain commands, and destroys nothing that a query may name.
func (s *plainScript) allows(revision *source.Revision, amended *interpret.Amendment) bool {
	for _, hunk := range revision.Hunks {
		if hunk.Old.Start < s.start || s.end > 0 && hunk.Old.End > s.end {
			return false
		}
	}
	for object := range amended.Touched {
		if s.asks && !amended.State.Alive(object) {
			return false
		}
	}
	return true
}

func redo(command use.Command, session *use.Session, amended *interpret.Amendment) bool {
	switch command.Kind {
	case use.Ask:
		session.Ask(command)
	case use.Unknown:
		session.Report.Add(use.Misspelt(command))
		session.Refuse(command)
	default:
		for body := range session.Actions(command) {
			if !amended.Perform(body.Stmt, body.Slots) {
				return false
			}
		}
	}
	return true
}
