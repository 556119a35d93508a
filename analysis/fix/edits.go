package fix

import (
	"cmp"
	"slices"
	"sort"

	"umlls/lang/source"
)

// Texts gives the new text of each file that some fixes edit.
func Texts(fixes ...source.Fix) map[*source.File]string {
	edits := map[*source.File][]source.Edit{}
	for _, fix := range fixes {
		for _, edit := range fix.Edits {
			edits[edit.Span.File] = append(edits[edit.Span.File], edit)
		}
	}
	texts := map[*source.File]string{}
	for file, list := range edits {
		texts[file] = source.Apply(file, list)
	}
	return texts
}

// Place is an offset that keeps its meaning in another version of the file's text.
type Place struct {
	Path   string
	Offset int
}

// PlaceOf is where a span starts.
func PlaceOf(at source.Span) Place {
	if !at.Known() {
		return Place{}
	}
	return Place{at.File.Path, at.Outer().Start}
}

// Mapper says where some edits put each place.
type Mapper struct {
	// Paths holds the new path of each file that moves.
	Paths map[string]string
	// shifts holds, for each file and in order, how far the text after each edit moves.
	shifts map[string][]shift
}

type shift struct {
	edited source.Span
	by     int
}

// NewMapper follows the edits of some fixes.
func NewMapper(fixes ...source.Fix) Mapper {
	var edits []source.Edit
	for _, fix := range fixes {
		edits = append(edits, fix.Edits...)
	}
	slices.SortStableFunc(edits, func(a, b source.Edit) int { return a.Span.End - b.Span.End })
	m, by := Mapper{shifts: map[string][]shift{}}, map[string]int{}
	for _, edit := range edits {
		path := edit.Span.File.Path
		by[path] += len(edit.Text) - len(edit.Span.Text())
		m.shifts[path] = append(m.shifts[path], shift{edit.Span, by[path]})
	}
	return m
}

// Move gives the place at which a span starts after the edits. kept is false if an edit replaces the text there.
func (m Mapper) Move(at source.Span) (moved Place, kept bool) {
	moved = PlaceOf(at)
	shifts, start := m.shifts[moved.Path], moved.Offset
	next := sort.Search(len(shifts), func(i int) bool { return shifts[i].edited.End > start })
	if next > 0 {
		moved.Offset += shifts[next-1].by
	}
	moved.Path = cmp.Or(m.Paths[moved.Path], moved.Path)
	return moved, next == len(shifts) || start < shifts[next].edited.Start
}

// Difference is the one edit that turns a file into another version of it.
func Difference(before *source.File, after string) source.Edit {
	start, end := 0, 0
	shared := min(len(before.Text), len(after))
	for start < shared && before.Text[start] == after[start] {
		start++
	}
	for start > 0 && before.Text[start-1] != '\n' {
		start--
	}
	for end < shared-start && before.Text[len(before.Text)-1-end] == after[len(after)-1-end] {
		end++
	}
	// Whole lines, so that no character and no line end is cut in two.
	for end > 0 && end < len(before.Text) && before.Text[len(before.Text)-1-end] != '\n' {
		end--
	}
	return source.Edit{Span: before.Span(start, len(before.Text)-end), Text: after[start : len(after)-end]}
}
