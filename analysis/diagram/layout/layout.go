// Package layout places boxes in layers, joins them with lines at right angles, and keeps room for every label.
// A label takes up room as a box does, and lines turn only in channels that hold nothing else, so nothing can overlap.
// The package knows only sizes: no text, and nothing of UML.
//
// The steps are Sugiyama's: ranks, the order within each layer, x, and then y with the routes. The first two read no
// size, so a box keeps its neighbours while its text is typed.
//
// Each connected part is drawn alone, and the parts are packed on shelves.
//
//   - Ranks: network simplex, then moves of single boxes that shorten lines and thin crowded ranks. A superclass is
//     above its subclasses; an association may be turned round.
//   - Order: barycentre sweeps and swaps. Ranks and order are tried up to 80 times from a fixed seed.
//   - Across: network simplex again. Each end of a line is a port that slides along its box, with the room for its
//     labels, so a box with many lines is wider than its text.
//   - Down: each line turns on a track of a channel. The generalizations of a class share a trunk. Lines can cross.
package layout

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"
)

// Node is a box.
type Node struct {
	// Size is the least that it needs. It gets wider if its lines and their labels need that.
	Size image.Point
	// Hub says that its lines meet in its middle.
	Hub bool

	// Bounds is set by Arrange.
	Bounds image.Rectangle
}

// Label is the room for a text. If it has no size, there is no text.
type Label struct {
	Size image.Point
	// At is its upper left corner, and is set by Arrange.
	At image.Point
}

// End is where an edge meets a node, which it does from above or from below.
type End struct {
	Node *Node
	// Tip is the size of what is drawn on the line there.
	Tip         image.Point
	Left, Right Label
}

// Kind says how much it matters that the first end of an edge is the upper one.
type Kind uint8

// The kinds.
const (
	Free    Kind = iota
	Aside        // free, and it leaves a hub sideways, so that the other edges run straight through
	Hanging      // it matters
	Branch       // it must be, and the branches of a node share one trunk; a branch has no labels
)

// Edge is a line.
type Edge struct {
	Ends [2]End
	Name Label
	Kind Kind

	// Path leads from the first end to the second, and is set by Arrange.
	Path []image.Point
}

// The distances.
const (
	// labelGap parts a label from its own line and box. Any other line is further away.
	labelGap = 4
	// lineGap parts a line, with its labels, from the next.
	lineGap  = 16
	boxGap   = 28
	trackGap = 9
	// channelMargin parts the tracks of a channel from the layers above and below it.
	channelMargin = 12
	// cornerGap parts a line from the corner of its box.
	cornerGap = 12
)

// Arrange places the nodes, edges and labels, and gives the size of it all. It fails if the context ends.
func Arrange(ctx context.Context, nodes []*Node, edges []*Edge) (image.Point, error) {
	parts := components(nodes, edges)
	for _, part := range parts {
		g := part.bestLayers(ctx)
		g.addPorts()
		g.placeAcross(ctx)
		g.placeDown(ctx)
		if err := ctx.Err(); err != nil {
			return image.Point{}, err
		}
	}
	return pack(parts), nil
}

// component is a connected part of the graph.
type component struct {
	nodes []*Node
	links []link
	// loops holds the edges from a node to itself.
	loops []*Edge
}

// link is an edge between two nodes of a component, by their numbers.
type link struct {
	*Edge
	from, to int
}

// components splits a graph, and puts the parts with most nodes first.
func components(nodes []*Node, edges []*Edge) (parts []*component) {
	neighbours := map[*Node][]*Node{}
	for _, e := range edges {
		for i, end := range e.Ends {
			neighbours[end.Node] = append(neighbours[end.Node], e.Ends[1-i].Node)
		}
	}
	partOf := map[*Node]*component{}
	numbers := map[*Node]int{}
	for _, n := range nodes {
		if partOf[n] == nil {
			part := &component{}
			parts = append(parts, part)
			for queue := []*Node{n}; len(queue) > 0; queue = queue[1:] {
				if next := queue[0]; partOf[next] == nil {
					partOf[next] = part
					queue = append(queue, neighbours[next]...)
				}
			}
		}
		numbers[n] = len(partOf[n].nodes)
		partOf[n].nodes = append(partOf[n].nodes, n)
	}
	for _, e := range edges {
		from, to := e.Ends[0].Node, e.Ends[1].Node
		part := partOf[from]
		if from == to {
			part.loops = append(part.loops, e)
		} else {
			part.links = append(part.links, link{e, numbers[from], numbers[to]})
		}
	}
	slices.SortStableFunc(parts, func(a, b *component) int { return cmp.Compare(len(b.nodes), len(a.nodes)) })
	return parts
}

func (c *component) edges() []*Edge {
	all := slices.Clone(c.loops)
	for _, l := range c.links {
		all = append(all, l.Edge)
	}
	return all
}

func (e *Edge) labels() []*Label {
	return []*Label{&e.Name, &e.Ends[0].Left, &e.Ends[0].Right, &e.Ends[1].Left, &e.Ends[1].Right}
}

func (c *component) bounds() (all image.Rectangle) {
	for _, n := range c.nodes {
		all = all.Union(n.Bounds)
	}
	for _, e := range c.edges() {
		for _, p := range e.Path {
			all = all.Union(image.Rectangle{p, p.Add(image.Pt(1, 1))})
		}
		for _, label := range e.labels() {
			all = all.Union(image.Rectangle{label.At, label.At.Add(label.Size)})
		}
	}
	return all
}

func (c *component) move(by image.Point) {
	for _, n := range c.nodes {
		n.Bounds = n.Bounds.Add(by)
	}
	for _, e := range c.edges() {
		for i, p := range e.Path {
			e.Path[i] = p.Add(by)
		}
		for _, label := range e.labels() {
			label.At = label.At.Add(by)
		}
	}
}

// pack sets the components on shelves, in about a square, and small ones above each other beside a tall one.
func pack(parts []*component) image.Point {
	area, width := 0, 0
	for _, part := range parts {
		size := part.bounds().Size()
		area += (size.X + boxGap) * (size.Y + boxGap)
		width = max(width, size.X)
	}
	width = max(width, int(1.25*math.Sqrt(float64(area))))
	var all, shelf, column image.Rectangle
	for i, part := range parts {
		bounds := part.bounds()
		at := func(x, y int) image.Rectangle { return bounds.Sub(bounds.Min).Add(image.Pt(x, y)) }
		place := at(column.Min.X, column.Max.Y+boxGap)
		beside := at(shelf.Max.X+boxGap, shelf.Min.Y)
		switch {
		case i == 0:
			place = at(0, 0)
		case place.Max.Y <= shelf.Max.Y && place.Max.X <= width:
		case beside.Max.X <= width:
			place = beside
			column = place
		default:
			place = at(0, shelf.Max.Y+boxGap)
			column = place
			shelf = place
		}
		part.move(place.Min.Sub(bounds.Min))
		column = column.Union(place)
		shelf = shelf.Union(place)
		all = all.Union(place)
	}
	return all.Max
}
