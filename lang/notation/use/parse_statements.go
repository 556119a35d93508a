package use

import (
	"umlls/lang/scan"
	"umlls/lang/source"
)

// statements is a list of statements. It keeps its own syntax errors, so that one does not hide the next.
type statements struct {
	locals []parameter
	list   []*statement
	errors []*scan.Error
}

// Parse reads up to the `end` or `else` that closes the list.
func (s *statements) Parse(tokens *scan.Tokens) error {
	s.read(tokens, false)
	return nil
}

func (s *statements) read(tokens *scan.Tokens, inScript bool) {
	for {
		for scan.Accept(tokens, ";") {
			continue
		}
		if closesStatements(tokens) {
			return
		}
		start := *tokens
		needsSemicolon, err := s.readOne(tokens, inScript)
		switch {
		case err != nil:
			s.errors = append(s.errors, err)
			skipStatement(tokens, start)
		case !needsSemicolon || tokens.Peek().Value == ";" || closesStatements(tokens) || inScript && isLegacy(tokens):
		case scan.StartsLine(tokens):
			s.errors = append(s.errors, scan.Missing(tokens, "`;`"))
		default:
			s.errors = append(s.errors, scan.Expected(tokens, "an operator", "`;`"))
			s.list = s.list[:max(0, len(s.list)-1)]
			skipStatement(tokens, start)
		}
	}
}

func (s *statements) readOne(tokens *scan.Tokens, inScript bool) (needsSemicolon bool, err *scan.Error) {
	first := *tokens.Peek()
	if first.Value == "declare" {
		declared, err := parse[locals](tokens)
		s.locals = append(s.locals, declared.Variables...)
		return true, err
	}
	parsed := &statement{}
	if inScript && isLegacy(tokens) {
		parsed.legacy, err = parse[legacy](tokens)
	} else if parsed, err = parse[statement](tokens, "a statement"); err != nil && tokens.Peek().Pos == first.Pos {
		err = scan.Unexpected(first, "a statement")
	}
	if err != nil {
		parsed.eachError(func(inner *scan.Error) { s.errors = append(s.errors, inner) })
		return false, err
	}
	parsed.at = source.Range{Start: first.Pos.Offset, End: scan.RangeOf(scan.Last(tokens)).End}
	s.list = append(s.list, parsed)
	// The older commands need nothing between them.
	return !inScript || parsed.legacy == nil && parsed.Link == nil && parsed.Destroy == nil, nil
}

// isLegacy reports whether one of the commands older than SOIL starts here. Their first words are not reserved.
func isLegacy(tokens *scan.Tokens) bool {
	switch tokens.Peek().Value {
	case "create", "set", "assign", "let", "openter", "opexit":
		next := scan.Ahead(tokens, 1).Value
		return next != ":=" && next != "."
	}
	return false
}

func closesStatements(tokens *scan.Tokens) bool {
	word := tokens.Peek().Value
	return word == "end" || word == "else" || word == "endif" || atHardKeyword(tokens) || tokens.Cursor() > 0 && atOperationHeader(tokens)
}

// blockEffect is 1 for a word that opens a block, and -1 for one that closes it.
func blockEffect(word string) int {
	switch word {
	case "begin", "if", "for", "while":
		return 1
	case "end", "endif":
		return -1
	}
	return 0
}

// skipStatement moves from the start of a broken statement to the next, past any blocks in it.
func skipStatement(tokens *scan.Tokens, start scan.Tokens) {
	stopped := max(tokens.Cursor(), start.Cursor()+1)
	*tokens = start
	for open := 0; !tokens.Peek().EOF(); open += blockEffect(tokens.Next().Value) {
		if tokens.Cursor() >= stopped && (atHardKeyword(tokens) || open <= 0 && (tokens.Peek().Value == ";" || closesStatements(tokens))) {
			return
		}
	}
}

// refuseDeepNesting guards the grammar's own recursion, which goes through blocks and `new ... between`.
func refuseDeepNesting(tokens scan.Tokens) *scan.Error {
	blocks, brackets := 0, 0
	for token := tokens.Next(); !token.EOF(); token = tokens.Next() {
		switch token.Value {
		case "(", "{":
			brackets++
		case ")", "}":
			brackets = max(0, brackets-1)
		case "inv", "pre", "post":
			// A bracket left open in one constraint says nothing about the next.
			if scan.Ahead(&tokens, 0).Value == ":" || scan.Ahead(&tokens, 1).Value == ":" {
				blocks, brackets = 0, 0
			}
		}
		if blocks = max(0, blocks+blockEffect(token.Value)); max(blocks, brackets) > scan.MaxNesting {
			return scan.TooDeep(*token)
		}
	}
	return nil
}

func (s *statements) eachError(report func(*scan.Error)) {
	if s == nil {
		return
	}
	for _, err := range s.errors {
		report(err)
	}
	for _, inner := range s.list {
		inner.eachError(report)
	}
}

func (s *statement) eachError(report func(*scan.Error)) {
	s.Block.eachError(report)
	if s.If != nil {
		s.If.Then.eachError(report)
		s.If.Else.eachError(report)
		if s.If.Endif.Value != "" {
			err := scan.Errorf(s.If.Endif, "an `if` statement closes with `end`; `endif` closes an expression")
			err.Mend = "end"
			report(err)
		}
	}
	if s.Loop != nil {
		s.Loop.Body.eachError(report)
	}
}
