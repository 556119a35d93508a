package constraint

// Set holds things once each, in the order in which they came, so that no result depends on a map's order. The zero Set is empty.
type Set[T comparable] struct {
	List []T
	has  map[T]bool
}

// Add adds the things that are not there yet.
func (s *Set[T]) Add(things ...T) {
	if s.has == nil {
		s.has = map[T]bool{}
	}
	for _, thing := range things {
		if !s.has[thing] {
			s.has[thing] = true
			s.List = append(s.List, thing)
		}
	}
}

// Has reports whether a thing is there.
func (s *Set[T]) Has(thing T) bool { return s.has[thing] }
