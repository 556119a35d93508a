package diagram

import (
	"image"
	"slices"

	"umlls/analysis/diagram/layout"
)

// timeline says where everything of a sequence diagram is. Its plan holds the heads of the lifelines.
type timeline struct {
	*plan
	// bars are the times in which an object runs a call, each before those that lie over it.
	bars   []bar
	arrows []arrow
}

type bar struct {
	image.Rectangle
	mark Mark
}

type arrow struct {
	*Message
	path  []image.Point
	label block
	// room is that of the label.
	room image.Rectangle
}

const (
	// barWidth is that of a bar. One over another is shifted by half of it, up to maxShifts times.
	barWidth, maxShifts = 10, 6
	// A message to the same object goes round a loop of this size.
	loopWidth, loopHeight = 22, 12
	// The room above a message with a label and without one, between two heads, and beside a label.
	messageGap, replyGap, headGap, labelGap = 26, 14, 18, 7
)

func (m *Message) block() block { return rowFont.set(m.Mark, shortened(m.Text)) }

func (d *Diagram) timeline() *timeline {
	t := &timeline{plan: &plan{nodes: map[*Box]*layout.Node{}}}
	for _, box := range d.Frames[0].Boxes {
		t.addHead(d, box)
	}
	// running holds the bars that have not ended, and depth counts those of each object.
	var running []int
	depth := map[*Box]int{}
	edge := func(box *Box, side int) int {
		if depth[box] == 0 {
			return t.axis(box)
		}
		return t.axis(box) + (min(depth[box]-1, maxShifts)+side)*barWidth/2
	}
	for _, m := range d.Messages {
		a := arrow{Message: m, label: m.block()}
		t.size.Y += replyGap
		if len(a.label) > 0 {
			t.size.Y += messageGap - replyGap
		}
		side := 1
		if t.axis(m.To) < t.axis(m.From) {
			side = -1
		}
		start := image.Pt(edge(m.From, side), t.size.Y)
		if m.From == m.To && !m.Unseen {
			t.size.Y += loopHeight
		}
		if m.Reply {
			t.bars[running[len(running)-1]].Max.Y = start.Y
			running = running[:len(running)-1]
			depth[m.From]--
		} else {
			depth[m.To]++
			running = append(running, len(t.bars))
			t.bars = append(t.bars, bar{image.Rect(edge(m.To, -1), t.size.Y, edge(m.To, 1), t.size.Y), m.Mark})
		}
		a.path = []image.Point{start, {edge(m.To, -side), start.Y}}
		if m.From == m.To {
			turn := start.X + loopWidth
			a.path = []image.Point{start, {turn, start.Y}, {turn, t.size.Y}, {edge(m.To, 1), t.size.Y}}
		}
		if !m.Unseen {
			t.addArrow(a, side)
		}
	}
	t.size.Y += replyGap
	return t
}

func (t *timeline) axis(box *Box) int {
	return (t.nodes[box].Bounds.Min.X + t.nodes[box].Bounds.Max.X) / 2
}

// addHead puts a lifeline after the others, so far that each label fits between the lifeline that it starts at and the next.
func (t *timeline) addHead(d *Diagram, box *Box) {
	boxes := d.Frames[0].Boxes
	size := d.titleBlock(box).size().Add(titlePadding.Mul(2))
	left := 0
	if index := slices.Index(boxes, box); index > 0 {
		previous := boxes[index-1]
		left = t.size.X + headGap
		for _, m := range d.Messages {
			leadsOn := slices.Index(boxes, m.To) >= slices.Index(boxes, m.From)
			if m.From == previous && leadsOn || m.From == box && !leadsOn {
				bars := (2 + min(d.deepest(previous), maxShifts)) * barWidth / 2
				left = max(left, t.axis(previous)+bars+m.block().size().X+2*labelGap-size.X/2)
			}
		}
	}
	t.nodes[box] = &layout.Node{Bounds: image.Rectangle{Max: size}.Add(image.Pt(left, 0))}
	t.size = image.Pt(left+size.X, size.Y)
}

// deepest is the most bars of an object that lie over another.
func (d *Diagram) deepest(box *Box) (most int) {
	depth := 0
	for _, m := range d.Messages {
		if m.Reply && m.From == box {
			depth--
		} else if !m.Reply && m.To == box {
			most = max(most, depth)
			depth++
		}
	}
	return most
}

// addArrow sets a label above the start of its arrow.
func (t *timeline) addArrow(a arrow, side int) {
	size := a.label.size()
	corner := a.path[0].Add(image.Pt(labelGap, -size.Y-1))
	if side < 0 {
		corner.X = a.path[0].X - labelGap - size.X
	}
	a.room = image.Rectangle{corner, corner.Add(size)}
	t.size.X = max(t.size.X, a.room.Max.X, a.path[1].X)
	t.arrows = append(t.arrows, a)
}
