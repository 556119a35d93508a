package sketch

import (
	"slices"
	"sort"
	"strings"

	"umlls/lang/scan"
	"umlls/lang/source"
)

// Text is the tokens of a part of a file, with its blocks paired.
type Text struct {
	*Notation
	At source.Span
	// Tokens hold their offsets in the file.
	Tokens []scan.Token
	// partner is, for a token that opens or closes a block, the index of the other one, and else -1.
	partner []int
}

// Read scans a span. It gives nil for a file that is not in a text notation.
func (n *Notation) Read(at source.Span) *Text {
	if n == nil {
		return nil
	}
	t := &Text{Notation: n, At: at}
	scanner := t.Lexicon.Scan(at.Text())
	for token := scanner.Token(); !token.EOF(); token = scanner.Token() {
		token.Pos.Offset += at.Start
		t.Tokens = append(t.Tokens, token)
	}
	t.pair()
	return t
}

var brackets = map[string][]string{"(": {")"}, "[": {"]"}, "{": {"}"}}

// pair gives up the blocks that are still open when one around them closes, so a missing bracket spoils little.
func (t *Text) pair() {
	t.partner = slices.Repeat([]int{-1}, len(t.Tokens))
	type block struct {
		opener  int
		closers []string
	}
	var open []block
	for i, token := range t.Tokens {
		word := token.Value
		switch {
		case token.Type == scan.Ident && t.IsFeature(i):
		case t.Classifiers[word] && t.StartsDeclaration(i):
			open = append(open[:0], block{i, []string{"end"}})
		case brackets[word] != nil:
			open = append(open, block{i, brackets[word]})
		case t.Closers[word] != nil:
			open = append(open, block{i, t.Closers[word]})
		case strings.HasPrefix(word, "end") || word == ")" || word == "]" || word == "}":
			for depth := len(open) - 1; depth >= max(0, len(open)-scan.MaxNesting); depth-- {
				opener := open[depth].opener
				if slices.Contains(open[depth].closers, word) {
					t.partner[i], t.partner[opener], open = opener, i, open[:depth]
					break
				}
			}
		}
	}
}

// Word is the text of a token, or "" if there is none of that index.
func (t *Text) Word(i int) string {
	if i < 0 || i >= len(t.Tokens) {
		return ""
	}
	return t.Tokens[i].Value
}

// IsName reports whether there is a word at an index.
func (t *Text) IsName(i int) bool { return t.Word(i) != "" && t.Tokens[i].Type == scan.Ident }

// IsFeature reports whether a word follows a dot, an arrow or `::`, and so is no keyword.
func (t *Text) IsFeature(i int) bool {
	before := t.Word(i - 1)
	return before == "." || before == "->" || before == "::" || before == "?." || before == "?->"
}

// StartsLine reports whether a token is the first on its line.
func (t *Text) StartsLine(i int) bool { return i == 0 || t.Tokens[i].Pos.Line > t.Tokens[i-1].Pos.Line }

// StartsDeclaration reports whether a word stands where a declaration can start, with a name after it.
func (t *Text) StartsDeclaration(i int) bool {
	return t.IsName(i+1) && !t.StartsLine(i+1) && (t.StartsLine(i) || t.Word(i-1) == "abstract" || t.Word(i-1) == "end")
}

// Span is where a token is.
func (t *Text) Span(i int) source.Span {
	at := scan.RangeOf(t.Tokens[i])
	return t.At.File.Span(at.Start, at.End)
}

// Index finds the first token that ends after an offset.
func (t *Text) Index(offset int) int {
	return sort.Search(len(t.Tokens), func(i int) bool { return t.Span(i).End > offset })
}

// Partner is the other end of the block that a token opens or closes, or -1.
func (t *Text) Partner(i int) int { return t.partner[i] }

// Gap is the blanks and comments before a token or, past the last one, before the end.
func (t *Text) Gap(i int) source.Span {
	gap := t.At
	if i > 0 {
		gap.Start = t.Span(i - 1).End
	}
	if i < len(t.Tokens) {
		gap.End = t.Span(i).Start
	}
	return gap
}
