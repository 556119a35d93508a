package syntax

import (
	"strings"

	"github.com/alecthomas/participle/v2"

	"umlls/lang/scan"
	"umlls/lang/source"
)

// Parse reads an expression for a grammar, and lets it go on to its next alternative if none starts here.
func (e *Expr) Parse(tokens *scan.Tokens) error {
	start, p := tokens.Cursor(), parser{Reader: scan.Reader{Tokens: tokens}}
	*e = *p.expression()
	if p.Err != nil && tokens.Cursor() == start {
		return participle.NextMatch
	}
	return p.failure()
}

// Initializer is an expression, or the members of a sequence in braces.
type Initializer struct{ Expr *Expr }

// Parse reads an initializer for a grammar.
func (i *Initializer) Parse(tokens *scan.Tokens) error {
	p := parser{Reader: scan.Reader{Tokens: tokens}}
	i.Expr = p.member()
	return p.failure()
}

var precedences = map[string]int{
	"??": 1, "implies": 2, "||": 3, "or": 3, "xor": 3, "&&": 4, "and": 4, "|": 5, "^": 6, "&": 7, "==": 8, "!=": 8, "<>": 8,
	"instanceof": 9, "hastype": 9, "<": 10, "<=": 10, ">": 10, ">=": 10, "<<": 11, ">>": 11, ">>>": 11,
	"+": 12, "-": 12, "*": 13, "/": 13, "%": 13,
}

var (
	assigners = scan.Words("= += -= *= /= %= &= |= ^= <<= >>= >>>=")
	// borrowed gives Alf's spelling of OCL's operators.
	borrowed = map[string]string{"and": "&&", "or": "||", "xor": "^", "implies": "implies", "<>": "!=", "=": "=="}
)

// operator is the text of the next operator, and the number of its tokens.
func (p *parser) operator() (text string, length int) {
	first := p.Peek()
	text, length = first.Value, 1
	for strings.HasPrefix(text, ">") && !strings.HasSuffix(text, "=") {
		next := p.Ahead(length)
		if next.Pos.Offset != first.Pos.Offset+len(text) || next.Value != "=" && (next.Value != ">" || length == 3) {
			break
		}
		text, length = text+next.Value, length+1
	}
	return text, length
}

func (p *parser) skip(length int) source.Range {
	start := p.Offset()
	p.countOperator()
	for range length {
		p.Next()
	}
	return p.Since(start)
}

func (p *parser) expression() *Expr {
	defer p.Descend()()
	start := p.Offset()
	left := p.binary(1)
	if p.Accept("?") {
		then := p.expression()
		p.Expect(":")
		return p.finish(start, &Expr{Kind: Conditional, Operands: []*Expr{left, then, p.expression()}})
	}
	if text, length := p.operator(); assigners[text] {
		p.skip(length)
		return p.finish(start, &Expr{Kind: Assignment, Text: text, Operands: []*Expr{left, p.expression()}})
	}
	return left
}

func (p *parser) binary(least int) *Expr {
	start := p.Offset()
	left := p.unary()
	for {
		text, length := p.operator()
		level := precedences[text]
		if text == "=" && p.inOCL {
			level = precedences["=="]
		}
		if level < least {
			return left
		}
		at := p.skip(length)
		e := &Expr{Kind: Binary, Text: text, Operands: []*Expr{left}}
		if own, isBorrowed := borrowed[text]; isBorrowed {
			e.Text, e.Borrowed = own, at
		}
		if text == "instanceof" || text == "hastype" {
			e.Kind, e.Path = Classification, p.typeName()
		} else {
			e.Operands = append(e.Operands, p.binary(level+1))
		}
		left = p.finish(start, e)
	}
}

func (p *parser) unary() *Expr {
	start, e := p.Offset(), &Expr{Kind: Unary, Text: p.Peek().Value}
	switch {
	case e.Text == "++" || e.Text == "--":
		e.Kind = Step
		p.Next()
	case e.Text == "+" || e.Text == "-" || e.Text == "!" || e.Text == "~" || e.Text == "$":
		p.Next()
	case e.Text == "not" && startsOperand(p.Ahead(1)) && (p.inOCL || p.Ahead(1).Value != "("):
		e.Text, e.Borrowed = "!", scan.RangeOf(p.Next())
	case e.Text == "(" && p.atCast():
		p.Next()
		e.Kind, e.Path = Cast, p.typeName()
		p.Next()
	default:
		return p.postfix()
	}
	defer p.Descend()()
	e.Operands = []*Expr{p.unary()}
	return p.finish(start, e)
}

func (p *parser) atCast() bool {
	if next := p.Ahead(1); next.Type != scan.Ident && next.Value != "any" {
		return false
	}
	trial := p.trial()
	trial.Next()
	trial.typeName()
	return trial.Accept(")") && startsOperand(trial.Peek())
}

var operandStarts = scan.Words("( ! ~ $ new this super null true false any")

func startsOperand(token *scan.Token) bool {
	switch token.Type {
	case scan.Ident:
		return borrowed[token.Value] == ""
	case scan.Int, scan.Real, scan.Text:
		return true
	}
	return operandStarts[token.Value]
}
