package complete

import (
	"regexp"
	"slices"

	"umlls/lang/scan"
)

// Opener is the index of the innermost bracket that is open at the cursor, or -1.
func (c *Cursor) Opener() int {
	for i := range slices.Backward(c.Before.Tokens) {
		if word := c.Before.Word(i); (word == "(" || word == "{" || word == "[") && c.Before.Partner(i) < 0 {
			return i
		}
	}
	return -1
}

var (
	itemLeaders = scan.Words("( , ; { ] context")
	// typeAhead and barAhead match the rest of a list of variables.
	typeAhead = regexp.MustCompile(`^(?:[ \t]*,\s*[\pL\d_]+)*[ \t]*:(?:[^:=]|$)`)
	barAhead  = regexp.MustCompile(`^(?:[ \t]*,\s*[\pL\d_]+)*[ \t]*\|`)
)

// isPlainlyNew reports whether the words around the cursor show, with no need of the checker, that a name is declared there.
func (c *Cursor) isPlainlyNew() bool {
	last, rest := c.Last(1), c.Word.File.Text[c.Word.End:]
	switch {
	case scan.Words(c.completer.Namers)[last] && !c.OnNewLine():
		return true
	case last == "(" && c.Last(2) == "iterate", last == "{" && c.Last(2) == "Tuple":
		return true
	case last == "(" || last == ",":
		return typeAhead.MatchString(rest) || c.Before.Word(c.Opener()-2) == "->" && barAhead.MatchString(rest)
	}
	// With no word yet, the name that a `:` belongs to may be on the line above.
	return (itemLeaders[last] || c.OnNewLine() && c.Word.Text() != "") && typeAhead.MatchString(rest)
}

// followsLeader reports whether the word before the cursor is one of the notation's Leaders. A `;` counts only in brackets.
func (c *Cursor) followsLeader() bool {
	return scan.Words(c.completer.Leaders)[c.Last(1)] && (c.Last(1) != ";" || c.Opener() >= 0)
}
