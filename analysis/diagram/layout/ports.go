package layout

import (
	"cmp"
	"image"
	"slices"
)

// slot is something that takes up room in a layer, to the left and the right of its x.
type slot struct {
	left, right int
	variable    int
	x           int
}

// port is where an edge meets a node. It slides along its side, with its labels, if that straightens the edge.
type port struct {
	slot
	end *End
	// aside is set if the edge is of that kind, and loop if it comes back at the next port.
	aside bool
	loop  *Edge
	// offset is where it looks best, from the middle of the node.
	offset int
}

func newPort(end *End) *port {
	reach := func(label Label) int {
		if label.Size.X == 0 {
			return end.Tip.X / 2
		}
		return end.Tip.X/2 + labelGap + label.Size.X
	}
	return &port{end: end, slot: slot{left: reach(end.Left), right: reach(end.Right)}}
}

// depth is how far the tip and the labels of an end stand out from its node.
func (e *End) depth() int { return max(e.Tip.Y, labelGap+e.Left.Size.Y, labelGap+e.Right.Size.Y) }

// loopDepth is how far a loop stands out from its node, without its name.
func loopDepth(loop *Edge) int {
	return max(loop.Ends[0].depth(), loop.Ends[1].depth()) + channelMargin
}

// room is the least distance from a port to the next.
func (p *port) room(next *port) int {
	least := p.right + lineGap + next.left
	if p.loop != nil {
		return max(least, boxGap, p.loop.Name.Size.X)
	}
	return least
}

// breadth is the least distance from the first port of a side to its last.
func breadth(ports []*port) (sum int) {
	for i := 1; i < len(ports); i++ {
		sum += ports[i-1].room(ports[i])
	}
	return sum
}

// addPorts gives every vertex its slots, and every node its size.
func (g *graph) addPorts() {
	asides := map[*End]bool{}
	for _, r := range g.routes {
		asides[&r.Ends[0]] = r.Kind == Aside
		asides[&r.Ends[1]] = r.Kind == Aside
	}
	for _, layer := range g.layers {
		for _, v := range layer {
			v.body = &slot{}
			for side, segments := range v.segments {
				slices.SortStableFunc(segments, func(a, b *segment) int { return cmp.Compare(a.vertices[side].index, b.vertices[side].index) })
				for _, s := range segments {
					s.slots[1-side] = v.body
					if end := s.ends[1-side]; end != nil {
						p := newPort(end)
						p.aside = asides[end]
						s.slots[1-side] = &p.slot
						v.ports[side] = append(v.ports[side], p)
					}
				}
			}
			if v.node != nil {
				v.addLoops()
				v.size()
			} else if v.name != nil {
				v.body.right = labelGap + v.name.Size.X
			}
		}
	}
}

// addLoops puts each loop on the side that has more room.
func (v *vertex) addLoops() {
	for _, loop := range v.loops {
		side := bottom
		if breadth(v.ports[top]) < breadth(v.ports[bottom]) || len(v.ports[top]) == 0 {
			side = top
		}
		out := newPort(&loop.Ends[0])
		out.loop = loop
		v.ports[side] = append(v.ports[side], out, newPort(&loop.Ends[1]))
	}
}

// size makes a node wide enough for its ports, and spreads them over it.
func (v *vertex) size() {
	size := v.node.Size
	if !v.node.Hub {
		size.X = max(size.X, breadth(v.ports[top])+2*cornerGap, breadth(v.ports[bottom])+2*cornerGap)
	}
	half := (size.X + 1) / 2
	v.body = &slot{left: half, right: half}
	v.node.Bounds = image.Rect(0, 0, 2*half, size.Y)
	for _, ports := range v.ports {
		spare := max(0, size.X-2*cornerGap-breadth(ports)) / (len(ports) + 1)
		for i := 1; i < len(ports); i++ {
			ports[i].offset = ports[i-1].offset + ports[i-1].room(ports[i]) + spare
		}
		centred := slices.DeleteFunc(slices.Clone(ports), func(p *port) bool { return p.aside && v.node.Hub })
		if len(centred) == 0 {
			continue
		}
		middle := (centred[0].offset + centred[len(centred)-1].offset) / 2
		for _, p := range ports {
			p.offset -= middle
		}
	}
}
