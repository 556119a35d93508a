package xmi

import (
	"html"
	"strconv"
	"strings"

	"umlls/lang/source"
)

const cdataStart, cdataEnd = "<![CDATA[", "]]>"

// lineBlanks are the characters that XML reads as spaces where they are typed between quotes.
const lineBlanks = "\t\r\n"

// Embedded is the unescaped value as a file of its own, whose places lead back into the XML. The value must be present.
func (v Value) Embedded() *source.File {
	raw := v.At.Text()
	isQuoted := strings.ContainsRune(`"'`, rune(v.At.File.Text[v.At.Start-1]))
	if !strings.ContainsAny(raw, "&<") && (!isQuoted || !strings.ContainsAny(raw, lineBlanks)) {
		return source.Embed(v.At, raw, nil, v.Escape)
	}
	var text strings.Builder
	offsets := make([]int, 0, len(raw)+1)
	end := 0
	keep := func(from, to int) {
		text.WriteString(raw[from:to])
		for i := from; i < to; i++ {
			offsets = append(offsets, i)
		}
		end = to
	}
	for i := 0; i < len(raw); {
		switch rest := raw[i:]; {
		case rest[0] == '&':
			length := strings.IndexByte(rest, ';') + 1
			character := entity(rest[:length])
			text.WriteString(character)
			for range len(character) {
				offsets = append(offsets, i)
			}
			i += length
			end = i
		case isQuoted && strings.IndexByte(lineBlanks, rest[0]) >= 0:
			text.WriteByte(' ')
			offsets = append(offsets, i)
			if strings.HasPrefix(rest, "\r\n") {
				i++
			}
			i++
			end = i
		case strings.HasPrefix(rest, cdataStart):
			length := strings.Index(rest, cdataEnd)
			keep(i+len(cdataStart), i+length)
			i += length + len(cdataEnd)
		case strings.HasPrefix(rest, "<!--"):
			i += 4 + strings.Index(rest[4:], "-->") + len("-->")
		case rest[0] == '<':
			i += strings.IndexByte(rest, '>') + 1
		default:
			keep(i, i+1)
			i++
		}
	}
	return source.Embed(v.At, text.String(), append(offsets, end), v.Escape)
}

// entity gives the character of a reference that the decoder has accepted.
func entity(reference string) string {
	digits, numeric := strings.CutPrefix(reference[1:len(reference)-1], "#")
	if !numeric {
		return html.UnescapeString(reference)
	}
	base := 10
	if hex, found := strings.CutPrefix(digits, "x"); found {
		digits = hex
		base = 16
	}
	code, _ := strconv.ParseInt(digits, base, 32)
	return string(rune(code))
}
