package repair

import (
	"cmp"
	"fmt"
	"strings"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/source"
)

const (
	// titleCode is how many characters of code a title quotes.
	titleCode = 90
	// wideLine is the length up to which a body on one line stays there.
	wideLine = 80
)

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
}

// Write gives the edits that make a repair, under a title that says what they do.
func (r *Repair) Write(syntax Syntax) (source.Fix, error) {
	if r.Precondition != nil {
		return syntax.Precondition(r.Operation, r.Precondition)
	}
	w := &writing{Repair: r, syntax: syntax, words: syntax.Words()}
	wraps := r.Guard != nil && r.Guard.Extends == nil
	depth := 0
	guarding := ""
	switch {
	case wraps && w.outgrowsItsLine():
		wraps = false
		guarding = w.unfoldGuard()
	case wraps:
		depth = 1
		guarding = w.openGuard()
	case r.Guard != nil:
		guarding = w.extendGuard()
	}
	if r.Anchor.Known() {
		w.addStatements(depth)
	}
	if wraps {
		w.closeGuard()
	}
	w.addParameters()
	if guarding != "" {
		w.deeds = append(w.deeds, guarding)
	}
	if w.err != nil {
		return source.Fix{}, w.err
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

func (w *writing) openGuard() string {
	around := w.Guard.Around
	condition := w.must(w.syntax.Expr(w.Guard.Condition))
	layout := LayoutAt(around)
	w.insert(around.File, around.Start, fmt.Sprintf(w.words.If, condition)+layout.Break(1))
	for line := around.File.LineAt(around.Start) + 1; line <= around.File.LineAt(around.End) && !layout.Inline; line++ {
		if at := around.File.Line(line); strings.TrimSpace(at.Text()) != "" {
			w.insert(at.File, at.Start, layout.Step)
		}
	}
	return "guard with " + Quote(condition)
}

// outgrowsItsLine reports whether the guard is for the whole of a body on one line, and would make that too long to read.
func (w *writing) outgrowsItsLine() bool {
	body, around := w.Operation.Body.At, w.Guard.Around
	if w.Anchor.Known() || body.File != around.File || strings.ContainsAny(body.Text(), "\r\n") {
		return false
	}
	before := body.File.Text[body.Start:around.Start]
	after := body.File.Text[around.End:body.End]
	if len(strings.Fields(before)) != 1 || strings.TrimLeft(after, "; \t") != w.words.End || strings.Count(before, "{") > 1 {
		return false
	}
	line := body.File.Line(body.File.LineAt(body.Start))
	return line.End-line.Start+len(w.words.If+w.words.End+w.must(w.syntax.Expr(w.Guard.Condition))) > wideLine
}

// unfoldGuard gives the guard, what it holds, and the end of the body a line each.
func (w *writing) unfoldGuard() string {
	body := w.Operation.Body.At
	around := w.Guard.Around
	condition := w.must(w.syntax.Expr(w.Guard.Condition))
	layout := LayoutAt(body)
	file := body.File
	layout.Inline = false
	opened := body.Start + len(strings.TrimSpace(file.Text[body.Start:around.Start]))
	w.edits = append(w.edits,
		source.Edit{Span: file.Span(opened, around.Start), Text: layout.Break(1) + fmt.Sprintf(w.words.If, condition) + layout.Break(2)},
		source.Edit{Span: file.Span(around.End, body.End-len(w.words.End)), Text: layout.Break(1) + w.words.End + layout.Break(0)})
	return "guard with " + Quote(condition)
}

func (w *writing) closeGuard() {
	around := w.Guard.Around
	layout := LayoutAt(around)
	end, separator := w.endOf(around, layout)
	w.insert(around.File, end, layout.Break(0)+w.words.End+separator)
}

// endOf is where what follows a statement goes: past its separator, which it also gives, and past a comment.
func (w *writing) endOf(statement source.Span, layout Layout) (end int, separator string) {
	end = statement.End
	rest := strings.TrimLeft(statement.File.Text[end:], " \t")
	if w.words.Separator != "" && strings.HasPrefix(rest, w.words.Separator) {
		separator = w.words.Separator
		end = len(statement.File.Text) - len(rest) + len(separator)
	}
	if layout.Inline {
		return end, separator
	}
	return PastComment(statement.File, end, w.words.Comments...), separator
}

func (w *writing) extendGuard() string {
	guard := w.Guard
	added := w.must(w.syntax.Conjunct(guard.Condition))
	if guard.Replaces != nil {
		w.edits = append(w.edits, source.Edit{Span: Balanced(guard.Replaces.Span()), Text: added})
		return "tighten the guard to " + Quote(added)
	}
	at := Balanced(guard.Extends.Span())
	if bindsLoosely(guard.Extends) {
		w.insert(at.File, at.Start, "(")
		w.insert(at.File, at.End, ")")
	}
	w.insert(at.File, at.End, " "+w.words.And+" "+added)
	return "add " + Quote(added) + " to the guard"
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

func (w *writing) addStatements(depth int) {
	anchor := w.Anchor
	layout := LayoutAt(w.Anchor)
	if depth > 0 && LayoutAt(w.Guard.Around).Inline {
		depth = 0
	}
	var added []string
	write := func(s action.Stmt) string {
		lines, err := w.syntax.Stmt(s)
		w.err = cmp.Or(w.err, err)
		added = append(added, Quote(strings.TrimSpace(Layout{Inline: true}.Lines(lines, 0))))
		return strings.TrimSpace(layout.Lines(lines, depth))
	}
	if w.Instead != nil {
		w.edits = append(w.edits, source.Edit{Span: anchor, Text: write(w.Instead)})
		w.deeds = append(w.deeds, "change to "+added[0])
		added = nil
	}
	for _, s := range w.Before {
		w.insert(anchor.File, anchor.Start, write(s)+w.words.Separator+layout.Break(depth))
	}
	end, separator := w.endOf(anchor, layout)
	for i, s := range w.After {
		if separator == "" && i == 0 {
			w.insert(anchor.File, anchor.End, w.words.Separator)
		}
		text := layout.Break(depth) + write(s)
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
