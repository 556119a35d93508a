package format

import (
	"iter"

	"umlls/lang/scan"
	"umlls/lang/source"
)

// frame is an open bracket or block. It holds items: members, statements or expressions.
type frame struct {
	opener *word
	// closer is the word that ends it, if one does.
	closer string
	kind   frameKind
	// outer is the indentation of the line that opened it, base that of its closer, and inner that of its items.
	outer, base, inner int

	// item is the one under way, or nil if the next word starts one, at the indentation next.
	item *item
	next int
}

type frameKind uint8

const (
	// expressions are listed in brackets, or are the parts of an `if` or `let`.
	expressions frameKind = iota
	// block holds declarations or statements.
	block
	// padded is a block in braces, with spaces inside them.
	padded
)

type item struct {
	first *word
	// indent is that of the line on which it began, or its body did.
	indent int
	// flat says that it is an expression which began a line, so the operands of its `and` line up.
	flat bool
	// broken says that it has gone on to another line.
	broken bool
	// heading says that a `:` is to come which ends a heading such as `inv name:`.
	heading bool
	// valued says that an Alf statement or member has reached its value, and questions counts its open `?`.
	valued    bool
	questions int
}

// walker goes through the words that carry structure, and gives each its role and indentation.
type walker struct {
	file   *source.File
	words  []*word
	at     int
	frames []*frame
	// line is the indentation that the present line counts as.
	line    int
	refusal *source.Diagnostic
}

func newWalker(file *source.File, words []word) *walker {
	k := &walker{file: file, frames: []*frame{{kind: block}}}
	for i := range words {
		if w := &words[i]; !w.aside && !w.EOF() {
			k.words = append(k.words, w)
		}
	}
	return k
}

func (k *walker) each() iter.Seq[*word] {
	return func(yield func(*word) bool) {
		for k.at = 0; k.at < len(k.words) && k.refusal == nil && yield(k.words[k.at]); k.at++ {
			continue
		}
	}
}

// near is the word some places after the present one, or before it. Past the ends it is empty.
func (k *walker) near(places int) *word {
	if i := k.at + places; 0 <= i && i < len(k.words) {
		return k.words[i]
	}
	return &word{}
}

func (k *walker) top() *frame { return k.frames[len(k.frames)-1] }

func (k *walker) atRoot() bool { return len(k.frames) == 1 }

// maxIndent keeps the formatted text in proportion to the text.
const maxIndent = 60

// put gives a word an indentation, if it starts a line.
func (k *walker) put(w *word, indent int) {
	if w.leads {
		w.indent = min(indent, maxIndent)
		k.line = w.indent
	}
}

// separate makes the next word start an item.
func (k *walker) separate() { k.separateAt(k.top().inner) }

func (k *walker) separateAt(indent int) { k.top().item, k.top().next = nil, indent }

var (
	joiners = scan.Words("and or xor && ||")
	// A body follows each of these.
	heads = scan.Words("implies : :=")
)

// place makes a word a part of the item under way, or the start of one.
func (k *walker) place(w *word) {
	f, last := k.top(), k.near(-1)
	it := f.item
	w.free = it != nil || f.closer == ")" || f.closer == "]"
	if it == nil {
		k.put(w, f.next)
		f.item = &item{first: w, indent: k.line, flat: w.leads && (f.kind == expressions || last.Value == "in")}
		return
	}
	startsBody := heads[last.Value] || last.Value == "=" && !it.broken && !it.flat
	switch {
	case !w.leads:
		it.flat = it.flat && !heads[last.Value]
	case w.Value == "{" || it.flat && (joiners[w.Value] || joiners[last.Value]):
		k.put(w, it.indent)
	case startsBody:
		k.put(w, it.indent+1)
		it.indent, it.flat = k.line, true
	default:
		k.put(w, it.indent+1)
		it.flat = it.flat && w.Value != "implies"
	}
	it.broken = it.broken || w.leads
}

// open starts a frame whose closer lines up with the present line.
func (k *walker) open(w *word, closer string, kind frameKind) *frame {
	f := &frame{opener: w, closer: closer, kind: kind, outer: k.line, base: k.line, inner: k.line + 1, next: k.line + 1}
	k.frames = append(k.frames, f)
	if len(k.frames) > 4*scan.MaxNesting {
		k.refuse(scan.TooDeep(w.Token))
	}
	return f
}

// openBlock starts a frame that lines up with the item which it belongs to, however many lines that has taken.
func (k *walker) openBlock(w *word, closer string, kind frameKind) {
	k.line = k.top().item.indent
	k.open(w, closer, kind)
}

// divide places a word such as `else`, which lines up with its frame's closer.
func (k *walker) divide(w *word) {
	k.put(w, k.top().base)
	k.separate()
}

// close ends the innermost frame.
func (k *walker) close(w *word) *frame {
	f := k.top()
	if k.atRoot() {
		k.refuse(scan.Errorf(w.Token, "this `%s` closes nothing", w.Value))
		return f
	}
	// SOIL's `if` ends with `end`.
	if f.closer != w.Value && (f.closer != "endif" || w.Value != "end") {
		k.refuse(scan.Errorf(w.Token, "expected `%s`, but found `%s`", f.closer, w.Value))
	}
	k.frames, k.line = k.frames[:len(k.frames)-1], f.outer
	k.put(w, f.base)
	w.closer, w.operand = true, true
	w.opener = f.opener
	return f
}

// restart leaves the frames that need no closer, for a word that starts a declaration.
func (k *walker) restart() {
	if k.finish() == nil {
		k.frames = k.frames[:1]
		k.separate()
	}
}

// finish refuses a text in which a bracket is still open.
func (k *walker) finish() *source.Diagnostic {
	if f := k.top(); f.closer != "" {
		k.refuse(scan.Errorf(f.opener.Token, "this `%s` has no `%s`", f.opener.Value, f.closer))
	}
	return k.refusal
}

func (k *walker) refuse(err *scan.Error) {
	if k.refusal == nil {
		k.refusal = new(err.Diagnostic(source.Piece{File: k.file}))
	}
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

// punctuation handles the signs that all notations share, and reports whether a word is one.
func (k *walker) punctuation(w *word) bool {
	switch w.Value {
	case "(", "[", "{":
		k.place(w)
		if k.near(-1).operand && k.top().item.first != w {
			w.before = tight
		}
		w.after = tight
		k.open(w, closers[w.Value], expressions)
	case ")", "]", "}":
		if f := k.close(w); f.kind != padded || k.near(-1) == f.opener {
			w.before = tight
		}
	case ",", ";":
		k.place(w)
		w.before = tight
		if w.Value == ";" || k.top().kind == expressions {
			k.separate()
		}
	case ".", "->", "?.", "?->", "::", "..":
		k.place(w)
		w.before, w.after = tight, tight
	default:
		return false
	}
	return true
}

// braces opens a block in braces.
func (k *walker) braces(w *word) {
	k.place(w)
	k.openBlock(w, "}", padded)
}

// isName reports whether the present word follows a sign after which even a reserved word is a name.
func (k *walker) isName(w *word) bool {
	last := k.near(-1).Value
	return w.Type == scan.Keyword && !w.leads && (last == "." || last == "?." || last == "->" || last == "::")
}
