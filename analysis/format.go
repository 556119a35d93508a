package analysis

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"umlls/lang/source"
	"umlls/lang/syntax/format"
)

// ErrNotFormattable completes a sentence that starts with a file's name.
var ErrNotFormattable = fmt.Errorf("is of no kind that umlls formats (%s)", strings.Join(format.Extensions, ", "))

// Formattable reports whether a file is of a kind that can be formatted.
func Formattable(name string) bool { return format.Handles(name) }

// Format gives the edits that format a file of such a kind, or else why it is left alone.
func Format(file *source.File) ([]source.Edit, *source.Diagnostic) { return format.Edits(file) }

// FilesToFormat reads the files of such a kind that a request names or that lie in its folders, and says which cannot be read.
// The error is a *PathError.
func (w *Workspace) FilesToFormat(ctx context.Context, request Request) ([]*source.File, []source.Diagnostic, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	p := w.newPass(ctx, request)
	files, err := p.discover()
	for _, name := range request.Paths {
		if err == nil && p.named[name] && !Formattable(name) {
			err = &PathError{name, ErrNotFormattable}
		}
	}
	files = slices.DeleteFunc(files, func(file *source.File) bool { return !Formattable(file.Path) })
	return files, slices.DeleteFunc(p.snapshot.Diagnostics, func(d source.Diagnostic) bool { return !Formattable(d.Span.File.Path) }), err
}
