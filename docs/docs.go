// Package docs holds the manual, so that umlls can show it with no network and no checkout.
// It must not know who asks, or where a page is put.
package docs

import (
	"embed"
	"io/fs"
	"regexp"
	"strings"
)

//go:embed *.md
var pages embed.FS

// Entry gives what diagnostics.md says of a code, in Markdown.
func Entry(code string) (text string, found bool) {
	page, _ := pages.ReadFile("diagnostics.md")
	// A checkout on Windows may have given the pages CRLF.
	_, text, found = strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), "\n### `"+code+"`\n")
	text, _, _ = strings.Cut(text, "\n#")
	return strings.TrimSpace(text), found
}

var link = regexp.MustCompile(`\[([^\]]*)\]\([^)]*\)`)

// Plain gives Markdown without the targets of its links.
func Plain(markdown string) string { return link.ReplaceAllString(markdown, "$1") }

// PageOf names the page that Pages has for a code.
func PageOf(code string) string { return "code-" + code + ".md" }

// Pages gives the manual by file name, with a page for each of some codes: not every editor can open a file at a heading.
func Pages(codes []string) map[string]string {
	all := map[string]string{}
	names, _ := fs.Glob(pages, "*.md")
	for _, name := range names {
		page, _ := pages.ReadFile(name)
		all[name] = string(page)
	}
	for _, code := range codes {
		if entry, found := Entry(code); found {
			all[PageOf(code)] = "# `" + code + "`\n\n" + entry + "\n\n" +
				"See also [all codes](diagnostics.md), and how to [silence a finding](settings.md#silencing-one-finding).\n"
		}
	}
	return all
}
