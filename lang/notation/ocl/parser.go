package ocl

import (
	"github.com/alecthomas/participle/v2"

	"umlls/lang/core/model"
	"umlls/lang/scan"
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
	p := parser{Reader: scan.Reader{Tokens: tokens}, dialect: dialect}
	parsed := production(&p)
	switch {
	case p.Err == nil:
		return parsed, nil
	case tokens.Cursor() == start:
		return result, participle.NextMatch
	}
	return result, p.Err
}

// Parse reads tokens that hold one expression and nothing else.
func Parse(tokens *scan.Tokens, dialect model.Dialect) (Expr, *scan.Error) {
	p := parser{Reader: scan.Reader{Tokens: tokens}, dialect: dialect}
	e := p.expression()
	if !p.Peek().EOF() {
		p.Expected("an operator", "the end")
	}
	return e, p.Err
}

type parser struct {
	scan.Reader
	dialect   model.Dialect
	depth     int
	brackets  int
	operators int
}

func (p *parser) ahead(n int) string { return p.Ahead(n).Value }

// trial is a parser that reads ahead, as within brackets, without moving this one.
func (p *parser) trial() *parser {
	cursor := *p.Tokens
	return &parser{Reader: scan.Reader{Tokens: &cursor}, dialect: p.dialect, depth: p.depth, brackets: 1}
}

func (p *parser) fail(err *scan.Error) {
	if p.Err == nil {
		p.Err = err
	}
}

// since is the extent from a start to the last token read.
func (p *parser) since(start int) Extent { return Extent{p.Since(start)} }

func (p *parser) descend() {
	p.depth++
	if p.depth > scan.MaxNesting {
		p.fail(scan.TooDeep(*p.Peek()))
	}
}

func (p *parser) countOperator() {
	p.operators++
	if p.operators > MaxOperators {
		p.fail(scan.TooMany(*p.Peek(), "this expression", MaxOperators, "operators"))
	}
}

// list reads comma-separated items up to and including a closing sign.
func (p *parser) list(closer string, item func()) {
	p.brackets++
	for more := !p.At(closer); more; more = p.Accept(",") {
		item()
	}
	p.brackets--
	p.Expect(closer)
}

func (p *parser) name() Name {
	if p.Peek().Type != scan.Ident || p.atNextDeclaration() {
		p.Expected("a name")
	}
	return NameOf(p.Next())
}

// atNextDeclaration reports whether a new line starts with `name :` or `name(x :`.
// Text left unfinished on the line before must not swallow that name.
func (p *parser) atNextDeclaration() bool {
	if p.Tokens.Cursor() == 0 || !scan.StartsLine(p.Tokens) {
		return false
	}
	before := scan.Last(p.Tokens).Value
	if before == "let" || before == "," || before == "::" {
		return false
	}
	return p.ahead(1) == ":" && p.brackets == 0 || p.ahead(1) == "(" && p.ahead(3) == ":" && !p.atIterator()
}

// atIterator tells `name(x : T | ...)` from `name(x : T)`.
func (p *parser) atIterator() bool {
	cursor := *p.Tokens
	cursor.Next()
	for open, seen := 0, 0; seen < 200 && !cursor.Peek().EOF(); seen++ {
		switch cursor.Next().Value {
		case "|", ";":
			return true
		case "(":
			open++
		case ")":
			open--
			if open == 0 {
				return false
			}
		}
	}
	return true
}

// qualifiedName reads `a`, `Model#a` or `P::a`, and splits it at the last `::`.
func (p *parser) qualifiedName() (qualifier, name Name) {
	name = p.name()
	if p.dialect == model.USE && p.At("#") && p.Offset() == name.At.End {
		p.Next()
		last := p.name()
		name = Name{name.Text + "#" + last.Text, name.At.To(last.At)}
	}
	for parts := 1; p.Accept("::"); parts++ {
		p.countOperator()
		if parts == scan.MaxNesting {
			p.fail(scan.LongName(*p.Peek()))
		}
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
	start := p.Offset()
	t := p.bareType()
	if p.bounds() {
		return &collectionType{p.since(start), model.Set, t}
	}
	return t
}

func (p *parser) bareType() Type {
	p.descend()
	defer func() { p.depth-- }()
	start := p.Offset()
	if kind, ok := model.KindNamed(p.Peek().Value); ok {
		p.Next()
		p.Expect("(")
		member := p.bareType()
		p.bounds()
		p.Expect(")")
		return &collectionType{p.since(start), kind, member}
	}
	if p.dialect == model.OCL && p.At("Map") && p.ahead(1) == "(" {
		return p.mapType()
	}
	if p.Accept("Tuple") {
		var parts []Declaration
		p.Expect("(")
		p.list(")", func() {
			name := p.name()
			p.Expect(":")
			parts = append(parts, Declaration{Name: name, Type: p.typ()})
		})
		return &tupleType{p.since(start), parts}
	}
	if p.Peek().Type != scan.Ident || p.atNextDeclaration() {
		p.Expected("a type")
	}
	return joined(p.qualifiedName())
}

// declaration reads `name [: Type]`, and `= init` if asked to.
func (p *parser) declaration(withInit bool) Declaration {
	d := Declaration{Name: p.name()}
	if p.Accept(":") {
		d.Type = p.typ()
	}
	if withInit {
		p.Expect("=")
		d.Init = p.expression()
	}
	return d
}
