// Package diagram draws class models, states, state machines and the calls of a script, marks in them what some
// diagnostics blame, and writes the result as SVG, DOT or Mermaid. It knows only the core: no notation and no analysis.
// Package layout places the parts of an SVG; the other two are laid out by whatever reads them.
//
// Before and after are laid out as one graph, of all that either has, so an object has the same place in both. Text is
// measured as Helvetica, and textLength holds it to that width in any other font.
package diagram

import (
	"strings"
	"unicode"

	"umlls/lang/source"
)

// Diagram is a picture that is not yet laid out. It holds no part of a model, and never changes once it is made.
type Diagram struct {
	Title string
	// Text, if it is set, is the whole diagram in some notation, and Notes say what that leaves out. It then has no frame.
	Text string
	// OfClasses and OfMachine mark a class and a state diagram. With neither, the boxes are objects.
	OfClasses, OfMachine bool
	// Frames holds one untitled frame, or one for before and one for after.
	Frames []*Frame
	// Messages, in a sequence diagram, go between the boxes of its one frame.
	Messages []*Message
	// Notes say in words what the marks mean, and what is left out.
	Notes []Element
	// Focus is the box that the reader is at, or nil.
	Focus *Box
	// Omitted counts the classes or objects that a limit left out.
	Omitted int
}

// Frame is a set of boxes, and lines between them.
type Frame struct {
	Title string
	Boxes []*Box
	Lines []*Line
}

// Mark says why an element stands out.
type Mark uint8

// The marks. A later one hides an earlier one.
const (
	Plain   Mark = iota
	Faint        // a detail
	Changed      // by the run that is shown
	Blamed
)

// Element is a piece of text that stands for something in the source.
type Element struct {
	Text string
	Mark Mark
	// Detail is what there is no room for.
	Detail string
	// At is where it is written. If that is nowhere, Declared names its class, attribute or association.
	At       source.Span
	Declared string

	// key is the same for an element before and after a run.
	key string
	// causes lists the names by which a diagnostic can blame it.
	causes []string
	// optional marks a row that is shown only if it stands out.
	optional bool
	// operation marks a row whose parentheses hold parameters.
	operation bool
}

// Shape is the form of a box.
type Shape uint8

// The shapes.
const (
	Card     Shape = iota
	Junction       // where an association class meets its line
	Diamond        // where three or more ends meet
	Start          // where a state machine, or a region of one, starts
)

// Box is a class, an enumeration, an object, a state, or a place where lines meet.
type Box struct {
	Element
	Shape      Shape
	Stereotype string
	Abstract   bool
	// Doubtful marks an object that may not exist, or soon will not.
	Doubtful bool
	Sections [][]Element
	// Regions are drawn within a composite state.
	Regions []*Frame
}

// Tip is what is drawn at the end of a line.
type Tip uint8

// The tips.
const (
	NoTip Tip = iota
	Arrow
	Triangle
	HollowDiamond
	FilledDiamond
)

// End is where a line meets a box.
type End struct {
	Box                *Box
	Tip                Tip
	Role, Multiplicity string
}

// Stroke is how a line is drawn.
type Stroke uint8

// The strokes.
const (
	Solid Stroke = iota
	Dashed
	Unseen // only draws two boxes together, in DOT
)

// Line joins two boxes. Its first end is best drawn above its second.
type Line struct {
	Element
	Ends   [2]End
	Stroke Stroke
	// Onward marks a transition that leads away from the start, and so should point down.
	Onward bool
}

func (f *Frame) add(box *Box) *Box {
	f.Boxes = append(f.Boxes, box)
	return box
}

// relate draws an association or a link. own is the box of its class or object, if it has one.
func (f *Frame) relate(name Element, ends []End, own *Box, stroke Stroke) {
	if len(ends) == 2 && own == nil {
		f.Lines = append(f.Lines, &Line{Element: name, Ends: [2]End(ends), Stroke: stroke})
		return
	}
	hub := f.add(&Box{Element: name, Shape: Junction})
	if len(ends) != 2 {
		hub.Shape = Diamond
	}
	if own != nil {
		hub.Text = ""
	}
	name.Text = ""
	f.Lines = append(f.Lines, &Line{Element: name, Ends: [2]End{ends[0], {Box: hub}}, Stroke: stroke})
	for _, end := range ends[1:] {
		f.Lines = append(f.Lines, &Line{Element: name, Ends: [2]End{{Box: hub}, end}, Stroke: stroke})
	}
	if own != nil {
		f.Lines = append(f.Lines, &Line{Element: name, Ends: [2]End{{Box: hub}, {Box: own}}, Stroke: Dashed})
	}
}

// elements lists all that a frame shows.
func (f *Frame) elements() (all []*Element) {
	for _, box := range f.Boxes {
		all = append(all, &box.Element)
		for _, section := range box.Sections {
			for i := range section {
				all = append(all, &section[i])
			}
		}
	}
	for _, line := range f.Lines {
		all = append(all, &line.Element)
	}
	return all
}

// blamed reports whether the box or one of its rows is.
func (b *Box) blamed() bool {
	for _, section := range b.Sections {
		for _, row := range section {
			if row.Mark == Blamed {
				return true
			}
		}
	}
	return b.Mark == Blamed
}

// maxNotes is the most diagnostics that are quoted beside a picture.
const maxNotes = 3

// quote adds the messages of the diagnostics that the marks stand for.
func (d *Diagram) quote(diagnostics []source.Diagnostic) {
	for _, found := range diagnostics[:min(len(diagnostics), maxNotes)] {
		d.Notes = append(d.Notes, Element{Text: found.Message, Mark: Blamed, At: found.Span.Outer()})
	}
	if more := len(diagnostics) - maxNotes; more > 0 {
		text := "and " + source.Count(more, "more problem")
		d.Notes = append(d.Notes, Element{Text: text, Mark: Faint, At: diagnostics[maxNotes].Span.Outer()})
	}
}

// maxWidth is the most characters of a name or a row.
const maxWidth = 64

// legible puts a text on one line, without the characters that XML forbids or that steer a terminal.
func legible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF:
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
