package ocl

import (
	"fmt"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"umlls/lang/model"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// MaxOperators is how many operators and dots one expression may have. It bounds the depth of every tree walk.
const MaxOperators = 20_000

// Keywords are the words that every dialect reserves.
const Keywords = `and or xor not implies if then else endif let in true false null
	Set Bag Sequence OrderedSet Collection Tuple`

// Signs are OCL's signs of several characters.
var Signs = []string{"?->", "->", "?.", "::", ":=", "..", "<=", ">=", "<>"}

// Lexicon describes the tokens of standard OCL.
var Lexicon = &scan.Lexicon{
	Reserved:     scan.Words(Keywords + " invalid"),
	LineComments: []string{"--"},
	Signs:        Signs,
	EscapedNames: true,
}

// Productions lets a Participle grammar use Expr and Type.
func Productions(dialect model.Dialect) []participle.Option {
	return []participle.Option{
		participle.ParseTypeWith(func(tokens *scan.Tokens) (Expr, error) { return optional(tokens, dialect, (*parser).expression) }),
		participle.ParseTypeWith(func(tokens *scan.Tokens) (Type, error) { return optional(tokens, dialect, (*parser).typ) }),
	}
}

// optional parses a production, and lets the grammar go on to its next alternative if none starts here.
func optional[T any](tokens *scan.Tokens, dialect model.Dialect, production func(*parser) T) (result T, err error) {
	start := tokens.Cursor()
	p := parser{tokens: tokens, dialect: dialect}
	parsed := production(&p)
	switch {
	case p.err == nil:
		return parsed, nil
	case tokens.Cursor() == start:
		return result, participle.NextMatch
	}
	return result, p.err
}

// Parse reads tokens that hold one expression and nothing else.
func Parse(tokens *scan.Tokens, dialect model.Dialect) (Expr, *scan.Error) {
	p := parser{tokens: tokens, dialect: dialect}
	e := p.expression()
	if !p.peek().EOF() {
		p.expected("an operator", "the end")
	}
	return e, p.err
}

// parser descends recursively. After its first error it sees only the end of the text, so every loop stops.
type parser struct {
	tokens    *scan.Tokens
	dialect   model.Dialect
	err       *scan.Error
	depth     int
	brackets  int
	operators int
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

func (p *parser) next() scan.Token {
	if p.err != nil {
		return end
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

func (p *parser) fail(err *scan.Error) {
	if p.err == nil {
		p.err = err
	}
}

// since is the extent from a start to the last token read.
func (p *parser) since(start int) Extent {
	return Extent{source.Range{Start: start, End: scan.RangeOf(scan.Last(p.tokens)).End}}
}

func (p *parser) offset() int { return p.tokens.Peek().Pos.Offset }

func (p *parser) descend() {
	if p.depth++; p.depth > scan.MaxNesting {
		p.fail(scan.TooDeep(*p.peek()))
	}
}

func (p *parser) countOperator() {
	if p.operators++; p.operators > MaxOperators {
		message := fmt.Sprintf("this expression has more than %d operators, which is the limit", MaxOperators)
		p.fail(&scan.Error{At: scan.RangeOf(*p.peek()), Message: message, PastLimit: true})
	}
}

// list reads comma-separated items up to and including a closing sign.
func (p *parser) list(closer string, item func()) {
	p.brackets++
	for more := !p.at(closer); more; more = p.accept(",") {
		item()
	}
	p.brackets--
	p.expect(closer)
}

func (p *parser) name() Name {
	if p.peek().Type != scan.Ident || p.atNextDeclaration() {
		p.expected("a name")
	}
	return NameOf(p.next())
}

// atNextDeclaration reports whether a new line starts with `name :` or `name(x :`.
// Text left unfinished on the line before must not swallow that name.
func (p *parser) atNextDeclaration() bool {
	if p.tokens.Cursor() == 0 || !scan.StartsLine(p.tokens) {
		return false
	}
	before := scan.Last(p.tokens).Value
	if before == "let" || before == "," || before == "::" {
		return false
	}
	return p.ahead(1) == ":" && p.brackets == 0 || p.ahead(1) == "(" && p.ahead(3) == ":" && !p.atIterator()
}

// atIterator tells `name(x : T | ...)` from `name(x : T)`.
func (p *parser) atIterator() bool {
	cursor := *p.tokens
	cursor.Next()
	for open, seen := 0, 0; seen < 200 && !cursor.Peek().EOF(); seen++ {
		switch cursor.Next().Value {
		case "|", ";":
			return true
		case "(":
			open++
		case ")":
			if open--; open == 0 {
				return false
			}
		}
	}
	return true
}

// qualifiedName reads `a`, `Model#a` or `P::a`, and splits it at the last `::`.
func (p *parser) qualifiedName() (qualifier, name Name) {
	name = p.name()
	if p.dialect == model.USE && p.at("#") && p.offset() == name.At.End {
		p.next()
		last := p.name()
		name = Name{name.Text + "#" + last.Text, name.At.To(last.At)}
	}
	for p.accept("::") {
		p.countOperator()
		qualifier, name = joined(qualifier, name), p.anyName()
	}
	return qualifier, name
}

func joined(qualifier, name Name) Name {
	if qualifier.Text == "" {
		return name
	}
	return Name{qualifier.Text + "::" + name.Text, qualifier.At.To(name.At)}
}

func (p *parser) typ() Type {
	start := p.offset()
	t := p.bareType()
	if p.bounds() {
		return &collectionType{p.since(start), model.Set, t}
	}
	return t
}

func (p *parser) bareType() Type {
	p.descend()
	defer func() { p.depth-- }()
	start := p.offset()
	if kind, ok := model.KindNamed(p.peek().Value); ok {
		p.next()
		p.expect("(")
		member := p.bareType()
		p.bounds()
		p.expect(")")
		return &collectionType{p.since(start), kind, member}
	}
	if p.dialect == model.OCL && p.at("Map") && p.ahead(1) == "(" {
		return p.mapType()
	}
	if p.accept("Tuple") {
		var parts []Declaration
		p.expect("(")
		p.list(")", func() {
			name := p.name()
			p.expect(":")
			parts = append(parts, Declaration{Name: name, Type: p.typ()})
		})
		return &tupleType{p.since(start), parts}
	}
	if p.peek().Type != scan.Ident || p.atNextDeclaration() {
		p.expected("a type")
	}
	return joined(p.qualifiedName())
}

// declaration reads `name [: Type]`, and `= init` if asked to.
func (p *parser) declaration(withInit bool) Declaration {
	d := Declaration{Name: p.name()}
	if p.accept(":") {
		d.Type = p.typ()
	}
	if withInit {
		p.expect("=")
		d.Init = p.expression()
	}
	return d
}
