package layout

import "slices"

// net is the segments that leave one slot, and so share a track. Only a trunk has more than one.
type net struct {
	segments []*segment
	// from is the x at which it comes down to its track, along which it runs from left to right.
	from, left, right int
	track             int
	// regret is what it would cost to take the next track, and so lie above the nets that have none yet.
	regret int
}

// Two upright lines that are nearer than touching look like one. That is worse than any crossings.
const touching, touchingCost = 5, 1000

// layTracks gives a track to each segment that moves sideways in the channel that starts at y, and returns where that ends.
func layTracks(segments []*segment, y int) int {
	waiting := netsOf(segments)
	for _, n := range waiting {
		for _, other := range waiting {
			n.regret += n.regretAbove(other)
		}
	}
	tracks := 0
	for len(waiting) > 0 {
		next := slices.MinFunc(waiting, func(a, b *net) int { return a.regret - b.regret })
		waiting = slices.DeleteFunc(waiting, func(n *net) bool { return n == next })
		tracks = max(tracks, next.track+1)
		for _, s := range next.segments {
			s.track = y + channelMargin + next.track*trackGap
		}
		for _, other := range waiting {
			if next.meets(other) {
				other.track = max(other.track, next.track+1)
				other.regret -= other.regretAbove(next)
				next.dodge(other)
			}
		}
	}
	if tracks == 0 {
		return y + channelMargin
	}
	return y + 2*channelMargin + (tracks-1)*trackGap
}

// netsOf groups segments, which come in the order of their slots, and leaves out what runs straight down.
func netsOf(segments []*segment) (nets []*net) {
	for i, s := range segments {
		if from := s.slots[top]; i == 0 || from != segments[i-1].slots[top] {
			nets = append(nets, &net{from: from.x, left: from.x, right: from.x})
		}
		n := nets[len(nets)-1]
		s.turn = s.slots[bottom].x
		n.segments = append(n.segments, s)
		n.left = min(n.left, s.turn)
		n.right = max(n.right, s.turn)
	}
	return slices.DeleteFunc(nets, func(n *net) bool { return n.left == n.right })
}

func (n *net) meets(other *net) bool {
	return n != other && n.left < other.right+lineGap && other.left < n.right+lineGap
}

func (n *net) regretAbove(other *net) int {
	if !n.meets(other) {
		return 0
	}
	return max(0, n.costAbove(other)-other.costAbove(n))
}

// costAbove counts the crossings of two nets, if the first has the higher track.
func (n *net) costAbove(lower *net) (cost int) {
	if n.left < lower.from && lower.from < n.right {
		cost++
	}
	for _, s := range n.segments {
		if x := s.slots[bottom].x; touch(x, lower.from) {
			cost += touchingCost
		} else if lower.left < x && x < lower.right {
			cost++
		}
	}
	return cost
}

func touch(a, b int) bool { return max(a-b, b-a) < touching }

// dodge makes a net leave its track early, and at a slant, where it would go down along a lower one. No order helps two that swap places.
func (n *net) dodge(lower *net) {
	for _, s := range n.segments {
		if to := s.slots[bottom].x; touch(to, lower.from) {
			s.turn = to + max(-trackGap, min(trackGap, n.from-to))
		}
	}
}
