package plantuml

import (
	"strconv"
	"strings"

	"umlls/lang/notation/drawn"
	"umlls/lang/source"
)

// maxIncludeDepth is how deeply files may include each other.
const maxIncludeDepth = 16

// wholeMark is the comment by which an object diagram says that it leaves nothing out.
const wholeMark = "umlls:whole"

// preprocessor gathers the lines of a diagram without comments and directives, and with those of the files that it includes.
type preprocessor struct {
	*drawn.Diagram
	open  drawn.Opener
	lines []source.Span
}

var (
	include     = drawn.NewPattern(`^!(?P<verb>include(?:_many|_once|url|sub|def)?|import)\s+(?P<file>.+?)(?:!(?P<part>\w+))?$`)
	opensMacro  = drawn.NewPattern(`^!(?:unquoted\s+)?(?:procedure|definelong|function)\b`)
	oneLiner    = drawn.NewPattern(`\)\s*!?return\b`)
	closesMacro = drawn.NewPattern(`^!end\s*(?:procedure|definelong|function)`)
	opensBranch = drawn.NewPattern(`^!(?:if|ifdef|ifndef|while|foreach)\b`)
	endsBranch  = drawn.NewPattern(`^!end\s*(?:if|while|for)`)
	// Data for the preprocessor can run over several lines.
	opensData = drawn.NewPattern(`^!\s*\$?\w+\s*\??=\s*[\[{]\s*$`)
)

func (p *preprocessor) add(lines []source.Span, depth int) {
	inMacro, branches, data := false, 0, 0
	for _, line := range p.withoutComments(lines) {
		switch text := line.Text(); {
		case inMacro:
			inMacro = !closesMacro.Fits(text)
		case data > 0 || opensData.Fits(text):
			data += strings.Count(text, "{") + strings.Count(text, "[") - strings.Count(text, "}") - strings.Count(text, "]")
		case opensMacro.Fits(text):
			inMacro = !oneLiner.Fits(text)
		case opensBranch.Fits(text):
			branches++
		case endsBranch.Fits(text):
			branches = max(branches-1, 0)
		case branches > 0:
			if declaration.Fits(text) || relation.Fits(text) {
				p.Unread(line, "umlls does not evaluate `!if` and the like, so this line is not checked")
			}
		case !strings.HasPrefix(text, "!"):
			p.lines = append(p.lines, line)
		case include.Fits(text):
			p.include(include.Match(line), depth)
		}
	}
}

// withoutComments trims each line, and drops the empty ones.
func (p *preprocessor) withoutComments(lines []source.Span) (kept []source.Span) {
	inComment := false
	for _, line := range lines {
		if !p.Admit(line) {
			continue
		}
		line = drawn.Trimmed(line)
		if opens := !inComment && strings.HasPrefix(line.Text(), "/'"); opens || inComment {
			if opens {
				line.Start += len("/'")
			}
			_, rest, closed := strings.Cut(line.Text(), "'/")
			inComment, line.Start = !closed, line.End-len(rest)
		}
		if last := strings.LastIndex(line.Text(), "/'"); last >= 0 && strings.HasSuffix(line.Text()[last+1:], "'/") {
			line.End = line.Start + last
		}
		line = drawn.Trimmed(line)
		if comment, isComment := strings.CutPrefix(line.Text(), "'"); isComment {
			p.Whole = p.Whole || strings.HasPrefix(strings.TrimSpace(comment), wholeMark)
		} else if line.Text() != "" {
			kept = append(kept, line)
		}
	}
	return kept
}

// include reads a local file, or one of its diagrams, once.
func (p *preprocessor) include(m *drawn.Match, depth int) {
	name, verb := drawn.Trim(m.Get("file"), `"`), m.Get("verb").Name
	if strings.Contains(name.Name, "://") || strings.ContainsAny(name.Name, "<$%") || verb == "includeurl" {
		p.Problems = append(p.Problems, source.Skipf(name.At,
			"`%s` is passed over, because umlls includes only files on this disk", source.Shorten(name.Name, 80)))
		return
	}
	path, file := p.open(name.At.File, name.Name)
	if _, seen := p.Included[path]; seen && !m.Has("part") || path == p.At.File.Path {
		return
	}
	p.Included[path] = file
	if file == nil || depth == maxIncludeDepth {
		p.Unread(name.At, "the file `%s` is missing, unreadable or included too deeply, so what it declares is not checked", name.Name)
		return
	}
	if lines := partOf(drawn.LinesOf(file), verb, m.Get("part").Name); lines == nil && m.Has("part") {
		p.Unread(name.At, "the file `%s` has no part `%s`, so that is not checked", name.Name, m.Get("part").Name)
	} else if !p.IsFull() {
		p.add(lines, depth+1)
	}
}

// partOf picks what an include means: the lines of a `!startsub`, or else a diagram by its number or its id, or the first.
func partOf(lines []source.Span, verb, part string) (picked []source.Span) {
	if verb == "includesub" {
		inside := false
		for _, line := range lines {
			switch words := strings.Fields(line.Text()); {
			case len(words) == 2 && words[0] == "!startsub":
				inside = words[1] == part
			case len(words) == 1 && words[0] == "!endsub":
				inside = false
			case inside:
				picked = append(picked, line)
			}
		}
		return picked
	}
	for i, b := range blocksOf(lines) {
		if part == "" || part == strconv.Itoa(i) || strings.Contains(b.at.Text(), "(id="+part+")") {
			return b.lines
		}
	}
	return nil
}
