package diagram

import (
	"fmt"
	"strings"

	"umlls/lang/source"
)

// The colours of a picture. No two are the same, so that a viewer can tell them apart and put its own in their place.
const (
	ink         = "#1f2328"
	faint       = "#656d76"
	stroke      = "#57606a"
	paper       = "#ffffff"
	heading     = "#e7eef8"
	blamed      = "#cf222e"
	blamedWash  = "#ffebe9"
	changed     = "#9a6700"
	changedWash = "#fff8c5"
	border      = "#d0d7de"
)

// Palette names the colours that DOT and SVG are written with.
var Palette = map[string]string{
	"ink": ink, "faint": faint, "stroke": stroke, "paper": paper, "heading": heading, "border": border,
	"blamed": blamed, "blamed-wash": blamedWash, "changed": changed, "changed-wash": changedWash,
}

var (
	textColours = [...]string{Plain: ink, Faint: faint, Changed: changed, Blamed: blamed}
	lineColours = [...]string{Plain: stroke, Faint: stroke, Changed: changed, Blamed: blamed}
	washes      = [...]string{Plain: paper, Faint: paper, Changed: changedWash, Blamed: blamedWash}
)

// cardColours gives those of a card's outline and of its heading.
func (d *Diagram) cardColours(box *Box) (outline, wash string) {
	outline = lineColours[box.Mark]
	if d.OfClasses && box.blamed() {
		outline = blamed
	}
	if box.Mark < Changed {
		return outline, heading
	}
	return outline, washes[box.Mark]
}

// The room for a note, and for a rule that is spelt out, in characters and lines.
const (
	noteWidth, noteLines = 80, 8
	ruleWidth, ruleLines = 48, 3
)

// caption lists the lines of text beneath a picture.
func (d *Diagram) caption() (lines []Element) {
	notes := d.Notes
	if d.Frames[0].Title != "" {
		notes = append([]Element{{Text: d.Title}}, notes...)
	}
	for _, note := range notes {
		for _, line := range wrap(note.Text, noteWidth, noteLines) {
			lines = append(lines, Element{Text: line, Mark: note.Mark})
		}
	}
	return lines
}

// speltOut splits a row into the name of a rule and the lines of its text. Any other row is all name.
func (e *Element) speltOut() (name string, rule []string) {
	name, text, spelt := strings.Cut(e.Text, ": ")
	if !spelt || e.Detail == "" {
		return e.Text, nil
	}
	return name, wrap(text, ruleWidth, ruleLines)
}

// wrap breaks a text at its spaces, and cuts it short after about so many lines.
func wrap(text string, width, most int) (lines []string) {
	for _, word := range strings.Fields(source.Shorten(text, most*width)) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// links holds the element for each id in a picture. It is nil unless a viewer wants them.
type links map[string]*Element

// link gives the attribute by which a viewer knows an element.
func (l links) link(e *Element, format string) string {
	if l == nil {
		return ""
	}
	id := fmt.Sprint("e", len(l))
	l[id] = e
	return fmt.Sprintf(format, id)
}
