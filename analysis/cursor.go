package analysis

import (
	"path"
	"slices"
	"strings"

	"umlls/analysis/ide/assist"
	"umlls/lang/notation/alf"
	"umlls/lang/notation/atl"
	"umlls/lang/notation/mavo"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/notation/rules"
	"umlls/lang/notation/use"
	"umlls/lang/source"
	"umlls/lang/syntax/complete"
)

var completers = map[string]*complete.Completer{
	".use": use.ModelCompleter, ".soil": use.ScriptCompleter, ".cmd": use.ScriptCompleter, ".ocl": document.Completer,
	".alf": alf.Completer, ".atl": atl.Completer, ".rules": rules.Completer, ".mavo": mavo.Completer,
}

// Complete lists what can be written at a place, which may lie in a later version of one of the snapshot's files.
func (s *Snapshot) Complete(at source.Span) assist.Completion { return s.cursor(at).Complete() }

// Call finds the call around such a place: its overloads, and the index of the parameter at the place.
func (s *Snapshot) Call(at source.Span) ([]source.Suggestion, int) { return s.cursor(at).Call() }

// cursor gathers what is known around a place.
func (s *Snapshot) cursor(at source.Span) assist.Cursor {
	if !at.Known() {
		return assist.Cursor{}
	}
	file := s.File(at.File.Path)
	c := assist.Cursor{At: at, Completer: completers[strings.ToLower(path.Ext(at.File.Path))]}
	known := &c.Known
	if i := slices.IndexFunc(s.studies, func(asked *study) bool { return asked.file == file }); i >= 0 {
		asked := s.studies[i]
		known.Model, known.Loaded = asked.imported, asked.syntax
		if len(asked.used) > 0 {
			known.Dialect = asked.used[0].dialect()
		}
		if asked.partials != nil {
			known.Loaded = asked.partials.File
		}
	} else if loaded := s.modelOf(file); loaded != nil {
		known.Model, known.Loaded = loaded.model, loaded.parts.units
	}
	for _, ran := range s.scripts {
		if notationOf(file.Path) == useScript && ran.inputs[file.Path] == file && ran.session != nil {
			known.Model, known.Globals = ran.session.Model, ran.runner
		}
	}
	if known.Globals != nil {
		c.InScript(known.Globals, s.Index(), file)
	}
	for _, team := range s.teams {
		if team.inputs[file.Path] == file {
			known.Model = team.rules.Metamodel()
		}
	}
	return c
}

// modelOf finds the model that a file declares or else is a part of, or gives nil.
func (s *Snapshot) modelOf(file *source.File) (found *loadedModel) {
	for _, loaded := range s.models {
		if loaded.file == file || found == nil && loaded.inputs[file.Path] == file {
			found = loaded
		}
	}
	return found
}
