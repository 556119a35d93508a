// Package docs holds the manual, so that umlls can show it with no network and no checkout.
// It must not know who asks, or where a page is put.
package docs

import (
	"embed"
	"io/fs"
	"path"
	"regexp"
	"strings"
)

//go:embed README.md */*.md
var pages embed.FS

// Entry gives what diagnostics.md says of a code, in Markdown.
func Entry(code string) (text string, found bool) {
	page, _ := pages.ReadFile("reference/diagnostics.md")
	// A checkout on Windows may have given the pages CRLF.
	_, text, found = strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), "\n### `"+code+"`\n")
	text, _, _ = strings.Cut(text, "\n#")
	return strings.TrimSpace(text), found
}

var link = regexp.MustCompile(`\[([^\]]*)\]\(([^)]*)\)`)

// Plain gives Markdown without the targets of its links.
func Plain(markdown string) string { return link.ReplaceAllString(markdown, "$1") }

// PageOf names the page that Pages has for a code.
func PageOf(code string) string { return "code-" + code + ".md" }

// Pages gives the manual by path, with a page for each of some codes: not every editor can open a file at a heading.
func Pages(codes []string) map[string]string {
	all := map[string]string{}
	_ = fs.WalkDir(pages, ".", func(name string, _ fs.DirEntry, _ error) error {
		if page, err := pages.ReadFile(name); err == nil {
			all[name] = string(page)
		}
		return nil
	})
	for _, code := range codes {
		if entry, found := Entry(code); found {
			all[PageOf(code)] = fromTop("# `" + code + "`\n\n" + entry + "\n\n" + seeAlso)
		}
	}
	return all
}

const seeAlso = "See also [all codes](diagnostics.md), and how to [silence a finding](settings.md#silencing-one-finding).\n"

// fromTop makes the links in a part of diagnostics.md work from the manual's top folder.
func fromTop(markdown string) string {
	return link.ReplaceAllStringFunc(markdown, func(whole string) string {
		parts := link.FindStringSubmatch(whole)
		return "[" + parts[1] + "](" + path.Join("reference", parts[2]) + ")"
	})
}
