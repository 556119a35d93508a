package sketch

import (
	"slices"
	"strings"

	"umlls/lang/source"
)

const maxDocLines = 20

// DocComment is the comment that ends a declaration's line or, failing that, the one above it.
func (n *Notation) DocComment(declared source.Span) string {
	if !declared.Known() || n == nil {
		return ""
	}
	file, line := declared.File, declared.Line()
	rest := n.Read(file.Span(declared.Start, max(declared.Start, file.Line(line).End)))
	if trailing := strings.TrimSpace(rest.Gap(len(rest.Tokens)).Text()); trailing != "" && !isDirective(trailing) {
		return withoutMarks(trailing)
	}
	var lines []string
	inBlock := false
	for line--; line >= 1 && len(lines) < maxDocLines; line-- {
		text := strings.TrimSpace(file.Line(line).Text())
		if lines == nil && strings.HasPrefix(text, "@") || !inBlock && isDirective(text) {
			continue
		}
		opens := strings.HasPrefix(text, "/*")
		inBlock = inBlock || strings.HasSuffix(text, "*/") && (opens || !strings.Contains(text, "/*"))
		if !inBlock && !strings.HasPrefix(text, "--") && !strings.HasPrefix(text, "//") {
			break
		}
		lines, inBlock = append(lines, withoutMarks(text)), inBlock && !opens
	}
	slices.Reverse(lines)
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// isDirective reports whether a comment speaks to umlls, and not to a reader.
func isDirective(comment string) bool { return strings.HasPrefix(withoutMarks(comment), "umlls:") }

func withoutMarks(comment string) string {
	return strings.TrimRight(strings.TrimLeft(strings.TrimSuffix(comment, "*/"), "-/* \t"), "-/ \t")
}

// EndsInComment reports whether the text stops inside a comment.
func (t *Text) EndsInComment() bool {
	// A probe at the end is swallowed by a comment that is still open.
	scanner := t.Lexicon.Scan(t.Gap(len(t.Tokens)).Text() + " x")
	return scanner.Token().EOF()
}
