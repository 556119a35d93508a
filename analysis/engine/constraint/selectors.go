package constraint

import (
	"context"
	"slices"

	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// Selectors gives each constraint a switch, so that a solver's core can name constraints.
type Selectors struct {
	builder  *smt.Builder
	switches map[Constraint]smt.Bool
	// Constraints and Switches list those made so far, in step.
	Constraints []Constraint
	Switches    []smt.Bool
}

// NewSelectors makes selectors over a builder.
func NewSelectors(b *smt.Builder) *Selectors {
	return &Selectors{builder: b, switches: map[Constraint]smt.Bool{}}
}

// Of is the switch that turns a constraint on.
func (s *Selectors) Of(c Constraint) smt.Bool {
	on, known := s.switches[c]
	if !known {
		on = s.builder.NewBool()
		s.switches[c] = on
		s.Constraints = append(s.Constraints, c)
		s.Switches = append(s.Switches, on)
	}
	return on
}

// Inherits says when a class is a kind of an ancestor, by generalizations that are switched on.
func (s *Selectors) Inherits(class, ancestor *model.Class) smt.Bool {
	reaches := map[*model.Class]smt.Bool{ancestor: smt.True}
	for _, c := range slices.Backward(class.Lineage()) {
		for _, super := range c.Supers {
			if above := reaches[super.Class]; above != smt.False && c != ancestor {
				reaches[c] = s.builder.Or(reaches[c], s.builder.And(s.Of(Constraint{Sub: c, Super: super.Class}), above))
			}
		}
	}
	return reaches[class]
}

// Check asks a solver whether some constraints can hold together with some facts.
func (s *Selectors) Check(ctx context.Context, solver *smt.Solver, on []Constraint, facts ...smt.Bool) smt.Result {
	assumptions := slices.Clone(facts)
	for _, c := range on {
		assumptions = append(assumptions, s.Of(c))
	}
	return solver.Check(ctx, assumptions...)
}

// In lists the constraints whose switches are in a core.
func (s *Selectors) In(core []smt.Bool) []Constraint {
	var blamed Set[smt.Bool]
	blamed.Add(core...)
	var found []Constraint
	for i, on := range s.Switches {
		if blamed.Has(on) {
			found = append(found, s.Constraints[i])
		}
	}
	return found
}
