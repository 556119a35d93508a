package format

import (
	"slices"
	"strings"

	"umlls/lang/source"
)

// AfterEnter gives the edits that indent a line which the user has just finished. The next line moves with it.
// In a text that is indented in another style, only a word that closes a block moves, to below its opener.
func (f *Formatter) AfterEnter(file *source.File, line int) []source.Edit {
	was := indentationOf(file, line)
	if was.End == file.Line(line).End {
		// An editor tidies away only the indentation that it has made itself.
		return replacing(was, "")
	}
	w, above := f.layOutUpTo(file, line)
	wanted := was.Text()
	switch {
	case w == nil:
	case inStyle(above) && !w.free:
		wanted = w.indentation()
	case w.closer:
		wanted = indentationOf(file, w.opener.span(file).Line()).Text()
	}
	if wanted == was.Text() {
		return nil
	}
	next := indentationOf(file, line+1)
	deeper, follows := strings.CutPrefix(next.Text(), was.Text())
	if !follows {
		return replacing(was, wanted)
	}
	return append(replacing(was, wanted), replacing(next, wanted+deeper)...)
}

// AfterWord gives the edits that outdent a line which holds only `end` so far.
// That may be the start of a name, which AfterEnter then puts back.
func (f *Formatter) AfterWord(file *source.File, line int) []source.Edit {
	if strings.TrimSpace(file.Line(line).Text()) != "end" {
		return nil
	}
	w, above := f.layOutUpTo(file, line)
	if w == nil || !w.closer || !inStyle(above) {
		return nil
	}
	return replacing(indentationOf(file, line), w.indentation())
}

// layOutUpTo arranges a text as far as a line, whatever syntax errors it has. It gives the word that starts the line,
// and the words above. The word is nil for a comment, and where the blocks so far do not fit together.
func (f *Formatter) layOutUpTo(file *source.File, line int) (*word, []word) {
	start := indentationOf(file, line).End
	typed := source.NewFile(file.Path, file.Text[:file.Line(line).End])
	words, refusal := f.wordsOf(typed, f.Read(typed, &source.Report{}))
	if refusal != nil {
		return nil, nil
	}
	k := newWalker(typed, words)
	f.Layout(k)
	i := slices.IndexFunc(words, func(w word) bool { return w.Pos.Offset == start })
	if k.refusal != nil || i < 0 || words[i].aside {
		return nil, nil
	}
	return &words[i], words[:i]
}

// styleSample is how many indented lines tell the style of a text.
const styleSample = 20

// inStyle reports whether at least half of the last indented lines are where the formatter would put them.
func inStyle(words []word) bool {
	lines, right := 0, 0
	for i := len(words) - 1; i >= 0 && lines < styleSample; i-- {
		if w := &words[i]; w.leads && !w.aside && !w.free && w.indent+w.column > 0 {
			lines++
			if w.blank[strings.LastIndexAny(w.blank, "\r\n")+1:] == w.indentation() {
				right++
			}
		}
	}
	return 2*right >= lines
}

func (w *word) indentation() string { return strings.Repeat(" ", w.indent*indentWidth) }

func indentationOf(file *source.File, line int) source.Span {
	at := file.Line(line)
	at.End -= len(strings.TrimLeft(at.Text(), " \t"))
	return at
}

func replacing(at source.Span, text string) []source.Edit {
	if at.Text() == text {
		return nil
	}
	return []source.Edit{{Span: at, Text: text}}
}
