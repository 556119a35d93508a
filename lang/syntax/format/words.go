package format

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"umlls/lang/scan"
	"umlls/lang/source"
)

// comment is a kind of token that no scanner gives.
const comment = scan.Bad + 100

const byteOrderMark = "\ufeff"

// word is a token or a comment. The last of a text is its end.
type word struct {
	scan.Token
	// blank is the whitespace before it, and breaks the number of line ends in that.
	blank  string
	breaks int
	// column is where the author put it.
	column int
	// leads says that no other token stands before it on its line. Parsers read that, and glued too.
	leads, glued bool
	// aside marks a comment or an annotation, which is no part of the structure.
	aside bool

	role
	indent int
	// opener is the word whose block it ends, if it ends one.
	opener *word
	// free says that it goes on with an item or a list, where authors line words up by hand.
	free bool
}

// role is what a notation makes of a word.
type role struct {
	// operand says that an expression could end with it.
	operand bool
	// closer says that it ends a bracket or block.
	closer bool
	// before and after are its wishes for the spaces around it. The greater of two wishes wins.
	before, after spacing
}

type spacing uint8

const (
	spaced spacing = iota
	tight
	asWritten
)

func (w *word) span(file *source.File) source.Span {
	return source.Piece{File: file}.Span(scan.RangeOf(w.Token))
}

// words reads a text, unless it has a syntax error.
func (f *Formatter) words(file *source.File) ([]word, *source.Diagnostic) {
	var report source.Report
	tokens := f.Read(file, &report)
	if i := slices.IndexFunc(report.Diagnostics, func(d source.Diagnostic) bool { return d.Severity == source.Error }); i >= 0 {
		return nil, &report.Diagnostics[i]
	}
	return f.wordsOf(file, tokens)
}

// wordsOf joins a text's tokens with its comments, unless one of them is no token.
func (f *Formatter) wordsOf(file *source.File, tokens *scan.Tokens) ([]word, *source.Diagnostic) {
	r := wordReader{text: file.Text, offset: len(file.Text) - len(strings.TrimPrefix(file.Text, byteOrderMark))}
	for last := (scan.Token{}); !last.EOF(); tokens.Next() {
		token := *tokens.Peek()
		if token.Type == scan.Bad {
			return nil, new(scan.Expected(tokens, "a name").Diagnostic(source.Piece{File: file}))
		}
		r.comments(token.Pos.Offset)
		w := r.add(token)
		w.leads = last.Value == "" || token.EOF() || strings.ContainsAny(file.Text[scan.RangeOf(last).End:token.Pos.Offset], "\r\n")
		w.glued = scan.RangeOf(last).End == token.Pos.Offset && touchy(last, token)
		w.aside = f.LooksLikeComment != nil && f.LooksLikeComment(token)
		last = token
	}
	return r.words, nil
}

var joinable = scan.Words("= ! < > & | ^")

// touchy reports whether a parser may read two tokens differently with a space between them, as in `<-`, `>>` and `Model#Class`.
func touchy(a, b scan.Token) bool {
	return joinable[a.Value] && joinable[b.Value] || a.Value == "<" && b.Value == "-" ||
		a.Type == scan.Ident && b.Value == "#" || a.Value == "." && b.Type == scan.Keyword
}

type wordReader struct {
	text           string
	offset, column int
	words          []word
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// comments reads what the scanner skipped before an offset.
func (r *wordReader) comments(end int) {
	for {
		rest := strings.TrimLeftFunc(r.text[r.offset:end], isBlank)
		if rest == "" {
			return
		}
		token := scan.Token{Type: comment, Value: rest}
		token.Pos.Offset = end - len(rest)
		if body, isBlock := strings.CutPrefix(rest, "/*"); isBlock {
			token.Value = rest[:len("/**/")+strings.Index(body, "*/")]
		} else if length := strings.IndexAny(rest, "\r\n"); length >= 0 {
			token.Value = rest[:length]
		}
		token.Value = strings.TrimRight(token.Value, " \t")
		r.add(token).aside = true
	}
}

// tabStop matters only for seeing what the author lined up.
const tabStop = 4

func (r *wordReader) add(token scan.Token) *word {
	w := word{Token: token, blank: r.text[r.offset:token.Pos.Offset]}
	w.breaks = strings.Count(w.blank, "\n") + strings.Count(w.blank, "\r") - strings.Count(w.blank, "\r\n")
	for _, c := range w.blank {
		switch c {
		case '\r', '\n':
			r.column = 0
		case '\t':
			r.column += tabStop - r.column%tabStop
		default:
			r.column++
		}
	}
	w.column = r.column
	r.offset, r.column, r.words = scan.RangeOf(token).End, advance(r.column, token.Value), append(r.words, w)
	return &r.words[len(r.words)-1]
}

// advance gives the column after a text.
func advance(column int, text string) int {
	if end := strings.LastIndexAny(text, "\r\n"); end >= 0 {
		column, text = 0, text[end+1:]
	}
	return column + utf8.RuneCountInString(text)
}
