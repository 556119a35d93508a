package format

import (
	"slices"

	"umlls/lang/scan"
)

var (
	useSections = scan.Words("attributes operations constraints statemachines between states transitions")
	// useModifiers go on with a member, though they are not reserved.
	useModifiers = scan.Words("role qualifier union")
	useValues    = scan.Words("init derive derived")
)

// USE is the layout of a model, given a function that finds where its declarations start.
func USE(declarationStarts func(text string) []int) Layout {
	return func(k *walker) { arrangeUSE(k, declarationStarts(k.file.Text)) }
}

func arrangeUSE(k *walker, starts []int) {
	k.setAnnotationsAside()
	for w := range k.each() {
		if _, declares := slices.BinarySearch(starts, w.Pos.Offset); declares || k.at == 0 {
			k.restart()
			k.declaration(w)
		} else if k.isName(w) || !k.useKeyword(w) && !k.useSign(w) {
			k.findMember(w)
			k.expression(w)
		}
	}
}

// setAnnotationsAside takes out each `@Name(key = "value")`, which can stand before anything.
func (k *walker) setAnnotationsAside() {
	var kept []*word
	within := false
	for w := range k.each() {
		opens := w.Value == "@" && k.near(1).Type == scan.Ident && k.near(2).Value == "("
		w.aside = within || opens
		if !w.aside {
			kept = append(kept, w)
		} else if within {
			w.before = asWritten
		}
		within = w.aside && w.Value != ")"
	}
	k.words = kept
}

func (k *walker) declaration(w *word) {
	switch w.Value {
	case "context":
		k.context(w)
	case "model", "enum", "import", "constraints":
		k.place(w)
	default:
		k.context(w)
		k.top().closer = "end"
	}
}

func (k *walker) useKeyword(w *word) bool {
	f, last := k.top(), k.near(-1)
	// A context has no `end`, and only a class or a context holds members.
	inClass := len(k.frames) == 2 && f.closer == "end"
	switch {
	case w.Type != scan.Keyword || last.Value == "@":
		return false
	case w.Value == "constraints" && f.closer == "":
		k.restart()
		k.place(w)
	case w.Value == "between" && !inClass:
		return false
	case useSections[w.Value]:
		k.divide(w)
	case w.Value == "existential", w.Value == "inv" && last.Value != "existential":
		k.clause(w, f.inner)
	case (w.Value == "pre" || w.Value == "post") && inClass:
		k.clause(w, f.inner+1)
	case w.Value == "pre" || w.Value == "post":
		k.clause(w, f.inner)
	case w.Value == "psm":
		k.separate()
		k.context(w)
		k.top().closer = "end"
	case w.Value == "begin", w.Value == "for", w.Value == "while":
		if inClass && w.leads {
			k.separateAt(f.inner + 1)
		}
		k.place(w)
		k.openBlock(w, "end", block)
	case w.Value == "do":
		k.divide(w)
	case w.Value == "end":
		k.close(w)
	default:
		return false
	}
	return true
}

// useSign handles the signs that are spaced differently outside expressions.
func (k *walker) useSign(w *word) bool {
	f, last := k.top(), k.near(-1)
	inMachine := f.opener != nil && f.opener.Value == "psm"
	switch {
	case w.Value == "->" && inMachine:
		k.place(w)
	case w.Value == "{" && inMachine:
		k.braces(w)
	case w.Value == "[" && (inMachine || f.kind == padded), w.Value == "{" && k.atRoot(), w.Value == "(" && last.Value == "qualifier":
		k.punctuation(w)
		w.before = spaced
	default:
		return false
	}
	return true
}

// findMember looks at a name after a whole operand, since nothing stands between two members.
func (k *walker) findMember(w *word) {
	f, last := k.top(), k.near(-1)
	if w.Type != scan.Ident || f.kind != block || f.item == nil || !last.operand && last.Value != "ordered" {
		return
	}
	switch colon := k.near(1).Value == ":"; {
	case useValues[w.Value]:
		f.item.heading = colon
	case w.leads && (colon || !useModifiers[w.Value]) && last.Value != "role":
		k.separate()
	}
}
