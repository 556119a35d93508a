package format

import (
	"slices"
	"strings"

	"umlls/lang/scan"
	"umlls/lang/source"
)

// indentWidth is not a setting, so that the command line and every editor agree.
const indentWidth = 2

// indentAsides lines each comment and annotation up with what follows it. It goes a level deeper
// at the end of a block, and at the end of a section if its author put it deeper.
func indentAsides(words []word) {
	previous, from := 0, 0
	for i := range words {
		next := &words[i]
		if next.aside {
			continue
		}
		sameLine := !next.EOF()
		for j := i - 1; j >= from; j-- {
			aside := &words[j]
			sameLine = sameLine && words[j+1].breaks == 0
			switch aside.indent = next.indent; {
			case !next.leads:
				aside.indent = previous
			case sameLine:
			case next.closer, aside.before == asWritten:
				aside.indent++
			case next.indent < previous && aside.column > next.column:
				aside.indent++
			}
		}
		from = i + 1
		if next.leads {
			previous = next.indent
		}
	}
}

// spacesBetween gives the number of spaces between two words of a line.
func spacesBetween(last, w *word) int {
	wanted := max(last.after, w.before)
	switch {
	case last.Type == comment || w.Type == comment:
		wanted = commentSpacing(last, w)
	case touchy(last.Token, w.Token), wanted == tight && wouldMerge(last, w):
		wanted = asWritten
	}
	if wanted == tight || wanted == asWritten && w.blank == "" {
		return 0
	}
	return 1
}

// commentSpacing leaves a block comment in the middle of a line as close to its neighbours as it was.
func commentSpacing(last, w *word) spacing {
	if last.Type == comment || strings.HasPrefix(w.Value, "/*") {
		return asWritten
	}
	return spaced
}

// wouldMerge reports whether two words could be read as others with no space between them, as `- -1` and `1 .5` would.
func wouldMerge(last, w *word) bool {
	const operators = "+-*/<>=.:?"
	isOperator := func(w *word) bool { return w.Type == scan.Sign && strings.ContainsAny(w.Value[:1], operators) }
	isNumber := func(w *word) bool { return w.Type == scan.Int || w.Type == scan.Real }
	return isOperator(last) && isOperator(w) && w.Value != "*" ||
		isNumber(last) && strings.HasPrefix(w.Value, ".") && (w.Value != ".." || strings.HasSuffix(last.Value, ".")) ||
		last.Value == "." && isNumber(w)
}

// whitespaceEdits writes what the roles ask for.
func whitespaceEdits(file *source.File, words []word) (edits []source.Edit) {
	spaces := make([]int, len(words))
	for i := range words {
		if w := &words[i]; i == 0 || w.breaks > 0 {
			spaces[i] = w.indent * indentWidth
		} else {
			spaces[i] = spacesBetween(&words[i-1], w)
		}
	}
	keepAlignment(words, spaces)
	replace := func(start int, was, text string) {
		if was != text {
			edits = append(edits, source.Edit{Span: file.Span(start, start+len(was)), Text: text})
		}
	}
	for i := range words {
		w := &words[i]
		indentation, lineEnds := strings.Repeat(" ", spaces[i]), min(w.breaks, 2)
		if i == 0 {
			lineEnds = 0
		} else if w.EOF() {
			indentation, lineEnds = "", 1
		}
		breaks := ""
		if lineEnds > 0 {
			breaks = strings.Repeat(lineEndIn(w.blank, file), lineEnds)
		}
		// The line ends and the indentation are edits apart, so that formatting a range takes only its own lines.
		start, split := w.Pos.Offset-len(w.blank), strings.LastIndexAny(w.blank, "\r\n")+1
		if split == 0 {
			replace(start, w.blank, breaks+indentation)
			continue
		}
		replace(start, w.blank[:split], breaks)
		replace(start+split, w.blank[split:], indentation)
		if w.Type == comment {
			replace(w.Pos.Offset, w.Value, shifted(w.Value, w.blank[split:], indentation))
		}
	}
	return edits
}

// lineEndIn is the first line end of a text, or else that of the file.
func lineEndIn(text string, file *source.File) string {
	switch i := strings.IndexAny(text, "\r\n"); {
	case i < 0:
		return file.LineEnd()
	case strings.HasPrefix(text[i:], "\r\n"):
		return "\r\n"
	default:
		return text[i : i+1]
	}
}

// shifted moves the further lines of a comment along with its first, unless one of them starts left of that.
func shifted(text, from, to string) string {
	lines := slices.Collect(strings.Lines(text))
	for i, line := range lines[1:] {
		rest, found := strings.CutPrefix(line, from)
		if strings.TrimSpace(line) == "" {
			continue
		} else if found {
			lines[i+1] = to + rest
		} else {
			return text
		}
	}
	return strings.Join(lines, "")
}
