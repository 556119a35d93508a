package tables

import (
	"slices"

	"umlls/lang/core/graph"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// outcome is what the patterns of a graph rule tell of the state that it leaves, at any match.
// It needs injective matches, and links that only come and go as the rule says.
type outcome struct {
	*graph.Rule
	survivors []*model.Variable
}

// tally is the least and the most that there can be of something after a rule.
type tally struct {
	least, most int
	// gain and loss are the last updates that add and remove one, if any do.
	gain, loss source.Span
	// cap is the forbidden pattern that most follows from, if one does.
	cap source.Span
}

func (t *tally) limit(most int, by source.Span) {
	if most < t.most {
		t.most = most
		t.cap = by
	}
}

// forbidden lists the forbidden patterns that are nothing but objects and links.
func (o outcome) forbidden() (plain []*graph.Pattern) {
	for _, nested := range o.Match.Nested {
		if p := nested.Forbidden(); p != nil && len(p.Conditions)+len(p.Nested) == 0 {
			plain = append(plain, p)
		}
	}
	return plain
}

// takesAny reports whether each object of a pattern can be any object of a class.
func takesAny(p *graph.Pattern, class *model.Class) bool {
	return len(p.Objects) > 0 && !slices.ContainsFunc(p.Objects, func(o graph.Object) bool { return !class.Is(o.Class()) })
}

// objects counts the objects of a class.
func (o outcome) objects(class *model.Class) tally {
	t := tally{most: model.Many}
	possible := 0
	for _, v := range o.survivors {
		if graph.ClassOf(v).Is(class) {
			t.least++
		}
		if model.Overlap(graph.ClassOf(v), class) {
			possible++
		}
	}
	t.gain, t.loss = lastOf(o.Create, class), lastOf(o.Delete, class)
	for _, p := range o.forbidden() {
		if len(p.Links) == 0 && takesAny(p, class) {
			t.limit(possible+len(p.Objects)-1, p.At)
		}
	}
	return t
}

func lastOf(objects []graph.Object, class *model.Class) (at source.Span) {
	for _, object := range objects {
		if object.Class().Is(class) {
			at = object.At
		}
	}
	return at
}

func placeOf(links []graph.Link, link graph.Link) source.Span {
	if i := slices.IndexFunc(links, link.Same); i >= 0 {
		return links[i].At
	}
	return source.Span{}
}

// link counts one link between two survivors.
func (o outcome) link(link graph.Link) tally {
	t := tally{most: 1, gain: placeOf(o.Link, link), loss: placeOf(o.Unlink, link)}
	switch {
	case t.gain.Known(), !t.loss.Known() && slices.ContainsFunc(o.Match.Links, link.Same):
		t.least = 1
	case t.loss.Known(), slices.ContainsFunc(link.Ends, o.Creates):
		t.most = 0
	default:
		for _, p := range o.forbidden() {
			if len(p.Objects) == 0 && len(p.Links) == 1 && p.Links[0].Same(link) {
				t.limit(0, p.At)
			}
		}
	}
	return t
}

// partners counts the objects that a survivor has at the far end of a binary association.
func (o outcome) partners(v *model.Variable, far *model.Property) tally {
	t := tally{most: model.Many}
	possible := 0
	to := func(other *model.Variable) graph.Link { return graph.LinkTo(v, far, other) }
	for _, other := range o.survivors {
		if !model.Overlap(graph.ClassOf(other), far.Class()) {
			continue
		}
		one := o.link(to(other))
		t.least = t.least + one.least
		possible = possible + one.most
		if one.gain.Known() {
			t.gain = one.gain
		} else if one.loss.Known() {
			t.loss = one.loss
		}
	}
	if o.Creates(v) {
		t.most = t.least
		t.loss = o.Create[slices.IndexFunc(o.Create, func(made graph.Object) bool { return made.Variable == v })].At
		return t
	}
	matched := 0
	for _, other := range o.Match.Objects {
		if !slices.ContainsFunc(o.Match.Links, to(other.Variable).Same) {
			continue
		}
		matched++
		if o.Deletes(other.Variable) {
			t.loss = o.Delete[slices.IndexFunc(o.Delete, func(gone graph.Object) bool { return gone.Variable == other.Variable })].At
		}
	}
	if matched >= far.Multiplicity.Upper() {
		// The match has all the partners that a valid state allows.
		t.most = t.least
	}
	for _, p := range o.forbidden() {
		strays := func(other graph.Object) bool { return !slices.ContainsFunc(p.Links, to(other.Variable).Same) }
		if takesAny(p, far.Class()) && len(p.Links) == len(p.Objects) && !slices.ContainsFunc(p.Objects, strays) {
			t.limit(possible+len(p.Objects)-1, p.At)
		}
	}
	return t
}
