package ide

import (
	"cmp"

	"umlls/analysis/ide/assist"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// Complete lists what can be written at a place, which may lie in a later version of one of the snapshot's files.
func (s Features) Complete(at source.Span) assist.Completion { return s.cursor(at).Complete() }

// Call finds the call around such a place: its overloads, and the index of the parameter at the place.
func (s Features) Call(at source.Span) ([]source.Suggestion, int) { return s.cursor(at).Call() }

// cursor gathers what is known around a place.
func (s Features) cursor(at source.Span) assist.Cursor {
	if !at.Known() {
		return assist.Cursor{}
	}
	c := assist.Cursor{At: at, Completer: s.notationOf(at.File.Path).Completer, DocComment: s.docComment}
	subject := s.subjectOf(at)
	if subject == nil {
		return c
	}
	c.Known = subject.Scope()
	if c.Known.Globals != nil {
		c.InScript(c.Known.Globals, s.Index(), subject.Base().Inputs[at.File.Path])
	}
	return c
}

// subjectOf finds the subject that a place's file is, or else the first that it is a part of. It gives nil if there is none.
func (s Features) subjectOf(at source.Span) (whole notation.Subject) {
	var own notation.Subject
	path := at.File.Path
	for subject := range s.Subjects() {
		loaded := subject.Base()
		m, isModel := subject.(*notation.Model)
		// Of several models in one file, the place is in the last that starts before it.
		if loaded.File.Path == path && (own == nil || isModel && m.Model.At.Start <= at.Start) {
			own = subject
		}
		if own != nil && own.Base().Notation.Contents == nil {
			return own
		}
		// Any other subject only reads the files of its model.
		hasParts := isModel || loaded.Notation.ByFolder || loaded.Notation == s.notationOf(path)
		if whole == nil && hasParts && loaded.Inputs[path] != nil {
			whole = subject
		}
	}
	return cmp.Or(own, whole)
}
