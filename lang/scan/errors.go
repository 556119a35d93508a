package scan

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2"

	"umlls/lang/source"
)

// MaxNesting is how deep brackets, expressions and blocks may lie in each other.
const MaxNesting = 200

// Error is a syntax error in a piece of text.
type Error struct {
	At      source.Range
	Message string
	// Mend, if not empty, is the text that most likely belongs at At.
	Mend string
	// Sure says that nothing but Mend can be meant.
	Sure bool
	// PastLimit marks text that may be right but is refused for its size.
	PastLimit bool
}

func (e *Error) Error() string { return e.Message }

// Diagnostic places the error in its file.
func (e *Error) Diagnostic(piece source.Piece) source.Diagnostic {
	d := source.Diagnostic{Span: piece.Span(e.At), Code: source.Syntax, Message: e.Message}
	if e.PastLimit {
		d.Code = source.Limit
	}
	if e.Mend != "" {
		fix := source.ChangeTo(d.Span, e.Mend, e.Sure)
		if e.At.Start == e.At.End {
			fix.Title = fmt.Sprintf("Insert `%s`", strings.TrimSpace(e.Mend))
		}
		d.Fixes = []source.Fix{fix}
	}
	return d
}

// Errorf makes an error on a token.
func Errorf(at Token, format string, args ...any) *Error {
	return &Error{At: RangeOf(at), Message: fmt.Sprintf(format, args...)}
}

// TooDeep is the error for nesting past MaxNesting.
func TooDeep(at Token) *Error {
	e := Errorf(at, "this is nested more than %d levels deep, which is the limit", MaxNesting)
	e.PastLimit = true
	return e
}

// MaxMembers bounds the lists in which each name is compared with all before it.
const MaxMembers = 5000

// TooMany is the error for a whole that has more than some number of parts.
func TooMany(at Token, whole string, most int, parts string) *Error {
	e := Errorf(at, "%s has more than %d %s, which is the limit", whole, most, parts)
	e.PastLimit = true
	return e
}

// LongName is the error for a qualified name with more than MaxNesting parts.
func LongName(at Token) *Error { return TooMany(at, "this name", MaxNesting, "parts") }

// Expected says that the next token is none of the wanted things. A wanted word or sign is
// written in backquotes. What is missing at the end of a line is reported there, not on the next line.
func Expected(tokens *Tokens, wanted ...string) *Error {
	found := *tokens.Peek()
	last := Last(tokens)
	if found.Type == Bad {
		return malformed(found)
	}
	what := source.List(wanted, "or", 6)
	var words []string
	for _, thing := range wanted {
		if word, quoted := strings.CutPrefix(thing, "`"); quoted {
			words = append(words, strings.TrimSuffix(word, "`"))
		}
	}
	if nearest, _ := source.Nearest(found.Value, words); found.Type == Ident && IsName(nearest) {
		e := Errorf(found, "expected %s, but found `%s`; did you mean `%s`?", what, found.Value, nearest)
		e.Mend = nearest
		return e
	}
	if last.Value != "" && (found.EOF() || StartsLine(tokens)) {
		return Missing(tokens, wanted...)
	}
	if found.EOF() {
		return Errorf(found, "expected %s, but found nothing", what)
	}
	if found.Type == Keyword && slices.Contains(wanted, "a name") {
		return Errorf(found, "expected a name, but `%s` is a reserved word", found.Value)
	}
	if last.Value == "" {
		return Unexpected(found, wanted...)
	}
	return Errorf(found, "expected %s after `%s`, but found `%s`", what, source.Shorten(last.Value, 30), source.Shorten(found.Value, 30))
}

// Unexpected says that a token is none of the wanted things, whatever stands before it.
func Unexpected(found Token, wanted ...string) *Error {
	return Errorf(found, "expected %s, but found `%s`", source.List(wanted, "or", 6), source.Shorten(found.Value, 30))
}

// Missing says that one of the wanted things should follow the last token read.
func Missing(tokens *Tokens, wanted ...string) *Error {
	last := Last(tokens)
	if last.Value == cutMark {
		return malformed(last)
	}
	end := RangeOf(last).End
	e := &Error{
		At:      source.Range{Start: end, End: end},
		Message: fmt.Sprintf("expected %s after `%s`", source.List(wanted, "or", 6), source.Shorten(last.Value, 30)),
	}
	if word, quoted := strings.CutPrefix(wanted[0], "`"); quoted && len(wanted) == 1 {
		e.Mend = strings.TrimSuffix(word, "`")
		if IsName(e.Mend) {
			e.Mend = " " + e.Mend
		}
	}
	if endsAfterPlaceholder(tokens) {
		e.Mend = " " + towardsEnd(wanted)
	}
	return e
}

func malformed(token Token) *Error {
	switch r, _ := utf8.DecodeRuneInString(token.Value); r {
	case rune(cutMark[0]):
		return TooMany(token, "what is read in one piece", MaxTokens, "words and signs")
	case '\'', '"', '_':
		return Errorf(token, "this string has no closing quote")
	case '/':
		token.Value = "/*"
		return Errorf(token, "this comment has no closing `*/`")
	case utf8.RuneError:
		return Errorf(token, "this character cannot be read, because the file is not saved as UTF-8")
	case '‘', '’', '“', '”':
		return Errorf(token, "`%c` is a typographic quote; write strings in plain single quotes, as in 'text'", r)
	default:
		return Errorf(token, "the character %q (%U) has no meaning here", r, r)
	}
}

var grammarTerm = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|<?\w+>?|[()|?*]`)

// Explain turns a grammar's error into an Error. The cursor must stand where the grammar stopped.
// names says what to call the grammar's productions.
func Explain(err error, tokens *Tokens, names map[string]string) *Error {
	if own, ok := errors.AsType[*Error](err); ok {
		return own
	}
	// Participle tells what it expected only as the rest of the rule, in EBNF.
	var wanted []string
	if unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		rule := strings.TrimPrefix(unexpected.Message(), fmt.Sprintf("unexpected token %q", unexpected.Unexpected))
		wanted, _ = firstOf(grammarTerm.FindAllString(strings.TrimPrefix(rule, " (expected"), -1), names)
	}
	if len(wanted) == 0 {
		wanted = []string{"something else"}
	}
	return Expected(tokens, wanted...)
}

// firstOf lists what each alternative of a rule starts with, and returns the terms after the rule.
func firstOf(terms []string, names map[string]string) (first, rest []string) {
	leading := true
	for len(terms) > 0 && terms[0] != ")" {
		term := terms[0]
		terms = terms[1:]
		var starts []string
		switch {
		case term == "|":
			leading = true
			continue
		case term == "(":
			starts, terms = firstOf(terms, names)
			terms = terms[min(1, len(terms)):]
		case term[0] == '"':
			starts = []string{"`" + Unquote(term) + "`"}
		case names[term] != "":
			starts = []string{names[term]}
		}
		if leading {
			first = append(first, starts...)
		}
		leading = false
	}
	return first, terms
}
