// Package script runs SOIL scripts, command by command: for a check of their states, or live, with output. It is the one
// notation that lies beside the analyses, since a command is typed against the objects that those before it made.
// It must not know the disk, or which file is a script's model: it asks the project.
package script

import (
	"slices"
	"strings"

	"umlls/analysis/project"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/notation"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// Notation is that of scripts. The Syntax of their states is a *Script.
var Notation = &notation.Notation{
	Extensions: []string{".soil", ".cmd"},
	Disowns:    batchFile,
	Recognises: startsAsScript,
	Dialect:    model.USE,
	Bind:       bind,
	Includes:   opened,
	Load:       load,
	HoldsState: true,
	Sketch:     use.ScriptSketch,
	Completer:  use.ScriptCompleter,
}

// batchFile passes over a `.cmd` file that is for Windows and not for USE.
func batchFile(file *source.File) string {
	if notation.Extension(file.Path) != ".cmd" {
		return ""
	}
	for command := range use.Commands(file) {
		if command.Kind == use.Do || command.Kind == use.Open {
			return ""
		}
	}
	return "this file is taken for a Windows batch file and not checked, because it has no `!` or `open` line"
}

// startsAsScript reports whether a file's first command changes a state or opens a file. USE runs a script of any name.
func startsAsScript(file *source.File) bool {
	for command := range use.Commands(file) {
		if command.Kind == use.Do || command.Kind == use.Open || command.Kind == use.Unknown {
			return command.Kind != use.Unknown
		}
	}
	return false
}

// opened lists the paths that a script opens.
func opened(h notation.Host, script *source.File) (paths []string) {
	if !strings.Contains(script.Text, "open") && !strings.Contains(script.Text, "read") {
		return nil
	}
	for command := range use.Commands(script) {
		if command.Kind == use.Open {
			paths = append(paths, h.Resolve(script.Path, command.At.Text()))
		}
	}
	return paths
}

func bind(h notation.Host, script *source.File) notation.Binding {
	for _, name := range h.Included(script.Path) {
		if notation.IsModel(h, name) && h.Problem(name) == nil {
			return notation.Binding{Model: name}
		}
	}
	found, _ := h.ModelFor(script.Path)
	return notation.Binding{Model: found}
}

func load(h notation.Host, files []*source.File) notation.Subject {
	file := files[0]
	s := &notation.State{Loaded: notation.NewLoaded(h, file)}
	r := &run{host: h.(project.Reader), ctx: h, Script: &Script{subject: s}, cache: notation.Keep[use.Cache](h, "commands", file.Path)}
	s.Syntax = r.Script
	if h.Editor() && !strings.Contains(file.Text, "/*") && !strings.Contains(file.Text, `\`) {
		r.plain = &plainScript{}
	}
	r.include(file)
	r.cache.Settle(h, &s.Loaded)
	if r.Runner == nil {
		return s
	}
	s.Model = r.session.Model
	s.State = r.Runner.State
	s.Globals = r.Runner
	s.HasCalled = r.Runner.HasCalled
	defer r.reportChecks()
	if r.stopped {
		return s
	}
	s.Checked = new(r.validation())
	s.Revise = r.revise
	job := project.JobOf(*s.Checked)
	job.Revisable = r.plain != nil
	r.result = r.host.Revalidate(file.Path, job)
	s.Found = r.result.Diagnostics
	s.Report.Diagnostics = append(s.Report.Diagnostics, r.Runner.Unfinished()...)
	s.Complete = !slices.ContainsFunc(s.State.Objects(), s.State.Reclassified)
	s.Edit = func(changes []state.Change) []source.Edit { return use.EditState(s.Model, s.State, file, changes) }
	return s
}
