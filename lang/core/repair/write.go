package repair

import (
	"cmp"
	"slices"
	"strings"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/source"
)

// titleCode is how many characters of code a title quotes.
const titleCode = 90

// Quote puts code in a title.
func Quote(code string) string { return "`" + source.Shorten(code, titleCode) + "`" }

// writing is a repair on its way to edits.
type writing struct {
	*Repair
	syntax Syntax
	words  Words
	edits  []source.Edit
	// deeds are the parts of the title.
	deeds []string
	err   error
	// ending comes after all else that is added at its place.
	ending source.Edit
	// unfolded is set for a body on one line, whose statements now get a line each.
	unfolded *Layout
}

// Write gives the edits that make a repair, under a title that says what they do.
func (r *Repair) Write(syntax Syntax) (source.Fix, error) {
	w := &writing{Repair: r, syntax: syntax, words: syntax.Words()}
	w.unfold()
	if r.Refusal != nil {
		w.refuse()
	}
	if r.Anchor.Known() {
		refusing := w.deeds
		w.deeds = nil
		w.addStatements()
		w.addParameters()
		w.deeds = append(w.deeds, refusing...)
	}
	if r.Narrowing != nil {
		w.narrow()
	}
	if r.Precondition != nil {
		w.addPrecondition()
	}
	if w.err != nil {
		return source.Fix{}, w.err
	}
	if w.ending.Span.Known() {
		w.edits = append(w.edits, w.ending)
	}
	title := source.List(w.deeds, "and", len(w.deeds))
	return source.Fix{Title: source.Capital(title), Edits: merged(w.edits)}, nil
}

func (w *writing) must(text string, err error) string {
	w.err = cmp.Or(w.err, err)
	return text
}

func (w *writing) insert(file *source.File, offset int, text string) {
	w.edits = append(w.edits, Insertion(file, offset, text))
}

// statements lists the outermost statements of the body.
func (w *writing) statements() (spans []source.Span) {
	body := w.Operation.Body
	action.Walk(body.Stmt, func(s action.Stmt) {
		_, isBlock := s.(*action.Block)
		if at := s.Span(); !isBlock && at.File == body.At.File && at != body.At && (spans == nil || at.Start >= spans[len(spans)-1].End) {
			spans = append(spans, at)
		}
	})
	return spans
}

// unfold gives each statement a line of its own, if they are all on one and are to get company.
func (w *writing) unfold() {
	if w.Refusal == nil && !w.Anchor.Known() {
		return
	}
	body := w.Operation.Body.At
	if !body.Known() || strings.ContainsAny(body.Text(), "\r\n") || !strings.HasSuffix(body.Text(), w.words.End) {
		return
	}
	outer := LayoutAt(body)
	outer.Inline = false
	w.unfolded = new(outer)
	w.unfolded.Indent += outer.Step
	breakBefore := func(offset, depth int) {
		gap := body.File.Span(len(strings.TrimRight(body.File.Text[:offset], " \t")), offset)
		w.edits = append(w.edits, source.Edit{Span: gap, Text: outer.Break(depth)})
	}
	for _, at := range w.statements() {
		// A declared variable is a statement of its own, which starts at its name.
		before := strings.TrimRight(body.File.Text[:at.Start], " \t")
		if w.words.Declare != "" && strings.HasSuffix(before, w.words.Declare) {
			breakBefore(len(before)-len(w.words.Declare), 1)
		} else if !strings.HasSuffix(before, ",") {
			breakBefore(at.Start, 1)
		}
	}
	breakBefore(body.End-len(w.words.End), 0)
}

func (w *writing) layoutAt(statement source.Span) Layout {
	if w.unfolded != nil && slices.Contains(w.statements(), statement) {
		return *w.unfolded
	}
	return LayoutAt(statement)
}

// statement writes one for a place whose indentation is there already.
func (w *writing) statement(s action.Stmt, layout Layout) (text, inOneLine string) {
	lines, err := w.syntax.Stmt(s)
	w.err = cmp.Or(w.err, err)
	return strings.TrimSpace(layout.Lines(lines, 0)), strings.TrimSpace(Layout{Inline: true}.Lines(lines, 0))
}

func (w *writing) refuse() {
	r := w.Refusal
	layout := w.layoutAt(r.Before)
	text, _ := w.statement(&action.If{Condition: r.When, Then: &action.Return{Value: r.Result}}, layout)
	w.insert(r.Before.File, w.startOf(r.Before), text+layout.Break(0))
	deed := "refuse calls where " + Quote(w.must(w.syntax.Expr(r.When)))
	if r.Result == nil {
		w.deeds = append(w.deeds, deed)
		return
	}
	w.deeds = append(w.deeds, deed+", with the result "+Quote(w.must(w.syntax.Expr(r.Result))))
	if r.Declares == SameResult {
		return
	}
	edit, err := w.syntax.Result(w.Operation, r.Declares)
	w.err = cmp.Or(w.err, err)
	w.edits = append(w.edits, edit)
	if r.Declares == BooleanResult && w.err == nil {
		all := w.statements()
		last := all[len(all)-1]
		layout = w.layoutAt(last)
		text, _ = w.statement(&action.Return{Value: True}, layout)
		end, _ := w.endOf(last, layout)
		w.ending = Insertion(last.File, end, layout.Break(0)+text)
	}
}

// startOf is where a statement starts, with the comments above it.
func (w *writing) startOf(statement source.Span) int {
	file, start := statement.File, statement.Start
	for line := file.LineAt(start) - 1; line > 0 && !LayoutAt(statement).Inline; line-- {
		above := file.Line(line)
		text := strings.TrimLeft(above.Text(), " \t")
		if !slices.ContainsFunc(w.words.Comments, func(sign string) bool { return strings.HasPrefix(text, sign) }) {
			break
		}
		start = above.End - len(text)
	}
	return start
}

func (w *writing) addPrecondition() {
	edit, condition, err := w.syntax.Precondition(w.Operation, w.Precondition)
	w.err = cmp.Or(w.err, err)
	if err != nil {
		return
	}
	w.edits = append(w.edits, edit)
	deed := "refuse calls unless " + Quote(condition) + ", with a precondition"
	if body := w.Operation.Body; body != nil && edit.Span.File != body.At.File {
		deed += " in " + edit.Span.File.Name()
	}
	w.deeds = append(w.deeds, deed)
}

// endOf is where what follows a statement goes: past its separator, which it also gives, and past a comment.
func (w *writing) endOf(statement source.Span, layout Layout) (end int, separator string) {
	end = statement.End
	rest := strings.TrimLeft(statement.File.Text[end:], " \t")
	if w.words.Separator != "" && strings.HasPrefix(rest, w.words.Separator) {
		separator = w.words.Separator
		end = len(statement.File.Text) - len(rest) + len(separator)
	}
	if layout.Inline || w.unfolded != nil {
		return end, separator
	}
	return PastComment(statement.File, end, w.words.Comments...), separator
}

func (w *writing) narrow() {
	added := w.must(w.syntax.Conjunct(w.Narrowing.Condition))
	at := Balanced(w.Narrowing.Of.Span())
	if bindsLoosely(w.Narrowing.Of) {
		w.insert(at.File, at.Start, "(")
		w.insert(at.File, at.End, ")")
	}
	line, layout := at.File.Line(at.File.LineAt(at.End)), LayoutAt(at)
	layout.Inline = false
	text := " " + w.words.And + " " + added
	if width(line.Text()+text) > MaxWidth {
		text = " " + w.words.And + layout.Lines([]Line{{Text: added}}, 2)
	}
	w.insert(at.File, at.End, text)
	w.deeds = append(w.deeds, "refuse calls unless "+Quote(added)+", in the `if`")
}

// bindsLoosely reports whether an `and` after a condition could attach to only a part of it.
func bindsLoosely(condition expr.Expr) bool {
	switch e := condition.(type) {
	case *expr.Apply:
		return e.Op == expr.Or || e.Op == expr.Xor || e.Op == expr.Implies
	case *expr.If, *expr.Let:
		return true
	}
	return false
}

func (w *writing) addStatements() {
	anchor := w.Anchor
	layout := w.layoutAt(anchor)
	var added []string
	write := func(s action.Stmt) string {
		text, inOneLine := w.statement(s, layout)
		added = append(added, Quote(inOneLine))
		return text
	}
	if w.Instead != nil {
		w.edits = append(w.edits, source.Edit{Span: anchor, Text: write(w.Instead)})
		w.deeds = append(w.deeds, "change to "+added[0])
		added = nil
	}
	for _, s := range w.Before {
		w.insert(anchor.File, anchor.Start, write(s)+w.words.Separator+layout.Break(0))
	}
	end, separator := w.endOf(anchor, layout)
	for i, s := range w.After {
		if separator == "" && i == 0 {
			w.insert(anchor.File, anchor.End, w.words.Separator)
		}
		text := layout.Break(0) + write(s)
		if separator != "" || i < len(w.After)-1 {
			text += w.words.Separator
		}
		w.insert(anchor.File, end, text)
	}
	if len(added) > 0 {
		w.deeds = append(w.deeds, "add "+source.List(added, "and", 3))
	}
}

func (w *writing) addParameters() {
	if len(w.Parameters) == 0 {
		return
	}
	at := w.Operation.ParametersAt
	if !at.Known() {
		w.err = ErrNoSyntax
		return
	}
	text := ""
	names := make([]string, len(w.Parameters))
	for i, parameter := range w.Parameters {
		names[i] = Quote(parameter.Name)
		if i > 0 || len(w.Operation.Parameters) > 0 {
			text += ", "
		}
		text += w.must(w.syntax.Parameter(parameter))
	}
	w.insert(at.File, at.Start+len(strings.TrimRight(at.Text(), " \t\r\n")), text)
	noun := " with the parameter "
	if len(names) > 1 {
		noun = " with the parameters "
	}
	w.deeds[len(w.deeds)-1] += noun + source.List(names, "and", 3)
}
