package scan

import (
	"github.com/alecthomas/participle/v2/lexer"

	"umlls/lang/source"
)

// Reader is what a parser that descends by hand is built on. After its first error it sees only the end
// of the text, so every loop stops.
type Reader struct {
	Tokens  *Tokens
	Err     *Error
	nesting int
}

var endOfText = lexer.EOFToken(lexer.Position{})

// Peek gives the next token, and leaves it there.
func (r *Reader) Peek() *Token {
	if r.Err != nil {
		return &endOfText
	}
	return r.Tokens.Peek()
}

// At reports whether the next token is a word or sign.
func (r *Reader) At(text string) bool { return r.Peek().Value == text }

// Ahead is the token n places past the next one.
func (r *Reader) Ahead(n int) *Token { return Ahead(r.Tokens, n) }

// Offset is where the next token starts.
func (r *Reader) Offset() int { return r.Tokens.Peek().Pos.Offset }

// Since is the range from an offset to the end of the last token read.
func (r *Reader) Since(start int) source.Range { return Since(r.Tokens, start) }

// Next takes the next token.
func (r *Reader) Next() Token {
	if r.Err != nil {
		return endOfText
	}
	return *r.Tokens.Next()
}

// Accept takes the next token if it is a word or sign.
func (r *Reader) Accept(text string) bool { return r.Err == nil && Accept(r.Tokens, text) }

// Expect takes a word or sign, or fails.
func (r *Reader) Expect(text string) {
	if !r.Accept(text) {
		r.Expected("`" + text + "`")
	}
}

// Expected fails on the next token, unless there is an earlier error.
func (r *Reader) Expected(wanted ...string) {
	if r.Err == nil {
		r.Err = Expected(r.Tokens, wanted...)
	}
}

// Descend enters one level of nesting, fails past MaxNesting, and gives the way out.
func (r *Reader) Descend() (ascend func()) {
	r.nesting++
	if r.nesting > MaxNesting && r.Err == nil {
		r.Err = TooDeep(*r.Peek())
	}
	return func() { r.nesting-- }
}
