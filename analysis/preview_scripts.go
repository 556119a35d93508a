package analysis

import (
	"slices"

	"umlls/analysis/engine/interpret"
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

func (p *preview) followScript() bool {
	i := slices.IndexFunc(p.scripts, func(ran *ranScript) bool { return ran.file == p.revision.Before })
	if i < 0 || p.scripts[i].plain == nil || p.scripts[i].session == nil || p.adds("/*") || p.adds(`\`) {
		return false
	}
	ran := p.scripts[i]
	p.revision = p.revision.Covering(ran.plain.faulty...)
	var report source.Report
	amended := ran.runner.Amend(p.ctx, p.revision, &report)
	if amended == nil || len(p.revision.Hunks) > 0 && p.revision.Hunks[0].Old.Start < ran.plain.start {
		return false
	}
	reachesEnd := func(hunk source.Hunk) bool { return hunk.Old.End > ran.plain.end }
	if ran.plain.end > 0 && slices.ContainsFunc(p.revision.Hunks, reachesEnd) {
		return false
	}
	for object := range amended.Touched {
		if ran.plain.asks && !amended.State.Alive(object) {
			return false
		}
	}
	session := &use.Session{Model: ran.session.Model, Globals: amended, Cache: &use.Cache{}, Report: &report}
	for _, hunk := range p.revision.Hunks {
		for command := range use.CommandsIn(hunk.New) {
			if amended.Now = command.At.Start; !use.StandsAlone(command) || !redo(command, session, amended) {
				return false
			}
		}
	}
	// What a command that did not run may have meant is in doubt.
	for _, word := range slices.Concat(slices.Concat(session.Refused...), slices.Concat(ran.session.Refused...)) {
		if object := amended.State.Named(word); object != nil {
			amended.Touched[object] = append(amended.Touched[object], nil)
		}
	}
	p.replace(slices.DeleteFunc(slices.Clone(ran.report.Diagnostics), func(d source.Diagnostic) bool { return d.Severity != source.Error }), report.Diagnostics)
	job := (&ranScript{file: ran.file, session: session, runner: amended.Runner}).job()
	return p.revalidate(ran, job, amended.Touched)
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
