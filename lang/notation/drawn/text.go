package drawn

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"umlls/lang/core/model"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// The limits of one diagram.
const (
	MaxLines      = 50_000
	MaxLineLength = 10_000
	MaxClasses    = 2_000
	// MaxNesting is that of packages, and of the arguments of a type.
	MaxNesting = 20
	// maxUnread is how many parts that are passed over are named one by one.
	maxUnread = 50
)

// maxDiagrams is how many of one file are read.
const maxDiagrams = 200

// Pattern is a regular expression with named groups. It is compiled on its first use, since most runs meet no diagram.
type Pattern struct{ compiled func() *regexp.Regexp }

// NewPattern makes a pattern.
func NewPattern(expression string) Pattern {
	return Pattern{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })}
}

// Fits reports whether a text holds a match.
func (p Pattern) Fits(text string) bool { return p.compiled().MatchString(plainSpaces(text)) }

// plainSpaces puts two blanks, which are as long, for each no-break space that pasted text brings.
func plainSpaces(text string) string { return strings.ReplaceAll(text, "\u00a0", "  ") }

// Match gives the first match in a span, or nil.
func (p Pattern) Match(at source.Span) *Match { return p.In(TextAt(at)) }

// In is Match for a text, which may differ from what stands at its place.
func (p Pattern) In(text model.Named) *Match {
	if bounds := p.compiled().FindStringSubmatchIndex(plainSpaces(text.Name)); bounds != nil {
		return &Match{p.compiled(), text, bounds}
	}
	return nil
}

// blank puts spaces in the place of each match, so that the rest stays where it is.
func (p Pattern) blank(text model.Named) model.Named {
	text.Name = p.compiled().ReplaceAllStringFunc(plainSpaces(text.Name), func(match string) string {
		return strings.Repeat(" ", len(match))
	})
	return text
}

// Match is what a pattern has found.
type Match struct {
	pattern *regexp.Regexp
	text    model.Named
	bounds  []int
}

// Get is the text of a group. It is empty and in no place if the pattern has no such group, or that took no part.
func (m *Match) Get(group string) model.Named {
	for i, name := range m.pattern.SubexpNames() {
		if name == group && m.bounds[2*i] >= 0 {
			return slice(m.text, m.bounds[2*i], m.bounds[2*i+1])
		}
	}
	return model.Named{}
}

// Has reports whether a group took part.
func (m *Match) Has(group string) bool { return m.Get(group).At.Known() }

// TextAt is the text of a span, with its place.
func TextAt(at source.Span) model.Named { return model.Named{Name: at.Text(), At: at} }

// slice gives a part of a text. It keeps the place of the whole if the text is not laid out as that is.
func slice(text model.Named, from, to int) model.Named {
	if text.At.Known() && text.At.End-text.At.Start == len(text.Name) {
		text.At = text.At.File.Span(text.At.Start+from, text.At.Start+to)
	}
	text.Name = text.Name[from:to]
	return text
}

func after(text model.Named, from int) model.Named { return slice(text, from, len(text.Name)) }

// Trim takes white space, and some further characters, off both sides of a text.
func Trim(text model.Named, characters string) model.Named {
	goes := func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || strings.ContainsRune(characters, r) }
	text = slice(text, 0, len(strings.TrimRightFunc(text.Name, goes)))
	return after(text, len(text.Name)-len(strings.TrimLeftFunc(text.Name, goes)))
}

// Trimmed is a span without the white space around it.
func Trimmed(at source.Span) source.Span { return Trim(TextAt(at), "").At }

// LinesOf lists the lines of a file.
func LinesOf(file *source.File) []source.Span {
	lines := make([]source.Span, file.LineCount())
	for i := range lines {
		lines[i] = file.Line(i + 1)
	}
	return lines
}

// Admit counts a line. It reports whether the diagram can have it, and else says why not.
func (d *Diagram) Admit(line source.Span) bool {
	before := d.length
	d.length++
	switch {
	case before == MaxLines:
		d.Fail(line, source.Limit, "a diagram can have at most %d lines", MaxLines)
	case before < MaxLines && line.End-line.Start > MaxLineLength:
		d.Unread(line, "umlls reads no line of more than %d bytes, so this one is not checked", MaxLineLength)
	default:
		return before < MaxLines
	}
	return false
}

// IsFull reports whether the diagram has met its limit of lines.
func (d *Diagram) IsFull() bool { return d.length > MaxLines }

// split cuts a text at each of some characters that stands outside brackets and quotes. It drops empty parts.
func split(text model.Named, separators string) (parts []model.Named) {
	for text.Name != "" {
		end := indexOutside(text.Name, separators)
		if end < 0 {
			end = len(text.Name)
		}
		if part := Trim(slice(text, 0, end), ""); part.Name != "" {
			parts = append(parts, part)
		}
		text = after(text, min(end+1, len(text.Name)))
	}
	return parts
}

// indexOutside finds the first of some characters that stands outside brackets and quotes, or gives -1. It takes `::` for no colon.
func indexOutside(text, characters string) int {
	depth, quote := 0, byte(0)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\', strings.HasPrefix(text[i:], "::"):
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case depth == 0 && strings.IndexByte(characters, c) >= 0:
			return i
		case c == '"' || c == '\'':
			quote = c
		case strings.IndexByte("([{<", c) >= 0:
			depth++
		case strings.IndexByte(")]}>", c) >= 0 && depth > 0:
			depth--
		}
	}
	return -1
}

// AsName spells a title as one word, which is how OCL and scripts can name it.
func AsName(title string) string {
	return strings.Join(strings.FieldsFunc(title, func(r rune) bool { return !scan.IsName("x" + string(r)) }), "_")
}

// Spelling is how a notation writes the text of a note.
type Spelling struct {
	// Unescape gives what the start of a text stands for, and how long that start is; 0 if it stands for itself.
	Unescape func(text string) (meant string, length int)
	Escape   func(string) string
}

// Escapes makes a Spelling of pairs: what is written, and what that stands for. The first pair for a text is the one that writes it.
func Escapes(pairs ...string) Spelling {
	unescape := func(text string) (string, int) {
		for i := 0; i < len(pairs); i += 2 {
			if strings.HasPrefix(text, pairs[i]) {
				return pairs[i+1], len(pairs[i])
			}
		}
		return "", 0
	}
	escape := func(text string) string {
		for i := 0; i < len(pairs); i += 2 {
			if pairs[i+1] == "\n" || pairs[i+1] == `"` {
				text = strings.ReplaceAll(text, pairs[i+1], pairs[i])
			}
		}
		return text
	}
	return Spelling{unescape, escape}
}

// Embed joins some lines of one file to a text whose places lead back to them. There must be at least one.
func (s Spelling) Embed(lines ...source.Span) *source.File {
	whole := lines[0].To(lines[len(lines)-1])
	var text strings.Builder
	var offsets []int
	write := func(meant string, from int) {
		text.WriteString(meant)
		for range len(meant) {
			offsets = append(offsets, from-whole.Start)
		}
	}
	for i, line := range lines {
		if i > 0 {
			write("\n", lines[i-1].End)
		}
		for at := line.Start; at < line.End; {
			meant, length := s.Unescape(line.File.Text[at:line.End])
			if length == 0 {
				meant, length = line.File.Text[at:at+1], 1
			}
			write(meant, at)
			at += length
		}
	}
	return source.Embed(whole, text.String(), append(offsets, whole.End-whole.Start), s.Escape)
}
