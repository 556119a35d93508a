package document

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"umlls/lang/notation"
	"umlls/lang/notation/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// Revise is the [notation.Reviser] of the documents. Its pieces are `context` lines, and all clauses but `def`.
func (a *Additions) Revise(edits *source.Revision) *notation.Change {
	i := slices.IndexFunc(a.history.documents, func(d *Document) bool { return d.Source == edits.Before })
	if i < 0 {
		return nil
	}
	d, r := a.history.documents[i], a.newRevision(edits)
	type sides struct{ old, now *excerpt }
	var all []sides
	for _, window := range edits.Windows(d.starts) {
		old, now := d.excerptOf(window.Old), d.excerptOf(window.New)
		if !markChanges(old, now) || !r.Revision.Align(window, old.unchanged(), now.unchanged()) {
			return nil
		}
		old.admit(&r.Before)
		now.admit(&r.After)
		all = append(all, sides{old, now})
	}
	// A document that imports nothing finds its model by the first line that starts with this word, be it in a comment.
	namesPackage := func(h source.Hunk) bool { return strings.Contains(h.Old.Text()+h.New.Text(), "package") }
	if !slices.ContainsFunc(d.scopes, isImport) && slices.ContainsFunc(r.Revision.Hunks, namesPackage) {
		return nil
	}
	for _, window := range all {
		before := d.scopesFor(window.old.at.Start)
		gone, oldIsRead := r.collect(&r.Before, window.old.reader(before))
		come, newIsRead := r.collect(&r.After, window.now.reader(before))
		if !oldIsRead || !newIsRead {
			return nil
		}
		r.replace(d.Source, window.old.changesFrom, gone, come)
	}
	return r.finish()
}

// ReviseEmbedded is the [notation.Reviser] of an XML file. Its pieces are the values that hold OCL.
func (a *Additions) ReviseEmbedded(doc *xmi.Document, edits *source.Revision) *notation.Change {
	r := a.newRevision(edits)
	values, ok := doc.Revise(edits, r.Revision)
	if !ok {
		return nil
	}
	for was, is := range values {
		if a.history.embedded[was] == nil || strings.TrimSpace(xmi.Value{At: is}.Embedded().Text) == "" {
			return nil
		}
	}
	revised := func(text *source.File) *source.File {
		if text == nil || !values[text.Host()].Known() {
			return text
		}
		return xmi.Value{At: values[text.Host()]}.Embedded()
	}
	done := map[*Embedded]bool{}
	for was := range values {
		for _, old := range a.history.embedded[was] {
			if done[old] {
				continue
			}
			done[old] = true
			now := *old
			now.Text, now.Message = revised(old.Text), revised(old.Message)
			if old.Fixed || atItem(tokensOf(old.Text)) || atItem(tokensOf(now.Text)) {
				return nil
			}
			gone, _ := r.collect(&r.Before, func(a *Additions) { a.embed(*old) })
			come, _ := r.collect(&r.After, func(a *Additions) { a.embed(now) })
			r.replace(old.Text, 0, gone, come)
		}
	}
	return r.finish()
}

// excerpt is one side of a window of a document.
type excerpt struct {
	at      source.Span
	items   []*item
	changed map[*item]bool
	// changesFrom is the end of the items that are the same as on the other side.
	changesFrom int
}

// windowScanner scans a part of a file as if nothing followed it, but a quote still sees the rest.
type windowScanner struct {
	scanner
	window source.Span
}

func (s *windowScanner) Next() (scan.Token, error) {
	token, err := s.scanner.Next()
	token.Pos.Offset += s.window.Start
	if token.Pos.Offset >= s.window.End {
		token = lexer.EOFToken(token.Pos)
	}
	return token, err
}

func (d *Document) excerptOf(window source.Span) *excerpt {
	s := &windowScanner{scanner{Scanner: ocl.Lexicon.Scan(window.File.Text[window.Start:])}, window}
	if window.Start > 0 {
		s.before.Pos.Line = -1
	}
	return &excerpt{at: window, items: readItems(scan.Collect(s)), changed: map[*item]bool{}, changesFrom: window.Start}
}

func (e *excerpt) spanOf(it *item) source.Span { return e.at.File.Span(it.first.Pos.Offset, it.end) }

func (e *excerpt) endsFile() bool { return e.at.End == len(e.at.File.Text) }

func isImport(it *item) bool { return it.Import != nil }

func isScope(it *item) bool { return isImport(it) || it.Package != nil || it.EndPackage }

// markChanges finds the items whose text or context differs. It fails if one is no self-contained piece.
func markChanges(old, now *excerpt) bool {
	same := func(a, b *item) bool { return a.broken == b.broken && old.spanOf(a).Text() == now.spanOf(b).Text() }
	first, last := 0, 0
	shorter := min(len(old.items), len(now.items))
	for first < shorter && same(old.items[first], now.items[first]) {
		old.changesFrom = old.items[first].end
		first++
	}
	for first+last < shorter && same(old.fromEnd(last), now.fromEnd(last)) {
		last++
	}
	rejoins := shorter > 0 && same(old.fromEnd(0), now.fromEnd(0)) && old.at.End-old.fromEnd(0).end == now.at.End-now.fromEnd(0).end
	if !rejoins && !old.endsFile() {
		return false
	}
	between := func(e *excerpt) []*item { return e.items[first : len(e.items)-last] }
	if slices.ContainsFunc(slices.Concat(between(old), between(now)), (*item).isLine) {
		for last > 0 && !old.fromEnd(last-1).isLine() {
			last--
		}
	}
	for _, side := range []*excerpt{old, now} {
		for _, it := range between(side) {
			if isScope(it) || it.Definition != nil {
				return false
			}
			side.changed[it] = true
		}
	}
	return true
}

func (e *excerpt) fromEnd(i int) *item { return e.items[len(e.items)-1-i] }

func (e *excerpt) unchanged() (spans []source.Span) {
	for _, it := range e.items {
		if !e.changed[it] {
			spans = append(spans, e.spanOf(it))
		}
	}
	return spans
}

// admit reports the syntax errors, which can speak of the next item too, and notes the names that changed items hide.
func (e *excerpt) admit(side *notation.Pieces) {
	side.Bodies = append(side.Bodies, bodiesOf(e.at.File, e.items)...)
	for _, it := range e.items {
		if it.broken && (it != e.fromEnd(0) || e.endsFile()) {
			side.Report.Add(it.err.Diagnostic(source.Piece{File: e.at.File}))
		}
		for _, name := range it.hidden {
			if e.changed[it] {
				side.Hidden[name] = true
			}
		}
	}
}

// scopesFor lists the imports, and the `package` lines before an offset.
func (d *Document) scopesFor(offset int) []*item {
	return slices.DeleteFunc(slices.Clone(d.scopes), func(it *item) bool { return !isImport(it) && it.end > offset })
}

// reader reads the changed clauses under their lines.
func (e *excerpt) reader(scopes []*item) func(*Additions) {
	d := &Document{Source: e.at.File, items: slices.Clone(scopes)}
	for _, it := range e.items {
		if e.changed[it] || it.isLine() {
			d.items = append(d.items, it)
		}
	}
	return func(a *Additions) { a.read(d, nil, false) }
}
