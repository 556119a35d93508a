package analysis

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"umlls/analysis/project"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// ErrNotFormattable completes a sentence that starts with a file's name.
var ErrNotFormattable = fmt.Errorf("is of no kind that umlls formats (%s)", strings.Join(formattable().Extensions(), ", "))

func formattable() notation.Registry {
	return slices.DeleteFunc(slices.Clone(Notations), func(n *notation.Notation) bool { return n.Formatter == nil })
}

// Formattable reports whether a file is of a kind that can be formatted.
func Formattable(name string) bool { return Notations.ByName(name).Formatter != nil }

// Format gives the edits that format a file of such a kind, or else why it is left alone.
func Format(file *source.File) ([]source.Edit, *source.Diagnostic) {
	return Notations.ByName(file.Path).Formatter.Edits(file)
}

// IndentTyped gives the edits that indent such a file when a character has been typed before the cursor.
func IndentTyped(cursor source.Span, typed string) []source.Edit {
	formatter, line := Notations.ByName(cursor.File.Path).Formatter, cursor.Line()
	if typed == "\n" && line > 1 {
		return formatter.AfterEnter(cursor.File, line-1)
	}
	return formatter.AfterWord(cursor.File, line)
}

// FilesToFormat reads the files of such a kind that a request names or that lie in its folders, and says which cannot be read.
// The error is a *project.PathError.
func FilesToFormat(ctx context.Context, fsys fs.FS, request Request) (files []*source.File, notes []source.Diagnostic, failure error) {
	_, err := newProject(fsys).Read(ctx, request, func(r project.Reader) {
		failure = r.Failure()
		for _, name := range request.Paths {
			if failure == nil && r.Problem(name) == nil && !Formattable(name) {
				failure = &project.PathError{Path: name, Problem: ErrNotFormattable}
			}
		}
		for _, name := range r.Found() {
			file, _ := r.File(name)
			if Formattable(name) {
				files = append(files, file)
			}
		}
		notes = slices.DeleteFunc(r.LeftOut(), func(d source.Diagnostic) bool { return !Formattable(d.Span.File.Path) })
	})
	return files, notes, cmp.Or(err, failure)
}
