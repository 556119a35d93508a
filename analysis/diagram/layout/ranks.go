package layout

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// What makes one arrangement worse than another.
const (
	spanCost     = 10 // for each rank that an edge spans
	rankCost     = 12
	crossingCost = 25
	crowdCost    = 6 // times the square of the nodes that a rank has too many
)

// upwardCosts is for an edge whose first end is the lower one.
var upwardCosts = [...]int{Free: 3, Aside: 3, Hanging: 30, Branch: 1 << 20}

// The attempts at a component are as many as its edges go into the budget.
const attemptBudget, maxAttempts = 2400, 80

// bestLayers tries several rankings and orders. Its random numbers are the same on every run.
func (c *component) bestLayers(ctx context.Context) *graph {
	var best *graph
	least := math.MaxInt
	random := rand.New(rand.NewPCG(1, 1))
	attempts := min(attemptBudget/(len(c.links)+1), maxAttempts, len(c.links)*len(c.links))
	for attempt := range max(1, attempts) {
		// The first attempt takes every edge as it is written. Later ones turn more and more of them round.
		r := c.rank(ctx, func() bool { return random.IntN(2*attempts+1) < attempt })
		g := c.layered(r.ranks)
		if attempt > 0 {
			g.shuffle(random)
		}
		if cost := r.cost() + crossingCost*g.order(ctx); cost < least {
			best = g
			least = cost
		}
	}
	return best
}

// ranking gives each node a rank, which differs from those of its neighbours.
type ranking struct {
	*component
	ranks []int
	// crowds counts the nodes of each rank, and room is how many fit.
	crowds map[int]int
	room   int
}

func (c *component) rank(ctx context.Context, turnRound func() bool) *ranking {
	links := slices.Clone(c.links)
	for i, l := range links {
		if l.Kind < Hanging && turnRound() {
			links[i] = link{l.Edge, l.to, l.from}
		}
	}
	p := &program{costs: make([]int, len(c.nodes))}
	places := topologicalPlaces(len(c.nodes), links)
	for _, l := range links {
		if places[l.from] < places[l.to] {
			p.require(l.from, l.to, 1, 1)
		} else {
			p.require(l.to, l.from, 1, 1)
		}
	}
	r := &ranking{component: c, ranks: p.solve(ctx), crowds: map[int]int{}, room: max(4, int(1.2*math.Sqrt(float64(len(c.nodes)))))}
	for _, rank := range r.ranks {
		r.crowds[rank]++
	}
	r.improve(ctx)
	return r
}

// topologicalPlaces numbers the nodes so that links lead forwards. It breaks a cycle where that costs least.
func topologicalPlaces(n int, links []link) []int {
	outgoing := make([][]link, n)
	// A node waits with the cost of the links that would lead backwards if it came next.
	waiting := make([]int, n)
	for _, l := range links {
		outgoing[l.from] = append(outgoing[l.from], l)
		waiting[l.to] += upwardCosts[l.Kind]
	}
	places := make([]int, n)
	var ready []int
	for place := range n {
		if len(ready) == 0 {
			ready = append(ready, slices.Index(waiting, slices.Min(waiting)))
		}
		v := ready[0]
		ready = ready[1:]
		places[v] = place
		waiting[v] = math.MaxInt
		for _, l := range outgoing[v] {
			if waiting[l.to] == math.MaxInt {
				continue
			}
			waiting[l.to] -= upwardCosts[l.Kind]
			if waiting[l.to] == 0 {
				ready = append(ready, l.to)
			}
		}
	}
	return places
}

// improve moves one node at a time to a better rank. That can turn an edge round, and thins a crowded rank.
func (r *ranking) improve(ctx context.Context) {
	// A node is tried so many ranks up and down.
	const reach = 4
	incident := make([][]link, len(r.nodes))
	for _, l := range r.links {
		incident[l.from] = append(incident[l.from], l)
		incident[l.to] = append(incident[l.to], l)
	}
	for moved := true; moved && ctx.Err() == nil; {
		moved = false
		for v, was := range slices.Backward(r.ranks) {
			r.crowds[was]--
			costAt := func(rank int) int {
				r.ranks[v] = rank
				return r.linkCost(incident[v]) + r.crowding(r.crowds[rank]+1) - r.crowding(r.crowds[rank])
			}
			best, least := was, costAt(was)
			for rank := was - reach; rank <= was+reach; rank++ {
				if cost := costAt(rank); cost < least {
					best = rank
					least = cost
					moved = true
				}
			}
			r.ranks[v] = best
			r.crowds[best]++
		}
	}
	used := slices.Compact(slices.Sorted(slices.Values(r.ranks)))
	for v, rank := range r.ranks {
		r.ranks[v], _ = slices.BinarySearch(used, rank)
	}
}

func (r *ranking) linkCost(links []link) (cost int) {
	for _, l := range links {
		switch span := r.ranks[l.to] - r.ranks[l.from]; {
		case span == 0:
			return math.MaxInt / 2
		case span < 0:
			cost += upwardCosts[l.Kind] - span*spanCost
		default:
			cost += span * spanCost
		}
	}
	return cost
}

func (r *ranking) crowding(nodes int) int {
	if nodes == 0 {
		return 0
	}
	excess := max(0, nodes-r.room)
	return rankCost + crowdCost*excess*excess
}

func (r *ranking) cost() int {
	cost := r.linkCost(r.links)
	for _, nodes := range r.crowds {
		cost += r.crowding(nodes)
	}
	return cost
}
