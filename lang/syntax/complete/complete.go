// Package complete is what the front ends share to say what can be written at a cursor. It puts a placeholder
// there and closes what is open, so that a notation's own parser and checker can read the one declaration around it.
// It must not know any notation, work out a type, or change the model, which other goroutines read.
package complete

import (
	"slices"
	"strings"
	"unicode/utf8"

	"umlls/lang/core/model"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/sketch"
)

// Completer is a notation's part in completion. Its lists of words are separated by blanks.
type Completer struct {
	Sketch *sketch.Notation
	// Starts tells, by its words, a line that starts a declaration or command. Without it the file is one declaration.
	Starts func(words []string) bool
	// Embedded, for code that stands within another notation, gives the declaration up to an offset. It reports false outside code.
	Embedded func(file *source.File, offset int) (string, bool)
	// Check reads the declaration at the cursor with Parse, and checks it with the cursor's Report.
	Check func(*Cursor)
	// After holds the places that the word before them decides. "" stands for the start of the file.
	After map[string]func(*Cursor) []source.Suggestion
	// Namers are followed by a name that the modeller makes up. So are Leaders, unless the checker looks a name up there.
	Namers, Leaders string
	// Operands can start an expression or a statement, and Keywords are offered where the checker looks for no name.
	Operands, Keywords string
	// Quote, if set, writes a name with the quotes that it needs.
	Quote func(source.Suggestion) string
}

// Context is what the last check knows of a file, whose text may have changed since.
type Context struct {
	Model   *model.Model
	Dialect model.Dialect
	// Globals is set in a script. Unchecked is the changed lines that lead up to the cursor there, whose names it lacks.
	Globals   Globals
	Unchecked source.Span
	// Syntax is what the front end of the file's subject has kept for its own use.
	Syntax any
}

// Globals is the variables and objects that a script has made.
type Globals interface {
	Lookup(name string, objectOnly bool) (model.Type, source.Symbol)
	Names() []string
}

// Cursor is a place in the present text of a file.
type Cursor struct {
	Context
	// Word is the name at the place, which may be empty, and Before the declaration up to it.
	Word   source.Span
	Before *sketch.Text
	Report *source.Report
	// Callee says that the place is only asked about for the name of a call.
	Callee bool

	completer *Completer
	// outside says that the place is in the text around embedded code.
	outside bool
}

// At makes a cursor.
func (n *Completer) At(file *source.File, offset int, known Context) *Cursor {
	if known.Model == nil {
		known.Model = model.New("", source.Span{})
	}
	word := WordAt(file, offset)
	c := &Cursor{Context: known, Word: word, Report: &source.Report{Probe: &source.Probe{}}, completer: n}
	end := word.Start
	if n.Embedded != nil {
		text, inside := n.Embedded(file, end)
		file, end, c.outside = source.NewFile(file.Path, text), len(text), !inside
	}
	c.Before = n.Sketch.Read(file.Span(n.start(file, end), end))
	return c
}

// WordAt is the name or number that an offset touches.
func WordAt(file *source.File, offset int) source.Span {
	inWord := func(r rune) bool { return r != utf8.RuneError && scan.IsName("x"+string(r)) }
	start := len(strings.TrimRightFunc(file.Text[:offset], inWord))
	return file.Span(start, len(file.Text)-len(strings.TrimLeftFunc(file.Text[offset:], inWord)))
}

// maxLines bounds the text that is read on each side of a cursor.
const maxLines = 5000

func (n *Completer) start(file *source.File, offset int) int {
	if n.Starts == nil {
		return 0
	}
	here := file.LineAt(offset)
	line := here
	for line > max(1, here-maxLines) && !n.startsAt(file.Line(line), offset) {
		line--
	}
	return file.Line(line).Start
}

func (n *Completer) startsAt(line source.Span, limit int) bool {
	words := strings.Fields(line.File.Text[line.Start:min(line.End, limit)])
	return len(words) > 0 && n.Starts(words)
}

// StartsWith makes a Starts from the words that start a declaration.
func StartsWith(headings string) func([]string) bool {
	known := scan.Words(headings)
	return func(words []string) bool { return known[words[0]] }
}

// Rest is the text from the word at the cursor to the next declaration.
func (c *Cursor) Rest() string {
	file := c.Word.File
	line := file.LineAt(c.Word.End)
	last := min(file.LineCount(), line+maxLines)
	for line < last && !c.completer.startsAt(file.Line(line+1), len(file.Text)) {
		line++
	}
	return file.Text[c.Word.End:max(c.Word.End, file.Line(line).End)]
}

// Last is the nth word or sign before the cursor, counted from 1.
func (c *Cursor) Last(n int) string { return c.Before.Word(len(c.Before.Tokens) - n) }

// OnNewLine reports whether the word at the cursor is the first of its line.
func (c *Cursor) OnNewLine() bool {
	return strings.ContainsAny(c.Before.Gap(len(c.Before.Tokens)).Text(), "\r\n")
}

// Answer gives the suggestions for a place that needs no checker.
func (c *Cursor) Answer(list []source.Suggestion) {
	c.Report.Probe.Met = true
	c.Report.Probe.Suggestions = list
}

// inCode is false in a comment, a string and a number.
func (c *Cursor) inCode() bool {
	text, last := c.Before, len(c.Before.Tokens)-1
	opensString := last >= 0 && text.Tokens[last].Type == scan.Bad && text.Span(last).End == text.At.End
	afterPoint := last > 0 && text.Word(last) == "." && text.Tokens[last-1].Type == scan.Int
	isNumber := c.Word.Text() != "" && !scan.IsName(c.Word.Text())
	return !c.outside && !text.EndsInComment() && !opensString && !afterPoint && !isNumber
}

// Suggestions lists all that fits at the cursor, the most likely first. A name may be there more than once.
func (c *Cursor) Suggestions() []source.Suggestion {
	n, count := c.completer, len(c.Before.Tokens)
	if !c.inCode() {
		return nil
	}
	if !c.Before.IsFeature(count - 1) {
		if list := n.After[c.Last(1)]; list != nil {
			return list(c)
		}
		if c.isPlainlyNew() {
			return nil
		}
	}
	n.Check(c)
	switch probe := c.Report.Probe; {
	case probe.Operand:
		return slices.Concat(probe.Suggestions, Keywords(n.Operands))
	case probe.Met || c.Before.IsFeature(count) || c.followsLeader():
		return probe.Suggestions
	}
	return Keywords(n.Keywords)
}

// maxMends bounds how often a text is parsed for one cursor.
const maxMends = 40

// Parse reads a text that ends at the cursor, with the placeholder after it. If some rest makes that whole, it is kept.
// Else the parser's own fixes are applied, which at the end of such a text add whatever is missing.
func Parse[Tree any](c *Cursor, before, rest string, parse func(*source.File, *source.Report) Tree) Tree {
	var tree Tree
	read := func(text string) []source.Diagnostic {
		file, report := source.NewFile(c.Word.File.Path, text), &source.Report{}
		start := max(0, strings.LastIndex(text, source.Placeholder))
		c.Report.Probe.At = file.Span(start, min(len(text), start+len(source.Placeholder)))
		tree = parse(file, report)
		return slices.DeleteFunc(report.Diagnostics, func(d source.Diagnostic) bool { return d.Code != source.Syntax })
	}
	text := before + source.Placeholder
	if rest != "" && len(read(text+rest)) == 0 {
		return tree
	}
	for range maxMends {
		errors := read(text)
		i := slices.IndexFunc(errors, func(d source.Diagnostic) bool { return len(d.Fixes) > 0 })
		if i < 0 {
			break
		}
		edit := errors[i].Fixes[0].Edits[0]
		text = text[:edit.Span.Start] + edit.Text + text[edit.Span.End:]
	}
	return tree
}
