package partial

import (
	"cmp"
	"fmt"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/eval"
	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
)

// site is a rule with a class for each object that it matches, in a complete or an incomplete model.
type site struct {
	meta    *model.Model
	rule    *uncertain.Rule
	world   uncertain.Mark
	classes map[*uncertain.Atom]*model.Class
	// learnt holds the strategies that have served at any scope.
	learnt []strategy
	effort *effort
	// applies says that a consistent extension has been seen.
	applies bool
	// abandoned says why the solver has given up on the site.
	abandoned error
}

// further lists the classes of the objects that an extension adds.
func (s *site) further() []*model.Class {
	var atoms []*uncertain.Atom
	for _, object := range slices.Concat(s.rule.From.Objects(), s.rule.To.Objects()) {
		atoms = append(atoms, &uncertain.Atom{Class: s.classOf(object)})
	}
	// A rule that declares a model complete reaches every object.
	for _, class := range s.meta.Classes {
		if s.world == uncertain.Loose && s.rule.To.Open == uncertain.Strict && class.Kind == model.PlainClass {
			atoms = append(atoms, &uncertain.Atom{Class: class})
		}
	}
	return slices.DeleteFunc(around(s.meta, atoms, nil), func(c *model.Class) bool { return c.Association != nil })
}

// classOf is the class of an object of either side.
func (s *site) classOf(object *uncertain.Atom) *model.Class {
	return cmp.Or(s.classes[append(s.rule.Origins(object), object)[0]], object.Class)
}

func (s *site) attributes() []*model.Property {
	var read constraint.Set[*model.Property]
	for _, invariant := range s.meta.Invariants {
		read.Add(constraint.FootprintOf(constraint.Constraint{Invariant: invariant}).Attributes...)
	}
	for _, side := range append([]*uncertain.Model{s.rule.From, s.rule.To}, s.rule.Forbids...) {
		for _, atom := range side.Atoms {
			for _, setting := range atom.Settings {
				read.Add(setting.Attribute)
			}
		}
	}
	return slices.DeleteFunc(read.List, func(attribute *model.Property) bool { return !uncertain.Settable(attribute) })
}

// The room that a concretization of an extension has: for the members of a set, and under INC for objects of each class that have no atom.
// A multiplicity that asks for more widens it, up to mostRoom.
const (
	setRoom   = 3
	spareRoom = 2
	mostRoom  = 12
)

func (s *site) room(class *model.Class, least int) int {
	for _, a := range s.meta.Associations {
		for _, end := range a.Ends {
			if end.Multiplicity != nil && class.Is(end.Class()) {
				least = max(least, min(end.Multiplicity.Lower(), mostRoom))
			}
		}
	}
	return least
}

// maxSites is the most choices of classes for a rule's objects.
const maxSites = 256

func sitesOf(meta *model.Model, rule *uncertain.Rule) ([]*site, error) {
	objects := rule.From.Objects()
	count := 1
	lists := make([][]*model.Class, len(objects))
	for i, object := range objects {
		lists[i] = slices.Clone(meta.Classes)
		if object.Class != nil {
			lists[i] = constraint.Concrete(object.Class)
		}
		lists[i] = slices.DeleteFunc(lists[i], func(c *model.Class) bool {
			return c.Abstract || c.Kind != model.PlainClass || c.Association != nil
		})
		count *= len(lists[i])
		if count > maxSites {
			return nil, fmt.Errorf("its objects can match more than %d combinations of classes", maxSites)
		}
	}
	var sites []*site
	shared := new(thorough)
	// Complete models go first: they break more readily, and have fewer concretizations to explain.
	for _, world := range []uncertain.Mark{uncertain.Strict, uncertain.Loose} {
		for classes := range eval.Combinations(lists) {
			s := &site{meta: meta, rule: rule, world: world, effort: shared, classes: map[*uncertain.Atom]*model.Class{}}
			for i, object := range objects {
				s.classes[object] = classes[i]
			}
			if rule.From.Open.Admits(world) && s.wellTyped() {
				sites = append(sites, s)
			}
		}
	}
	return sites, nil
}

func (s *site) wellTyped() bool {
	for _, atom := range slices.Concat(s.rule.From.Atoms, s.rule.To.Atoms) {
		for i, end := range atom.Ends {
			if !s.classOf(end).Is(atom.Association.Ends[i].Class()) {
				return false
			}
		}
		if slices.ContainsFunc(s.rule.Origins(atom), func(origin *uncertain.Atom) bool { return s.classes[origin] != s.classOf(atom) }) {
			return false
		}
	}
	return true
}
