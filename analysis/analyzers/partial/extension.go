package partial

import (
	"context"
	"slices"

	"umlls/analysis/engine/encode"
	"umlls/analysis/engine/eval"
	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
	"umlls/lang/core/value"
	"umlls/solver/smt"
)

// extensions is all the ground extensions of a site up to a scope, each with a concretization from before the rule is applied.
type extensions struct {
	*formula
	*site
	open smt.Bool
	// matched holds the nodes of From. added and links are the extension's, which are all E, P and C.
	matched      map[*uncertain.Atom]*node
	added, links []*node
	linkAt       map[linkKey]*node
	nodes        []*node
	// owners holds the matched object that each slot belongs to, if any. The slots of added come first, and then the spare ones.
	owners []*uncertain.Atom
	spares int
	// homes holds a slot for each object of To, which is free before the rule is applied.
	homes map[*uncertain.Atom]int
	// read lists the attributes whose values can matter.
	read  []*model.Property
	works map[string]smt.Bool
	// lent are the values that the strategies now give to new objects, and valuations counts the witnesses that have offered some.
	lent       map[*uncertain.Atom]map[*model.Property]value.Value
	valuations int
}

type linkKey struct {
	association *model.Association
	ends        [len(encode.Tuple{}.Atoms)]*node
}

func keyOf(a *model.Association, ends []*node) linkKey {
	key := linkKey{association: a}
	copy(key.ends[:], ends)
	return key
}

func (s *site) extend(ctx context.Context, scope int) (*extensions, error) {
	x := &extensions{
		site:    s,
		matched: map[*uncertain.Atom]*node{},
		linkAt:  map[linkKey]*node{},
		homes:   map[*uncertain.Atom]int{},
		works:   map[string]smt.Bool{},
	}
	var slots []*model.Class
	further := s.further()
	for _, class := range further {
		slots = append(slots, slices.Repeat([]*model.Class{class}, scope)...)
	}
	ground := len(slots)
	for _, class := range further {
		if s.world == uncertain.Loose {
			slots = append(slots, slices.Repeat([]*model.Class{class}, s.room(class, spareRoom))...)
		}
	}
	x.spares = len(slots) - ground
	x.owners = make([]*uncertain.Atom, len(slots))
	for _, object := range s.rule.From.Objects() {
		for i := 0; i == 0 || i < s.room(s.classes[object], setRoom) && object.Marks[uncertain.Set] != uncertain.Strict; i++ {
			slots = append(slots, s.classes[object])
			x.owners = append(x.owners, object)
		}
	}
	for _, object := range s.rule.To.Objects() {
		if classes := kinds(s.classOf(object)); len(classes) > 0 {
			x.homes[object] = len(slots)
			slots = append(slots, classes[0])
		}
	}
	x.formula = newFormula(ctx, s.meta, newScope(s.meta, slots, nil), len(x.owners))
	return x, x.Try(func() {
		x.TieAllLinkObjects()
		x.open = x.unknown(s.world)
		x.read = s.attributes()
		x.addObjects(ground)
		x.addMatched()
		x.addLinks()
		x.sortAdded()
		for _, n := range x.nodes {
			x.Assume(x.meets(x.Initial, n).May)
		}
		distinct, covered := x.together(x.Initial, x.nodes, always)
		x.Assume(distinct, x.Or(x.open, covered), x.valid(x.Initial, always).May)
		for _, forbid := range s.rule.Forbids {
			x.Assume(x.occurs(forbid, inOrder(forbid), map[*uncertain.Atom]*node{}).Not())
		}
		for _, known := range s.learnt {
			x.Assume(x.succeeds(known).Not())
		}
	})
}

func (x *extensions) addObjects(count int) {
	for slot, class := range x.Scope.Atoms[:count] {
		exists := x.Initial.Is(slot, nil)
		n := &node{Atom: &uncertain.Atom{Class: class}, present: exists, labels: []label{{objectAt(slot), exists}}}
		for _, attribute := range x.read {
			if class.Is(attribute.Owner) {
				n.values = append(n.values, given{attribute, x.implying(exists), x.Initial.Get(slot, attribute)})
			}
		}
		x.added = append(x.added, n)
		x.nodes = append(x.nodes, n)
	}
}

// sortAdded orders the added objects of each class by their ties to the rule's atoms. Any extension has such an order,
// and the solver is spared its permutations.
func (x *extensions) sortAdded() {
	ties := map[*node][]smt.Bool{}
	for _, n := range x.added {
		ties[n] = []smt.Bool{n.present}
	}
	for _, link := range x.links {
		if added := slices.DeleteFunc(slices.Clone(link.ends), func(end *node) bool { return !x.isAdded(end) }); len(added) == 1 {
			ties[added[0]] = append(ties[added[0]], link.present)
		}
	}
	for slot, n := range x.added {
		for _, object := range x.rule.From.Objects() {
			ties[n] = append(ties[n], x.matched[object].holds(slot))
		}
		if slot == 0 || x.added[slot-1].Class != n.Class {
			continue
		}
		tied := smt.True
		for i, own := range ties[n] {
			earlier := ties[x.added[slot-1]][i]
			x.Assume(x.Implies(x.And(tied, own), earlier))
			tied = x.And(tied, x.Iff(own, earlier))
		}
	}
}

func (x *extensions) addMatched() {
	for _, object := range x.rule.From.Objects() {
		n := x.newNode(object)
		class := x.classes[object]
		for slot, owner := range x.owners {
			switch exists := x.Initial.Is(slot, nil); {
			case owner == object:
				if slot > 0 && x.owners[slot-1] == object {
					x.Assume(x.Implies(exists, x.Initial.Is(slot-1, nil)))
				}
				n.labels = append(n.labels, label{objectAt(slot), exists})
			case x.Scope.Atoms[slot] == class && n.loose[uncertain.Variable] != smt.False && (owner != nil || slot < len(x.added)):
				n.labels = append(n.labels, label{objectAt(slot), x.implying(x.And(exists, n.loose[uncertain.Variable]))})
			}
		}
		for _, attribute := range x.read {
			if class.Is(attribute.Owner) && !states(object, attribute) {
				n.values = append(n.values, given{attribute, x.NewBool(), x.Fresh(attribute.Type, 0, attribute.At, "")})
			}
		}
		x.matched[object] = n
		x.nodes = append(x.nodes, n)
		x.forbidOverwriting(n)
	}
	for _, merged := range x.rule.To.Objects() {
		x.forbidClashes(merged)
	}
	for _, link := range x.rule.From.Links() {
		n := x.newNode(link)
		for _, end := range link.Ends {
			n.ends = append(n.ends, x.matched[end])
		}
		x.labelLink(n)
		x.matched[link] = n
		x.nodes = append(x.nodes, n)
	}
}

func (x *extensions) forbidOverwriting(n *node) {
	for _, image := range x.rule.Images(n.Atom) {
		for _, s := range image.Settings {
			for _, g := range n.values {
				if g.attribute == s.Attribute && !states(n.Atom, s.Attribute) {
					x.Assume(x.Implies(g.when, x.has(n, s)))
				}
			}
		}
	}
}

// forbidClashes is the formula of clashes.
func (x *extensions) forbidClashes(merged *uncertain.Atom) {
	var earlier []given
	for _, origin := range x.rule.Origins(merged) {
		for _, g := range x.matched[origin].values {
			for _, other := range earlier {
				if other.attribute == g.attribute && !states(merged, g.attribute) {
					x.Assume(x.Implies(x.And(g.when, other.when), x.Values.Truth(x.Values.Equal(g.value, other.value)).May))
				}
			}
			earlier = append(earlier, g)
		}
	}
}

// has says when a node states a value.
func (x *extensions) has(n *node, s uncertain.Setting) smt.Bool {
	wanted, _ := x.Values.Constant(s.Value)
	for _, g := range n.values {
		if g.attribute == s.Attribute {
			return x.And(g.when, x.Values.Truth(x.Values.Equal(g.value, wanted)).Must)
		}
	}
	return smt.False
}

// addLinks adds a possible link between any objects that stay, but none beside one that the rule matches or makes.
func (x *extensions) addLinks() {
	for _, a := range x.site.meta.Associations {
		if !uncertain.Linkable(a) {
			continue
		}
		lists := make([][]*node, len(a.Ends))
		for i, end := range a.Ends {
			for _, n := range x.nodes {
				if !n.IsLink() && x.classOf(n.Atom).Is(end.Class()) && (x.matched[n.Atom] == nil || x.rule.Heir(n.Atom) != nil) {
					lists[i] = append(lists[i], n)
				}
			}
		}
		for ends := range eval.Combinations(lists) {
			if !x.parallel(a, ends) {
				x.addLink(a, slices.Clone(ends))
			}
		}
	}
	x.nodes = append(x.nodes, x.links...)
}

func (x *extensions) parallel(a *model.Association, ends []*node) bool {
	return !slices.ContainsFunc(ends, x.isAdded) && (slices.ContainsFunc(x.rule.From.Atoms, func(link *uncertain.Atom) bool {
		return link.Association == a && slices.Equal(x.matched[link].ends, ends)
	}) || slices.ContainsFunc(x.rule.To.Atoms, func(link *uncertain.Atom) bool {
		return link.Association == a && x.rule.Origins(link) == nil &&
			slices.EqualFunc(link.Ends, ends, func(end *uncertain.Atom, n *node) bool { return x.rule.Heir(n.Atom) == end })
	}))
}

func (x *extensions) isAdded(n *node) bool { return x.matched[n.Atom] == nil }

func (x *extensions) touchesMatch(link *node) bool {
	return slices.ContainsFunc(link.ends, func(end *node) bool { return !x.isAdded(end) })
}

func (x *extensions) addLink(a *model.Association, ends []*node) {
	n := &node{Atom: &uncertain.Atom{Association: a}, ends: ends}
	if x.touchesMatch(n) {
		n.present = x.NewBool()
		x.labelLink(n)
	} else {
		t := encode.Tuple{Association: a}
		for i, end := range ends {
			t.Atoms[i] = end.labels[0].Atoms[0]
		}
		n.present = x.implying(x.Initial.Stored(t))
		n.labels = []label{{t, n.present}}
	}
	x.links = append(x.links, n)
	x.linkAt[keyOf(a, ends)] = n
}

// occurs says when the rest of a forbidden pattern matches.
func (x *extensions) occurs(pattern *uncertain.Model, rest []*uncertain.Atom, found map[*uncertain.Atom]*node) smt.Bool {
	if len(rest) == 0 {
		return smt.True
	}
	next := rest[0]
	candidates := x.added
	if next.IsLink() {
		ends := make([]*node, len(next.Ends))
		for i, end := range next.Ends {
			ends[i] = found[end]
		}
		candidates = []*node{x.linkAt[keyOf(next.Association, ends)]}
	} else if shared := x.rule.From.Object(next.Name); shared != nil {
		candidates = []*node{x.matched[shared]}
	}
	var ways []smt.Bool
	for _, n := range candidates {
		x.Spend(1)
		takesNode := func(a *uncertain.Atom) bool { return found[a] == n }
		if n == nil || next.Class != nil && !x.classOf(n.Atom).Is(next.Class) || slices.ContainsFunc(pattern.Atoms, takesNode) {
			continue
		}
		fit := n.present
		for axis, mark := range next.Marks {
			fit = x.And(fit, x.Or(constant(mark == uncertain.Either), x.Iff(n.loose[axis], constant(mark == uncertain.Loose))))
		}
		for _, s := range next.Settings {
			fit = x.And(fit, x.has(n, s))
		}
		if fit != smt.False {
			found[next] = n
			ways = append(ways, x.And(fit, x.occurs(pattern, rest[1:], found)))
			delete(found, next)
		}
	}
	return x.Or(ways...)
}

// candidate is one extension.
type candidate struct {
	*uncertain.Model
	found match
	atoms map[*node]*uncertain.Atom
}

// decode reads the extension off a solution.
func (x *extensions) decode(solution *smt.Model) candidate {
	markOf := func(fact smt.Bool) uncertain.Mark {
		if solution.Bool(fact) {
			return uncertain.Loose
		}
		return uncertain.Strict
	}
	c := candidate{&uncertain.Model{Open: x.world}, match{}, map[*node]*uncertain.Atom{}}
	decoder := x.Decoder(solution)
	names := &uncertain.Model{}
	for _, side := range append([]*uncertain.Model{x.rule.From, x.rule.To}, x.rule.Forbids...) {
		names.Atoms = append(names.Atoms, side.Atoms...)
	}
	for _, n := range slices.Concat(x.nodes[len(x.added):len(x.added)+len(x.matched)], x.added, x.links) {
		if !solution.Bool(n.present) {
			continue
		}
		marks := uncertain.Marks{markOf(n.loose[0]), markOf(n.loose[1]), markOf(n.loose[2])}
		atom := &uncertain.Atom{Named: n.Named, Marks: marks, Class: x.classOf(n.Atom), Settings: slices.Clone(n.Settings)}
		if n.IsLink() {
			ends := make([]*uncertain.Atom, len(n.ends))
			for i, end := range n.ends {
				ends[i] = c.atoms[end]
			}
			atom = uncertain.NewLink(n.Association, marks, ends...)
		} else if x.isAdded(n) {
			atom.Name = names.FreeName(stemOf(n.Class))
			names.Atoms = append(names.Atoms, atom)
		}
		for _, g := range n.values[len(n.Settings):] {
			if solution.Bool(g.when) {
				decoded := decoder.Value(g.value, g.attribute.Type)
				atom.Settings = append(atom.Settings, uncertain.Setting{Attribute: g.attribute, Value: decoded})
			}
		}
		c.Atoms = append(c.Atoms, atom)
		c.atoms[n] = atom
		if !x.isAdded(n) {
			c.found[n.Atom] = atom
		}
	}
	return c
}
