package assist

import (
	"strings"
	"sync"
	"unicode/utf8"

	"umlls/lang/core/model"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/sketch"
)

// maxLinesBack bounds the text that is read for one cursor.
const maxLinesBack = 5000

// walkTo reads the text up to the word at a cursor. It gives nil in a comment, a string or XML.
func walkTo(c Cursor) *walk {
	if c.File == nil || sketch.NotationOf(c.File.Path) == nil {
		return nil
	}
	word := wordAt(c.File, c.Offset)
	text := readUpTo(c.File, word.Start)
	last := len(text.Tokens) - 1
	// A number's point is no dot, and an unclosed quote is the start of a string.
	if text.EndsInComment() || last >= 0 && text.Tokens[last].Type == scan.Bad && text.Span(last).End == word.Start ||
		word.Start < word.End && !scan.IsName(word.Text()) || text.Word(last) == "." && last > 0 && text.Tokens[last-1].Type == scan.Int {
		return nil
	}
	return walkOver(c, text, word)
}

func readUpTo(file *source.File, offset int) *sketch.Text {
	return sketch.Read(file.Span(windowStart(file, offset), offset))
}

func walkOver(c Cursor, text *sketch.Text, word source.Span) *walk {
	w := &walk{Cursor: c, Text: text, word: word, values: make([]meaning, len(text.Tokens)), checked: c.Checked(text.At), dialect: model.OCL}
	if text.Notation == sketch.USE || text.Notation == sketch.Script {
		w.dialect = model.USE
	}
	for i, token := range text.Tokens {
		if text.Notation == sketch.Alf && token.Type == scan.String {
			// In Alf, single quotes make a name.
			text.Tokens[i].Type = scan.Ident
		}
	}
	if w.Model == nil {
		w.Model = model.New("", source.Span{})
	}
	if w.Declared = sync.OnceValue(c.Declared); text.Notation == sketch.ATL && w.follows("to") {
		w.variables = w.laterTargets()
	}
	w.doomed = sync.OnceValue(w.doomedObjects)
	w.run()
	return w
}

func wordAt(file *source.File, offset int) source.Span {
	inWord := func(r rune) bool { return scan.IsName("x" + string(r)) }
	start, end := offset, offset
	for r, size := utf8.DecodeLastRuneInString(file.Text[:start]); size > 0 && inWord(r); r, size = utf8.DecodeLastRuneInString(file.Text[:start]) {
		start -= size
	}
	for r, size := utf8.DecodeRuneInString(file.Text[end:]); size > 0 && inWord(r); r, size = utf8.DecodeRuneInString(file.Text[end:]) {
		end += size
	}
	return file.Span(start, end)
}

var windowHeadings = map[*sketch.Notation]map[string]bool{
	sketch.USE:   scan.Words("context abstract enum"),
	sketch.OCL:   scan.Words("context"),
	sketch.ATL:   scan.Words("helper rule lazy unique abstract"),
	sketch.Rules: scan.Words("rule dpo"),
	sketch.Mavo:  scan.Words("partial refine refinement"),
}

// windowStart finds the line that starts the declaration or command around an offset. Alf nests, so it has none.
func windowStart(file *source.File, offset int) int {
	notation, here := sketch.NotationOf(file.Path), file.LineAt(offset)
	if notation == sketch.Alf {
		return 0
	}
	line := here
	for ; line > max(1, here-maxLinesBack); line-- {
		text := strings.TrimSpace(file.Text[file.Line(line).Start:min(file.Line(line).End, offset)])
		if notation == sketch.Script && (strings.HasPrefix(text, "!") || strings.HasPrefix(text, "?")) {
			break
		}
		if words := strings.Fields(text); len(words) > 0 && (windowHeadings[notation][words[0]] || notation.Declares(words[0]) && (len(words) == 1 || words[1][0] != ':')) {
			break
		}
	}
	return file.Line(line).Start
}
