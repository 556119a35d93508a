package partial

import (
	"cmp"
	"slices"

	"umlls/analysis/engine/encode"
	"umlls/analysis/engine/eval"
	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
	"umlls/solver/smt"
)

// play is a strategy being turned into a formula.
type play struct {
	*extensions
	strategy
	openAfter smt.Bool
	made      map[*uncertain.Atom]*node
	// gatheredAt holds the slot of each gathered object.
	gatheredAt map[*uncertain.Atom]int32
	after      []*node
}

// succeeds says when a strategy gives a concretization of the extension after the rule is applied.
func (x *extensions) succeeds(s strategy) smt.Bool {
	if known, ok := x.works[s.key()]; ok {
		return known
	}
	p := &play{
		extensions: x,
		strategy:   s,
		openAfter:  x.open,
		made:       map[*uncertain.Atom]*node{},
		gatheredAt: map[*uncertain.Atom]int32{},
		after:      slices.Clone(x.added),
	}
	if x.rule.To.Open != uncertain.Either {
		p.openAfter = constant(x.rule.To.Open == uncertain.Loose)
	}
	for i, object := range x.rule.To.Objects() {
		p.object(object, s.gathered&(1<<i) != 0)
	}
	for _, link := range x.rule.To.Links() {
		p.link(link)
	}
	for _, link := range x.links {
		p.follow(link)
	}
	state := x.Initial
	parts := []smt.Bool{}
	if !s.still {
		state = p.state()
		parts = append(parts, x.valid(state, always).Must)
	}
	for _, n := range p.after {
		if !slices.Contains(x.added, n) {
			parts = append(parts, x.meets(state, n).Must)
		}
		for _, l := range n.labels {
			if n.IsLink() {
				parts = append(parts, x.Implies(l.when, state.Stored(l.Tuple)))
			}
		}
	}
	for _, n := range x.added {
		// A V atom that shares the object may have changed its values.
		for _, g := range n.values {
			now := state.Get(n.labels[0].slot(), g.attribute)
			if p.changes(g.attribute) {
				parts = append(parts, x.Implies(g.when, x.Values.Truth(x.Values.Equal(now, g.value)).Must))
			}
		}
	}
	distinct, covered := x.together(state, p.after, always)
	x.works[s.key()] = x.And(append(parts, distinct, x.Or(p.openAfter, covered))...)
	return x.works[s.key()]
}

func (p *play) changes(attribute *model.Property) bool {
	return slices.ContainsFunc(p.rule.To.Atoms, func(a *uncertain.Atom) bool { return states(a, attribute) })
}

// image makes the node of an atom of To, without labels.
func (p *play) image(to *uncertain.Atom) *node {
	n := p.newNode(to)
	for axis, mark := range to.Marks {
		if mark == uncertain.Either {
			n.loose[axis] = p.matched[p.rule.Donor(to)].loose[axis]
		}
	}
	p.made[to] = n
	p.after = append(p.after, n)
	return n
}

// joined adds up the labels of the same thing.
func (p *play) joined(labels []label) (sum []label) {
	index := map[encode.Tuple]int{}
	for _, l := range labels {
		if i, known := index[l.Tuple]; known {
			sum[i].when = p.Or(sum[i].when, l.when)
		} else {
			index[l.Tuple] = len(sum)
			sum = append(sum, l)
		}
	}
	return sum
}

func (p *play) object(to *uncertain.Atom, gathered bool) {
	n := p.image(to)
	origins := p.rule.Origins(to)
	for _, origin := range origins {
		n.labels = append(n.labels, p.matched[origin].labels...)
		for _, g := range p.matched[origin].values {
			if !states(to, g.attribute) {
				n.values = append(n.values, g)
			}
		}
	}
	n.labels = p.joined(n.labels)
	if gathered {
		exists := p.Or(p.Or(n.whens()...), n.loose[uncertain.May].Not(), constant(origins == nil))
		n.labels = []label{{objectAt(p.homes[to]), exists}}
		p.gatheredAt[to] = int32(p.homes[to])
	} else if p.member > 0 && p.narrows(to) {
		n.labels = p.firsts(p.linkedOnly(p.fromMember(n.labels), origins), smt.False)
	}
}

// linkedOnly keeps the members of some objects at which a link atom ends, if there are any.
func (p *play) linkedOnly(labels []label, objects []*uncertain.Atom) []label {
	linked := map[int]smt.Bool{}
	anyLinked := smt.False
	for _, link := range p.nodes {
		for i, end := range link.ends {
			if !slices.Contains(objects, end.Atom) {
				continue
			}
			for _, l := range link.labels {
				slot := int(l.Atoms[i])
				linked[slot], anyLinked = p.Or(linked[slot], l.when), p.Or(anyLinked, l.when)
			}
		}
	}
	for i, l := range labels {
		labels[i].when = p.And(l.when, p.Or(linked[l.slot()], anyLinked.Not()))
	}
	return labels
}

// fromMember puts the label of the strategy's member first. An atom's own slots come last.
func (p *play) fromMember(labels []label) []label {
	start := max(0, len(labels)-p.member)
	return slices.Concat(labels[start:], labels[:start])
}

// carried gives a link's labels with each end that is gathered at its new place.
func (p *play) carried(from *node, ends []*node) (labels []label) {
	for _, l := range from.labels {
		for i, end := range ends {
			if home, gathered := p.gatheredAt[end.Atom]; gathered {
				l.Atoms[i] = home
			} else if p.member > 0 {
				l.when = p.And(l.when, end.holds(int(l.Atoms[i])))
			}
		}
		labels = append(labels, l)
	}
	return labels
}

// firsts keeps only the first label that holds, unless a fact does.
func (p *play) firsts(labels []label, unless smt.Bool) []label {
	labels = slices.Clone(labels)
	earlier := smt.False
	for i, l := range labels {
		labels[i].when = p.And(l.when, p.Or(unless, earlier.Not()))
		earlier = p.Or(earlier, l.when)
	}
	return labels
}

func (p *play) link(to *uncertain.Atom) {
	n := p.image(to)
	lists := make([][]label, len(to.Ends))
	for i, end := range to.Ends {
		n.ends = append(n.ends, p.made[end])
		lists[i] = p.firsts(p.made[end].labels, smt.False)
	}
	for _, origin := range p.rule.Origins(to) {
		n.labels = append(n.labels, p.carried(p.matched[origin], n.ends)...)
	}
	if p.still {
		n.labels = p.joined(n.labels)
		return
	}
	// A link that must exist and has none yet joins the first member of each end.
	lacking := p.And(n.loose[uncertain.May].Not(), p.Or(n.whens()...).Not())
	for ends := range eval.Combinations(lists) {
		l := label{encode.Tuple{Association: to.Association}, lacking}
		for i, end := range ends {
			l.Atoms[i] = end.Atoms[0]
			l.when = p.And(l.when, end.when)
		}
		p.Spend(1)
		n.labels = append(n.labels, l)
	}
	n.labels = p.joined(n.labels)
	if p.thin {
		n.labels = p.firsts(n.labels, n.loose[uncertain.Set])
	}
}

// follow carries a link of the extension to the heirs of its ends.
func (p *play) follow(link *node) {
	moved := *link
	if p.touchesMatch(link) {
		moved.ends = slices.Clone(link.ends)
		for i, end := range link.ends {
			if !p.isAdded(end) {
				moved.ends[i] = p.made[p.rule.Heir(end.Atom)]
			}
		}
		moved.labels = p.joined(p.carried(link, moved.ends))
	}
	p.after = append(p.after, &moved)
}

func labelled(f *formula, nodes []*node) map[encode.Tuple]smt.Bool {
	all := map[encode.Tuple]smt.Bool{}
	for _, n := range nodes {
		for _, l := range n.labels {
			all[l.Tuple] = f.Or(all[l.Tuple], l.when)
		}
	}
	return all
}

// state holds what is labelled, and what the strategy keeps of the rest.
func (p *play) state() *encode.State {
	before, stored := labelled(p.formula, p.nodes), labelled(p.formula, p.after)
	keeps := p.And(p.openAfter, constant(!p.bare))
	ground := len(p.added) + p.spares
	exists := make([]smt.Bool, len(p.Scope.Atoms))
	for slot := range exists {
		exists[slot] = stored[objectAt(slot)]
		if slot < ground {
			exists[slot] = p.And(p.Initial.Is(slot, nil), constant(slot < len(p.added) || !p.bare && p.rule.To.Open != uncertain.Strict))
		} else if p.leaves {
			exists[slot] = p.Or(exists[slot], p.And(keeps, p.Initial.Is(slot, nil)))
		}
	}
	// Where a link is sure to stay, it keeps its term, and so do the constraints that read only such links.
	steady := !p.bare && p.rule.To.Open != uncertain.Strict || p.open == smt.False
	for _, a := range p.site.meta.Associations {
		if a.Computed() {
			continue
		}
		moves := p.moving(a)
		for t := range p.Tuples(a, nil, 0) {
			if p.trims(t) {
				continue
			}
			there := p.Initial.Stored(t)
			if steady && !slices.ContainsFunc(t.Atoms[:len(a.Ends)], func(slot int32) bool { return moves[slot] }) {
				stored[t] = there
			} else if kept := p.And(keeps, there, before[t].Not()); kept != smt.False {
				for i := range a.Ends {
					t.Atoms[i] = p.destination(t.Atoms[i])
					kept = p.And(kept, exists[t.Atoms[i]])
				}
				stored[t] = p.Or(stored[t], kept)
			}
		}
	}
	return p.Initial.Rebuilt("after", exists, p.valueAt, func(t encode.Tuple) smt.Bool { return stored[t] })
}

// moving says for each slot whether the rule or the strategy can change its links of an association.
func (p *play) moving(a *model.Association) []bool {
	ofAssociation := func(link *uncertain.Atom) bool { return link.Association == a }
	mentioned := slices.ContainsFunc(slices.Concat(p.rule.From.Atoms, p.rule.To.Atoms), ofAssociation)
	moves := make([]bool, len(p.Scope.Atoms))
	for slot, class := range p.Scope.Atoms {
		moves[slot] = slot >= len(p.owners) || slices.ContainsFunc(p.rule.From.Atoms, func(object *uncertain.Atom) bool {
			return object.Marks[uncertain.Variable] != uncertain.Strict && p.classes[object] == class
		})
		if !moves[slot] && p.owners[slot] != nil {
			heir := p.rule.Heir(p.owners[slot])
			_, gathered := p.gatheredAt[heir]
			moves[slot] = mentioned || heir == nil || gathered || p.member > 0
		}
	}
	return moves
}

// trims reports whether the strategy drops a link that has no atom.
func (p *play) trims(t encode.Tuple) bool {
	if !p.local {
		return t.Association == p.trimmed
	}
	owned := func(slot int32) bool { return int(slot) < len(p.owners) && p.owners[slot] != nil }
	return (p.trimmed == nil || t.Association == p.trimmed) && slices.ContainsFunc(t.Atoms[:len(t.Association.Ends)], owned)
}

// destination is where the links of a slot go that have no atom.
func (p *play) destination(slot int32) int32 {
	if owner := p.owners[slot]; owner != nil && !p.leaves {
		if home, gathered := p.gatheredAt[cmp.Or(p.rule.Heir(owner), append(p.rule.Images(owner), nil)[0])]; gathered {
			return home
		}
	}
	return slot
}

func (p *play) valueAt(slot encode.Slot, v encode.Value) encode.Value {
	for _, to := range p.rule.To.Objects() {
		n := p.made[to]
		home, gathered := p.gatheredAt[to]
		if gathered && int(home) == slot.Atom {
			if known := p.values[to][slot.Property]; known != nil {
				if fixed, ok := p.Values.Constant(known); ok {
					v = fixed
				}
			}
			for _, origin := range p.rule.Origins(to) {
				for _, l := range slices.Backward(p.fromMember(p.matched[origin].labels)) {
					v = p.Values.Choose(p.And(l.when, constant(!p.reset)), p.Initial.Get(l.slot(), slot.Property), v)
				}
			}
		}
		for _, g := range n.values {
			if g.attribute == slot.Property && (gathered || states(to, g.attribute)) {
				v = p.Values.Choose(p.And(g.when, n.holds(slot.Atom)), g.value, v)
			}
		}
	}
	return v
}
