package rules

import (
	"slices"
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/graph"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/notation/ocl/write"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// writer gathers the edits of one change, and the phrases of its title.
type writer struct {
	source.Piece
	rule    *ruleSyntax
	edits   []source.Edit
	phrases []string
}

// Write gives the fix that changes the rule at an index. It fails if OCL cannot say an expression.
func (f *File) Write(index int, change graph.Change, dialect model.Dialect) (source.Fix, error) {
	w := &writer{Piece: source.Piece{File: f.Source}, rule: f.rules[index]}
	var updates []string
	for _, u := range change.Set {
		value, err := write.Expr(u.Value, dialect, write.Loosest)
		if err != nil {
			return source.Fix{}, err
		}
		updates = append(updates, u.Object.Name+"."+u.Attribute.Name+" := "+value)
	}
	if change.DPO {
		w.insert(w.rule.whole.Start, "dpo ")
		w.phrases = append(w.phrases, "mark the rule `dpo`, so that it deletes no link that it has not matched")
	}
	if change.Unmatch != nil {
		w.remove(change.Unmatch.At)
		w.phrases = append(w.phrases, "remove `"+change.Unmatch.At.Excerpt(60)+"` from the match")
	}
	if change.Allow.Known() {
		w.remove(change.Allow)
		w.phrases = append(w.phrases, "remove `"+change.Allow.Excerpt(60)+"`")
	}
	w.extend("match", itemsOf(change.Match))
	if change.Where != nil {
		if err := w.require(change.Where, dialect); err != nil {
			return source.Fix{}, err
		}
	}
	w.extend("forbid", itemsOf(change.Forbid))
	w.extend("delete", itemsOf(change.Delete))
	w.extend("create", itemsOf(change.Create))
	w.extend("set", updates)
	return source.Fix{Title: source.Capital(source.List(w.phrases, "and", 4)), Edits: w.edits}, nil
}

// Names gives the words in the rule at an index, and those that no object should be named.
func (f *File) Names(index int) repair.Names {
	names, whole := repair.NamesIn(nil), f.rules[index].whole
	for _, word := range slices.Concat(partWords, []string{"rule", "dpo"},
		strings.FieldsFunc(f.Source.Text[whole.Start:whole.End], func(r rune) bool { return !scan.IsName("a" + string(r)) })) {
		names[word] = true
	}
	return names
}

func itemsOf(p graph.Pattern) []string {
	var items []string
	for _, object := range p.Objects {
		items = append(items, object.Variable.Signature())
	}
	for _, link := range p.Links {
		items = append(items, link.String())
	}
	return items
}

func (w *writer) insert(offset int, text string) {
	if last := len(w.edits) - 1; last >= 0 && w.edits[last].Span.End == offset {
		w.edits[last].Text += text
	} else {
		w.edits = append(w.edits, repair.Insertion(w.File, offset, text))
	}
}

func (w *writer) last(word string) *part {
	for _, p := range slices.Backward(w.rule.parts) {
		if p.word == word {
			return p
		}
	}
	return nil
}

// extend adds items to a block, the way its last one is laid out.
func (w *writer) extend(word string, items []string) {
	if len(items) == 0 {
		return
	}
	text := strings.Join(items, "; ")
	w.phrases = append(w.phrases, word+" `"+text+"`")
	switch block := w.last(word); {
	case block == nil || word == "forbid":
		w.addPart(word, "{ "+text+" }")
	case len(block.items) == 0:
		w.insert(block.whole.End-1, text+" ")
	default:
		last := w.Span(block.items[len(block.items)-1].at)
		layout, line := repair.LayoutAt(last), w.File.Line(w.File.LineAt(last.End))
		if layout.Inline || block.whole.End <= line.End {
			w.insert(last.End, "; "+text)
		} else {
			w.insert(line.End, layout.Break(0)+strings.Join(items, layout.Break(0)))
		}
	}
}

// addPart puts a part after those that come before it, with its text in the same column as its neighbour's.
func (w *writer) addPart(word, text string) {
	neighbour, after := w.rule.parts[0], false
	for _, p := range w.rule.parts {
		if slices.Index(partWords, p.word) <= slices.Index(partWords, word) {
			neighbour, after = p, true
		}
	}
	at := w.Span(neighbour.whole)
	column := len(at.Text()) - len(strings.TrimLeft(at.Text()[len(neighbour.word):], " "))
	aligned := slices.ContainsFunc(w.rule.parts, func(p *part) bool { return strings.HasPrefix(w.Span(p.whole).Text(), p.word+"  ") })
	if !aligned {
		column = 0
	}
	text = word + strings.Repeat(" ", max(1, column-len(word))) + text
	layout := repair.LayoutAt(at)
	if !after {
		w.insert(at.Start, text+layout.Break(0))
	} else if layout.Inline {
		w.insert(at.End, " "+text)
	} else {
		w.insert(repair.PastComment(w.File, at.End, "--"), layout.Break(0)+text)
	}
}

func (w *writer) require(condition expr.Expr, dialect model.Dialect) error {
	where, level := w.last("where"), write.And
	if where == nil {
		level = write.Loosest
	}
	text, err := write.Expr(condition, dialect, level)
	w.phrases = append(w.phrases, "apply the rule only where `"+source.Shorten(text, 100)+"`")
	if where == nil {
		w.addPart("where", text)
		return err
	}
	if slices.ContainsFunc(where.value, func(t scan.Token) bool { return looseWords[t.Value] }) {
		w.insert(where.value[0].Pos.Offset, "(")
		w.insert(where.whole.End, ")")
	}
	w.insert(where.whole.End, " and "+text)
	return err
}

// looseWords bind less tightly than `and`.
var looseWords = scan.Words("or xor implies let")

// remove takes out an item or a part with one separator, and its line if nothing else is on it.
func (w *writer) remove(at source.Span) {
	first, last := w.File.Line(w.File.LineAt(at.Start)), w.File.LineAt(at.End)
	before := strings.TrimRight(w.File.Text[first.Start:at.Start], " \t")
	after := strings.TrimLeft(w.File.Text[at.End:w.File.Line(last).End], " \t")
	switch rest := strings.TrimLeft(strings.TrimPrefix(after, ";"), " \t"); {
	case before == "" && rest == "" && last < w.File.LineCount():
		at = w.File.Span(first.Start, w.File.Line(last+1).Start)
	case strings.HasSuffix(before, ";"):
		at.Start = first.Start + len(before) - 1
	default:
		at.End = w.File.Line(last).End - len(rest)
	}
	w.edits = append(w.edits, source.Edit{Span: at})
}
