package smt

import (
	"context"
	"slices"
)

// MinimalCore shrinks the core of the last check, which must have been Unsat,
// until no member can be left out. If a check on the way ends in Unknown, the
// result is still a core, but is not reported minimal. It becomes the solver's Core.
func (s *Solver) MinimalCore(ctx context.Context) (core []Bool, minimal bool) {
	if s.result != Unsat {
		return nil, false
	}
	core = s.core
	minimal = true
	for _, candidate := range slices.Backward(core) {
		i := slices.Index(core, candidate)
		if i < 0 {
			continue
		}
		if ctx.Err() != nil {
			minimal = false
			break
		}
		switch s.Check(ctx, slices.Concat(core[:i], core[i+1:])...) {
		case Unsat:
			core = s.core
		case Unknown:
			minimal = false
		}
	}
	s.result = Unsat
	s.reason = NoReason
	s.core = core
	return s.Core(), minimal
}

// CorrectionLimits bounds an enumeration of correction sets. 0 means no limit.
type CorrectionLimits struct {
	MaxSize int // members of one set
	MaxSets int
}

// CorrectionSets lists the minimal sets of soft formulas whose removal lets the
// rest hold with the assertions and the hard assumptions. A set holds indices
// into soft, in order, and smaller sets come first. If nothing needs removing
// the only set is the empty one; if no removal helps there is none.
//
// The list is complete unless a limit cut it short or a check ended in Unknown,
// which WhyUnknown then tells. Later checks are not affected.
func (s *Solver) CorrectionSets(ctx context.Context, soft []Bool, limits CorrectionLimits, hard ...Bool) (sets [][]int, complete bool) {
	b := s.encoder.b
	active := b.NewBool()
	defer s.Assert(active.Not())
	hard = append(slices.Clip(hard), active)
	s.Prefer(soft...)
	for size := 0; ; size++ {
		// Without this, the sizes between the largest set and len(soft) would
		// each need a refutation.
		if result := s.Check(ctx, hard...); result != Sat {
			return sets, result == Unsat
		}
		if limits.MaxSize > 0 && size > limits.MaxSize {
			return sets, false
		}
		first := len(sets)
		bounded := append(slices.Clip(hard), b.AtLeast(len(soft)-size, soft...))
		result := s.Check(ctx, bounded...)
		for ; result == Sat && (limits.MaxSets == 0 || len(sets) < limits.MaxSets); result = s.Check(ctx, bounded...) {
			set, anyKept := s.dropped(soft)
			sets = append(sets, set)
			s.Assert(b.Implies(active, anyKept))
		}
		slices.SortFunc(sets[first:], slices.Compare)
		if result != Unsat {
			return sets, false
		}
	}
}

// dropped returns the soft formulas that the model breaks, and the formula that
// one of them holds, which rules out this set and all that contain it.
func (s *Solver) dropped(soft []Bool) (set []int, anyKept Bool) {
	var members []Bool
	for i, f := range soft {
		if !s.Model().Bool(f) {
			set = append(set, i)
			members = append(members, f)
		}
	}
	return set, s.encoder.b.Or(members...)
}
