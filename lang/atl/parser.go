package atl

import (
	"github.com/alecthomas/participle/v2/lexer"

	"umlls/lang/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
)

var lexicon = &scan.Lexicon{
	Reserved: scan.Words(`and or xor not implies if then else endif let in true false div mod
		module library query create from to do using uses helper def context rule lazy unique abstract
		entrypoint endpoint nodefault extends refining distinct foreach mapsTo for`),
	LineComments: []string{"--"},
	Signs:        []string{"<:=", "<-", "->", "::", "<=", ">=", "<>"},
}

// parser descends recursively. After an error it sees only the end of the text, so every loop stops.
type parser struct {
	file             *source.File
	tokens           *scan.Tokens
	err              *scan.Error
	depth, operators int
	assigned         map[string]bool
}

var end = lexer.EOFToken(lexer.Position{})

func (p *parser) peek() *scan.Token {
	if p.err != nil {
		return &end
	}
	return p.tokens.Peek()
}

func (p *parser) at(text string) bool { return p.peek().Value == text }

func (p *parser) ahead(n int) string { return scan.Ahead(p.tokens, n).Value }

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

// since runs from an offset to the end of the last token read.
func (p *parser) since(start int) source.Span {
	return p.file.Span(start, max(start, scan.RangeOf(scan.Last(p.tokens)).End))
}

// word takes the next token, whatever it is.
func (p *parser) word() name {
	if p.err != nil {
		return name{}
	}
	token := p.tokens.Next()
	taken := name{token.Value, p.since(token.Pos.Offset)}
	if token.Type == scan.Text {
		taken.text = scan.Unquote(token.Value)
	}
	return taken
}

func (p *parser) atName() bool { return p.peek().Type == scan.Ident || p.peek().Type == scan.Text }

func (p *parser) name() name {
	if !p.atName() {
		p.expected("a name")
	}
	return p.word()
}

// member reads the name after a sign. A reserved word that touches the sign can only be meant as a name.
func (p *parser) member() name {
	if p.peek().Type == scan.Keyword && scan.RangeOf(scan.Last(p.tokens)).End == p.offset() {
		return p.word()
	}
	return p.name()
}

// list reads comma-separated items up to and including a closing sign.
func (p *parser) list(closer string, item func()) {
	for more := !p.at(closer); more; more = p.accept(",") {
		item()
	}
	if !p.accept(closer) {
		p.expected("`,`", "`"+closer+"`")
	}
}

// descend enters one level of nesting, and gives the way out.
func (p *parser) descend() func() {
	if p.depth++; p.depth > scan.MaxNesting && p.err == nil {
		p.err = scan.TooDeep(*p.peek())
	}
	return func() { p.depth-- }
}

func (p *parser) countOperator() {
	if p.operators++; p.operators > ocl.MaxOperators && p.err == nil {
		p.err = scan.Errorf(*p.peek(), "this declaration has more than %d operators, which is the limit", ocl.MaxOperators)
		p.err.PastLimit = true
	}
}
