package transformation

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/mapping"
	"umlls/lang/core/model"
)

// place stands for all the objects that one element of a rule makes. One with no rule only joins others.
type place struct {
	rule    *mapping.Rule
	element *mapping.Element
}

// The depths that a target object has: that of its rule's first input in the source's containment, and that of its run among the calls.
const (
	inSource = iota
	inCalls
)

// nest says that an object of one place may come to contain one of another.
type nest struct {
	whole, part place
	// by is the binding that does it, if one does.
	by setter
	// trends holds how each depth changes from the whole to the part.
	trends [2]trend
	// inOneRun says that one run makes both objects, and vague that it is not known which objects they are, or when.
	inOneRun, vague bool
}

// nesting is all that a module may put into what.
type nesting struct {
	*Checker
	places []place
	nests  []*nest
	// wholes counts the nests in which a place is the part.
	wholes map[place]int
	// circular holds the nests that may lie on a circle, and closing those of them that are to blame, by their bindings.
	circular []*nest
	closing  map[setter][]*nest
	// assignable lists the associations in which a statement on some unknown object may close a circle.
	assignable []*model.Association
}

func newNesting(c *Checker) *nesting {
	n := &nesting{Checker: c, wholes: map[place]int{}, closing: map[setter][]*nest{}}
	rules := slices.DeleteFunc(slices.Clone(c.module.Rules), func(r *mapping.Rule) bool { return r.Abstract })
	for _, r := range rules {
		for _, e := range r.Elements {
			n.places = append(n.places, place{r, e})
		}
	}
	var associations []*model.Association
	for _, metamodel := range c.module.Targets {
		if metamodel.Model != nil {
			associations = append(associations, metamodel.Model.Associations...)
			n.addKept(metamodel.Model)
		}
	}
	for _, r := range rules {
		n.addBindings(r)
	}
	for _, a := range associations {
		if nests(a) && slices.ContainsFunc(rules, func(r *mapping.Rule) bool { return c.linksBlindly(r, a) }) {
			n.addAll(a, setter{Binding: &mapping.Binding{Feature: a.Ends[1]}}, [2]trend{anyTrend, anyTrend})
		} else if nests(a) && c.module.Refining {
			n.addAll(a, setter{}, [2]trend{deeper, level})
		}
	}
	n.blame()
	return n
}

// addKept adds the places of the objects that a refining module leaves as they are.
func (n *nesting) addKept(m *model.Model) {
	for _, class := range m.Classes {
		if n.module.Refining && !class.Abstract {
			n.places = append(n.places, place{element: &mapping.Element{Class: class}})
		}
	}
}

func (p place) mayBe(class *model.Class) bool {
	return p.element.Class == nil || mapping.Alike(p.element.Class, class)
}

// addAll lets any whole of an association contain any part. They meet in one place, so that there is no nest for each pair.
func (n *nesting) addAll(a *model.Association, by setter, trends [2]trend) {
	meeting := place{element: &mapping.Element{}}
	for _, p := range n.places {
		// A refined model only starts with the links between its own objects.
		if by.Binding == nil && p.rule != nil && tracedElement(p.rule, "") != p.element {
			continue
		}
		if p.mayBe(a.Ends[0].Class()) {
			n.add(&nest{whole: p, part: meeting, by: by, trends: trends, vague: true})
		}
		if p.mayBe(a.Ends[1].Class()) {
			n.add(&nest{whole: meeting, part: p, trends: [2]trend{level, level}, vague: true})
		}
	}
}

func (n *nesting) add(one *nest) {
	n.nests = append(n.nests, one)
	n.wholes[one.part]++
}

func (n *nesting) addBindings(r *mapping.Rule) {
	q := n.newInquiry(r)
	q.ranges = map[*model.Variable]expr.Expr{}
	for _, by := range nestersOf(r) {
		q.room = maxNodes
		q.gives(by, q.run, func(it item) expr.Expr {
			n.addItem(q, by, it)
			return no
		})
	}
}

// nestersOf lists the bindings and statements by which a rule gives one of its elements a part or a whole.
func nestersOf(r *mapping.Rule) (all []setter) {
	for _, e := range r.Elements {
		for _, binding := range e.Bindings {
			all = append(all, setter{r, e, binding})
		}
	}
	for _, a := range r.Assignments {
		if a.Binding != nil {
			all = append(all, setter{r, a.Element, a.Binding})
		}
	}
	return slices.DeleteFunc(all, func(by setter) bool { return !nests(by.Feature.Association) })
}

// linksBlindly reports whether a rule may make a link of an association on an object that is not plainly one of its elements.
func (c *Checker) linksBlindly(r *mapping.Rule, a *model.Association) bool {
	return c.module.Usage.Reflects && c.assigned(a.Ends[1]) || slices.ContainsFunc(r.Assignments, func(s mapping.Assignment) bool {
		return s.Binding == nil && (s.Name == a.Ends[0].Name || s.Name == a.Ends[1].Name)
	})
}

// addItem adds a nest for each place that a value of a binding can come from.
func (n *nesting) addItem(q *inquiry, by setter, it item) {
	from, like := q.origin(by, it)
	like.vague = like.vague || !slices.Contains(by.element.Bindings, by.Binding)
	for _, p := range n.places {
		if !from(p) || !p.mayBe(by.Feature.Class()) {
			continue
		}
		one := like
		one.by, one.whole, one.part = by, place{by.rule, by.element}, p
		if it.source != nil && p.rule != nil && len(p.rule.Inputs) > 1 {
			one.trends[inSource] = anyTrend
		}
		if by.Feature.Index == 0 {
			one.whole, one.part = one.part, one.whole
			one.trends = [2]trend{one.trends[inSource].reversed(), one.trends[inCalls].reversed()}
		}
		n.add(&one)
	}
}

// origin tells the places that an item can come from, and how it stands to the object that is given it.
func (q *inquiry) origin(by setter, it item) (from func(place) bool, like nest) {
	switch {
	case it.element != nil:
		return func(p place) bool { return p == place{by.rule, it.element} }, nest{trends: [2]trend{level, level}, inOneRun: true}
	case it.call != nil && it.call.Rule.GivesNothing:
		return func(place) bool { return false }, like
	case it.call != nil && it.call.Rule.Result != nil:
		callee := it.call.Rule
		like = nest{trends: [2]trend{anyTrend, deeper}, vague: true}
		if len(it.call.Arguments) > 0 {
			like.trends[inSource] = q.depthOf(q.expand(it.call.Arguments[0], it.in))
		}
		if callee.Unique {
			like.trends[inCalls] = anyTrend
		}
		return func(p place) bool {
			return p.rule == callee && p.element == callee.Result || p.rule != nil && p.rule.Extends(callee)
		}, like
	case it.source != nil:
		like = nest{trends: [2]trend{q.depthOf(it.source), higher}}
		if by.rule.Kind == mapping.Matched {
			like.trends[inCalls] = level
		}
		return func(p place) bool { return (!by.Verbatim || q.module.Refining) && q.mayResolve(it, p) }, like
	}
	return func(place) bool { return true }, nest{trends: [2]trend{anyTrend, anyTrend}, vague: true}
}

// mayResolve reports whether a source object can stand for an object of a place.
func (q *inquiry) mayResolve(it item, p place) bool {
	class, isObject := it.source.Type().(*model.Class)
	switch {
	case !isObject && it.source.Type() != model.Any:
		return false
	case p.rule == nil:
		return !isObject || mapping.Alike(p.element.Class, class)
	}
	return tracedElement(p.rule, it.name) == p.element && slices.ContainsFunc(p.rule.Inputs, func(input *model.Variable) bool {
		return q.inputClass(input) == nil || isA(it.source, q.inputClass(input)) != no
	})
}

// blame finds the nests without which there is no circle. Those that follow the source's containment or a call are spared
// if they form none among themselves, so that one stray binding does not cost the other rules their proofs.
func (n *nesting) blame() {
	n.circular = circular(n.nests)
	strays := func(one *nest) bool { return one.trends[inSource]&higher != 0 && one.trends[inCalls] != deeper }
	blamed := circular(slices.DeleteFunc(slices.Clone(n.circular), strays))
	for _, one := range n.circular {
		if strays(one) {
			blamed = append(blamed, one)
		}
	}
	for _, one := range blamed {
		if one.by.rule != nil {
			n.closing[one.by] = append(n.closing[one.by], one)
		} else if one.by.Binding != nil && !slices.Contains(n.assignable, one.by.Feature.Association) {
			n.assignable = append(n.assignable, one.by.Feature.Association)
		}
	}
}

// circular keeps the nests that can lie on a circle of objects. Around one each depth comes back to where it was,
// so among nests that never lower a depth, those that raise it lie on none; and likewise the other way round.
func circular(all []*nest) (kept []*nest) {
	for _, component := range components(all) {
		rest := slices.Clone(component)
		for _, depth := range []int{inSource, inCalls} {
			for _, way := range []trend{deeper, higher} {
				if !slices.ContainsFunc(rest, func(one *nest) bool { return one.trends[depth]&way.reversed() != 0 }) {
					rest = slices.DeleteFunc(rest, func(one *nest) bool { return one.trends[depth]&level == 0 })
				}
			}
		}
		if len(rest) < len(component) {
			rest = circular(rest)
		}
		kept = append(kept, rest...)
	}
	return kept
}

// components groups the nests that lie within a strongly connected component, by Kosaraju's two searches.
func components(all []*nest) (groups [][]*nest) {
	parts, wholes := map[place][]place{}, map[place][]place{}
	for _, one := range all {
		parts[one.whole] = append(parts[one.whole], one.part)
		wholes[one.part] = append(wholes[one.part], one.whole)
	}
	var finished []place
	down := map[place]bool{}
	for _, one := range all {
		finished = search(one.whole, parts, down, finished)
	}
	up, index := map[place]bool{}, map[place]int{}
	for _, start := range slices.Backward(finished) {
		for _, p := range search(start, wholes, up, nil) {
			index[p] = len(groups)
		}
		groups = append(groups, nil)
	}
	for _, one := range all {
		if i := index[one.whole]; i == index[one.part] {
			groups[i] = append(groups[i], one)
		}
	}
	return groups
}

// search appends the unseen places that one leads to, each after those that it leads to itself.
func search(from place, next map[place][]place, seen map[place]bool, finished []place) []place {
	if seen[from] {
		return finished
	}
	seen[from] = true
	for _, p := range next[from] {
		finished = search(p, next, seen, finished)
	}
	return append(finished, from)
}
