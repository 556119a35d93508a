package state

import (
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Link ties one object to each end of an association.
type Link struct {
	Association *model.Association
	Objects     []*value.Object
	Qualifiers  [][]value.Value // by end; nil if no end has any
	Object      *value.Object   // for an association class
	At          source.Span

	serial int // how many links its state had been given before
}

// QualifiersAt is the key under which the object at an end holds the link.
func (l *Link) QualifiersAt(end int) []value.Value {
	if l.Qualifiers == nil {
		return nil
	}
	return l.Qualifiers[end]
}

// ObjectNames writes the link's objects as a script does: `(a, b)`.
func (l *Link) ObjectNames() string {
	names := make([]string, len(l.Objects))
	for i, object := range l.Objects {
		names[i] = object.Name
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// AllLinks lists the stored links, oldest first.
func (s *State) AllLinks() []*Link {
	var links []*Link
	for _, object := range s.Objects() {
		for _, cell := range s.Cells(object) {
			if cell.Property.Index == 0 {
				links = append(links, cell.Links...)
			}
		}
	}
	slices.SortFunc(links, func(a, b *Link) int { return a.serial - b.serial })
	return links
}

// Links lists the links in which an object stands at an end, oldest first.
func (s *State) Links(o *value.Object, end *model.Property) []*Link {
	if cell := s.record(o).cell(end); cell != nil {
		return cell.Links
	}
	return nil
}

// LinkOf is the link that an object of an association class is, or nil.
func (s *State) LinkOf(o *value.Object) *Link { return s.record(o).link }

// Find gives the newest of the links that FindAll lists, or nil.
func (s *State) Find(like *Link) *Link {
	if found := s.FindAll(like); len(found) > 0 {
		return found[len(found)-1]
	}
	return nil
}

// FindAll lists the stored links with the same association, objects and qualifiers as like, oldest first.
// Only an association that repeats has more than one.
func (s *State) FindAll(like *Link) []*Link {
	var shortest, found []*Link
	for i, end := range like.Association.Ends {
		if links := s.Links(like.Objects[i], end); i == 0 || len(links) < len(shortest) {
			shortest = links
		}
	}
	sameKey := func(a, b []value.Value) bool { return slices.EqualFunc(a, b, value.Equal) }
	for _, link := range shortest {
		if slices.Equal(link.Objects, like.Objects) && slices.EqualFunc(link.Qualifiers, like.Qualifiers, sameKey) {
			found = append(found, link)
		}
	}
	return found
}
