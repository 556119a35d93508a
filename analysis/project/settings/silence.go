package settings

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"umlls/lang/source"
)

const marker = "umlls:ignore"

// maxSilencers is how many of one file are heeded.
const maxSilencers = 10_000

// Silencer is a comment such as `-- umlls:ignore incomplete(create Book) the import does that`.
type Silencer struct {
	Code source.Code
	// About, if set, is the subject, the object or a cause of the finding.
	About string
	// At is the marker with the code, CodeAt just the code, and Comment all that would go if the comment did.
	At, CodeAt, Comment source.Span
	// Target holds the lines that it speaks for.
	Target source.Span
}

var (
	commentOpener = regexp.MustCompile(`(?:<!--|--+|//+|/\*+)[ \t]*$`)
	// The brackets may hold a pair of their own, as the name of a link does.
	silencerText = regexp.MustCompile(`^` + marker + `(?:[ \t]+([a-zA-Z](?:-?\w)*)(?:\(((?:[^()]|\([^()]*\))*)\))?)?`)
)

// Silencers finds such comments in a text of any notation.
func Silencers(file *source.File) (found []Silencer) {
	for from := 0; len(found) < maxSilencers; {
		i := strings.Index(file.Text[from:], marker)
		if i < 0 {
			break
		}
		line := file.Line(file.LineAt(from + i))
		if s, ok := silencerAt(line, from+i); ok {
			found = append(found, s)
		}
		from = line.End
	}
	// A comment on a line of its own speaks for the line after all such comments.
	for i := range slices.Backward(found) {
		if s := &found[i]; !s.Target.Known() {
			s.Target = nextCode(s.Comment, found[i+1:])
		}
	}
	return found
}

func silencerAt(line source.Span, start int) (s Silencer, ok bool) {
	file := line.File
	opener := commentOpener.FindString(file.Text[line.Start:start])
	before := file.Text[line.Start : start-len(opener)]
	if opener == "" || !strings.HasPrefix(opener, "<") && endsInString(before, isAlf(file)) {
		return s, false
	}
	parts := silencerText.FindStringSubmatchIndex(file.Text[start:line.End])
	s.At = file.Span(start, start+parts[1])
	s.CodeAt = s.At
	if parts[2] >= 0 {
		s.CodeAt = file.Span(start+parts[2], start+parts[3])
		s.Code = source.Code(s.CodeAt.Text())
	}
	if parts[4] >= 0 {
		s.About = strings.TrimSpace(file.Text[start+parts[4] : start+parts[5]])
	}
	s.Comment = file.Span(line.Start+len(strings.TrimRight(before, " \t")), line.End)
	if closer := map[string]string{"<!": "-->", "/*": "*/"}[opener[:2]]; closer != "" {
		if length := strings.Index(file.Text[start:], closer); length >= 0 {
			s.Comment.End = start + length + len(closer)
		}
	}
	last := file.LineAt(s.Comment.End)
	if rest := file.Text[s.Comment.End:file.Line(last).End]; strings.Trim(before+rest, " \t\ufeff") != "" {
		s.Target = line.To(file.Line(last))
	} else if last < file.LineCount() {
		s.Comment.End = file.Line(last + 1).Start
	}
	return s, true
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
func nextCode(comment source.Span, later []Silencer) source.Span {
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

// Silences reports whether a comment is meant for a finding.
func (s Silencer) Silences(d source.Diagnostic) bool {
	if d.Code != s.Code || s.About != "" && s.About != d.Subject && s.About != d.Object && !slices.Contains(d.Cause, s.About) {
		return false
	}
	here := func(at source.Span) bool { return at.File == s.Target.File && s.Target.Touches(at.Start) }
	return here(d.Span) || d.MarkRelated && slices.ContainsFunc(d.Related, func(r source.Related) bool { return r.Blamed && here(r.Span) })
}

// Fault says what is wrong with a comment's own text, or gives nil.
func (s Silencer) Fault() *source.Diagnostic {
	var report source.Report
	switch {
	case s.Code == "":
		report.Errorf(s.At, source.UnusedIgnore, "this comment needs the code of a finding, as in `%s may-violate`", marker)
	case !slices.Contains(source.Codes, s.Code):
		report.Unknown(s.CodeAt, source.CodeNames, "this comment silences nothing, because there is no diagnostic code `%s`", s.Code)
	default:
		return nil
	}
	d := &report.Diagnostics[0]
	d.Code = source.UnusedIgnore
	d.Severity = source.Warning
	return d
}
