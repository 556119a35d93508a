package main

import (
	"encoding/xml"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// This file measures an SVG picture as a viewer would show it, from its text alone.

type svgElement struct {
	XMLName    xml.Name
	Class      string       `xml:"class,attr"`
	Transform  string       `xml:"transform,attr"`
	Path       string       `xml:"d,attr"`
	Points     string       `xml:"points,attr"`
	X          float64      `xml:"x,attr"`
	Y          float64      `xml:"y,attr"`
	Width      float64      `xml:"width,attr"`
	Height     float64      `xml:"height,attr"`
	TextLength float64      `xml:"textLength,attr"`
	FontSize   float64      `xml:"font-size,attr"`
	Text       string       `xml:",chardata"`
	Children   []svgElement `xml:",any"`
}

// area is a rectangle, or a straight piece of a line.
type area struct{ left, top, right, bottom float64 }

func (a area) distance(b area) float64 {
	return math.Hypot(max(0, a.left-b.right, b.left-a.right), max(0, a.top-b.bottom, b.top-a.bottom))
}

func (a area) holds(b area) bool {
	return a.left <= b.left && b.right <= a.right && a.top <= b.top && b.bottom <= a.bottom
}

// shape is a box, or a line with its tips. Its texts are a box's rows, or a line's labels.
type shape struct {
	areas []area
	texts []placedText
	// start is where a line begins. Generalizations that begin at one triangle share a trunk.
	start [2]float64
}

type placedText struct {
	area
	text string
}

func (s shape) distance(a area) float64 {
	least := math.Inf(1)
	for _, own := range s.areas {
		least = min(least, own.distance(a))
	}
	return least
}

// frameGeometry is measured from the corner of its frame.
type frameGeometry struct {
	boxes, lines []shape
	// page is the whole picture.
	page area
}

var coordinates = regexp.MustCompile(`(-?[\d.]+)[, ](-?[\d.]+)`)

func pointsOf(text string) (points [][2]float64) {
	for _, pair := range coordinates.FindAllStringSubmatch(text, -1) {
		x, _ := strconv.ParseFloat(pair[1], 64)
		y, _ := strconv.ParseFloat(pair[2], 64)
		points = append(points, [2]float64{x, y})
	}
	return points
}

func measure(t *testing.T, svg string) (frames []*frameGeometry) {
	t.Helper()
	var root svgElement
	must(t, xml.Unmarshal([]byte(svg), &root))
	for _, child := range root.Children {
		if child.Class == "frame" {
			frame := &frameGeometry{page: area{0, 0, root.Width, root.Height}}
			frame.add(child)
			frames = append(frames, frame)
		}
	}
	return frames
}

func (f *frameGeometry) add(e svgElement) {
	for _, by := range pointsOf(e.Transform) {
		f.page = area{f.page.left - by[0], f.page.top - by[1], f.page.right - by[0], f.page.bottom - by[1]}
	}
	switch e.Class {
	case "box":
		r := e.Children[0]
		f.boxes = append(f.boxes, shape{areas: []area{{r.X, r.Y, r.X + r.Width, r.Y + r.Height}}, texts: e.texts()})
	case "line":
		line := shape{texts: e.texts(), start: pointsOf(e.Children[0].Path)[0]}
		for _, part := range e.Children {
			points := pointsOf(part.Path + part.Points)
			for i := 1; i < len(points); i++ {
				a, b := points[i-1], points[i]
				line.areas = append(line.areas, area{min(a[0], b[0]), min(a[1], b[1]), max(a[0], b[0]), max(a[1], b[1])})
			}
		}
		f.lines = append(f.lines, line)
	default:
		for _, child := range e.Children {
			f.add(child)
		}
	}
}

func (e svgElement) texts() (all []placedText) {
	// How far Helvetica reaches above and below its baseline.
	const ascent, descent = 0.91, 0.22
	if e.XMLName.Local == "text" {
		return []placedText{{area{e.X, e.Y - ascent*e.FontSize, e.X + e.TextLength, e.Y + descent*e.FontSize}, e.Text}}
	}
	for _, child := range e.Children {
		all = append(all, child.texts()...)
	}
	return all
}

// faults lists what makes a frame hard to read.
func (f *frameGeometry) faults() (faults []string) {
	fault := func(format string, args ...any) { faults = append(faults, fmt.Sprintf(format, args...)) }
	f.checkBoxes(fault)
	f.checkLabels(fault)
	f.checkLines(fault)
	return faults
}

func (f *frameGeometry) checkBoxes(fault func(string, ...any)) {
	for i, box := range f.boxes {
		bounds := box.areas[0]
		if !f.page.holds(bounds) {
			fault("the box %v is off the page", box.texts)
		}
		for _, row := range box.texts {
			if !bounds.holds(row.area) {
				fault("%q sticks out of its box", row.text)
			}
		}
		for _, other := range f.boxes[:i] {
			if other.distance(bounds) == 0 {
				fault("the boxes %v and %v touch", box.texts, other.texts)
			}
		}
		for _, line := range f.lines {
			if line.distance(area{bounds.left + 1, bounds.top + 1, bounds.right - 1, bounds.bottom - 1}) == 0 {
				fault("a line runs through the box %v", box.texts)
			}
		}
	}
}

// A label plainly belongs to its line if it is this near to it, and every other line is this much further away.
const nearOwnLine, furtherFromOthers = 10, 4

func (f *frameGeometry) checkLabels(fault func(string, ...any)) {
	var seen []placedText
	for i, line := range f.lines {
		for _, label := range line.texts {
			own := line.distance(label.area)
			if own < 1 || own > nearOwnLine || !f.page.holds(label.area) {
				fault("%q is %.0f from its line, or off the page", label.text, own)
			}
			for _, box := range f.boxes {
				if box.distance(label.area) < 1 {
					fault("%q touches the box %v", label.text, box.texts)
				}
			}
			for _, other := range seen {
				if other.distance(label.area) < 1 {
					fault("%q touches %q", label.text, other.text)
				}
			}
			for j, other := range f.lines {
				if j != i && other.distance(label.area) < own+furtherFromOthers {
					fault("%q is %.0f from its line and %.0f from another", label.text, own, other.distance(label.area))
				}
			}
			seen = append(seen, label)
		}
	}
}

// checkLines finds two lines that run along each other, so that the eye could follow either.
func (f *frameGeometry) checkLines(fault func(string, ...any)) {
	const near, long = 2, 8
	for i, line := range f.lines {
		for _, other := range f.lines[:i] {
			for _, a := range line.areas {
				for _, b := range other.areas {
					upright := a.left == a.right && b.left == b.right && min(a.bottom, b.bottom)-max(a.top, b.top) > long
					level := a.top == a.bottom && b.top == b.bottom && min(a.right, b.right)-max(a.left, b.left) > long
					if (upright || level) && a.distance(b) < near && line.start != other.start {
						fault("two lines run together at %v", a)
					}
				}
			}
		}
	}
}

// wantLegible fails if a picture has a fault, and counts its labels.
func wantLegible(t *testing.T, name, svg string) (labels int) {
	t.Helper()
	for _, frame := range measure(t, svg) {
		if faults := frame.faults(); faults != nil {
			t.Errorf("%s has %d faults:\n%s", name, len(faults), strings.Join(faults[:min(5, len(faults))], "\n"))
		}
		for _, line := range frame.lines {
			labels += len(line.texts)
		}
	}
	return labels
}
