package sat

import (
	"cmp"
	"math"
	"slices"
)

// arena stores the clauses of three or more literals end to end, each as a
// header followed by its literals. The first two literals are the watched ones.
type arena []Lit

// clauseRef is where a clause starts in the arena.
type clauseRef uint32

// The words of a clause's header.
const (
	sizeWord   = iota
	glueWord   // 0 for an original clause, else the least LBD seen
	creditWord // how many more reductions the clause survives unused
	resumeWord // where the last search for a watch ended
	headerSize
)

// Binary clauses live in their watches alone.
const (
	learnedBinary  clauseRef = math.MaxUint32 - 1
	originalBinary clauseRef = math.MaxUint32
)

// Learned clauses fall in three tiers by glue: kept for good, kept while they
// are used now and then, and kept only while in constant use.
const (
	coreGlue   = 2
	middleGlue = 6
)

// discarded in the glue word marks a clause for the next compaction.
const discarded = math.MaxUint32

type watch struct {
	blocker Lit // another literal of the clause: if true, the clause is not read
	clause  clauseRef
}

func (w watch) binary() bool { return w.clause >= learnedBinary }

func (a arena) lits(c clauseRef) []Lit { return a[c+headerSize : a.next(c)] }

func (a arena) next(c clauseRef) clauseRef { return c + headerSize + clauseRef(a[c+sizeWord]) }

func (a arena) glue(c clauseRef) int { return int(a[c+glueWord]) }

// markUsed records that a learned clause with this glue took part in a conflict.
func (a arena) markUsed(c clauseRef, glue int) {
	a[c+glueWord] = Lit(glue)
	a[c+creditWord] = 1
	if glue <= middleGlue {
		a[c+creditWord] = 2
	}
}

// attach stores a clause, original if glue is 0, and returns it as a reason
// for its first literal.
func (s *Solver) attach(lits []Lit, glue int) reason {
	if len(lits) == 2 {
		kind := originalBinary
		if glue > 0 {
			kind = learnedBinary
		}
		s.watch(lits[0], watch{lits[1], kind})
		s.watch(lits[1], watch{lits[0], kind})
		return because(byBinary, uint32(lits[1]))
	}
	c := clauseRef(len(s.arena))
	if need := headerSize + len(lits); cap(s.arena)-len(s.arena) < need {
		s.arena = slices.Grow(s.arena, need+len(s.arena))
	}
	s.arena = append(append(s.arena, Lit(len(lits)), Lit(glue), 0, 2), lits...)
	if glue > 0 {
		s.learned = append(s.learned, c)
	}
	s.watch(lits[0], watch{lits[1], c})
	s.watch(lits[1], watch{lits[0], c})
	return because(byClause, uint32(c))
}

func (s *Solver) watch(l Lit, w watch) {
	if cap(s.watches[l]) == 0 {
		s.watches[l] = s.newWatchList()
	}
	s.watches[l] = append(s.watches[l], w)
}

// newWatchList cuts a short list from a slab, since most lists stay short and
// allocating each one would cost more than solving an easy problem.
func (s *Solver) newWatchList() []watch {
	const room = 4
	if len(s.watchSlab) == 0 {
		s.watchSlab = make([]watch, room*min(len(s.watches), 4096))
	}
	list := s.watchSlab[:0:room]
	s.watchSlab = s.watchSlab[room:]
	return list
}

// reduce forgets the less promising of the learned clauses not used lately.
func (s *Solver) reduce() {
	a := s.arena
	var idle []clauseRef
	for _, c := range s.learned {
		if a[c+creditWord] > 0 {
			a[c+creditWord]--
		} else if a.glue(c) > coreGlue && !s.isReason(c) {
			idle = append(idle, c)
		}
	}
	slices.SortFunc(idle, func(c, d clauseRef) int {
		return cmp.Or(a.glue(d)-a.glue(c), len(a.lits(d))-len(a.lits(c)), cmp.Compare(c, d))
	})
	for _, c := range idle[:len(idle)*3/4] {
		a[c+glueWord] = discarded
	}
	s.compact()
}

func (s *Solver) isReason(c clauseRef) bool {
	implied := s.arena.lits(c)[0]
	return s.values[implied] == isTrue && s.assignments[implied.Var()].reason == because(byClause, uint32(c))
}

// compact slides the live clauses together and watches them afresh, after the
// binary clauses, which are cheaper to visit.
func (s *Solver) compact() {
	for l, list := range s.watches {
		s.watches[l] = slices.DeleteFunc(list, func(w watch) bool { return !w.binary() })
	}
	s.learned = s.learned[:0]
	a := s.arena
	var to clauseRef
	for from, next := clauseRef(0), clauseRef(0); int(from) < len(a); from = next {
		next = a.next(from)
		lits := a.lits(from)
		if s.isReason(from) {
			s.assignments[lits[0].Var()].reason = because(byClause, uint32(to))
		} else if a[from+glueWord] == discarded || slices.ContainsFunc(lits, s.isFact) {
			continue
		}
		s.watch(lits[0], watch{lits[1], to})
		s.watch(lits[1], watch{lits[0], to})
		if a.glue(from) > 0 {
			s.learned = append(s.learned, to)
		}
		to += clauseRef(copy(a[to:], a[from:next]))
	}
	s.arena = a[:to]
}

// isFact reports whether l holds whatever is assumed or decided.
func (s *Solver) isFact(l Lit) bool { return s.values[l] == isTrue && s.levelOf(l) == 0 }
