package document

import (
	"github.com/alecthomas/participle/v2"

	"umlls/lang/notation/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// Document is a parsed file. It never changes.
type Document struct {
	Source *source.File

	items  []*item
	errors []*scan.Error
	// hidden holds the names in the definitions that errors made unreadable.
	hidden []string
}

// scanner makes a word a keyword only where it starts an item, since a model may have properties named `body` or `package`.
type scanner struct {
	scan.Scanner
	before scan.Token
}

// Next makes a scanner a lexer for Participle.
func (s *scanner) Next() (scan.Token, error) {
	token := s.Token()
	if token.Type == scan.Ident && s.startsItem(token) {
		token.Type = scan.Keyword
	}
	s.before = token
	return token, nil
}

var (
	clauseWords = scan.Words("inv pre post body derive init def")
	// leadsOn holds the tokens after which an expression must go on.
	leadsOn = scan.Words(". -> ?. ?-> :: @ let , ( |")
)

func (s *scanner) startsItem(word scan.Token) bool {
	rest := s.Scanner
	if leadsOn[s.before.Value] && (s.before.Pos.Line == word.Pos.Line || word.Value != "context" && word.Value != "inv") {
		return false
	}
	switch word.Value {
	case "endpackage":
		return true
	case "static":
		return rest.Token().Value == "def"
	case "context", "package":
		next := rest.Token()
		return next.Type == scan.Ident && next.Pos.Line == word.Pos.Line || word.Value == "context" && s.before.Pos.Line < word.Pos.Line && next.Type != scan.Sign
	case "import", "include", "library":
		next := rest.Token()
		return next.Type == scan.String || next.Type == scan.Ident && rest.Token().Value == ":" && rest.Token().Type == scan.String
	}
	if !clauseWords[word.Value] {
		return false
	}
	next := rest.Token()
	return next.Value == ":" || word.Value == "inv" || next.Type == scan.Ident && next.Pos.Line == word.Pos.Line
}

var itemWords = scan.Words("import include library package endpackage context inv pre post body derive init def static")

func atItem(tokens *scan.Tokens) bool {
	next := tokens.Peek()
	return next.EOF() || next.Type == scan.Keyword && itemWords[next.Value]
}

func tokensOf(file *source.File) *scan.Tokens {
	return scan.Collect(&scanner{Scanner: ocl.Lexicon.Scan(file.Text)})
}

// Parse reads a document.
func Parse(file *source.File) *Document {
	d, tokens := &Document{Source: file}, tokensOf(file)
	for !tokens.Peek().EOF() {
		start := *tokens
		parsed, err := readItem(tokens)
		parsed.first, d.items = *start.Peek(), append(d.items, parsed)
		if err == nil {
			continue
		}
		parsed.broken, d.errors = true, append(d.errors, err)
		*tokens = start
		for tokens.Next(); !atItem(tokens); tokens.Next() {
			if parsed.Clause == nil {
				d.hidden = append(d.hidden, tokens.Peek().Value)
			}
		}
	}
	return d
}

func readItem(tokens *scan.Tokens) (*item, *scan.Error) {
	start := tokens.Cursor()
	parsed, err := grammar().ParseFromLexer(tokens, participle.AllowTrailing(true))
	switch {
	case err == nil && atItem(tokens):
		return parsed, nil
	case err != nil && tokens.Cursor() > start:
		return parsed, scan.Explain(err, tokens, productionNames)
	}
	wanted := []string{"`context`", "`inv`", "`pre`", "`post`", "`def`"}
	if parsed.Clause != nil || parsed.Definition != nil {
		wanted = append([]string{"an operator"}, wanted...)
	}
	found, stray := *tokens.Peek(), scan.Expected(tokens, wanted...)
	if stray.At.Start == stray.At.End {
		stray = scan.Errorf(found, "expected %s, but found `%s`", source.List(wanted, "or", 6), source.Shorten(found.Value, 30))
	}
	return parsed, stray
}

// Report adds the document's syntax errors to a report.
func (d *Document) Report(report *source.Report) {
	for _, err := range d.errors {
		report.Add(err.Diagnostic(source.Piece{File: d.Source}))
	}
}
