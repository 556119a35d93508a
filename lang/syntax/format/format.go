// Package format sets the indentation and the spacing of a text. It keeps the author's line breaks
// and changes only what lies between tokens and comments. It asks the front ends for their tokens
// and syntax errors, and must not resolve a name or know any other file.
package format

import (
	"path"
	"slices"
	"strings"

	"umlls/lang/notation/alf/syntax"
	"umlls/lang/notation/mavo"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/notation/rules"
	"umlls/lang/notation/use"
	"umlls/lang/scan"
	"umlls/lang/source"
)

type notation struct {
	read    func(*source.File, *source.Report) *scan.Tokens
	arrange func(*walker)
}

// Extensions lists the kinds of file that can be formatted.
var Extensions = []string{".use", ".ocl", ".alf", ".rules", ".mavo"}

var notations = map[string]notation{
	".use":   {use.Written, arrangeUSE},
	".ocl":   {document.Written, arrangeDocument},
	".alf":   {syntax.Written, arrangeAlf},
	".rules": {rules.Written, arrangeRules},
	".mavo":  {mavo.Written, arrangePartials},
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// Handles reports whether a file is of a kind that can be formatted.
func Handles(name string) bool { return slices.Contains(Extensions, extension(name)) }

// Edits gives, in order, the edits that format a file which Handles accepts; or else why it must be left alone.
func Edits(file *source.File) ([]source.Edit, *source.Diagnostic) {
	n := notations[extension(file.Path)]
	before, refusal := n.words(file)
	if refusal != nil {
		return nil, refusal
	}
	k := newWalker(file, before)
	if n.arrange(k); k.finish() != nil {
		return nil, k.refusal
	}
	indentAsides(before)
	edits := whitespaceEdits(file, before)
	if len(edits) == 0 {
		return nil, nil
	}
	after, _ := n.words(source.NewFile(file.Path, source.Apply(file, edits)))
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
