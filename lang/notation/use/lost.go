package use

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// Lose notes that a command had no effect, so that what it would have declared causes no further errors.
// It gives the command's words.
func (s *Session) Lose(command Command) []string {
	if s.lost == nil {
		s.lost = map[string]bool{}
	}
	var words []string
	declaring := false
	scanner := scriptLexicon.Scan(command.At.Text())
	for before, token := "", scanner.Token(); !token.EOF(); before, token = token.Value, scanner.Token() {
		word := token.Value
		switch {
		case token.Type == scan.String || token.Type == scan.Text:
			word = scan.Unquote(word)
		case token.Type == scan.Bad:
			word = firstWord(word[1:])
		case word == ":=" && len(words) == 1:
			s.lost[before] = true
		}
		if !scan.IsName(word) {
			continue
		}
		if len(words) < 2 && !declaring {
			nearest, _ := source.Nearest(word, declaringWords)
			declaring = len(words) == 0 && nearest != "" || word == "new" || word == "create" || word == "let" || word == "assign"
		}
		s.lost[word] = s.lost[word] || declaring || token.Type != scan.Ident
		words = append(words, word)
	}
	return words
}

// maxRefused bounds the commands, and the words of each, that later findings are compared with.
const maxRefused = 500

// Refuse notes a command that was not run for its errors, with the names that it may have meant.
func (s *Session) Refuse(command Command) {
	words := s.Lose(command)
	if len(s.Refused) == maxRefused {
		return
	}
	words = append(words[:min(len(words), maxRefused)], s.suggested(command)...)
	isAssociation := func(word string) bool { return s.Model.AssociationsByName[word] != nil }
	links := slices.Contains(words, "insert") || slices.Contains(words, "delete")
	if links && !slices.ContainsFunc(words, isAssociation) || isCall(command) {
		words = append(words, s.featuresOf(words)...)
	}
	s.Refused = append(s.Refused, words)
}

// suggested lists what the fixes for a command's errors would write.
func (s *Session) suggested(command Command) (words []string) {
	for _, d := range slices.Backward(s.Report.Diagnostics) {
		if d.Span.File != command.At.File || !command.At.Touches(d.Span.Start) {
			break
		}
		for _, fix := range d.Fixes {
			words = append(words, fix.Edits[0].Text)
		}
	}
	return words
}

// isCall reports whether a command is no more than a call, whose words do not say what it changes.
func isCall(command Command) bool {
	scanner := scriptLexicon.Scan(command.At.Text())
	token := scanner.Token()
	for token.Type == scan.Ident || token.Value == "." {
		token = scanner.Token()
	}
	return token.Value == "("
}

// featuresOf lists the attributes and associations of the objects among some words.
func (s *Session) featuresOf(words []string) (features []string) {
	for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
		of, _ := s.Globals.Lookup(word, false)
		class, isObject := of.(*model.Class)
		if !isObject {
			continue
		}
		for _, attribute := range class.AllAttributes() {
			features = append(features, attribute.Name)
		}
		for _, a := range s.Model.Associations {
			if slices.ContainsFunc(a.Ends, func(end *model.Property) bool { return class.Is(end.Class()) }) {
				features = append(features, a.Name)
			}
		}
	}
	return features
}

var declaringWords = []string{"create", "new", "assign", "let"}

func firstWord(text string) string {
	scanner := scriptLexicon.Scan(text)
	return scanner.Token().Value
}

// Forget drops all that was noted of failed commands. At a prompt nobody goes back to mend one.
func (s *Session) Forget() { s.lost, s.Refused = nil, nil }
