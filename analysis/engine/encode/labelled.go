package encode

import (
	"context"

	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// NewLabelled makes an encoder whose caller tells the atoms of one class apart, so that any of them may be the ones in use.
// The atoms from firstUnborn on are no objects in the initial state.
func NewLabelled(ctx context.Context, scope *Scope, firstUnborn int) *Encoder {
	scope.unborn = map[int]bool{}
	for atom := firstUnborn; atom < len(scope.Atoms); atom++ {
		scope.unborn[atom] = true
	}
	e := New(ctx, scope)
	// So far the only axioms are those that order the atoms.
	e.axioms = nil
	return e
}

// Rebuilt gives a state of a closed scope with other objects, values and links. Each link must have its ends.
func (s *State) Rebuilt(name string, exists []smt.Bool, get func(slot Slot, was Value) Value, stored func(Tuple) smt.Bool) *State {
	return s.after(name, &change{
		is: func(atom int, class *model.Class, _ smt.Bool) smt.Bool {
			return s.encoder.And(exists[atom], constant(class == nil || s.encoder.Scope.Atoms[atom].Is(class)))
		},
		get:    get,
		stored: func(t Tuple, _ smt.Bool) smt.Bool { return stored(t) },
	})
}

// Spend counts a caller's own work against the limit on the formula's size, and notices the context's end.
func (e *Encoder) Spend(steps int) { e.spend(steps) }
