// Package syntax reads Alf units and operation sheets into trees. Participle
// grammars describe declarations and statements, and precedence climbing the
// expressions. An error spoils only its own member or statement. Trees hold
// ranges and never change, so Parse can share them between checks. The package
// must not resolve names or know the core.
package syntax

import (
	"regexp"
	"strings"

	"umlls/lang/scan"
)

// Kinds of token beyond those of package scan.
const (
	// annotationLine is a whole `//@...` line.
	annotationLine = scan.Bad + 1 + iota
	// inlineCode is a whole `/*@inline ... */`.
	inlineCode
)

// `>` is never joined to what follows it, since it also closes template arguments.
var lexicon = &scan.Lexicon{
	Reserved: scan.Words(`abstract accept active activity any as assoc break case class classify compose datatype
		default do else enum false for from hastype if import in inout instanceof let namespace new nonunique null or
		ordered out package private protected public receive redefines reduce return sequence signal specializes super
		switch this to true while`),
	Signs: []string{"<<=", "//", "->", "=>", "::", "..", "??", "==", "!=", "<=", "<>", "<<", "&&", "||", "++", "--",
		"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="},
}

var (
	wholeNumber = regexp.MustCompile(`^(?:0[xX][0-9a-fA-F](?:_?[0-9a-fA-F])*|0[bB][01](?:_?[01])*|\d(?:_?\d)*)`)
	realNumber  = regexp.MustCompile(`^(?:(?:\d(?:_?\d)*)?\.\d(?:_?\d)*(?:[eE][+-]?\d+)?|\d(?:_?\d)*\.?[eE][+-]?\d+)`)
)

// scanner adds to the shared scanner what only Alf has: quoted names, annotations in comments, and more numbers.
type scanner struct {
	text  string
	inner scan.Scanner
	// offset and line are where inner started, and end is where the last token ended.
	offset, line, end int
}

func newScanner(text string) *scanner { return &scanner{text: text, inner: lexicon.Scan(text)} }

func tokensOf(text string) *scan.Tokens { return scan.Collect(newScanner(text)) }

// Next makes a scanner a lexer for Participle.
func (s *scanner) Next() (scan.Token, error) { return s.token(), nil }

func (s *scanner) token() scan.Token {
	for {
		token := s.inner.Token()
		token.Pos.Offset += s.offset
		token.Pos.Line += s.line
		if gap := s.text[s.end:token.Pos.Offset]; len(gap) > len("/*@inline") {
			if at := strings.Index(gap, "/*@inline"); at >= 0 {
				token.Pos.Offset, token.Pos.Line = s.end+at, token.Pos.Line-strings.Count(gap[at:], "\n")
				token.Type = inlineCode
				return s.resize(token, strings.Index(gap[at:], "*/")+len("*/"))
			}
		}
		rest := s.text[token.Pos.Offset:]
		s.end = token.Pos.Offset + len(token.Value)
		switch {
		case token.Value == "//":
			length := strings.IndexAny(rest, "\r\n")
			if length < 0 {
				length = len(rest)
			}
			token = s.resize(token, length)
			if !strings.HasPrefix(rest, "//@") {
				continue
			}
			token.Type = annotationLine
		case token.Type == scan.String:
			token.Type = scan.Ident
		case token.Type == scan.Ident && rest[0] == '$':
			token.Type = scan.Sign
			return s.resize(token, 1)
		case token.Type == scan.Int || token.Type == scan.Real || token.Value == "." && len(rest) > 1 && '0' <= rest[1] && rest[1] <= '9':
			return s.number(token, rest)
		}
		return token
	}
}

func (s *scanner) number(token scan.Token, rest string) scan.Token {
	if after := rest[len(token.Value):]; token.Type == scan.Int && (after == "" || !strings.Contains("_.xXbB", after[:1])) {
		return token
	}
	if written := realNumber.FindString(rest); written != "" {
		token.Type = scan.Real
		return s.resize(token, len(written))
	}
	length := len(wholeNumber.FindString(rest))
	token.Type = scan.Int
	if strings.HasPrefix(rest[length:], ".") && !strings.HasPrefix(rest[length:], "..") {
		token.Type, length = scan.Real, length+1
	}
	return s.resize(token, length)
}

// resize gives a token another length, and goes on scanning after it.
func (s *scanner) resize(token scan.Token, length int) scan.Token {
	s.end = token.Pos.Offset + length
	token.Value = s.text[token.Pos.Offset:s.end]
	s.offset, s.line = s.end, token.Pos.Line+strings.Count(token.Value, "\n")
	s.inner = lexicon.Scan(s.text[s.end:])
	return token
}

// Quote writes a name as Alf needs it: in single quotes, unless it is one word that is not reserved.
func Quote(name string) string {
	if scan.IsName(name) && !lexicon.Reserved[name] && name[0] != '$' {
		return name
	}
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(name) + "'"
}
