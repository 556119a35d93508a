// Package rules is the front end for `.rules` files. It parses one rule at a time,
// so an error spoils only its own, lowers it to a graph rule, and writes repairs
// back. It must not know how the model is written or found, or judge a rule.
package rules

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"umlls/lang/core/model"
	"umlls/lang/notation/ocl"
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

type parser struct {
	scan.Reader
}

// Parse reads a file's structure. Expressions wait for the model, which gives their dialect.
func Parse(file *source.File, report *source.Report) *File {
	f, tokens := &File{Source: file}, ocl.Lexicon.Tokens(file.Text)
	for !tokens.Peek().EOF() {
		p, start := &parser{Reader: scan.Reader{Tokens: tokens}}, tokens.Cursor()
		switch {
		case p.Accept("import"):
			if name := *tokens.Peek(); name.Type == scan.String || name.Type == scan.Text {
				at := scan.RangeOf(*tokens.Next())
				f.Imports = append(f.Imports, Import{scan.Unquote(name.Value), file.Span(at.Start, at.End)})
				p.Accept(";")
			} else {
				p.Expected("a file name in single quotes")
			}
		case p.At("rule") || p.At("dpo"):
			f.rules = append(f.rules, p.rule())
		default:
			p.Err = scan.Unexpected(*tokens.Peek(), "`rule`", "`import`")
			f.rules = append(f.rules, &ruleSyntax{broken: true})
		}
		if p.Err != nil {
			report.Add(p.Err.Diagnostic(source.Piece{File: file}))
			for tokens.Cursor() == start || !p.atDeclaration() {
				tokens.Next()
			}
		}
	}
	return f
}

// HasRules reports whether the file holds more than imports.
func (f *File) HasRules() bool { return len(f.rules) > 0 }

// atDeclaration looks ahead, since a model may have a property named `rule`.
func (p *parser) atDeclaration() bool {
	switch next := p.Tokens.Peek(); next.Value {
	case "import":
		return p.Ahead(1).Type == scan.String
	case "dpo":
		return p.Ahead(1).Value == "rule"
	case "rule":
		return p.Ahead(1).Type == scan.Ident && p.Ahead(1).Pos.Line == next.Pos.Line && scan.Last(p.Tokens).Value != "."
	default:
		return next.EOF()
	}
}

func (p *parser) atPart() bool {
	word := p.Tokens.Peek().Value
	return slices.Contains(partWords, word) && scan.Last(p.Tokens).Value != "." && (word == "where" || p.Ahead(1).Value == "{")
}

func (p *parser) name() ocl.Name {
	if p.Err != nil || p.Tokens.Peek().Type != scan.Ident || p.atDeclaration() {
		p.Expected("a name")
		return ocl.Name{}
	}
	return ocl.NameOf(*p.Tokens.Next())
}

func (p *parser) qualifiedName() ocl.Name {
	name := p.name()
	for parts := 1; p.Accept("::"); parts++ {
		if parts == scan.MaxNesting {
			p.Err = scan.LongName(*p.Peek())
		}
		last := p.name()
		name = ocl.Name{Text: name.Text + "::" + last.Text, At: name.At.To(last.At)}
	}
	return name
}

func (p *parser) rule() *ruleSyntax {
	start := p.Offset()
	r := &ruleSyntax{dpo: p.Accept("dpo")}
	p.Expect("rule")
	r.dpo = p.Ahead(1).Type == scan.Ident && p.Accept("dpo") || r.dpo
	r.name = p.name()
	r.dpo = p.Accept("dpo") || r.dpo
	for p.Expect("{"); p.Err == nil && !p.Accept("}"); p.Accept(";") {
		switch {
		case p.atDeclaration():
			p.Err = scan.Missing(p.Tokens, "`}`")
		case p.Accept("dpo"):
			r.dpo = true
		case slices.Contains(partWords, p.Tokens.Peek().Value):
			r.parts = append(r.parts, p.part())
		default:
			p.Expected("`match`", "`where`", "`forbid`", "`delete`", "`create`", "`set`")
		}
	}
	r.whole, r.broken = p.Since(start), p.Err != nil
	return r
}

func (p *parser) part() *part {
	word := p.Tokens.Next()
	made := &part{word: word.Value}
	if made.word == "where" {
		made.value = p.expression()
	} else {
		for p.Expect("{"); p.Err == nil && !p.Accept("}"); {
			if p.atDeclaration() || p.atPart() {
				p.Err = scan.Missing(p.Tokens, "`}`")
			} else if len(made.items) == scan.MaxMembers {
				p.Err = scan.TooMany(*word, "this block", scan.MaxMembers, "items")
			} else if !p.Accept(";") {
				made.items = append(made.items, p.item(made.word))
			}
		}
	}
	made.whole = p.Since(word.Pos.Offset)
	return made
}

func (p *parser) item(within string) *item {
	start := p.Offset()
	it := &item{name: p.qualifiedName()}
	switch {
	case within == "set":
		p.Expect(".")
		it.attribute = p.name()
		p.Expect(":=")
		it.value = p.expression()
	case p.Accept(":"):
		if p.Ahead(1).Value == ":" || p.Ahead(1).Value == "(" && scan.StartsLine(p.Tokens) {
			p.Err = scan.Missing(p.Tokens, "a class")
		}
		it.class = p.qualifiedName()
	case p.Accept("("):
		for more := true; more; more = p.Accept(",") {
			it.ends = append(it.ends, p.name())
		}
		p.Expect(")")
	case within != "delete":
		p.Expected("`:`", "`(`")
	}
	if !p.At(";") && !p.At("}") && !scan.StartsLine(p.Tokens) {
		p.Expected("`;`", "`}`")
	}
	it.at = p.Since(start)
	return it
}

// expression takes the tokens up to the end of an item or the next part.
func (p *parser) expression() []scan.Token {
	start := p.Tokens.RawCursor()
	for braces, brackets := 0, 0; p.Err == nil && !p.atDeclaration() && !p.atPart(); {
		next := p.Tokens.Peek().Value
		if next == "}" && braces == 0 || next == ";" && braces == 0 && brackets <= 0 || p.Ahead(1).Value == "." && p.Ahead(3).Value == ":=" {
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
		p.Tokens.Next()
	}
	taken := p.Tokens.Range(start, p.Tokens.RawCursor())
	if len(taken) == 0 {
		p.Expected("an expression")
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
