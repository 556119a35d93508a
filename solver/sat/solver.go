package sat

import "slices"

// Result is the outcome of a search.
type Result int8

// The outcomes of a search. Unknown means cancelled or out of budget.
const (
	Unknown Result = iota
	Sat
	Unsat
)

// String returns "sat", "unsat" or "unknown".
func (r Result) String() string { return [...]string{"unknown", "sat", "unsat"}[r] }

// Theory gives some variables a meaning that clauses do not capture.
type Theory interface {
	// Check judges the trail, the true literals in order of assignment, which
	// has only grown since the last Check or Backtrack. With Unsat it returns a
	// clause that the theory implies and the trail falsifies. It may overlook a
	// conflict unless the trail is complete. Unknown ends the search.
	Check(trail []Lit, complete bool) (Result, []Lit)
	// Backtrack says that only the first size literals of the trail remain.
	Backtrack(size int)
	// Phase may choose the value of a variable about to be decided.
	Phase(v Var) (value, chosen bool)
}

// assignment records when and why a variable got its value.
type assignment struct {
	level    int32
	position int32
	reason   reason
}

// All assumptions share one decision level, so that restarts and backjumps
// never redo them and their number does not inflate a clause's glue.
const assumptionLevel = 1

// Solver holds a growing set of constraints.
type Solver struct {
	values      []truth // by literal
	assignments []assignment
	phases      []bool
	order       order

	trail       []Lit
	levelStarts []int32 // where each level above 0 starts in the trail
	propagated  int     // trail[:propagated] has been propagated and counted

	arena     arena
	learned   []clauseRef
	watches   [][]watch // by the literal whose falsity wakes the clause
	watchSlab []watch

	cardinalities []cardinality
	occurrences   [][]occurrence // by the literal whose truth uses up slack

	theory   Theory
	analysis analysis
	schedule schedule
	scratch  []Lit

	refuted   bool
	core      []Lit
	budget    int64
	conflicts int64
	undone    int64 // assignments ever undone: a deterministic measure of time
}

// New returns a solver with no variables.
func New() *Solver { return &Solver{} }

// NewVar adds a variable, which prefers to be false. Until conflicts say
// otherwise, variables are decided oldest first: create inputs before gates.
func (s *Solver) NewVar() Var {
	v := Var(len(s.assignments))
	if int(v) == cap(s.assignments) {
		s.reserve(max(16, int(v)))
	}
	s.values = append(s.values, unassigned, unassigned)
	s.assignments = append(s.assignments, assignment{})
	s.phases = append(s.phases, false)
	s.watches = append(s.watches, nil, nil)
	s.analysis.marks = append(s.analysis.marks, unmarked)
	s.analysis.visited = append(s.analysis.visited, 0)
	s.order.add()
	return v
}

// reserve makes room for more variables. Left to append, large tables grow by
// a quarter at a time, and copying them dominates easy problems.
func (s *Solver) reserve(more int) {
	s.values = slices.Grow(s.values, 2*more)
	s.assignments = slices.Grow(s.assignments, more)
	s.phases = slices.Grow(s.phases, more)
	s.watches = slices.Grow(s.watches, 2*more)
	s.analysis.marks = slices.Grow(s.analysis.marks, more)
	s.order.activity = slices.Grow(s.order.activity, more)
	s.order.slot = slices.Grow(s.order.slot, more)
	s.trail = slices.Grow(s.trail, len(s.assignments)+more-len(s.trail))
}

// Prefer makes the search try l first, until it has had reason to flip it.
// Like adding a constraint, it discards the last model.
func (s *Solver) Prefer(l Lit) {
	s.backtrack(0)
	s.phases[l.Var()] = l.Positive()
}

// SetTheory makes later searches consult t.
func (s *Solver) SetTheory(t Theory) { s.theory = t }

// SetBudget limits each later Solve to that many conflicts; 0 lifts the limit.
func (s *Solver) SetBudget(conflicts int64) { s.budget = conflicts }

// Conflicts returns the number of conflicts met by all searches so far.
func (s *Solver) Conflicts() int64 { return s.conflicts }

// Add requires one of lits to hold.
func (s *Solver) Add(lits ...Lit) {
	s.backtrack(0)
	s.scratch = append(s.scratch[:0], lits...)
	slices.Sort(s.scratch)
	open := s.scratch[:0]
	for _, l := range s.scratch {
		last := len(open) - 1
		if s.values[l] == isTrue || last >= 0 && open[last] == l.Not() {
			return
		}
		if s.values[l] == unassigned && (last < 0 || open[last] != l) {
			open = append(open, l)
		}
	}
	switch len(open) {
	case 0:
		s.refuted = true
	case 1:
		s.assign(open[0], 0, noReason)
	default:
		s.attach(open, 0)
	}
}

// Value reports whether l holds in the model. The model lasts from a Solve that
// returned Sat until the solver is next changed.
func (s *Solver) Value(l Lit) bool { return s.values[l] == isTrue }

// Why returns assumptions that suffice for the last Solve's Unsat. It is empty
// only if the constraints are unsatisfiable on their own.
func (s *Solver) Why() []Lit { return slices.Clone(s.core) }

func (s *Solver) level() int32 { return int32(len(s.levelStarts)) }

func (s *Solver) levelOf(l Lit) int32 { return s.assignments[l.Var()].level }

func (s *Solver) highestLevel(lits []Lit) (level int32) {
	for _, l := range lits {
		level = max(level, s.levelOf(l))
	}
	return level
}

func (s *Solver) openLevel() { s.levelStarts = append(s.levelStarts, int32(len(s.trail))) }

// assign makes l true at the highest level among its antecedents, which can be
// below the current one: the trail is not sorted by level.
func (s *Solver) assign(l Lit, level int32, why reason) {
	s.values[l], s.values[l.Not()] = isTrue, isFalse
	s.assignments[l.Var()] = assignment{level, int32(len(s.trail)), why}
	s.trail = append(s.trail, l)
}

// backtrack undoes the levels above the given one. Literals of lower levels
// that stand among them stay, in order, and are propagated again.
func (s *Solver) backtrack(level int32) {
	if s.level() <= level {
		return
	}
	start := int(s.levelStarts[level])
	if s.propagated > start {
		s.uncount(s.trail[start:s.propagated])
		s.propagated = start
	}
	s.undone += int64(len(s.trail) - start)
	kept := s.trail[:start]
	for _, l := range s.trail[start:] {
		v := l.Var()
		if s.assignments[v].level <= level {
			s.assignments[v].position = int32(len(kept))
			kept = append(kept, l)
			continue
		}
		s.values[l], s.values[l.Not()] = unassigned, unassigned
		s.phases[v] = l.Positive()
		s.order.release(v)
	}
	s.trail = kept
	s.levelStarts = s.levelStarts[:level]
	if s.theory != nil {
		s.theory.Backtrack(start)
	}
}
