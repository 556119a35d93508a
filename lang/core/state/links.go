package state

import "slices"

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
