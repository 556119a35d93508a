package scan

import (
	"slices"
	"strings"

	"umlls/lang/source"
)

// binders are the words that a name and a colon follow inside an operation.
var binders = Words("let declare for")

// MayHide reports whether the text of a member with a syntax error may have swallowed something else: a declaration
// that starts with one of some keywords, even a misspelt one, or an operation. It errs towards yes, which only withholds verdicts.
func (l *Lexicon) MayHide(text string, keywords []string) bool {
	s := l.Scan(text)
	before, token, next, after := s.Token(), s.Token(), s.Token(), s.Token()
	for ; !token.EOF(); before, token, next, after = token, next, after, s.Token() {
		startsLine := token.Pos.Line > before.Pos.Line
		switch token.Type {
		case Bad, String, Text:
			// An open quote or comment takes in what follows it.
			takesIn := func(keyword string) bool { return strings.Contains(token.Value, keyword) }
			if strings.Contains(token.Value, "\n") || slices.ContainsFunc(keywords, takesIn) {
				return true
			}
		case Ident, Keyword:
			if (before.Value == "." || before.Value == "@") && !startsLine {
				continue
			}
			hasLabel := next.Type == Ident && after.Value == ":" || startsLine && next.Value == ":"
			labels := token.Type == Ident && !binders[token.Value] && hasLabel
			declaresOperation := token.Type == Ident && startsLine && next.Value == "("
			meant, _ := source.Nearest(token.Value, keywords)
			misspelt := token.Type == Ident && startsLine && meant != "" && next.Type != Sign
			if labels || declaresOperation || misspelt || slices.Contains(keywords, token.Value) {
				return true
			}
		}
	}
	return false
}
