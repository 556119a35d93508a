package analysis

import (
	"slices"

	"umlls/analysis/ide/assist"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Complete lists what can be written at a place.
func (s *Snapshot) Complete(at source.Span) assist.Completion {
	return assist.Complete(s.cursor(at))
}

// Call finds the call around a place: its overloads, and the index of the parameter at the place.
func (s *Snapshot) Call(at source.Span) ([]assist.Item, int) {
	return assist.Call(s.cursor(at))
}

// cursor gathers what is known around a place.
func (s *Snapshot) cursor(at source.Span) assist.Cursor {
	file := at.File
	c := assist.Cursor{File: file, Offset: at.Start}
	if file == nil {
		return c
	}
	c.Checked = func(at source.Span) map[int]model.Declaration {
		symbols := map[int]model.Declaration{}
		for _, use := range s.Index().Within(at) {
			symbols[use.Span.Start] = use.Core
		}
		return symbols
	}
	c.Declared = func() (declared []model.Declaration) {
		for _, use := range s.Index().Declarations(file) {
			declared = append(declared, use.Core)
		}
		return declared
	}
	if i := slices.IndexFunc(s.studies, func(asked *study) bool { return asked.file == file }); i >= 0 {
		c.Model, c.Metamodels, c.Helpers = s.studies[i].imported, s.studies[i].metamodels, s.studies[i].helpers
	} else if loaded := s.modelOf(file); loaded != nil {
		c.Model, c.Units = loaded.model, loaded.parts.units
		for _, d := range loaded.parts.documents {
			if d.Source == file {
				c.Imports = d.Namespace(loaded.model)
			}
		}
	}
	for _, ran := range s.scripts {
		if notationOf(file.Path) == useScript && ran.inputs[file.Path] == file && ran.session != nil {
			c.Model, c.Globals = ran.session.Model, ran.runner
		}
	}
	for _, team := range s.teams {
		if team.inputs[file.Path] == file {
			c.Model = team.rules.Metamodel()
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
