package sat

import "slices"

type mark uint8

const (
	unmarked  mark = iota
	implied        // in the clause being learned, or implied by its literals
	essential      // known not to be implied by them
)

// maxMinimizeDepth bounds the recursion of clause minimisation.
const maxMinimizeDepth = 200

// analysis is the working memory of conflict analysis.
type analysis struct {
	marks       []mark // by variable; all unmarked between conflicts
	marked      []Var
	clause      []Lit
	pending     []Lit   // antecedents that minimisation has yet to look at
	levelStamps []int64 // a level was met by the last glue if it bears stamp
	stamp       int64
	visited     []int64 // a variable was met by the last search for an implication point if it bears visit
	visit       int64
}

func (a *analysis) mark(v Var, m mark) {
	a.marks[v] = m
	a.marked = append(a.marked, v)
}

func (a *analysis) clear() {
	for _, v := range a.marked {
		a.marks[v] = unmarked
	}
	a.marked = a.marked[:0]
}

// antecedents returns the false literals that implied v, valid until the next call.
func (s *Solver) antecedents(v Var) []Lit {
	switch why := s.assignments[v].reason; why.kind() {
	case byBinary:
		s.scratch = append(s.scratch[:0], Lit(why.index()))
		return s.scratch
	case byClause:
		return s.arena.lits(clauseRef(why.index()))[1:]
	default:
		return s.explainCardinality(why.index(), v)
	}
}

// analyze resolves a conflict of the current level back to its first unique
// implication point. The clause has that literal first and the latest of the
// others second.
func (s *Solver) analyze(conflict []Lit) (clause []Lit, glue int) {
	a := &s.analysis
	clause = append(a.clause[:0], 0)
	open := 0
	position := len(s.trail)
	for lits := conflict; ; {
		for _, l := range lits {
			v := l.Var()
			level := s.levelOf(l)
			if a.marks[v] != unmarked || level == 0 {
				continue
			}
			a.mark(v, implied)
			if level > assumptionLevel {
				s.order.bump(v)
			}
			if level == s.level() {
				open++
			} else {
				clause = append(clause, l)
			}
		}
		position--
		for a.marks[s.trail[position].Var()] == unmarked || s.levelOf(s.trail[position]) < s.level() {
			position--
		}
		open--
		if open == 0 {
			break
		}
		v := s.trail[position].Var()
		s.refreshReason(v)
		lits = s.antecedents(v)
	}
	clause[0] = s.trail[position].Not()
	clause = s.shrink(s.minimize(clause))
	a.clear()
	a.clause = clause
	for i := 2; i < len(clause); i++ {
		if s.levelOf(clause[i]) > s.levelOf(clause[1]) {
			clause[1], clause[i] = clause[i], clause[1]
		}
	}
	return clause, s.glue(clause)
}

// refreshReason credits the learned clause that implied v, if one did.
func (s *Solver) refreshReason(v Var) {
	if why := s.assignments[v].reason; why.kind() == byClause {
		c := clauseRef(why.index())
		if glue := s.arena.glue(c); glue > coreGlue {
			s.arena.markUsed(c, min(glue, s.glue(s.arena.lits(c))))
		}
	}
}

// glue counts, and stamps, the decision levels of lits: their LBD.
func (s *Solver) glue(lits []Lit) int {
	a := &s.analysis
	for len(a.levelStamps) <= int(s.level()) {
		a.levelStamps = append(a.levelStamps, 0)
	}
	a.stamp++
	glue := 0
	for _, l := range lits {
		if level := s.levelOf(l); a.levelStamps[level] != a.stamp {
			a.levelStamps[level] = a.stamp
			if level > assumptionLevel {
				glue++
			}
		}
	}
	return max(glue, 1)
}

// minimize drops the literals that the rest of the clause implies.
func (s *Solver) minimize(clause []Lit) []Lit {
	s.glue(clause)
	rest := slices.DeleteFunc(clause[1:], func(l Lit) bool { return s.followsFromClause(l.Var(), 0) })
	return clause[:1+len(rest)]
}

// followsFromClause reports whether every antecedent of v is implied by the
// clause being learned, whose levels must be stamped.
func (s *Solver) followsFromClause(v Var, depth int) bool {
	a := &s.analysis
	at := s.assignments[v]
	if at.reason == noReason || a.levelStamps[at.level] != a.stamp || depth > maxMinimizeDepth {
		return false
	}
	start := len(a.pending)
	lits := s.antecedents(v)
	if at.reason.kind() != byClause {
		a.pending = append(a.pending, lits...)
		lits = a.pending[start:]
	}
	follows := true
	for _, l := range lits {
		u := l.Var()
		if s.levelOf(l) == 0 {
			continue
		}
		if a.marks[u] == unmarked {
			verdict := essential
			if s.followsFromClause(u, depth+1) {
				verdict = implied
			}
			a.mark(u, verdict)
		}
		if a.marks[u] == essential {
			follows = false
			break
		}
	}
	a.pending = a.pending[:start]
	return follows
}

// blameAssumptions adds to the core the assumptions that falsified lits, none
// of which may lie above the assumption level.
func (s *Solver) blameAssumptions(lits []Lit) {
	a := &s.analysis
	visit := func(lits []Lit) {
		for _, l := range lits {
			if a.marks[l.Var()] == unmarked && s.levelOf(l) > 0 {
				a.mark(l.Var(), implied)
			}
		}
	}
	visit(lits)
	for i := 0; i < len(a.marked); i++ {
		v := a.marked[i]
		if at := s.assignments[v]; at.reason == noReason {
			s.core = append(s.core, s.trail[at.position])
		} else {
			visit(s.antecedents(v))
		}
	}
	a.clear()
	s.refuted = len(s.core) == 0
}
