// Package sketch reads the rough shape of a text that may be half typed: its tokens,
// its blocks, how far each declaration reaches and the comment that describes it. Each front end
// describes its notation in one table. It must not know any of them, parse, resolve a name or report an error.
package sketch

import "umlls/lang/scan"

// Notation is what gives a kind of text its shape. It is nil for XML.
type Notation struct {
	Lexicon *scan.Lexicon
	// Closers lists, for each word that opens a block, those that can close it.
	Closers map[string][]string
	// Classifiers open a block up to `end`, but only where they declare something.
	Classifiers map[string]bool
	// Headings end the declaration before them.
	Headings map[string]bool
	// Modifier, if set, is a word that belongs to the declaration after it, even from the line above.
	Modifier string
	// BracesAfter, if set, is the only word whose declarations end with a block in braces.
	BracesAfter string
	// QualifiedHeadings says that names joined by `:` or `!` lead up to a declared name.
	QualifiedHeadings bool
	// InlineBodies says that an operation goes on over its statements and its conditions.
	InlineBodies bool
	// OneToALine says that each line starts a declaration.
	OneToALine bool
	// Flat says that the text is a list of commands, in which no declaration holds another.
	Flat bool
	// TypeFirst says that a declaration may have the type before the name, and QuotedNames that 'a b' is a name.
	TypeFirst, QuotedNames bool
}

var signs = []string{"?->", "->", "<-", "=>", "?.", "::", ":=", "..", "<=", ">=", "<>", "==", "!=", "&&", "||"}

// The lexicons, by what starts a line comment.
var (
	Dashes          = &scan.Lexicon{LineComments: []string{"--"}, Signs: signs, EscapedNames: true}
	Slashes         = &scan.Lexicon{LineComments: []string{"//"}, Signs: signs}
	DashesOrSlashes = &scan.Lexicon{LineComments: []string{"--", "//"}, Signs: signs}
)
