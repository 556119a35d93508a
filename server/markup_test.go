package server

import (
	"strings"
	"testing"

	"umlls/analysis/ide"
	"umlls/lang/source"
)

func TestMarkdownProse(t *testing.T) {
	for text, want := range map[string]string{
		"is 0, but must be > 0":        "is 0, but must be > 0",
		"`a*b` and (`c_d`).":           "`a*b` and (`c_d`).",
		"is 'a`b`c'":                   "is 'a\\`b\\`c'",
		"a lone ` and *b*":             "a lone \\` and \\*b\\*",
		`\*a_b_ ~~c~~ $d$ &lt;`:        `\\\*a\_b\_ \~\~c\~\~ \$d\$ \&lt;`,
		"![a](b) <img src=c>":          `!\[a\](b) \<img src=c>`,
		"http://a.test WWW.a.test a@b": `http\:\/\/a.test WWW\.a.test a\@b`,
		"# a\r\n\r\n    b":             `\# a b`,
		"- a":                          `\- a`,
		"12. a":                        `12\. a`,
		"1.5 is too much":              "1.5 is too much",
	} {
		equal(t, markdown{}.prose(text), want)
	}
}

func TestMarkdownFencesCannotBeClosed(t *testing.T) {
	equal(t, markdown{}.code("a\n\n<b>"), "`a <b>`")
	equal(t, markdown{}.code("`a``"), "``` `a`` ```")
	equal(t, markdown{}.codeBlock("use", "a\n````\nb"), "`````use\na\n````\nb\n`````")
}

func TestTreeSkipsNoLevel(t *testing.T) {
	steps := []source.Step{{Depth: 1, Code: "a"}, {Depth: 4, Code: "b", Text: "is *"}, {Depth: 0, Text: "c"}}
	equal(t, tree(steps, markdown{}), "- `a`\n  - `b` is \\*\n- c")
}

func TestHoverListsOnlyTheFirstViolations(t *testing.T) {
	d := source.Diagnostic{Span: source.NewFile("a.soil", "").Span(0, 0), Message: "broken", Object: "pen", Subject: "broken"}
	var crowded ide.Hover
	for range maxListed + 3 {
		crowded.Explained = append(crowded.Explained, d)
		crowded.Blames = append(crowded.Blames, ide.Blame{Diagnostic: d})
	}
	text := hoverText(&crowded, plainText{})
	equal(t, strings.Count(text, "broken"), 2*maxListed)
	equal(t, strings.Count(text, "and 3 more"), 2)
}
