package use

import (
	"strings"

	"umlls/lang/parallel"
	"umlls/lang/scan"
)

// modelScanner leaves out annotations, which can stand before anything and mean nothing to a check.
type modelScanner struct{ scan.Scanner }

func (s *modelScanner) Next() (scan.Token, error) { return s.token(), nil }

func (s *modelScanner) token() scan.Token {
	for {
		token := s.Token()
		if token.Value != "@" || !s.skipAnnotation() {
			return token
		}
	}
}

// skipAnnotation passes `Name(key = "value", ...)` if that is what follows.
func (s *modelScanner) skipAnnotation() bool {
	trial := s.Scanner
	if trial.Token().Type != scan.Ident || trial.Token().Value != "(" {
		return false
	}
	for token := trial.Token(); token.Value != ")"; token = trial.Token() {
		if token.Value == "," {
			token = trial.Token()
		}
		if token.Type != scan.Ident || trial.Token().Value != "=" || trial.Token().Type != scan.Text {
			return false
		}
	}
	s.Scanner = trial
	return true
}

// split finds the offset of each top-level declaration, and adds the text's end. A long text is scanned from its
// middle too, on the guess that a declaration starts there; the scan from the start shows whether one does.
func split(text string) []int {
	const long = 1 << 16
	middle := len(text)/2 + strings.Index(text[len(text)/2:], "\nassociation ") + 1
	if len(text) < long || middle == len(text)/2 {
		return splitUpTo(text, len(text))
	}
	var first, second []int
	parallel.Do(func() { first = splitUpTo(text, middle) }, func() { second = splitUpTo(text[middle:], len(text)-middle) })
	if first[len(first)-1] != middle {
		return splitUpTo(text, len(text))
	}
	for _, start := range second[1:] {
		first = append(first, middle+start)
	}
	return first
}

// splitUpTo finds the offset of each top-level declaration, from 0 to the first that is not before a limit, or else to the text's end.
func splitUpTo(text string, limit int) []int {
	scanner := modelScanner{lexicon.Scan(text)}
	starts := []int{0}
	before, token, next, after := "", scanner.token(), scanner.token(), scanner.token()
	for !token.EOF() && starts[len(starts)-1] < limit {
		if before != "" && startsDeclaration(before, &token, &next, after.Value) {
			starts = append(starts, token.Pos.Offset)
		}
		before, token, next, after = token.Value, next, after, scanner.token()
	}
	if len(starts) == 1 || starts[len(starts)-1] < limit {
		starts = append(starts, len(text))
	}
	return starts
}

func startsDeclaration(before string, token, next *scan.Token, after string) bool {
	switch token.Value {
	case "model", "enum", "context", "abstract", "associationclass", "associationClass":
		// Students use these as names, which is one error and not a new declaration.
		return next.Type != scan.Sign && before != "abstract" && before != "role" && (before != "." || next.Type == scan.Ident)
	case "import":
		return next.Value == "*" || next.Value == "{" || next.Type == scan.Ident && (after == "from" || after == "#")
	case "class", "association", "aggregation", "composition", "dataType", "signal":
		// These are keywords only by position.
		switch before {
		case "abstract", "role", "subsets", "redefines", "model":
			return false
		}
		named := next.Type == scan.Ident && next.Pos.Line == token.Pos.Line
		return named && after != ":" && after != "(" && after != "[" || next.Type == scan.Ident && before == "end"
	}
	return false
}
