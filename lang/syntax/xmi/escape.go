package xmi

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"umlls/lang/source"
)

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;", "\r", "&#xD;", "\n", "&#xA;", "\t", "&#x9;")

// Escape writes text so that it can stand in double quotes or between tags.
func Escape(text string) string { return escaper.Replace(text) }

// Escape writes text so that it can stand in double quotes or between tags, in the document's encoding.
func (d *Document) Escape(text string) string { return escapeFor(d.File, text) }

// Escape writes text so that it can stand where the value does.
func (v Value) Escape(text string) string {
	if strings.HasPrefix(strings.TrimSpace(v.At.Text()), cdataStart) {
		return strings.ReplaceAll(text, cdataEnd, "]]"+cdataEnd+cdataStart+">")
	}
	text = escapeFor(v.At.File, text)
	switch v.At.File.Text[v.At.Start-1] {
	case '\'':
		return strings.ReplaceAll(text, "'", "&apos;")
	case '>':
		// Between tags, lines and quotes stand for themselves.
		lineEnd := v.At.File.LineEnd()
		return strings.NewReplacer("&#xD;&#xA;", lineEnd, "&#xA;", lineEnd, "&#x9;", "\t", "&quot;", `"`, "]]>", "]]&gt;").Replace(text)
	}
	return text
}

// escapeFor also escapes all beyond ASCII, unless the file is in UTF-8.
func escapeFor(file *source.File, text string) string {
	text = Escape(text)
	declared := declaration.FindStringSubmatch(file.Text)
	if declared == nil || strings.EqualFold(declared[1], "UTF-8") {
		return text
	}
	var escaped strings.Builder
	for _, r := range text {
		if r < utf8.RuneSelf {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString("&#" + strconv.Itoa(int(r)) + ";")
		}
	}
	return escaped.String()
}
