package format

import "umlls/lang/scan"

var (
	alfOperands = scan.Words("this super null true false any")
	// alfOperators are those that a sheet borrows from OCL, and that are not reserved.
	alfOperators = scan.Words("and xor implies")
	// alfUnended holds the first words of the lines that need no `;`.
	alfUnended    = scan.Words("@ context import")
	alfValueHeads = scan.Words("= += -= *= /= %= &= |= ^= <<= return new")
	templateWords = scan.Words(":: . , => specializes any")
)

func arrangeAlf(k *walker) {
	// templates counts the open `<` of template arguments.
	templates := 0
	for w := range k.each() {
		f, last := k.top(), k.near(-1)
		if f.item != nil && alfUnended[f.item.first.Value] && w.leads && last.operand &&
			(w.Type != scan.Sign || w.Value == "@") && !f.item.broken {
			k.separate()
		}
		switch {
		case k.isName(w):
			k.place(w)
			w.operand = true
		case w.Value == "{":
			k.alfBrace(w)
		case w.Value == "}" && f.kind == padded:
			k.punctuation(w)
			k.separate()
			w.operand = false
		case (w.Value == "case" || w.Value == "default") && f.kind == padded:
			f.inner = f.base + 2
			k.clause(w, f.base+1)
		case w.Value == "<" && last.Type == scan.Ident && (templates > 0 || k.atTemplate()):
			k.place(w)
			templates, w.before, w.after = templates+1, tight, tight
		case w.Value == ">" && templates > 0:
			k.place(w)
			templates, w.before, w.operand = templates-1, tight, true
		case k.punctuation(w):
			if w.Value == "(" && last.Type == scan.Ident && k.near(-2).Type == scan.Ident && k.near(-3).Value == "->" {
				w.before = spaced
			}
		default:
			k.place(w)
			k.alfWord(w)
		}
	}
}

// alfBrace opens a block, or the members of a sequence.
func (k *walker) alfBrace(w *word) {
	if f := k.top(); f.kind != expressions && (f.item == nil || !f.item.valued) {
		k.braces(w)
	} else {
		k.punctuation(w)
		if k.near(-1).operand {
			w.before = asWritten
		}
	}
}

// atTemplate tells the `<` of `Set<Bee>` from that of a comparison.
func (k *walker) atTemplate() bool {
	for open, i := 1, 1; i < scan.MaxNesting; i++ {
		switch next := k.near(i); {
		case next.Value == "<":
			open++
		case next.Value == ">":
			open--
			if open == 0 {
				return true
			}
		case next.Type != scan.Ident && !templateWords[next.Value] || alfOperators[next.Value]:
			return false
		}
	}
	return false
}

func (k *walker) alfWord(w *word) {
	it, last := k.top().item, k.near(-1)
	it.valued = it.valued || alfValueHeads[w.Value]
	switch w.Value {
	case "*":
		w.operand = !last.operand
	case "++", "--":
		w.operand = last.operand && !w.leads
		if w.operand {
			w.before = tight
		} else {
			w.after = tight
		}
	case "+", "-":
		if !last.operand {
			w.after = tight
		}
	case "!", "~", "$", "@":
		w.after = tight
	case "?":
		it.questions++
	case ":":
		if it.questions > 0 {
			it.questions--
		} else {
			w.before = tight
			if it.heading {
				k.separate()
			}
		}
	case "|":
		if k.top().closer == ")" {
			k.separate()
		}
	case "not":
		w.after = asWritten
	default:
		w.operand = alfOperands[w.Value] || w.Type != scan.Keyword && w.Type != scan.Sign && (!alfOperators[w.Value] || !last.operand)
		if w.operand && last.Value == ")" {
			// Authors differ on the space after a cast.
			w.before = asWritten
		}
	}
}
