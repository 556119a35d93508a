package layout

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"umlls/preempt"
)

// graph is a component whose edges are cut into segments, each from one layer to the next.
// The even layers hold the nodes, and the odd ones the names of edges.
type graph struct {
	layers [][]*vertex
	routes []route
}

// The sides of a vertex, which are also the ends of a segment.
const top, bottom = 0, 1

// vertex is a node, or a place where an edge passes through a layer.
type vertex struct {
	node  *Node
	loops []*Edge
	// name is that of the passing edge, if it is written here.
	name *Label
	// index is its place in its layer.
	index    int
	segments [2][]*segment

	// body is the node or the passing line, and ports are where edges meet a node, from left to right.
	body  *slot
	ports [2][]*port
}

type segment struct {
	vertices [2]*vertex
	// ends are set where it meets a node, and slots at both of its ends.
	ends  [2]*End
	slots [2]*slot
	// track is the y at which it runs across, and turn the x at which it leaves the track.
	track, turn int
}

// route lists the segments of an edge from the top down.
type route struct {
	*Edge
	upward   bool
	segments []*segment
}

func (c *component) layered(ranks []int) *graph {
	g := &graph{layers: make([][]*vertex, 2*slices.Max(ranks)+1)}
	add := func(layer int, v *vertex) *vertex {
		v.index = len(g.layers[layer])
		g.layers[layer] = append(g.layers[layer], v)
		return v
	}
	vertices := map[*Node]*vertex{}
	for i, n := range c.nodes {
		vertices[n] = add(2*ranks[i], &vertex{node: n})
	}
	for _, loop := range c.loops {
		v := vertices[loop.Ends[0].Node]
		v.loops = append(v.loops, loop)
	}
	// trunks holds the segment by which the branches of a node go on from a vertex.
	trunks := map[*vertex]*segment{}
	for _, l := range c.links {
		r := route{Edge: l.Edge, upward: ranks[l.from] > ranks[l.to]}
		upper, lower := &l.Ends[0], &l.Ends[1]
		if r.upward {
			upper, lower = lower, upper
		}
		first, last := 2*min(ranks[l.from], ranks[l.to]), 2*max(ranks[l.from], ranks[l.to])
		shares := l.Kind == Branch && !r.upward
		v := vertices[upper.Node]
		for layer := first + 1; layer < last; layer++ {
			s := trunks[v]
			if s == nil || !shares {
				s = join(v, add(layer, &vertex{}))
			}
			if shares {
				trunks[v] = s
			}
			r.segments = append(r.segments, s)
			v = s.vertices[bottom]
			if layer == ((first+last)/2-1)|1 && l.Name.Size.X > 0 {
				v.name = &l.Name
			}
		}
		r.segments = append(r.segments, join(v, vertices[lower.Node]))
		r.segments[0].ends[top] = upper
		r.segments[len(r.segments)-1].ends[bottom] = lower
		g.routes = append(g.routes, r)
	}
	return g
}

func join(upper, lower *vertex) *segment {
	s := &segment{vertices: [2]*vertex{upper, lower}}
	upper.segments[bottom] = append(upper.segments[bottom], s)
	lower.segments[top] = append(lower.segments[top], s)
	return s
}

func renumber(layer []*vertex) {
	for i, v := range layer {
		v.index = i
	}
}

func (g *graph) shuffle(random *rand.Rand) {
	for _, layer := range g.layers {
		random.Shuffle(len(layer), func(i, j int) { layer[i], layer[j] = layer[j], layer[i] })
		renumber(layer)
	}
}

// order sweeps down and up the layers, keeps the order with the fewest crossings, and counts them.
func (g *graph) order(ctx context.Context) int {
	const sweeps = 12
	best, fewest := g.copyLayers(), g.crossings()
	for sweep := 0; sweep < sweeps && fewest > 0 && preempt.Err(ctx) == nil; sweep++ {
		side := sweep % 2
		layers := slices.All(g.layers)
		if side == bottom {
			layers = slices.Backward(g.layers)
		}
		for _, layer := range layers {
			sortByBarycentre(layer, side)
		}
		for _, layer := range layers {
			transpose(layer)
		}
		if crossings := g.crossings(); crossings < fewest {
			best = g.copyLayers()
			fewest = crossings
		}
	}
	g.layers = best
	for _, layer := range best {
		renumber(layer)
	}
	return fewest
}

func (g *graph) copyLayers() (layers [][]*vertex) {
	for _, layer := range g.layers {
		layers = append(layers, slices.Clone(layer))
	}
	return layers
}

// sortByBarycentre puts each vertex at the mean of its neighbours on one side. One that has none stays where it is.
func sortByBarycentre(layer []*vertex, side int) {
	var moving []*vertex
	means := make([]float64, len(layer))
	for i, v := range layer {
		sum := 0
		for _, s := range v.segments[side] {
			sum += s.vertices[side].index
		}
		if n := len(v.segments[side]); n > 0 {
			means[i] = float64(sum) / float64(n)
			moving = append(moving, v)
		}
	}
	slices.SortStableFunc(moving, func(a, b *vertex) int { return cmp.Compare(means[a.index], means[b.index]) })
	for i, v := range layer {
		if len(v.segments[side]) > 0 {
			layer[i] = moving[0]
			moving = moving[1:]
		}
	}
	renumber(layer)
}

// transpose swaps neighbours wherever that saves a crossing.
func transpose(layer []*vertex) {
	for i := 1; i < len(layer); i++ {
		saved := 0
		for side := range 2 {
			for _, a := range layer[i-1].segments[side] {
				for _, b := range layer[i].segments[side] {
					saved += cmp.Compare(a.vertices[side].index, b.vertices[side].index)
				}
			}
		}
		if saved > 0 {
			layer[i-1], layer[i] = layer[i], layer[i-1]
		}
	}
	renumber(layer)
}

func (g *graph) crossings() (count int) {
	for i, layer := range g.layers[:len(g.layers)-1] {
		// A Fenwick tree counts, of the segments that start further left, those that end beyond an index.
		width := len(g.layers[i+1])
		ended := make([]int, width+1)
		for _, v := range layer {
			for _, s := range v.segments[bottom] {
				for k := width - s.vertices[bottom].index - 1; k > 0; k -= k & -k {
					count += ended[k]
				}
			}
			for _, s := range v.segments[bottom] {
				for k := width - s.vertices[bottom].index; k <= width; k += k & -k {
					ended[k]++
				}
			}
		}
	}
	return count
}
