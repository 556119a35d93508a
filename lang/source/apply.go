package source

import (
	"slices"
	"strings"
)

// Apply gives a file's text after some edits to it, which must not overlap. It sorts them.
func Apply(file *File, edits []Edit) string {
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Span.Start - b.Span.Start })
	var text strings.Builder
	done := 0
	for _, edit := range edits {
		text.WriteString(file.Text[done:edit.Span.Start] + edit.Text)
		done = edit.Span.End
	}
	return text.String() + file.Text[done:]
}
