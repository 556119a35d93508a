// Package sketch reads the rough shape of a text that may be half typed: its tokens,
// its blocks, how far each declaration reaches and the comment that describes it. One
// table describes each notation. It must not parse, resolve a name or report an error.
package sketch

import (
	"path"
	"strings"

	"umlls/lang/scan"
)

// Notation is what gives a kind of text its shape.
type Notation struct {
	lexicon *scan.Lexicon
	// closers lists, for each word that opens a block, those that can close it.
	closers map[string][]string
	// classifiers open a block up to `end`, but only where they declare something.
	classifiers map[string]bool
	// headings end the declaration before them.
	headings map[string]bool
}

var signs = []string{"?->", "->", "<-", "=>", "?.", "::", ":=", "..", "<=", ">=", "<>", "==", "!=", "&&", "||"}

var (
	dashes  = &scan.Lexicon{LineComments: []string{"--"}, Signs: signs, EscapedNames: true}
	either  = &scan.Lexicon{LineComments: []string{"--", "//"}, Signs: signs}
	slashes = &scan.Lexicon{LineComments: []string{"//"}, Signs: signs}

	soilBlocks = map[string][]string{"if": {"endif", "end"}, "begin": {"end"}, "do": {"end"}, "psm": {"end"}}
	oclBlocks  = map[string][]string{"if": {"endif"}}
)

// The text notations.
var (
	USE = &Notation{
		lexicon: either, closers: soilBlocks,
		classifiers: scan.Words("class dataType signal association composition aggregation associationclass associationClass"),
		headings:    scan.Words("attributes operations constraints statemachines transitions context inv existential"),
	}
	Script = &Notation{lexicon: either, closers: soilBlocks}
	OCL    = &Notation{
		lexicon: dashes, closers: map[string][]string{"if": {"endif"}, "package": {"endpackage"}}, headings: scan.Words("context inv def"),
	}
	Alf   = &Notation{lexicon: slashes, headings: scan.Words("context")}
	ATL   = &Notation{lexicon: dashes, closers: oclBlocks, headings: scan.Words("helper")}
	Rules = &Notation{lexicon: dashes, closers: oclBlocks}
	Mavo  = &Notation{lexicon: dashes}
)

// NotationOf goes by a file's extension. It gives nil for XML.
func NotationOf(name string) *Notation {
	return map[string]*Notation{
		".use": USE, ".soil": Script, ".cmd": Script, ".ocl": OCL, ".alf": Alf, ".atl": ATL, ".rules": Rules, ".mavo": Mavo,
	}[strings.ToLower(path.Ext(name))]
}

// Declares reports whether a word starts a USE class or association.
func (n *Notation) Declares(word string) bool { return n.classifiers[word] }
