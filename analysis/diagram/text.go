package diagram

import (
	"image"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	"golang.org/x/text/unicode/norm"

	"umlls/lang/source"
)

// fontFamily lists fonts that have the same widths.
const fontFamily = "Helvetica, Arial, 'Liberation Sans', Arimo, sans-serif"

// font is how a text is set.
type font struct {
	size                     int
	bold, italic, underlined bool
}

// The fonts.
var (
	rowFont        = font{size: 12}
	titleFont      = font{size: 12, bold: true}
	stereotypeFont = font{size: 10}
	endFont        = font{size: 11}
	nameFont       = font{size: 11, italic: true}
)

// The widths of the characters from space to tilde, in thousandths of the font's size.
var (
	regularWidths = [...]int{
		278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278,
		556, 556, 556, 556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556,
		1015, 667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667, 556, 833, 722, 778,
		667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469, 556,
		333, 556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500, 222, 833, 556, 556,
		556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
	}
	boldWidths = [...]int{
		278, 333, 474, 556, 556, 889, 722, 238, 333, 333, 389, 584, 278, 333, 278, 278,
		556, 556, 556, 556, 556, 556, 556, 556, 556, 556, 333, 333, 584, 584, 584, 611,
		975, 722, 722, 722, 722, 667, 611, 778, 722, 278, 556, 722, 611, 833, 722, 778,
		667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 333, 278, 333, 584, 556,
		333, 556, 611, 556, 611, 556, 333, 611, 611, 278, 278, 556, 278, 889, 611, 611,
		611, 611, 389, 556, 333, 611, 556, 778, 556, 556, 500, 389, 280, 389, 584,
	}
)

// narrow does not go by the locale, so that a picture is the same everywhere.
var narrow = &runewidth.Condition{}

// width is exact for Latin letters, and a guess for others. The SVG holds each text to it, so a wrong guess overlaps nothing.
func (f font) width(text string) float64 {
	widths := &regularWidths
	if f.bold {
		widths = &boldWidths
	}
	sum := 0
	for _, r := range norm.NFD.String(text) {
		switch {
		case ' ' <= r && r <= '~':
			sum += widths[r-' ']
		case unicode.Is(unicode.Mn, r) || isJamoTail(r):
		case r == '…' || narrow.RuneWidth(r) == 2:
			sum += 1000
		case unicode.IsUpper(r):
			sum += widths['C'-' ']
		default:
			sum += widths['n'-' ']
		}
	}
	return float64(sum*f.size) / 1000
}

// isJamoTail reports whether a character is a later part of a Korean syllable that has been taken apart.
func isJamoTail(r rune) bool { return 0x1160 <= r && r <= 0x11FF }

func (f font) lineHeight() int { return f.size + 3 }

// textLine is one line of a text as it is set.
type textLine struct {
	font
	text   string
	mark   Mark
	indent int
}

// block is lines of text, one below the other.
type block []textLine

// set makes a block with a line for each text that is not empty.
func (f font) set(mark Mark, texts ...string) (b block) {
	for _, text := range texts {
		if text = strings.TrimSpace(legible(text)); text != "" {
			b = append(b, textLine{font: f, text: text, mark: mark})
		}
	}
	return b
}

func (b block) size() (size image.Point) {
	for _, line := range b {
		size.X = max(size.X, line.indent+int(line.width(line.text))+1)
		size.Y += line.lineHeight()
	}
	return size
}

func shortened(text string) string { return source.Shorten(text, maxWidth) }

// titleBlock is the heading of a card.
func (d *Diagram) titleBlock(box *Box) (b block) {
	if box.Stereotype != "" {
		b = stereotypeFont.set(max(box.Mark, Faint), "«"+box.Stereotype+"»")
	}
	f := titleFont
	f.italic = box.Abstract
	f.underlined = !d.OfClasses && !d.OfMachine
	return append(b, f.set(box.Mark, shortened(box.Text))...)
}

func rowBlock(row *Element) block {
	name, rule := row.speltOut()
	if rule == nil {
		return rowFont.set(row.Mark, shortened(name))
	}
	lines := rowFont.set(row.Mark, rule...)
	for i := range lines {
		lines[i].indent = rowFont.size
	}
	return append(titleFont.set(row.Mark, shortened(name)), lines...)
}

// endBlock sets a role or a multiplicity. Qualifiers and {ordered} get lines of their own, since width is scarce at a box.
func endBlock(text string, mark Mark) block {
	broken := strings.NewReplacer(" [", "\n[", " {", "\n{").Replace(legible(shortened(text)))
	return endFont.set(max(mark, Faint), strings.Split(broken, "\n")...)
}
