package format

import (
	"slices"
	"strings"

	"umlls/lang/scan"
	"umlls/lang/source"
)

// Formatter formats one notation.
type Formatter struct {
	// Read gives the tokens of a text as it is written, even with syntax errors, and reports those.
	Read   func(*source.File, *source.Report) *scan.Tokens
	Layout Layout
	// LooksLikeComment, if set, picks the tokens that are laid out as comments are.
	LooksLikeComment func(scan.Token) bool
}

// Layout says where each word of a notation goes.
type Layout func(*walker)

// The layouts that need nothing from their front ends.
var (
	CompleteOCL   Layout = arrangeDocument
	Alf           Layout = arrangeAlf
	GraphRules    Layout = arrangeRules
	PartialModels Layout = arrangePartials
)

// Edits gives, in order, the edits that format a file; or else why it must be left alone.
func (f *Formatter) Edits(file *source.File) ([]source.Edit, *source.Diagnostic) {
	before, refusal := f.words(file)
	if refusal != nil {
		return nil, refusal
	}
	k := newWalker(file, before)
	f.Layout(k)
	if k.finish() != nil {
		return nil, k.refusal
	}
	indentAsides(before)
	edits := whitespaceEdits(file, before)
	if len(edits) == 0 {
		return nil, nil
	}
	after, _ := f.words(source.NewFile(file.Path, source.Apply(file, edits)))
	if at := firstDifference(before, after); at != nil {
		return nil, new(source.Errorf(at.span(file), source.Unsupported, "its layout cannot be changed without changing how it is read"))
	}
	return edits, nil
}

// firstDifference finds a word that a parser could tell from its formatted self, or gives nil.
func firstDifference(before, after []word) *word {
	for i := range before {
		was := &before[i]
		if i >= len(after) || was.Type != after[i].Type || was.leads != after[i].leads || was.glued != after[i].glued {
			return was
		}
		if now := after[i].Value; was.Value != now && (was.Type != comment || !slices.Equal(strings.Fields(was.Value), strings.Fields(now))) {
			return was
		}
	}
	return nil
}
