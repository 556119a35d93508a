// Package source knows files, places in them, and what umlls has to say about
// those places: diagnostics, edits and references. It counts in bytes and must
// not know any notation, the disk, UTF-16 or URIs.
package source

import (
	"errors"
	"fmt"
	"path"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the size in bytes of the largest file that is read.
const MaxFileSize = 64 << 20

// Reasons to refuse a file whole.
var (
	ErrBinary   = errors.New("is a binary file, not text")
	ErrTooLarge = fmt.Errorf("is larger than the limit of %d MB", MaxFileSize>>20)
)

// File is one version of a text. It never changes.
type File struct {
	Path string // slash-separated, as in an fs.FS
	Text string

	host *host // of an embedded file

	findLines  sync.Once
	lineStarts []int
}

// NewFile wraps text that is already decoded.
func NewFile(path, text string) *File {
	return &File{Path: path, Text: text}
}

// Decode turns a file's bytes into text. A byte order mark overrules the given encoding.
func Decode(data []byte, from encoding.Encoding) (string, error) {
	if len(data) > MaxFileSize {
		return "", ErrTooLarge
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(from.NewDecoder()), data)
	if err != nil {
		return "", err
	}
	text := string(decoded)
	if strings.IndexByte(text, 0) >= 0 {
		return "", ErrBinary
	}
	return text, nil
}

// Name is the file's name without its folder.
func (f *File) Name() string { return path.Base(f.Path) }

// LineEnd is the line end that the file uses.
func (f *File) LineEnd() string {
	if i := strings.IndexByte(f.Text, '\n'); i > 0 && f.Text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// Span is the part of the file between two byte offsets.
func (f *File) Span(start, end int) Span { return Span{File: f, Start: start, End: end} }

func (f *File) lines() []int {
	f.findLines.Do(func() {
		f.lineStarts = appendLineStarts(make([]int, 1, strings.Count(f.Text, "\n")+1), f.Text, 0, len(f.Text))
	})
	return f.lineStarts
}

// appendLineStarts adds the offset after each line end that lies between two offsets.
func appendLineStarts(starts []int, text string, from, to int) []int {
	for i := from; i < to; i++ {
		if c := text[i]; c <= '\r' && (c == '\n' || c == '\r' && !strings.HasPrefix(text[i+1:], "\n")) {
			starts = append(starts, i+1)
		}
	}
	return starts
}

// LineCount is the number of lines, counting an empty last one.
func (f *File) LineCount() int { return len(f.lines()) }

// LineAt is the line that holds an offset. Lines start at 1.
func (f *File) LineAt(offset int) int {
	return sort.SearchInts(f.lines(), offset+1)
}

// Line is the span of a line without its line end. Lines start at 1.
func (f *File) Line(line int) Span {
	starts := f.lines()
	start, end := starts[line-1], len(f.Text)
	if line < len(starts) {
		end = starts[line]
	}
	return f.Span(start, start+len(strings.TrimRight(f.Text[start:end], "\r\n")))
}

// Position is the line and the column of an offset. Both start at 1, and columns count characters.
func (f *File) Position(offset int) (line, column int) {
	line = f.LineAt(offset)
	return line, utf8.RuneCountInString(f.Text[f.lines()[line-1]:offset]) + 1
}

// Edited is the file with one span replaced. It takes over what is known of the lines, which is most of the cost of a keystroke.
func (f *File) Edited(at Span, text string) *File {
	edited := NewFile(f.Path, f.Text[:at.Start]+text+f.Text[at.End:])
	// A line end has up to two bytes, so one more line is looked at on each side.
	starts, growth := f.lines(), len(edited.Text)-len(f.Text)
	first, last := max(f.LineAt(at.Start)-2, 0), min(f.LineAt(at.End)+1, len(starts))
	end := len(edited.Text)
	if last < len(starts) {
		end = starts[last] + growth - 1
	}
	edited.findLines.Do(func() {
		known := append(make([]int, 0, len(starts)+len(text)), starts[:first+1]...)
		known = appendLineStarts(known, edited.Text, starts[first], end)
		for _, start := range starts[last:] {
			known = append(known, start+growth)
		}
		edited.lineStarts = known
	})
	return edited
}
