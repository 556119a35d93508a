// Package rules is the front end for `.rules` files. It parses one rule at a time,
// so an error spoils only its own, lowers it to a graph rule, and writes repairs
// back. It must not know how the model is written or found, or judge a rule.
package rules

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"umlls/lang/model"
	"umlls/lang/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// File is a parsed file. It never changes.
type File struct {
	Source  *source.File
	Imports []Import

	rules []*ruleSyntax
}

// Import is an `import` line. At is the quoted name.
type Import struct {
	Name string
	At   source.Span
}

type ruleSyntax struct {
	name   ocl.Name
	whole  source.Range
	dpo    bool
	parts  []*part
	broken bool
}

// part is `where` with its condition, or a block of items.
type part struct {
	word  string
	whole source.Range
	items []*item
	value []scan.Token
}

// item is `name`, `name : class`, `name(ends)` or `name.attribute := value`.
type item struct {
	at                     source.Range
	name, class, attribute ocl.Name
	ends                   []ocl.Name
	value                  []scan.Token
}

// partWords are in the order in which a rule's parts are written.
var partWords = []string{"match", "where", "forbid", "delete", "create", "set"}

// parser reads on after its first error without taking a token, so every loop must test err.
type parser struct {
	tokens *scan.Tokens
	err    *scan.Error
}

// Parse reads a file's structure. Expressions wait for the model, which gives their dialect.
func Parse(file *source.File, report *source.Report) *File {
	f, tokens := &File{Source: file}, ocl.Lexicon.Tokens(file.Text)
	for !tokens.Peek().EOF() {
		p, start := &parser{tokens: tokens}, tokens.Cursor()
		switch {
		case p.accept("import"):
			if name := *tokens.Peek(); name.Type == scan.String || name.Type == scan.Text {
				at := scan.RangeOf(*tokens.Next())
				f.Imports = append(f.Imports, Import{scan.Unquote(name.Value), file.Span(at.Start, at.End)})
				p.accept(";")
			} else {
				p.expected("a file name in single quotes")
			}
		case p.at("rule") || p.at("dpo"):
			f.rules = append(f.rules, p.rule())
		default:
			p.err = scan.Errorf(*tokens.Peek(), "expected `rule` or `import`, but found `%s`", source.Shorten(tokens.Peek().Value, 30))
			f.rules = append(f.rules, &ruleSyntax{broken: true})
		}
		if p.err != nil {
			report.Add(p.err.Diagnostic(source.Piece{File: file}))
			for tokens.Cursor() == start || !p.atDeclaration() {
				tokens.Next()
			}
		}
	}
	return f
}

// HasRules reports whether the file holds more than imports.
func (f *File) HasRules() bool { return len(f.rules) > 0 }

func (p *parser) at(text string) bool { return p.err == nil && p.tokens.Peek().Value == text }

func (p *parser) ahead(n int) *scan.Token { return scan.Ahead(p.tokens, n) }

func (p *parser) accept(text string) bool { return p.err == nil && scan.Accept(p.tokens, text) }

func (p *parser) expected(wanted ...string) {
	if p.err == nil {
		p.err = scan.Expected(p.tokens, wanted...)
	}
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected("`" + text + "`")
	}
}

func (p *parser) since(start int) source.Range {
	return source.Range{Start: start, End: scan.RangeOf(scan.Last(p.tokens)).End}
}

// atDeclaration looks ahead, since a model may have a property named `rule`.
func (p *parser) atDeclaration() bool {
	switch next := p.tokens.Peek(); next.Value {
	case "import":
		return p.ahead(1).Type == scan.String
	case "dpo":
		return p.ahead(1).Value == "rule"
	case "rule":
		return p.ahead(1).Type == scan.Ident && p.ahead(1).Pos.Line == next.Pos.Line && scan.Last(p.tokens).Value != "."
	default:
		return next.EOF()
	}
}

func (p *parser) atPart() bool {
	word := p.tokens.Peek().Value
	return slices.Contains(partWords, word) && scan.Last(p.tokens).Value != "." && (word == "where" || p.ahead(1).Value == "{")
}

func (p *parser) name() ocl.Name {
	if p.err != nil || p.tokens.Peek().Type != scan.Ident || p.atDeclaration() {
		p.expected("a name")
		return ocl.Name{}
	}
	return ocl.NameOf(*p.tokens.Next())
}

func (p *parser) qualifiedName() ocl.Name {
	name := p.name()
	for p.accept("::") {
		last := p.name()
		name = ocl.Name{Text: name.Text + "::" + last.Text, At: name.At.To(last.At)}
	}
	return name
}

func (p *parser) rule() *ruleSyntax {
	start := p.tokens.Peek().Pos.Offset
	r := &ruleSyntax{dpo: p.accept("dpo")}
	p.expect("rule")
	r.dpo = p.ahead(1).Type == scan.Ident && p.accept("dpo") || r.dpo
	r.name = p.name()
	r.dpo = p.accept("dpo") || r.dpo
	for p.expect("{"); p.err == nil && !p.accept("}"); p.accept(";") {
		switch {
		case p.atDeclaration():
			p.err = scan.Missing(p.tokens, "`}`")
		case p.accept("dpo"):
			r.dpo = true
		case slices.Contains(partWords, p.tokens.Peek().Value):
			r.parts = append(r.parts, p.part())
		default:
			p.expected("`match`", "`where`", "`forbid`", "`delete`", "`create`", "`set`")
		}
	}
	r.whole, r.broken = p.since(start), p.err != nil
	return r
}

func (p *parser) part() *part {
	word := p.tokens.Next()
	made := &part{word: word.Value}
	if made.word == "where" {
		made.value = p.expression()
	} else {
		for p.expect("{"); p.err == nil && !p.accept("}"); {
			if p.atDeclaration() || p.atPart() {
				p.err = scan.Missing(p.tokens, "`}`")
			} else if !p.accept(";") {
				made.items = append(made.items, p.item(made.word))
			}
		}
	}
	made.whole = p.since(word.Pos.Offset)
	return made
}

func (p *parser) item(within string) *item {
	start := p.tokens.Peek().Pos.Offset
	it := &item{name: p.qualifiedName()}
	switch {
	case within == "set":
		p.expect(".")
		it.attribute = p.name()
		p.expect(":=")
		it.value = p.expression()
	case p.accept(":"):
		if p.ahead(1).Value == ":" || p.ahead(1).Value == "(" && scan.StartsLine(p.tokens) {
			p.err = scan.Missing(p.tokens, "a class")
		}
		it.class = p.qualifiedName()
	case p.accept("("):
		for more := true; more; more = p.accept(",") {
			it.ends = append(it.ends, p.name())
		}
		p.expect(")")
	case within != "delete":
		p.expected("`:`", "`(`")
	}
	if !p.at(";") && !p.at("}") && !scan.StartsLine(p.tokens) {
		p.expected("`;`", "`}`")
	}
	it.at = p.since(start)
	return it
}

// expression takes the tokens up to the end of an item or the next part.
func (p *parser) expression() []scan.Token {
	var taken []scan.Token
	for braces, brackets := 0, 0; p.err == nil && !p.atDeclaration() && !p.atPart(); {
		next := p.tokens.Peek().Value
		if next == "}" && braces == 0 || next == ";" && braces == 0 && brackets <= 0 || p.ahead(1).Value == "." && p.ahead(3).Value == ":=" {
			break
		}
		switch next {
		case "{":
			braces++
		case "}":
			braces--
		case "(":
			brackets++
		case ")":
			brackets--
		}
		taken = append(taken, *p.tokens.Next())
	}
	if len(taken) == 0 {
		p.expected("an expression")
	}
	return taken
}

// replay is a lexer that gives some tokens again.
type replay struct {
	tokens []scan.Token
	end    lexer.Position
}

// Next makes a replay a lexer.
func (r *replay) Next() (scan.Token, error) {
	if len(r.tokens) == 0 {
		return lexer.EOFToken(r.end), nil
	}
	next := r.tokens[0]
	r.tokens, r.end = r.tokens[1:], lexer.Position{Offset: scan.RangeOf(next).End, Line: next.Pos.Line}
	return next, nil
}

func parseExpression(tokens []scan.Token, dialect model.Dialect) (ocl.Expr, *scan.Error) {
	return ocl.Parse(scan.Collect(&replay{tokens: tokens}), dialect)
}
