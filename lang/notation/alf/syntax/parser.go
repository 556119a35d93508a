package syntax

import (
	"umlls/lang/scan"
)

// MaxOperators is how many operators one expression may have. It bounds the depth of every tree walk.
const MaxOperators = 5000

type parser struct {
	scan.Reader
	operators int
	// inOCL is set in the body of an iterator that is spelt as in OCL, where `=` compares.
	inOCL bool
}

func (p *parser) failure() error {
	if p.Err == nil {
		return nil
	}
	return p.Err
}

// trial is a parser that reads ahead without moving this one.
func (p *parser) trial() *parser {
	tokens, trial := *p.Tokens, *p
	trial.Tokens = &tokens
	return &trial
}

func (p *parser) countOperator() {
	p.operators++
	if p.operators > MaxOperators && p.Err == nil {
		p.Err = scan.TooMany(*p.Peek(), "this expression", MaxOperators, "operators")
	}
}

// finish gives a node the range from a start to the last token read.
func (p *parser) finish(start int, e *Expr) *Expr {
	e.At = p.Since(start)
	return e
}
