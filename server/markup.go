package server

import (
	"regexp"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
)

// markup writes the parts of a hover. Whatever a text holds, it stays text.
type markup interface {
	kind() protocol.MarkupKind
	// prose and heading take a sentence, in which `backticks` mark code.
	prose(text string) string
	heading(text string) string
	code(text string) string
	codeBlock(language, text string) string
}

// preferredMarkup picks from the formats that an editor lists, the one that it likes best first.
func preferredMarkup(formats []protocol.MarkupKind) markup {
	rich, plain := slices.Index(formats, protocol.MarkupKindMarkdown), slices.Index(formats, protocol.MarkupKindPlainText)
	if rich >= 0 && (plain < 0 || rich < plain) {
		return markdown{}
	}
	return plainText{}
}

var lineBreak = regexp.MustCompile(`[ \t]*[\r\n]\s*`)

func oneLine(text string) string { return lineBreak.ReplaceAllString(strings.TrimSpace(text), " ") }

type plainText struct{}

func (plainText) kind() protocol.MarkupKind       { return protocol.MarkupKindPlainText }
func (plainText) prose(text string) string        { return oneLine(text) }
func (plainText) heading(text string) string      { return oneLine(text) + ":" }
func (plainText) code(text string) string         { return oneLine(text) }
func (plainText) codeBlock(_, text string) string { return text }

type markdown struct{}

var (
	// quotedCode takes only backticks that stand at the edges of words, so those in a user's 'a`b`c' survive.
	quotedCode = regexp.MustCompile("(?:^|[ (])(`[^` ](?:[^`]*[^` ])?`)\\B")
	// inlineSyntax is what can start emphasis, code, HTML, an entity, mathematics or a link, written or automatic.
	inlineSyntax = regexp.MustCompile("(?i)[\\\\`*_~\\[\\]<&$@|]|://|www\\.")
	// blockSyntax is what can start a heading, a quotation, a rule or a list.
	blockSyntax = regexp.MustCompile(`^(?:[#>+=-]|\d+[.)](?:\s|$))`)
	punctuation = regexp.MustCompile(`[[:punct:]]`)
	backticks   = regexp.MustCompile("`+")
)

func (markdown) kind() protocol.MarkupKind { return protocol.MarkupKindMarkdown }

func (m markdown) prose(text string) string {
	text = oneLine(text)
	var out strings.Builder
	written := 0
	for _, match := range quotedCode.FindAllStringSubmatchIndex(text, -1) {
		start, end := match[2], match[3]
		out.WriteString(inlineSyntax.ReplaceAllStringFunc(text[written:start], escape))
		out.WriteString(m.code(text[start+1 : end-1]))
		written = end
	}
	out.WriteString(inlineSyntax.ReplaceAllStringFunc(text[written:], escape))
	return blockSyntax.ReplaceAllStringFunc(out.String(), escape)
}

func (m markdown) heading(text string) string { return "**" + m.prose(text) + "**" }

func (markdown) code(text string) string {
	text = oneLine(text)
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		// Markdown drops these spaces. They keep a backtick at the edge from joining the fence.
		text = " " + text + " "
	}
	return fence + text + fence
}

func (markdown) codeBlock(language, text string) string {
	fence := fenceFor(text, 3)
	return fence + language + "\n" + text + "\n" + fence
}

func escape(syntax string) string { return punctuation.ReplaceAllString(syntax, `\$0`) }

// fenceFor is a run of backticks longer than any in a text.
func fenceFor(text string, length int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		length = max(length, len(run)+1)
	}
	return strings.Repeat("`", length)
}
