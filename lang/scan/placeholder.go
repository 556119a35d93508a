package scan

import (
	"slices"
	"strings"

	"umlls/lang/source"
)

// endsAfterPlaceholder reports whether the text is one that completion has cut off at a cursor, and has been read to its end.
func endsAfterPlaceholder(tokens *Tokens) bool {
	end := tokens.RawCursor()
	isPlaceholder := func(token Token) bool { return token.Value == source.Placeholder }
	return tokens.Peek().EOF() && slices.ContainsFunc(tokens.Range(max(0, end-MaxNesting), end), isPlaceholder)
}

// towardsEnd picks, of the things that a parser wants, the text that brings it to its end soonest.
func towardsEnd(wanted []string) string {
	for _, closer := range []string{")", "]", "}", ";", "end"} {
		if slices.Contains(wanted, "`"+closer+"`") {
			return closer
		}
	}
	if word, quoted := strings.CutPrefix(wanted[0], "`"); quoted {
		return strings.TrimSuffix(word, "`")
	}
	return "x"
}
