package state

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// Classes lists an object's most specific classes: the one that it was made with, until Classify changes that.
func (s *State) Classes(o *value.Object) []*model.Class {
	if classes := s.record(o).classes; classes != nil {
		return classes
	}
	return []*model.Class{o.Class}
}

// Reclassified reports whether an object's classes may be other than the one that it was made with.
func (s *State) Reclassified(o *value.Object) bool {
	return s.reclassified && s.record(o).classes != nil
}

// HasReclassified reports whether that may be so of any object.
func (s *State) HasReclassified() bool { return s.reclassified }

// IsKindOf reports whether one of an object's classes is a class or a descendant of it.
func (s *State) IsKindOf(o *value.Object, class *model.Class) bool {
	if !s.Reclassified(o) {
		return o.Class.Is(class)
	}
	return slices.ContainsFunc(s.Classes(o), func(c *model.Class) bool { return c.Is(class) })
}

// IsTypeOf reports whether a class is one of an object's most specific ones.
func (s *State) IsTypeOf(o *value.Object, class *model.Class) bool {
	return slices.Contains(s.Classes(o), class)
}

// Kinds lists every class that an object is a kind of.
func (s *State) Kinds(o *value.Object) []*model.Class {
	if !s.Reclassified(o) {
		return o.Class.Lineage()
	}
	return withAncestors(nil, s.Classes(o))
}

func withAncestors(kinds, classes []*model.Class) []*model.Class {
	for _, class := range classes {
		for _, ancestor := range class.Lineage() {
			if !slices.Contains(kinds, ancestor) {
				kinds = append(kinds, ancestor)
			}
		}
	}
	return kinds
}

// Classify makes an object no kind of the classes of from, and then a kind of those of to. It stays a kind of
// the ancestors of those that it leaves. It keeps all its links, and loses the attributes of the classes that it has lost.
func (s *State) Classify(o *value.Object, from, to []*model.Class) {
	kept := slices.DeleteFunc(slices.Clone(s.Kinds(o)), func(c *model.Class) bool { return slices.ContainsFunc(from, c.Is) })
	kinds := withAncestors(kept, to)
	r := s.writable(o)
	r.classes = []*model.Class{}
	for _, kind := range kinds {
		if !slices.ContainsFunc(kinds, func(other *model.Class) bool { return other != kind && other.Is(kind) }) {
			r.classes = append(r.classes, kind)
		}
	}
	r.cells = slices.DeleteFunc(r.cells, func(cell Cell) bool {
		return cell.Property.Association == nil && !slices.Contains(kinds, cell.Property.Owner)
	})
	s.reclassified = true
	clear(s.extents)
}
