package state

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Create adds an object. The name must be free.
func (s *State) Create(class *model.Class, name string, at source.Span) *value.Object {
	s.ownNames()
	o := &value.Object{ID: len(s.records), Name: name, Class: class, At: at}
	s.records = append(s.records, &record{object: o, alive: true, epoch: s.journal.epoch})
	s.named[name] = o
	s.byClass[class] = append(s.byClass[class], o)
	s.forgetExtents(class)
	return o
}

func (s *State) forgetExtents(class *model.Class) {
	if s.reclassified {
		clear(s.extents)
	} else if len(s.extents) > 0 {
		for _, ancestor := range class.Lineage() {
			delete(s.extents, ancestor)
		}
	}
}

func (s *State) writeCell(o *value.Object, property *model.Property, at source.Span) *Cell {
	r := s.writable(o)
	cell := r.cell(property)
	if cell == nil {
		if r.cells == nil {
			r.cells = make([]Cell, 0, 4)
		}
		r.cells = append(r.cells, Cell{Property: property})
		cell = &r.cells[len(r.cells)-1]
	}
	cell.At = at
	return cell
}

// Set gives an attribute a value.
func (s *State) Set(o *value.Object, attribute *model.Property, v value.Value, at source.Span) {
	s.writeCell(o, attribute, at).Value = v
}

// Insert adds a link. Unless its association repeats, none like it may be there yet.
func (s *State) Insert(link *Link) {
	link.serial = s.inserted
	s.inserted++
	for i, end := range link.Association.Ends {
		cell := s.writeCell(link.Objects[i], end, link.At)
		cell.Links = append(cell.Links, link)
	}
	if link.Object != nil {
		s.writable(link.Object).link = link
	}
}

// Arrange puts the links in which an object stands at an end of a binary association in the order of a list of its partners.
// The order of insertion cannot always serve the lists at both ends. Links to other partners go last.
func (s *State) Arrange(o *value.Object, end *model.Property, partners []*value.Object) {
	links := s.Links(o, end)
	if len(links) < 2 {
		return
	}
	places := map[*value.Object][]int{}
	for i, partner := range partners {
		places[partner] = append(places[partner], i)
	}
	place := make(map[*Link]int, len(links))
	for _, link := range links {
		partner := link.Objects[1-end.Index]
		place[link] = len(partners)
		if free := places[partner]; len(free) > 0 {
			place[link], places[partner] = free[0], free[1:]
		}
	}
	s.writable(o).cell(end).Links = slices.SortedStableFunc(slices.Values(links), func(a, b *Link) int { return place[a] - place[b] })
}

// Remove takes a link away, and its link object with it.
func (s *State) Remove(link *Link, at source.Span) {
	for i, end := range link.Association.Ends {
		if !s.Alive(link.Objects[i]) {
			continue
		}
		cell := s.writeCell(link.Objects[i], end, at)
		// The old slice may belong to an earlier moment too, so it stays as it is.
		if gone := slices.Index(cell.Links, link); gone >= 0 {
			cell.Links = slices.Concat(cell.Links[:gone], cell.Links[gone+1:])
		}
	}
	if link.Object != nil {
		s.Destroy(link.Object, at)
	}
}

// Destroy takes an object away, with all its links.
func (s *State) Destroy(o *value.Object, at source.Span) {
	if !s.Alive(o) {
		return
	}
	r := s.writable(o)
	cells := r.cells
	link := r.link
	r.alive = false
	r.cells = nil
	r.link = nil
	s.destroyed = true
	s.forgetExtents(o.Class)
	for _, cell := range cells {
		for _, l := range cell.Links {
			s.Remove(l, at)
		}
	}
	if link != nil {
		s.Remove(link, at)
	}
}

// EnterState moves an object into some states of its machines, the outer ones first.
func (s *State) EnterState(o *value.Object, entered ...*model.State) {
	for _, to := range entered {
		current := s.MachineStates(o)
		// A call within the one that ends may have left the state around it.
		if around := to.Region.Parent; slices.Contains(current, to) || around != nil && !slices.Contains(current, around) {
			continue
		}
		s.writable(o).states = append(slices.DeleteFunc(slices.Clone(current), to.Region.Holds), to)
	}
}

// Fill gives a new object all its attribute values at once, and takes the slice for its own.
func (s *State) Fill(o *value.Object, cells []Cell) { s.writable(o).cells = cells }
