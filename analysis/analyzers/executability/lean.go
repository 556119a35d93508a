package executability

import (
	"iter"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/lang/core/model"
)

// In a large metamodel, even one object of each class that could matter is too many. A run that is replayed counts whatever
// its state lacks, so a lean size comes first: it has one class for each that is named, and what those objects must have.

// manyClasses is the number of classes in a world from which a lean size is worth a search of its own.
const manyClasses = 16

// maxLeanObjects ends a chain of mandatory partners that has no end.
const maxLeanObjects = 60

// leanSizes yields the lean size for a question about some rules, if the world is large.
func (s *search) leanSizes(rules ...*rule) iter.Seq[size] {
	return func(yield func(size) bool) {
		if len(s.world.classes.List) < manyClasses {
			return
		}
		c := &census{search: s, counts: encode.Counts{}}
		if owner := s.program.op.Owner; owner != nil {
			c.add(c.plainest(owner), nil)
		}
		for _, v := range matchedIn(s.program.op) {
			c.add(c.plainest(v.Type), nil)
		}
		named := slices.Clone(s.program.footprint.Classes)
		for _, r := range rules {
			named = append(named, r.footprint().Classes...)
		}
		for _, class := range named {
			c.provide(class, 1)
		}
		yield(size{objects: c.counts, values: 1, lean: true})
	}
}

// census counts the objects of a lean size.
type census struct {
	*search
	counts encode.Counts
	total  int
}

// provide sees to it that a type has some objects, which others may share.
func (c *census) provide(t model.Type, count int) {
	class := model.ObjectClass(t)
	if class == nil {
		return
	}
	for own, present := range c.counts {
		if own.Is(class) {
			count -= present
		}
	}
	for range count {
		c.add(c.plainest(class), nil)
	}
}

// add counts an object with the partners that it must have, but for the one at an end, which it is made for.
func (c *census) add(own *model.Class, served *model.Property) {
	if own == nil || c.total == maxLeanObjects {
		return
	}
	c.counts[own]++
	c.total++
	for _, end := range c.mandatoryOf(own) {
		wanted := end.Multiplicity.Lower()
		if end == served {
			wanted--
		}
		if end.Association == nil || len(end.Association.Ends) != 2 || end.Opposite().Multiplicity.Upper() == model.Many {
			c.provide(model.MemberOf(end.Type), wanted)
			continue
		}
		for range min(wanted, maxLeanObjects) {
			c.add(c.plainest(end.Class()), end.Opposite())
		}
	}
}

// plainest gives the class that stands for a type: itself, or else the subclass that must have the fewest partners. It may be nil.
func (c *census) plainest(t model.Type) *model.Class {
	class := model.ObjectClass(t)
	if class == nil || c.world.classes.Has(class) {
		return class
	}
	candidates := slices.DeleteFunc(constraint.Concrete(class), func(own *model.Class) bool { return !c.world.classes.Has(own) })
	if len(candidates) == 0 {
		return nil
	}
	return slices.MinFunc(candidates, func(a, b *model.Class) int { return len(c.mandatoryOf(a)) - len(c.mandatoryOf(b)) })
}

// mandatoryOf lists the properties at which an object must have other objects.
func (c *census) mandatoryOf(own *model.Class) (ends []*model.Property) {
	for _, kind := range own.Lineage() {
		for _, r := range c.book.bySubject[kind] {
			end := r.Property
			if end != nil && end.Multiplicity.Lower() > 0 && model.ObjectClass(model.MemberOf(end.Type)) != nil {
				ends = append(ends, end)
			}
		}
	}
	return ends
}
