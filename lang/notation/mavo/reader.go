package mavo

import (
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// reader parses and lowers in one pass. A syntax error is a panic with a *scan.Error, which try catches.
// A scan.Reader would run on after the error, and so declare and report names that are not there.
type reader struct {
	*File
	tokens   *scan.Tokens
	report   *source.Report
	declared map[string]source.Span
}

// try reads something, and after a syntax error reports it and skips what is left.
func (r *reader) try(read func(), skip ...func()) {
	defer func() {
		caught := recover()
		if err, ours := caught.(*scan.Error); ours {
			r.report.Add(err.Diagnostic(source.Piece{File: r.Source}))
			for _, step := range skip {
				step()
			}
		} else if caught != nil {
			panic(caught)
		}
	}()
	read()
}

func (r *reader) fail(wanted ...string) { panic(scan.Expected(r.tokens, wanted...)) }

func (r *reader) span(token scan.Token) source.Span {
	return source.Piece{File: r.Source}.Span(scan.RangeOf(token))
}

func (r *reader) last() source.Span { return r.span(scan.Last(r.tokens)) }

func (r *reader) at(text string) bool { return r.tokens.Peek().Value == text }

func (r *reader) expect(text string) {
	if !scan.Accept(r.tokens, text) {
		r.fail("`" + text + "`")
	}
}

func (r *reader) name(what string) model.Named {
	if r.tokens.Peek().Type != scan.Ident {
		r.fail(what)
	}
	token := *r.tokens.Next()
	return model.Named{Name: unescaped(token.Value), At: r.span(token)}
}

func unescaped(word string) string {
	if len(word) > len("_''") && strings.HasPrefix(word, "_'") && strings.HasSuffix(word, "'") {
		return scan.Unquote(word[1:])
	}
	return word
}

// path reads a name that may be qualified.
func (r *reader) path(what string) model.Named {
	whole := r.name(what)
	for parts := 1; scan.Accept(r.tokens, "::"); parts++ {
		if parts == scan.MaxNesting {
			panic(scan.LongName(*r.tokens.Peek()))
		}
		next := r.name("a name")
		whole = model.Named{Name: whole.Name + "::" + next.Name, At: whole.At.To(next.At)}
	}
	return whole
}

// atDeclaration reports whether a declaration starts here. Its word is not reserved, so a name must follow it.
func (r *reader) atDeclaration() bool {
	return r.tokens.Peek().EOF() || (r.at("partial") || r.at("refine") || r.at("refinement")) && scan.Ahead(r.tokens, 1).Type == scan.Ident
}

func (r *reader) skipDeclaration() {
	for !r.atDeclaration() {
		r.tokens.Next()
	}
}

// block reads items in braces, each ended by `;` or a line end. An error in one leaves the others to be read.
func (r *reader) block(item func()) {
	r.expect("{")
	for items := 0; !scan.Accept(r.tokens, "}"); {
		if r.atDeclaration() {
			panic(scan.Missing(r.tokens, "`}`"))
		}
		if scan.Accept(r.tokens, ";") {
			continue
		}
		items++
		if items > scan.MaxMembers {
			panic(scan.TooMany(*r.tokens.Peek(), "this block", scan.MaxMembers, "items"))
		}
		start := *r.tokens
		r.try(func() {
			item()
			if !r.atItemEnd() {
				r.fail("`;`", "a new line")
			}
		}, func() { r.skipItem(start) })
	}
}

func (r *reader) atItemEnd() bool {
	return r.at(";") || r.at("}") || scan.StartsLine(r.tokens) || r.tokens.Peek().EOF()
}

func (r *reader) skipItem(start scan.Tokens) {
	*r.tokens = start
	for depth := 0; !r.atDeclaration(); {
		depth += map[string]int{"{": 1, "}": -1}[r.tokens.Next().Value]
		if depth <= 0 && r.atItemEnd() {
			return
		}
	}
}
