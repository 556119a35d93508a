package sat

import "slices"

// shrink replaces the literals of each lower level by that level's own unique implication point, where that
// brings in nothing new from other levels (Fleury and Biere's shrinking). The clause's variables must be marked.
func (s *Solver) shrink(clause []Lit) []Lit {
	rest := clause[1:]
	slices.SortFunc(rest, func(a, b Lit) int {
		x, y := s.assignments[a.Var()], s.assignments[b.Var()]
		if x.level != y.level {
			return int(y.level - x.level)
		}
		return int(y.position - x.position)
	})
	shrunk := clause[:1]
	for len(rest) > 0 {
		level := s.levelOf(rest[0])
		size := 1
		for size < len(rest) && s.levelOf(rest[size]) == level {
			size++
		}
		if point, found := s.implicationPoint(rest[:size], level); found {
			shrunk = append(shrunk, point)
		} else {
			shrunk = append(shrunk, rest[:size]...)
		}
		rest = rest[size:]
	}
	return shrunk
}

// implicationPoint resolves some false literals of one level, the latest first, until one is left.
func (s *Solver) implicationPoint(block []Lit, level int32) (point Lit, found bool) {
	if len(block) == 1 || level <= assumptionLevel {
		return 0, false
	}
	a := &s.analysis
	a.visit++
	for _, l := range block {
		a.visited[l.Var()] = a.visit
	}
	for open, position := len(block), s.assignments[block[0].Var()].position; ; position-- {
		v := s.trail[position].Var()
		if a.visited[v] != a.visit {
			continue
		}
		open--
		if open == 0 {
			return s.trail[position].Not(), true
		}
		if s.assignments[v].reason == noReason {
			return 0, false
		}
		for _, l := range s.antecedents(v) {
			u := l.Var()
			at := s.levelOf(l)
			switch {
			case at == level && a.visited[u] != a.visit:
				a.visited[u] = a.visit
				open++
			case at != level && at != 0 && a.marks[u] != implied:
				return 0, false
			}
		}
	}
}
