package smt

import (
	"context"
	"io"
	"math"
	"slices"

	"umlls/solver/lia"
	"umlls/solver/rat"
	"umlls/solver/sat"
)

// Result is the outcome of a check.
type Result = sat.Result

// The outcomes of a check.
const (
	Unknown = sat.Unknown
	Sat     = sat.Sat
	Unsat   = sat.Unsat
)

// Reason says why a check ended in Unknown.
type Reason int8

// The reasons for Unknown. A check that ended otherwise has NoReason.
const (
	NoReason Reason = iota
	OutOfBudget
	Cancelled
	Nonlinear
)

// String returns a lower-case phrase.
func (r Reason) String() string {
	return [...]string{"none", "out of budget", "cancelled", "nonlinear arithmetic"}[r]
}

// Limits bounds the work of each check. The zero value gives the defaults.
type Limits struct {
	// Conflicts limits the Boolean search; 0 means no limit.
	Conflicts int64
	// IntegerSteps limits the search for integer values; 0 means lia.DefaultSteps.
	IntegerSteps int64
	// Refinements limits the rounds spent on products; 0 means DefaultRefinements.
	Refinements int
}

// Solver decides a growing set of assertions over one Builder, to which it adds
// terms of its own. Only what assertions and assumptions reach is encoded.
type Solver struct {
	// Limits may be changed between checks.
	Limits Limits

	encoder    clausifier
	assertions []Bool
	preferred  []Bool

	result Result
	reason Reason
	model  *Model
	core   []Bool
}

// NewSolver returns a solver with no assertions.
func NewSolver(b *Builder) *Solver {
	return &Solver{encoder: clausifier{b: b, sat: sat.New(), ladders: map[ladderKey]*ladder{}}}
}

// Fork returns a solver with the same assertions and limits, which has learned nothing.
func (s *Solver) Fork() *Solver {
	fork := NewSolver(s.encoder.b)
	fork.Limits = s.Limits
	fork.Assert(s.assertions...)
	return fork
}

// Assert requires fs to hold in every later check.
func (s *Solver) Assert(fs ...Bool) {
	s.assertions = append(s.assertions, fs...)
	s.encoder.unasserted = append(s.encoder.unasserted, fs...)
}

// Prefer hints that the next check should try making these Boolean variables,
// or their negations, hold. Otherwise a variable is tried false at first, and
// afterwards with the value it last had.
func (s *Solver) Prefer(fs ...Bool) { s.preferred = append(s.preferred, fs...) }

// Check decides whether the assertions and the assumptions can hold together.
// The assumptions last for this call only.
func (s *Solver) Check(ctx context.Context, assumptions ...Bool) Result {
	s.reason = NoReason
	s.core = nil
	c := check{Solver: s, ctx: ctx, start: s.Conflicts(), integers: lia.NewBudget(ctx, s.Limits.IntegerSteps), assumptions: assumptions}
	s.result = c.linearize(assumptions)
	if s.result == Unknown {
		if ctx.Err() != nil {
			s.reason = Cancelled
		} else if s.reason == NoReason {
			s.reason = OutOfBudget
		}
	}
	s.tellObserver(ctx, assumptions)
	return s.result
}

// WhyUnknown returns the reason for the last check's Unknown.
func (s *Solver) WhyUnknown() Reason { return s.reason }

// Core returns assumptions that suffice for the last check's Unsat, in the
// order given. It is empty only if the assertions are unsatisfiable alone.
func (s *Solver) Core() []Bool { return slices.Clone(s.core) }

// Model returns the model of the last check, or nil unless that was Sat. The
// model stays valid whatever the solver does next.
func (s *Solver) Model() *Model {
	if s.result != Sat {
		return nil
	}
	if s.model == nil {
		s.model = s.encoder.model(s.encoder.solution())
	}
	return s.model
}

// Conflicts returns the number of conflicts met by all checks so far.
func (s *Solver) Conflicts() int64 { return s.encoder.sat.Conflicts() }

// WriteDIMACS writes the Boolean part of the problem under the assumptions. It
// is the whole problem when no comparison needs simplex.
func (s *Solver) WriteDIMACS(w io.Writer, assumptions ...Bool) error {
	s.Model() // encoding disturbs the state that a model is read from
	lits, _ := s.encode(context.Background(), assumptions)
	return s.encoder.sat.WriteDIMACS(w, lits...)
}

// encode brings the SAT solver up to date, unless ctx ends first, and returns
// the assumptions' literals.
func (s *Solver) encode(ctx context.Context, assumptions []Bool) (lits []sat.Lit, done bool) {
	e := &s.encoder
	if !e.flush(ctx) {
		return nil, false
	}
	lits = make([]sat.Lit, len(assumptions))
	for i, f := range assumptions {
		lits[i] = e.require(f)
	}
	for _, f := range s.preferred {
		e.sat.Prefer(e.literal(f))
	}
	s.preferred = nil
	return lits, e.flush(ctx)
}

// check is one call of Check, whose searches share a budget.
type check struct {
	*Solver
	ctx      context.Context
	start    int64 // the conflicts before this check
	integers *lia.Budget

	assumptions []Bool
	// limits is made when a product first comes out wrong; see limitsIn.
	limits map[ref][]rat.Rat
}

// search decides the problem with each product taken as a variable of its own.
func (c *check) search(assumptions []Bool) Result {
	c.model = nil
	lits, done := c.encode(c.ctx, assumptions)
	left := c.Limits.Conflicts - (c.Conflicts() - c.start)
	if !done || c.Limits.Conflicts > 0 && left <= 0 {
		return Unknown
	}
	e := &c.encoder
	e.sat.SetBudget(max(left, 0))
	if e.theory != nil {
		e.theory.realBudget = lia.NewBudget(c.ctx, math.MaxInt64)
		e.theory.integerBudget = c.integers
	}
	result := e.sat.Solve(c.ctx, lits...)
	c.core = nil
	if result == Unsat {
		blamed := setOf(e.sat.Why())
		for i, l := range lits {
			if blamed[l] {
				c.core = append(c.core, assumptions[i])
				delete(blamed, l)
			}
		}
	}
	return result
}

func setOf[T comparable](members []T) map[T]bool {
	set := make(map[T]bool, len(members))
	for _, m := range members {
		set[m] = true
	}
	return set
}
