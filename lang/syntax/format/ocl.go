package format

import "umlls/lang/scan"

var (
	// oclOperands are the reserved words with which an operand can end, or which take brackets as a name does.
	oclOperands = scan.Words("true false null invalid Undefined oclUndefined oclEmpty Set Bag Sequence OrderedSet Collection Tuple")
	// oclOperators are the operators that not every dialect reserves.
	oclOperators = scan.Words("div with")
)

// expression handles a word of OCL.
func (k *walker) expression(w *word) {
	f, last := k.top(), k.near(-1)
	inIf := f.opener != nil && f.opener.Value == "if"
	switch {
	case k.punctuation(w):
	case k.isName(w), w.Value == "pre" && last.Value == "@":
		k.place(w)
		w.operand = true
	case w.Value == "if":
		k.place(w)
		opened := k.open(w, "endif", expressions)
		if !w.leads && last.Value != "else" {
			opened.base, opened.inner, opened.next = opened.base+1, opened.inner+1, opened.next+1
		}
	case inIf && (w.Value == "then" || w.Value == "else" || w.Value == "elseif" && last.operand):
		k.divide(w)
	case w.Value == "endif":
		k.close(w)
	case w.Value == "let":
		k.place(w)
		opened := k.open(w, "in", expressions)
		if !w.leads && last.Value == "in" {
			opened.base = f.next
		} else if !w.leads {
			opened.base++
		}
	case w.Value == "in" && f.closer == "in":
		base := k.close(w).base
		k.separateAt(base)
		w.role = role{}
	case w.Type == scan.Sign:
		k.place(w)
		k.oclSign(w)
	default:
		k.place(w)
		w.operand = oclOperands[w.Value] || w.Type != scan.Keyword && (!oclOperators[w.Value] || !last.operand)
	}
}

func (k *walker) oclSign(w *word) {
	f, last := k.top(), k.near(-1)
	switch w.Value {
	case "*":
		w.operand = !last.operand
	case "?":
		w.operand = true
	case "+", "-":
		if last.Value == "<" && w.glued {
			// This is the `<-` of a map, or else less than a negative number.
			last.before, w.after = asWritten, asWritten
		} else if !last.operand {
			w.after = tight
		}
	case "@", "^":
		w.after = tight
		if last.operand {
			w.before = tight
		}
	case "#":
		w.after = tight
	case "|":
		switch f.closer {
		case "]":
			w.before, w.after = tight, tight
		case ")":
			k.separate()
		}
	case ":":
		if f.item.heading {
			w.before, f.item.heading = tight, false
		}
	}
}

// clause starts an item such as `inv name:`, at some indentation.
func (k *walker) clause(w *word, indent int) {
	k.separateAt(indent)
	k.place(w)
	k.top().item.heading = true
}

// context starts the heading of a list of clauses.
func (k *walker) context(w *word) {
	k.place(w)
	k.open(w, "", block).item = &item{first: w, indent: k.line}
}

var (
	documentLines   = scan.Words("import include library package endpackage")
	documentClauses = scan.Words("inv pre post body derive init def static")
)

func arrangeDocument(k *walker) {
	for w := range k.each() {
		switch starts := w.Type == scan.Keyword; {
		case starts && w.Value == "context":
			k.restart()
			k.context(w)
		case starts && documentLines[w.Value]:
			k.restart()
			k.place(w)
		case starts && documentClauses[w.Value] && k.near(-1).Value != "static":
			k.clause(w, k.top().inner)
		default:
			k.expression(w)
		}
	}
}
