package render

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Terminal is a writer that spells out the control characters with which a file could steer a terminal, as \u001b.
// Tabs and line ends pass. Each write must hold whole characters.
type Terminal struct{ Out io.Writer }

func (t Terminal) Write(data []byte) (int, error) {
	var b strings.Builder
	for rest := string(data); rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		lays := r == '\t' || r == '\n' || strings.HasPrefix(rest, "\r\n")
		if unicode.IsControl(r) && !lays {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
		rest = rest[size:]
	}
	if _, err := io.WriteString(t.Out, b.String()); err != nil {
		return 0, err
	}
	return len(data), nil
}
