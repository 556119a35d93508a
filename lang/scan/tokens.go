package scan

import (
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/alecthomas/participle/v2/lexer"

	"umlls/lang/source"
)

// Tokens is a cursor on scanned tokens. Copying one gives a second cursor.
type Tokens = lexer.PeekingLexer

// Next makes a Scanner a lexer for Participle.
func (s *Scanner) Next() (Token, error) { return s.Token(), nil }

// Symbols names the kinds of token for grammars.
func (*Lexicon) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Ident": Ident, "Keyword": Keyword, "Int": Int, "Real": Real, "String": String, "Text": Text,
	}
}

// Lex makes a Lexicon a lexer definition for Participle.
func (l *Lexicon) Lex(_ string, r io.Reader) (lexer.Lexer, error) {
	text, err := io.ReadAll(r)
	scanner := l.Scan(string(text))
	return &scanner, err
}

// Tokens scans a whole text.
func (l *Lexicon) Tokens(text string) *Tokens {
	scanner := l.Scan(text)
	return Collect(&scanner)
}

// MaxTokens bounds what is parsed in one piece, since a token takes some twenty times the memory of its text.
const MaxTokens = 500_000

// cutMark is the value of the Bad token that stands for all those past MaxTokens.
const cutMark = " "

// Collect reads the tokens of a lexer that cannot fail.
func Collect(l lexer.Lexer) *Tokens {
	tokens, _ := lexer.Upgrade(&limited{Lexer: l})
	return tokens
}

type limited struct {
	lexer.Lexer
	count int
}

func (l *limited) Next() (Token, error) {
	token, err := l.Lexer.Next()
	l.count++
	if l.count > MaxTokens+1 {
		token = lexer.EOFToken(token.Pos)
	} else if l.count > MaxTokens && !token.EOF() {
		token.Type = Bad
		token.Value = cutMark
	}
	return token, err
}

// Ahead is the token n places past the next one.
func Ahead(tokens *Tokens, n int) *Token {
	cursor := *tokens
	for range n {
		cursor.Next()
	}
	return cursor.Peek()
}

// Last is the token before the next one, or an empty token at the start.
func Last(tokens *Tokens) Token {
	at := tokens.RawCursor()
	if at == 0 {
		return Token{Pos: lexer.Position{Line: -1}}
	}
	return tokens.Range(at-1, at)[0]
}

// Since is the range from an offset to the end of the token before the next one.
func Since(tokens *Tokens, start int) source.Range {
	return source.Range{Start: start, End: max(start, RangeOf(Last(tokens)).End)}
}

// StartsLine reports whether the next token is the first on its line.
func StartsLine(tokens *Tokens) bool { return tokens.Peek().Pos.Line > Last(tokens).Pos.Line }

// Accept takes the next token if it is the given word or sign.
func Accept(tokens *Tokens, text string) bool {
	found := tokens.Peek().Value == text
	if found {
		tokens.Next()
	}
	return found
}

// RangeOf is where a token lies in the scanned text.
func RangeOf(token Token) source.Range {
	return source.Range{Start: token.Pos.Offset, End: token.Pos.Offset + len(token.Value)}
}

// Unquote gives the text of a String or Text token, with Java's escapes.
func Unquote(quoted string) string {
	text := quoted[1 : len(quoted)-1]
	if !strings.ContainsAny(text, "\\\r") {
		return text
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	var units []uint16
	for {
		plain, escape, found := strings.Cut(text, `\`)
		units = append(units, utf16.Encode([]rune(plain))...)
		if !found {
			return string(utf16.Decode(units))
		}
		unit, length := unescape(escape)
		units = append(units, unit)
		text = escape[length:]
	}
}

// unescape reads what follows a backslash. An unknown escape leaves the backslash as it is.
func unescape(text string) (unit uint16, length int) {
	if text == "" {
		return '\\', 0
	}
	if i := strings.IndexByte(`btnfr"'\`, text[0]); i >= 0 {
		return uint16("\b\t\n\f\r\"'\\"[i]), 1
	}
	if digits := map[byte]int{'u': 4, 'x': 2}[text[0]]; digits > 0 && len(text) > digits {
		if code, err := strconv.ParseUint(text[1:1+digits], 16, 16); err == nil {
			return uint16(code), 1 + digits
		}
	}
	for digits := min(3, len(text)); digits > 0; digits-- {
		if code, err := strconv.ParseUint(text[:digits], 8, 8); err == nil {
			return uint16(code), digits
		}
	}
	return '\\', 0
}
