package format

import "umlls/lang/scan"

var ruleParts = scan.Words("match forbid delete create set")

func arrangeRules(k *walker) {
	for w := range k.each() {
		f, last := k.top(), k.near(-1)
		inRule := len(k.frames) == 2 && f.kind == padded
		switch {
		case w.Value == "{" && (k.atRoot() || inRule && ruleParts[last.Value]):
			k.braces(w)
		case w.Value == "where" && inRule && last.Value != ".":
			k.separate()
			k.place(w)
		default:
			if f.kind != expressions && w.leads && last.operand && w.Type == scan.Ident && !oclOperators[w.Value] {
				k.separate()
			}
			k.expression(w)
		}
	}
}

func arrangePartials(k *walker) {
	for w := range k.each() {
		f, last := k.top(), k.near(-1)
		if f.kind != expressions && w.leads && last.operand && (w.Type == scan.Ident || w.Value == "[") {
			k.separate()
		}
		switch {
		case w.Value == "{":
			k.braces(w)
		case w.Value == "[":
			k.punctuation(w)
			w.before = spaced
		case w.Value == "," && k.near(2).Value == "=":
			k.punctuation(w)
			k.separate()
		case w.Value != "->" && k.punctuation(w):
		default:
			k.place(w)
			w.operand = w.Type != scan.Sign
			if f.closer == "]" && last != f.opener {
				w.before = asWritten
			} else if w.Value == "-" || w.Value == "#" {
				w.after = tight
			}
		}
	}
}
