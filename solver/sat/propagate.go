package sat

// propagate assigns what the constraints imply. It returns a falsified clause,
// or nil at a fixpoint.
func (s *Solver) propagate() []Lit {
	for s.propagated < len(s.trail) {
		l := s.trail[s.propagated]
		s.propagated++
		if int(l) < len(s.occurrences) && len(s.occurrences[l]) > 0 {
			if conflict := s.count(l); conflict != nil {
				return conflict
			}
		}
		if conflict := s.visitWatches(l.Not()); conflict != nil {
			return conflict
		}
	}
	return nil
}

// visitWatches finds new watches for the clauses that watch a literal just
// falsified. This is the solver's inner loop.
func (s *Solver) visitWatches(falsified Lit) (conflict []Lit) {
	list := s.watches[falsified]
	values := s.values
	a := s.arena
	kept := 0
	next := 0
	level := s.levelOf(falsified)
	for next < len(list) {
		w := list[next]
		list[kept] = w
		next++
		kept++
		if values[w.blocker] == isTrue {
			continue
		}
		if w.binary() {
			if values[w.blocker] == isFalse {
				s.scratch = append(s.scratch[:0], falsified, w.blocker)
				conflict = s.scratch
				break
			}
			s.assign(w.blocker, level, because(byBinary, uint32(falsified)))
			continue
		}
		lits := a.lits(w.clause)
		other := lits[0] ^ lits[1] ^ falsified
		if values[other] == isTrue {
			list[kept-1].blocker = other
			continue
		}
		lits[0], lits[1] = other, falsified
		if i := findWatch(lits, int(a[w.clause+resumeWord]), values); i > 0 {
			a[w.clause+resumeWord] = Lit(i)
			if values[lits[i]] == isTrue {
				list[kept-1].blocker = lits[i]
				continue
			}
			lits[1], lits[i] = lits[i], falsified
			s.watch(lits[1], watch{other, w.clause})
			kept--
			continue
		}
		if values[other] == isFalse {
			conflict = lits
			break
		}
		implied := level
		if level < s.level() {
			implied = s.highestLevel(lits[1:])
		}
		s.assign(other, implied, because(byClause, uint32(w.clause)))
	}
	if kept < next {
		s.watches[falsified] = list[:kept+copy(list[kept:], list[next:])]
	}
	return conflict
}

// findWatch returns the index of an unwatched literal that is not false, or 0.
// Going round from the last find keeps long clauses from costing quadratic time.
func findWatch(lits []Lit, resume int, values []truth) int {
	for i := resume; i < len(lits); i++ {
		if values[lits[i]] != isFalse {
			return i
		}
	}
	for i := 2; i < resume; i++ {
		if values[lits[i]] != isFalse {
			return i
		}
	}
	return 0
}
