package diagram

import (
	"context"
	"image"

	"umlls/analysis/diagram/layout"
)

// plan says where everything is. All frames share one, so that an object is in the same place before and after a run.
type plan struct {
	size  image.Point
	nodes map[*Box]*layout.Node
	edges map[*Line]*layout.Edge
	// regions holds the size of each region of a composite state. What lies in one is placed from its corner.
	regions map[*Frame]image.Point
}

// The room around the text of a card's heading, and of a row.
var titlePadding, rowPadding = image.Pt(10, 5), image.Pt(7, 1)

const (
	minCardWidth = 70
	// sectionPadding lies above and below the rows of a section.
	sectionPadding = 3
	// hubSize is the room for a diamond or a junction, in which their lines fan out.
	hubSize = 28
	// regionPadding lies around the content of a region.
	regionPadding = 12
)

var tipSizes = [...]image.Point{Arrow: {8, 10}, Triangle: {14, 13}, HollowDiamond: {10, 17}, FilledDiamond: {10, 17}}

// counterparts gives the same thing for the same key in each frame. A key that recurs in one frame gets another each time.
type counterparts[K comparable, T any] struct {
	all   []*T
	byKey map[K][]*T
	taken map[K]int
}

func (c *counterparts[K, T]) startFrame() {
	c.taken = map[K]int{}
	if c.byKey == nil {
		c.byKey = map[K][]*T{}
	}
}

func (c *counterparts[K, T]) take(key K) *T {
	if c.taken[key] == len(c.byKey[key]) {
		made := new(T)
		c.all = append(c.all, made)
		c.byKey[key] = append(c.byKey[key], made)
	}
	c.taken[key]++
	return c.byKey[key][c.taken[key]-1]
}

func (d *Diagram) plan(ctx context.Context) (_ *plan, err error) {
	p := &plan{nodes: map[*Box]*layout.Node{}, edges: map[*Line]*layout.Edge{}, regions: map[*Frame]image.Point{}}
	p.size, err = p.arrange(ctx, d, d.Frames...)
	return p, err
}

// arrange lays out some frames as one, after the regions within their boxes.
func (p *plan) arrange(ctx context.Context, d *Diagram, frames ...*Frame) (image.Point, error) {
	type boxKey struct {
		key   string
		shape Shape
	}
	type lineKey struct {
		key      string
		from, to *layout.Node
	}
	var nodes counterparts[boxKey, layout.Node]
	var edges counterparts[lineKey, layout.Edge]
	for _, frame := range frames {
		nodes.startFrame()
		edges.startFrame()
		for _, box := range frame.Boxes {
			node := nodes.take(boxKey{box.key, box.Shape})
			node.Hub = box.Shape != Card
			for _, region := range box.Regions {
				size, err := p.arrange(ctx, d, region)
				if err != nil {
					return size, err
				}
				p.regions[region] = size.Add(image.Pt(2*regionPadding, 2*regionPadding))
			}
			own, inside := d.boxSize(box), p.regionsSize(box)
			grow(&node.Size, image.Pt(max(own.X, inside.X), own.Y+inside.Y))
			p.nodes[box] = node
		}
		for _, line := range frame.Lines {
			if line.Stroke != Unseen {
				p.edges[line] = edges.take(lineKey{line.key, p.nodes[line.Ends[0].Box], p.nodes[line.Ends[1].Box]})
				p.makeRoom(line)
			}
		}
	}
	return layout.Arrange(ctx, nodes.all, edges.all)
}

// regionsSize is the room for the regions of a box, side by side.
func (p *plan) regionsSize(box *Box) (size image.Point) {
	for _, region := range box.Regions {
		size = image.Pt(size.X+p.regions[region].X, max(size.Y, p.regions[region].Y))
	}
	return size
}

func grow(size *image.Point, least image.Point) {
	size.X = max(size.X, least.X)
	size.Y = max(size.Y, least.Y)
}

func (d *Diagram) boxSize(box *Box) image.Point {
	if box.Shape != Card {
		return image.Pt(hubSize, hubSize)
	}
	size := d.titleBlock(box).size().Add(titlePadding.Mul(2))
	size.X = max(size.X, minCardWidth)
	for _, section := range box.Sections {
		size.Y += 2 * sectionPadding
		for i := range section {
			row := rowBlock(&section[i]).size().Add(rowPadding.Mul(2))
			size.X = max(size.X, row.X)
			size.Y += row.Y
		}
	}
	return size
}

// makeRoom tells the edge of a line what it joins and carries.
func (p *plan) makeRoom(line *Line) {
	edge := p.edges[line]
	for i, end := range line.Ends {
		edge.Ends[i].Node = p.nodes[end.Box]
		edge.Ends[i].Tip = tipSizes[end.Tip]
	}
	for _, label := range labelsOf(line, edge) {
		grow(&label.room.Size, label.size())
	}
	switch first := line.Ends[0]; {
	case first.Tip == Triangle:
		edge.Kind = layout.Branch
	case first.Tip == HollowDiamond || first.Tip == FilledDiamond || line.Onward:
		edge.Kind = layout.Hanging
	case first.Box.Shape != Card && line.Stroke == Dashed && line.Ends[1].Role == "":
		edge.Kind = layout.Aside
	}
}

// label is a text beside a line.
type label struct {
	block
	room  *layout.Label
	align alignment
}

// labelsOf lists the name of a line, and at each end the multiplicity on its left and the role on its right.
func labelsOf(line *Line, edge *layout.Edge) []label {
	name := line.Text
	// Of the lines of a diamond, only the first leads to it. That one carries its name.
	if hub := line.Ends[1].Box; hub.Shape == Diamond {
		name = hub.Text
	}
	labels := []label{{nameFont.set(max(line.Mark, Faint), shortened(name)), &edge.Name, flushLeft}}
	for i, end := range line.Ends {
		labels = append(labels,
			label{endBlock(end.Multiplicity, line.Mark), &edge.Ends[i].Left, flushRight},
			label{endBlock(end.Role, line.Mark), &edge.Ends[i].Right, flushLeft})
	}
	return labels
}
