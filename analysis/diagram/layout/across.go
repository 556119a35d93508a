package layout

import "context"

// What a unit of distance costs: between the ends of a segment, and between a port and where it looks best.
const (
	passingWeight = 12
	endWeight     = 6
	portWeight    = 1
)

// placeAcross finds the x of every slot, such that none overlap and the lines are as straight as can be.
func (g *graph) placeAcross(ctx context.Context) {
	p := &program{}
	var slots []*slot
	for _, layer := range g.layers {
		for i, v := range layer {
			for _, s := range v.slots() {
				s.variable = p.variable()
				slots = append(slots, s)
			}
			v.holdPorts(p)
			if i > 0 {
				keepApart(p, layer[i-1], v)
			}
			for _, s := range v.segments[top] {
				weight := endWeight
				if s.ends == [2]*End{} {
					weight = passingWeight
				}
				p.prefer(s.slots[top].variable, s.slots[bottom].variable, 0, weight)
			}
		}
	}
	values := p.solve(ctx)
	for _, s := range slots {
		s.x = values[s.variable]
	}
	for _, layer := range g.layers {
		for i, v := range layer {
			if v.node == nil {
				straighten(layer, i)
			}
		}
	}
}

func (v *vertex) slots() []*slot {
	all := []*slot{v.body}
	for _, ports := range v.ports {
		for _, p := range ports {
			all = append(all, &p.slot)
		}
	}
	return all
}

// holdPorts keeps the ports of a node in their order, and on its sides.
func (v *vertex) holdPorts(p *program) {
	middle := v.body.variable
	for _, ports := range v.ports {
		for i, port := range ports {
			if v.node.Hub {
				p.require(middle, port.variable, port.offset, 0)
				p.require(port.variable, middle, -port.offset, 0)
				continue
			}
			p.prefer(middle, port.variable, port.offset, portWeight)
			if i == 0 {
				p.require(middle, port.variable, cornerGap-v.body.left, 0)
			} else {
				p.require(ports[i-1].variable, port.variable, ports[i-1].room(port), 0)
			}
			if i == len(ports)-1 {
				p.require(port.variable, middle, cornerGap-v.body.right, 0)
			}
		}
	}
}

// outermost lists the slots of a vertex that can reach furthest to one side, since labels may stand out beyond their node.
func (v *vertex) outermost(right bool) []*slot {
	all := []*slot{v.body}
	for _, ports := range v.ports {
		if len(ports) > 0 && right {
			all = append(all, &ports[len(ports)-1].slot)
		} else if len(ports) > 0 {
			all = append(all, &ports[0].slot)
		}
	}
	return all
}

// separations calls keep with each pair of slots of two neighbours, and the least distance between them.
func separations(left, right *vertex, keep func(a, b *slot, least int)) {
	for _, a := range left.outermost(true) {
		for _, b := range right.outermost(false) {
			gap := lineGap
			if left.node != nil && right.node != nil && a == left.body && b == right.body {
				gap = boxGap
			}
			keep(a, b, a.right+gap+b.left)
		}
	}
}

func keepApart(p *program, left, right *vertex) {
	separations(left, right, func(a, b *slot, least int) { p.require(a.variable, b.variable, least, 0) })
}

// straighten moves a passing line under its last segment or over its next, if there is room. That is no shorter, but saves two bends.
func straighten(layer []*vertex, i int) {
	v := layer[i]
	was := v.body.x
	above, below := v.segments[top][0].slots[top].x, v.segments[bottom][0].slots[bottom].x
	if was == above || was == below || len(v.segments[bottom]) > 1 {
		return
	}
	for _, x := range []int{above, below} {
		v.body.x = x
		fits := true
		for j := max(i, 1); j <= i+1 && j < len(layer); j++ {
			separations(layer[j-1], layer[j], func(a, b *slot, least int) { fits = fits && b.x-a.x >= least })
		}
		if fits {
			return
		}
	}
	v.body.x = was
}
