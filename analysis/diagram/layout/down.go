package layout

import (
	"context"
	"image"
	"slices"
)

// placeDown stacks the layers and the channels between them, and then draws the paths.
func (g *graph) placeDown(ctx context.Context) {
	y := 0
	// floors holds, for each segment, the y at which its channel ends.
	floors := map[*segment]int{}
	for i, layer := range g.layers {
		above := 0
		for _, v := range layer {
			above = max(above, v.depth(top))
		}
		y += above
		end := y
		var leaving []*segment
		for _, v := range layer {
			end = max(end, v.placeAt(y))
			leaving = append(leaving, v.segments[bottom]...)
		}
		if ctx.Err() != nil {
			return
		}
		y = layTracks(leaving, end)
		// A layer of names that has none needs no margins of its own.
		if i%2 == 0 && !slices.ContainsFunc(leaving, func(s *segment) bool { return s.vertices[bottom].name != nil }) {
			y -= channelMargin
		}
		for _, s := range leaving {
			floors[s] = y
		}
	}
	for _, r := range g.routes {
		r.draw(floors)
	}
}

// depth is how far the ends and loops on one side of a vertex stand out.
func (v *vertex) depth(side int) (most int) {
	for _, p := range v.ports[side] {
		most = max(most, p.end.depth())
		if p.loop != nil {
			most = max(most, loopDepth(p.loop)+labelGap+p.loop.Name.Size.Y)
		}
	}
	return most
}

// placeAt places a vertex with its labels and loops, and gives the y at which they end.
func (v *vertex) placeAt(y int) int {
	if v.name != nil {
		v.name.At = image.Pt(v.body.x+labelGap, y)
		return y + v.name.Size.Y
	}
	if v.node == nil {
		return y
	}
	v.node.Bounds = v.node.Bounds.Add(image.Pt(v.body.x-v.body.left, y))
	for side, ports := range v.ports {
		// out gives the y of something of a height, at a distance from this side.
		out := func(distance, height int) int {
			if side == top {
				return y - distance - height
			}
			return v.node.Bounds.Max.Y + distance
		}
		for i, p := range ports {
			left, right := &p.end.Left, &p.end.Right
			left.At = image.Pt(p.x-p.left, out(labelGap, left.Size.Y))
			right.At = image.Pt(p.x+p.right-right.Size.X, out(labelGap, right.Size.Y))
			if loop := p.loop; loop != nil {
				back, depth := ports[i+1].x, loopDepth(loop)
				loop.Path = []image.Point{{p.x, out(0, 0)}, {p.x, out(depth, 0)}, {back, out(depth, 0)}, {back, out(0, 0)}}
				loop.Name.At = image.Pt((p.x+back-loop.Name.Size.X)/2, out(depth+labelGap, loop.Name.Size.Y))
			}
		}
	}
	return v.node.Bounds.Max.Y + v.depth(bottom)
}

func (r route) draw(floors map[*segment]int) {
	first, last := r.segments[0], r.segments[len(r.segments)-1]
	upper, lower := first.vertices[top].node, last.vertices[bottom].node
	middle := func(n *Node) image.Point { return n.Bounds.Min.Add(n.Bounds.Max).Div(2) }
	var path []image.Point
	if upper.Hub {
		path = append(path, middle(upper))
	}
	path = append(path, image.Pt(first.slots[top].x, upper.Bounds.Max.Y))
	for _, s := range r.segments {
		from, to := s.slots[top].x, s.slots[bottom].x
		if from != to {
			path = append(path, image.Pt(from, s.track), image.Pt(s.turn, s.track))
		}
		if from != to && s.turn != to {
			path = append(path, image.Pt(to, floors[s]))
		}
	}
	path = append(path, image.Pt(last.slots[bottom].x, lower.Bounds.Min.Y))
	if lower.Hub {
		path = append(path, middle(lower))
	}
	if r.upward {
		slices.Reverse(path)
	}
	r.Path = slices.Compact(path)
}
