package settings

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"umlls/lang/source"
)

// Directive is a comment that speaks to umlls.
type Directive struct {
	// At runs from its marker to the end of its text on that line, and Comment is all that would go if the comment did.
	At, Comment source.Span
	// Target holds the lines that it speaks for.
	Target source.Span
}

// expectMarker starts a comment that says what must hold at its place. One that went unseen for a blank would pass in silence.
var expectMarker = regexp.MustCompile(`umlls[ \t]*:[ \t]*(?i:expect):?[ \t]*`)

// Claim is what an expectation says after its marker.
func (d Directive) Claim() source.Span {
	start := d.At.Start + len(expectMarker.FindString(d.At.Text()))
	return d.At.File.Span(start, start+len(strings.TrimSpace(d.At.File.Text[start:d.At.End])))
}

// Expectations finds those comments in a text of any notation.
func Expectations(file *source.File) []Directive { return directives(file, expectMarker, math.MaxInt) }

var commentOpener = regexp.MustCompile(`(?:<!--|--+|//+|/\*+|%%+|^[ \t]*')[ \t]*$`)

// directives finds the first so many comments that start with a marker.
func directives(file *source.File, marker *regexp.Regexp, most int) (found []Directive) {
	for from := 0; len(found) < most; {
		match := marker.FindStringIndex(file.Text[from:])
		if match == nil {
			break
		}
		line := file.Line(file.LineAt(from + match[0]))
		if d, ok := directiveAt(line, from+match[0]); ok {
			found = append(found, d)
		}
		from = line.End
	}
	// A comment on a line of its own speaks for the line after all such comments.
	for i := range slices.Backward(found) {
		if d := &found[i]; !d.Target.Known() {
			d.Target = nextCode(d.Comment, found[i+1:])
		}
	}
	return found
}

func directiveAt(line source.Span, start int) (d Directive, ok bool) {
	file := line.File
	opener := commentOpener.FindString(file.Text[line.Start:start])
	before := file.Text[line.Start : start-len(opener)]
	if opener == "" || !strings.HasPrefix(opener, "<") && endsInString(before, isAlf(file)) {
		return d, false
	}
	d.At = file.Span(start, line.End)
	d.Comment = file.Span(line.Start+len(strings.TrimRight(before, " \t")), line.End)
	if closer := map[string]string{"<!": "-->", "/*": "*/"}[(opener + " ")[:2]]; closer != "" {
		if length := strings.Index(file.Text[start:], closer); length >= 0 {
			d.At.End = min(d.At.End, start+length)
			d.Comment.End = start + length + len(closer)
		}
	}
	last := file.LineAt(d.Comment.End)
	if rest := file.Text[d.Comment.End:file.Line(last).End]; strings.Trim(before+rest, " \t\ufeff") != "" {
		d.Target = line.To(file.Line(last))
	} else if last < file.LineCount() {
		d.Comment.End = file.Line(last + 1).Start
	}
	return d, true
}

func isAlf(file *source.File) bool { return strings.EqualFold(path.Ext(file.Path), ".alf") }

// startsComment knows that `--` is an operator in Alf.
func startsComment(text string, alf bool) bool {
	return strings.HasPrefix(text, "//") || !alf && strings.HasPrefix(text, "--")
}

// endsInString reports whether a quote is open at the end of a line's start.
func endsInString(text string, alf bool) bool {
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '\'' || c == '"':
			quote = c
		case startsComment(text[i:], alf):
			return false
		}
	}
	return quote != 0
}

// nextCode is the first line after a comment that holds more than a comment, or in XML all the lines of that tag.
func nextCode(comment source.Span, later []Directive) source.Span {
	file := comment.File
	for number := file.LineAt(max(comment.Start, comment.End-1)) + 1; number <= file.LineCount(); number++ {
		line := file.Line(number)
		text := strings.TrimSpace(line.Text())
		switch {
		case len(later) > 0 && later[0].Comment.Start == line.Start:
			return later[0].Target
		case text == "" || startsComment(text, isAlf(file)):
		case strings.HasPrefix(text, "<"):
			return line.To(file.Line(file.LineAt(line.Start + max(0, strings.Index(file.Text[line.Start:], ">")))))
		default:
			return line
		}
	}
	return comment
}
