package analysis

import "umlls/lang/source"

// applied gives the new text of each file that some fixes edit.
func applied(fixes []source.Fix) map[*source.File]string {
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

// moved is where an offset of a file lies after a fix.
func moved(fix source.Fix, file *source.File, offset int) int {
	shift := 0
	for _, edit := range fix.Edits {
		if edit.Span.File == file && edit.Span.End <= offset {
			shift += len(edit.Text) - (edit.Span.End - edit.Span.Start)
		}
	}
	return offset + shift
}

// difference is the one edit that turns a file into another version of it.
func difference(before *source.File, after string) source.Edit {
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
