package syntax

import (
	"fmt"

	"github.com/alecthomas/participle/v2/lexer"

	"umlls/lang/scan"
	"umlls/lang/source"
)

// MaxOperators is how many operators one expression may have. It bounds the depth of every tree walk.
const MaxOperators = 5000

// parser descends recursively. After its first error it sees only the end of the text, so every loop stops.
type parser struct {
	tokens           *scan.Tokens
	err              *scan.Error
	depth, operators int
	// inOCL is set in the body of an iterator that is spelt as in OCL, where `=` compares.
	inOCL bool
}

var endOfText = lexer.EOFToken(lexer.Position{})

func (p *parser) failure() error {
	if p.err == nil {
		return nil
	}
	return p.err
}

// trial is a parser that reads ahead without moving this one.
func (p *parser) trial() *parser {
	tokens, trial := *p.tokens, *p
	trial.tokens = &tokens
	return &trial
}

func (p *parser) peek() *scan.Token {
	if p.err != nil {
		return &endOfText
	}
	return p.tokens.Peek()
}

func (p *parser) at(text string) bool { return p.peek().Value == text }

func (p *parser) ahead(n int) *scan.Token { return scan.Ahead(p.tokens, n) }

func (p *parser) next() scan.Token {
	if p.err != nil {
		return endOfText
	}
	return *p.tokens.Next()
}

func (p *parser) accept(text string) bool { return p.err == nil && scan.Accept(p.tokens, text) }

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected("`" + text + "`")
	}
}

func (p *parser) expected(wanted ...string) {
	if p.err == nil {
		p.err = scan.Expected(p.tokens, wanted...)
	}
}

func (p *parser) offset() int { return p.tokens.Peek().Pos.Offset }

// since is the range from a start to the last token read.
func (p *parser) since(start int) source.Range { return since(p.tokens, start) }

func since(tokens *scan.Tokens, start int) source.Range {
	return source.Range{Start: start, End: max(start, scan.RangeOf(scan.Last(tokens)).End)}
}

// descend goes one level deeper; the result comes back up.
func (p *parser) descend() (ascend func()) {
	if p.depth++; p.depth > scan.MaxNesting && p.err == nil {
		p.err = scan.TooDeep(*p.peek())
	}
	return func() { p.depth-- }
}

func (p *parser) countOperator() {
	if p.operators++; p.operators > MaxOperators && p.err == nil {
		message := fmt.Sprintf("this expression has more than %d operators, which is the limit", MaxOperators)
		p.err = &scan.Error{At: scan.RangeOf(*p.peek()), Message: message, PastLimit: true}
	}
}

// finish gives a node the range from a start to the last token read.
func (p *parser) finish(start int, e *Expr) *Expr {
	e.At = p.since(start)
	return e
}
