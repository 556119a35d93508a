package syntax

import (
	"regexp"
	"strings"

	"github.com/alecthomas/participle/v2"

	"umlls/lang/scan"
	"umlls/lang/source"
)

// Statements is a list of statements. It keeps its own syntax errors, so that one does not hide the next.
type Statements struct {
	List []*Statement
	// Errors holds those of the lists inside it too.
	Errors []*scan.Error
}

// Block is statements in braces.
type Block struct {
	Statements
	At source.Range
}

// Parse reads a block for a grammar.
func (b *Block) Parse(tokens *scan.Tokens) error {
	start := tokens.Peek().Pos.Offset
	if !scan.Accept(tokens, "{") {
		return participle.NextMatch
	}
	for b.read(tokens); atCaseLabel(tokens); b.read(tokens) {
		b.Errors = append(b.Errors, scan.Errorf(*tokens.Peek(), "`%s` can only stand directly in a `switch`", tokens.Peek().Value))
		b.skipLabel(tokens)
	}
	if !scan.Accept(tokens, "}") {
		b.Errors = append(b.Errors, scan.Missing(tokens, "`}`"))
	}
	b.At = scan.Since(tokens, start)
	return nil
}

func (s *Statements) skipLabel(tokens *scan.Tokens) {
	for tokens.Next(); !endsStatements(tokens) && tokens.Next().Value != ":"; {
		continue
	}
}

// Parse reads the statements of a case for a grammar.
func (s *Statements) Parse(tokens *scan.Tokens) error {
	s.read(tokens)
	return nil
}

var (
	memberWords    = scan.Words("public private protected abstract activity class package assoc datatype enum signal receive @")
	statementWords = scan.Words("let if switch while do for break return accept classify")
	annotationName = regexp.MustCompile(`@\w*`)
)

func atCaseLabel(tokens *scan.Tokens) bool {
	return tokens.Peek().Value == "case" || tokens.Peek().Value == "default"
}

func endsStatements(tokens *scan.Tokens) bool {
	next := tokens.Peek()
	return next.EOF() || next.Value == "}" || atCaseLabel(tokens) || memberWords[next.Value] && scan.StartsLine(tokens)
}

func (s *Statements) read(tokens *scan.Tokens) {
	for {
		annotations := readAnnotations(tokens)
		if endsStatements(tokens) {
			return
		}
		start := *tokens
		statement, err := readStatement(tokens)
		statement.parts(func(*Expr) {}, func(inner *Statements) {
			if inner != nil {
				s.Errors = append(s.Errors, inner.Errors...)
			}
		})
		if err != nil {
			s.Errors = append(s.Errors, err)
			s.Errors = append(s.Errors, skipBroken(tokens, start, statementWords, endsStatements)...)
			statement = &Statement{Broken: true, Words: wordsBetween(start, tokens)}
		}
		statement.At, statement.Annotations = scan.Since(tokens, start.Peek().Pos.Offset), annotations
		s.List = append(s.List, statement)
	}
}

func readAnnotations(tokens *scan.Tokens) []Name {
	var names []Name
	for tokens.Peek().Type == annotationLine {
		line := tokens.Next()
		text, _, _ := strings.Cut(line.Value[2:], "//")
		for _, found := range annotationName.FindAllStringIndex(text, -1) {
			at := source.Range{Start: line.Pos.Offset + 3 + found[0], End: line.Pos.Offset + 2 + found[1]}
			names = append(names, Name{Text: text[found[0]+1 : found[1]], At: at})
		}
	}
	return names
}

func readStatement(tokens *scan.Tokens) (*Statement, *scan.Error) {
	if tokens.Peek().Type == inlineCode {
		tokens.Next()
		return &Statement{Inline: true}, nil
	}
	if atTypeFirst(tokens) {
		local, err := parse[typeFirst](tokens, "a statement")
		return &Statement{Let: &Let{local.Name, local.Type, local.Many, local.Init}}, err
	}
	first := *tokens.Peek()
	statement, err := parse[Statement](tokens, "a statement")
	switch {
	case err != nil:
	case statement.Classify != nil && statement.Classify.From == nil && statement.Classify.To == nil:
		err = scan.Errorf(first, "`classify` needs the classes to take away after `from`, or those to add after `to`")
	case statement.If != nil && len(statement.If.Rest) > scan.MaxMembers, statement.Switch != nil &&
		len(statement.Switch.Cases) > scan.MaxMembers:
		// Each branch is lowered inside the one before.
		err = scan.TooMany(first, "this `"+first.Value+"`", scan.MaxMembers, "branches")
	case statement.If != nil:
		for _, arm := range statement.If.Rest[:max(0, len(statement.If.Rest)-1)] {
			if arm.Else != nil {
				err = scan.Errorf(first, "this `if` goes on after its last `else`")
			}
		}
	}
	return statement, err
}

// atTypeFirst reports whether a type and then a name start here.
func atTypeFirst(tokens *scan.Tokens) bool {
	if first := tokens.Peek(); first.Type != scan.Ident && first.Value != "any" {
		return false
	}
	p := (&parser{Reader: scan.Reader{Tokens: tokens}}).trial()
	p.typeName()
	if p.Accept("[") {
		p.Expect("]")
	}
	return p.Peek().Type == scan.Ident && borrowed[p.Peek().Value] == "" && (!scan.StartsLine(p.Tokens) || p.Ahead(1).Value == "=")
}

// skipBroken moves from an error to the next statement or member. It gives the errors in the blocks that it passes.
func skipBroken(tokens *scan.Tokens, start scan.Tokens, starters map[string]bool, ends func(*scan.Tokens) bool) (errors []*scan.Error) {
	open := 0
	for cursor := start; cursor.Cursor() < tokens.Cursor(); {
		open += map[string]int{"{": 1, "}": -1}[cursor.Next().Value]
	}
	// What lacks only its end is followed at once by the next line.
	unfinished := scan.StartsLine(tokens) && (tokens.Peek().Type == scan.Ident || tokens.Peek().Value == "this")
	if tokens.Cursor() == start.Cursor() {
		if first := tokens.Next(); first.Value == "{" {
			open++
		} else if first.Value == ";" {
			return nil
		}
	} else if open <= 0 && (unfinished || scan.Last(tokens).Value == ";" || scan.Last(tokens).Value == "}" && scan.StartsLine(tokens)) {
		return nil
	}
	for {
		next, before := tokens.Peek().Value, scan.Last(tokens).Value
		switch {
		case tokens.Peek().EOF() || open <= 0 && (ends(tokens) || starters[next] && scan.StartsLine(tokens)):
			return errors
		case next == "{" && open <= 0 && (before == ")" || before == "else" || before == "do") && !atSwitchBody(tokens):
			var block Block
			_ = block.Parse(tokens)
			errors, next = append(errors, block.Errors...), "}"
		default:
			open += map[string]int{"{": 1, "}": -1}[tokens.Next().Value]
		}
		if open <= 0 && (next == ";" && !inForHeader(start) || next == "}" && !continuers[tokens.Peek().Value]) {
			return errors
		}
	}
}

var continuers = scan.Words("else or ; ) , -> .")

func atSwitchBody(tokens *scan.Tokens) bool {
	word := scan.Ahead(tokens, 1).Value
	return word == "case" || word == "default"
}

// inForHeader lets a `for` in the style of C, with its semicolons, be one error.
func inForHeader(start scan.Tokens) bool { return start.Peek().Value == "for" }

func wordsBetween(start scan.Tokens, end *scan.Tokens) []string {
	var words []string
	for start.Cursor() < end.Cursor() {
		if token := start.Next(); token.Type == scan.Ident {
			words = append(words, nameOf(*token).Text)
		}
	}
	return words
}
