// Package encode turns states, and OCL on them, into formulas.
//
// A state is over a Scope: a list of atoms, each of which may or may not be an
// object. In a closed scope those are all the objects that there are, so a model
// of the formula is a state. In an open scope any number of further objects may
// lie outside, of which only their count is known. Every valid state of any size
// then has an image, so a formula with no model is a proof.
//
// What cannot be expressed is never dropped: its value is Unknown, and an Approximation names
// it. The package must not know what is asked, or any notation.
package encode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
	"umlls/solver/smt"
)

// MaxTerms is the size past which an encoding is given up.
const MaxTerms = 3_000_000

// ErrTooLarge says that the formula would be past MaxTerms.
var ErrTooLarge = errors.New("the formula would be too large")

// Scope is what a state may be made of.
type Scope struct {
	// Atoms holds the class of each possible object. None is abstract.
	Atoms []*model.Class
	// Full says that every atom is an object.
	Full bool
	// Open says that there may be objects besides the atoms.
	Open bool
	// Values is how many values an attribute of a collection type can have.
	Values int
	// Characters is how many leading characters of each string are spelt out; see Spelling.
	Characters int
	// Thresholds helps to limit sums; see thresholdsIn.
	Thresholds Thresholds
	// rounds says that arithmetic on floats may be off by a rounding; see roundsIn.
	rounds bool
	// InNameOrder holds classes whose atoms are taken to be in the order of their names, which they are gone through in.
	InNameOrder map[*model.Class]bool

	// Terms, if not 0, is a lower limit than MaxTerms.
	Terms int

	// Mixins lists the classes that any object of their hierarchy can have besides its own.
	Mixins []*model.Class

	// made holds the atom that each Create makes, and unborn those atoms, which are no objects at first.
	made   map[string]int
	unborn map[int]bool
	// pinned holds the choices for which an open scope has atoms set aside, with the number of atoms up to theirs.
	pinned map[string]int
	sums   map[expr.Expr]*expr.Loop
}

// NewScope makes a closed scope with no atoms, that suits some code.
func NewScope(values int, roots ...expr.Expr) *Scope {
	return &Scope{Values: values, Characters: Spelling(roots...), Thresholds: thresholdsIn(roots...), rounds: roundsIn(roots...)}
}

// Approximation is something that a formula does not say exactly.
type Approximation struct {
	At source.Span
	// What completes "the solver cannot express ...".
	What string
	// Narrows says that the formula lacks some states, so that it proves nothing by having no model.
	Narrows bool
}

// Encoder builds formulas over one scope. It serves one goroutine, and its methods must run inside Try.
type Encoder struct {
	*smt.Builder
	Scope *Scope
	// Initial is the state of which nothing is known.
	Initial        *State
	Approximations []Approximation
	// Exact is for a caller to assume if it wants a state in which nothing depends on an approximation.
	Exact smt.Bool
	// Reach, if set before anything is encoded, lets generalizations be switched off.
	Reach Reach

	ctx    context.Context
	steps  int
	axioms []smt.Bool

	unknowns
	could   map[*model.Class][]int
	sources map[*model.Association][]model.View
	tails   map[string]int64
	// choices holds each choice that has no atoms set aside, and chosen the key of every choice.
	choices []choice
	chosen  map[string]bool
	// inlined counts how often each code is being inlined.
	inlined map[*model.Code]int
	depth   int
	// summations holds the sums whose limits have been stated.
	summations map[[2]any]bool
	// likely holds what most valid states meet. It steers Demand, and is no part of any proof.
	likely []smt.Bool
}

// New makes an encoder.
func New(ctx context.Context, scope *Scope) *Encoder {
	e := &Encoder{
		Builder: smt.NewBuilder(), Scope: scope, ctx: ctx,
		could: map[*model.Class][]int{}, sources: map[*model.Association][]model.View{}, tails: map[string]int64{},
		chosen: map[string]bool{}, inlined: map[*model.Code]int{}, summations: map[[2]any]bool{},
	}
	e.unknowns = newUnknowns(e)
	e.Exact = e.NewBool()
	e.Initial = &State{encoder: e}
	return e
}

type abandoned struct{ error }

// Try runs some encoding. It fails with ErrTooLarge or the context's error, and then the encoder is of no more use.
func (e *Encoder) Try(encode func()) (err error) {
	defer func() {
		if caught := recover(); caught != nil {
			reason, ours := caught.(abandoned)
			if !ours {
				panic(caught)
			}
			err = reason.error
		}
	}()
	encode()
	return nil
}

func (e *Encoder) spend(steps int) {
	before := e.steps
	e.steps += steps
	if before>>10 == e.steps>>10 {
		return
	}
	if limit := cmp.Or(e.Scope.Terms, MaxTerms); e.steps > 2*limit || e.Size() > limit {
		panic(abandoned{ErrTooLarge})
	}
	if err := e.ctx.Err(); err != nil {
		panic(abandoned{err})
	}
}

// Assume adds facts that hold in every state, whatever its model's constraints.
func (e *Encoder) Assume(facts ...smt.Bool) { e.axioms = append(e.axioms, facts...) }

// Axioms hands over the facts gathered since the last call. A solver must assert them before each check.
func (e *Encoder) Axioms() []smt.Bool {
	axioms := e.axioms
	e.axioms = nil
	return axioms
}

func (e *Encoder) note(approximation Approximation) {
	if !slices.Contains(e.Approximations, approximation) {
		e.Approximations = append(e.Approximations, approximation)
	}
}

// Unsupported notes an approximation, and gives the value of which nothing is known.
func (e *Encoder) Unsupported(at source.Span, format string, args ...any) Value {
	e.note(Approximation{At: at, What: fmt.Sprintf(format, args...)})
	return Value{Unknown: smt.True}
}

// Narrowing is the first approximation that keeps a formula without a model from proving anything, or nil.
func (e *Encoder) Narrowing() *Approximation {
	if i := slices.IndexFunc(e.Approximations, func(a Approximation) bool { return a.Narrows }); i >= 0 {
		return &e.Approximations[i]
	}
	return nil
}

// FirstApproximation is the approximation to name when a formula decides nothing: one that narrows, else the first, or nil.
func (e *Encoder) FirstApproximation() *Approximation {
	if approximation := e.Narrowing(); approximation != nil || len(e.Approximations) == 0 {
		return approximation
	}
	return &e.Approximations[0]
}

// WhyUnknown says why a solver's last check gave no answer. timedOut is the reason to give if it was cancelled.
func WhyUnknown(solver *smt.Solver, timedOut error) error {
	switch solver.WhyUnknown() {
	case smt.Cancelled:
		return timedOut
	case smt.Nonlinear:
		return errors.New("the solver could not settle a product or quotient of unknown numbers")
	}
	return errors.New("the search is too hard for the solver's budget")
}

// Could lists the atoms that can be objects of a class.
func (e *Encoder) Could(class *model.Class) []int {
	atoms, known := e.could[class]
	if !known {
		for atom, own := range e.Scope.Atoms {
			if e.canBe(own, class) {
				atoms = append(atoms, atom)
			}
		}
		e.could[class] = atoms
	}
	return atoms
}

// Truth is what is known of whether something holds. Must implies May, and they differ only through approximations.
type Truth struct{ Must, May smt.Bool }

// Certainly is the Truth of an exact formula.
func Certainly(f smt.Bool) Truth { return Truth{f, f} }

// Not is the opposite.
func (t Truth) Not() Truth { return Truth{t.May.Not(), t.Must.Not()} }

// Truth is whether a Boolean value is true, and not false or undefined.
func (e *Encoder) Truth(v Value) Truth { return e.unless(v.Unknown, e.isTrue(v)) }

func (e *Encoder) unless(unknown, holds smt.Bool) Truth {
	return Truth{e.And(holds, unknown.Not()), e.Or(holds, unknown)}
}

// All is the conjunction.
func (e *Encoder) All(parts ...Truth) Truth {
	must, may := make([]smt.Bool, len(parts)), make([]smt.Bool, len(parts))
	for i, part := range parts {
		must[i], may[i] = part.Must, part.May
	}
	return Truth{e.And(must...), e.And(may...)}
}

// When is the implication.
func (e *Encoder) When(condition smt.Bool, t Truth) Truth {
	return Truth{e.Implies(condition, t.Must), e.Implies(condition, t.May)}
}
