package consistency

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// goal is what a state is sought for. One field is set.
type goal struct {
	// class must have an object.
	class *model.Class
	// condition must be true.
	condition *model.Code
	// broken must not hold.
	broken *model.Invariant
	// stated must be true.
	stated *Goal
}

func goalsFor(classes []*model.Class) []goal {
	goals := make([]goal, len(classes))
	for i, class := range classes {
		goals[i].class = class
	}
	return goals
}

func footprintOf(list constraints, goals ...goal) *constraint.Footprint {
	f := constraint.FootprintOf(list...)
	for _, g := range goals {
		switch {
		case g.class != nil:
			f.AddClass(g.class)
		case g.broken != nil:
			f.AddClass(g.broken.Class)
			f.AddCode(g.broken.Code)
		case g.stated != nil:
			f.Add(g.stated.Reads)
		default:
			f.AddCode(g.condition)
		}
	}
	return f
}

// concreteIn lists the classes whose direct instances a footprint can touch.
func concreteIn(f *constraint.Footprint) []*model.Class {
	var classes constraint.Set[*model.Class]
	for _, class := range f.Classes {
		if !classes.Has(class) {
			classes.Add(constraint.Concrete(class)...)
		}
	}
	return classes.List
}

// sizes is how large a closed scope is.
type sizes struct {
	// objects holds the direct instances of each class.
	objects map[*model.Class]int
	values  int
}

// maxAtoms is the most objects in one formula.
const maxAtoms = 20_000

func (s sizes) scope(f *constraint.Footprint) (*encode.Scope, error) {
	scope := openScope(f)
	scope.Open = false
	scope.Values = s.values
	for _, class := range concreteIn(f) {
		if len(scope.Atoms)+s.objects[class] > maxAtoms {
			return nil, fmt.Errorf("a state would need more than %d objects, which is the limit", maxAtoms)
		}
		scope.Atoms = append(scope.Atoms, slices.Repeat([]*model.Class{class}, s.objects[class])...)
	}
	return scope, nil
}

func openScope(f *constraint.Footprint) *encode.Scope {
	scope := encode.NewScope(2, f.Roots()...)
	scope.Open = true
	return scope
}

// query is some constraints on one scope, each behind a switch.
type query struct {
	*encode.Encoder
	ctx       context.Context
	solver    *smt.Solver
	selectors *constraint.Selectors
	// exact asks for a state in which nothing depends on what the formula cannot express.
	exact   smt.Bool
	reached map[goal]smt.Bool
}

// maxConflicts is the solver's budget for one check. Unlike a time-out, it gives the same answers on every machine.
const maxConflicts = 30_000

// inheritance ties generalizations to switches.
type inheritance func(*constraint.Selectors) encode.Reach

// newQuery encodes constraints and goals. With no heirs, every generalization holds.
func newQuery(ctx context.Context, scope *encode.Scope, list constraints, goals []goal, heirs inheritance) (*query, error) {
	e := encode.New(ctx, scope)
	q := &query{
		Encoder:   e,
		ctx:       ctx,
		solver:    smt.NewSolver(e.Builder),
		selectors: constraint.NewSelectors(e.Builder),
		exact:     e.Exact,
		reached:   map[goal]smt.Bool{},
	}
	q.solver.Limits = smt.Limits{Conflicts: maxConflicts, IntegerSteps: 5_000_000}
	if heirs != nil {
		e.Reach = heirs(q.selectors)
	}
	return q, e.Try(func() {
		e.TieAllLinkObjects()
		var associations []*model.Association
		for _, c := range list {
			switch s := e.Initial; {
			case c.Association != nil:
				associations = append(associations, c.Association)
				q.require(q.selectors.Of(c), s.Association(c.Association))
			case c.Invariant != nil:
				q.require(q.selectors.Of(c), s.Invariant(c.Invariant))
			case c.Attribute != nil:
				q.require(q.selectors.Of(c), s.Attribute(c.Attribute))
			}
		}
		selector := func(a *model.Association) smt.Bool { return q.selectors.Of(constraint.Constraint{Association: a}) }
		e.Assume(e.Initial.WholesAndParts(associations, selector))
		if !slices.ContainsFunc(goals, goal.labelsAtoms) {
			e.SortAtoms(associations)
		}
		for _, g := range goals {
			q.reached[g] = e.NewBool()
			q.require(q.reached[g], q.truthOf(g))
		}
		q.solver.Assert(e.Axioms()...)
	})
}

func (q *query) require(on smt.Bool, t encode.Truth) {
	q.Assume(q.Implies(on, t.May))
	if t.Must != t.May {
		q.Assume(q.Implies(q.And(on, q.exact), t.Must))
	}
}

func (q *query) truthOf(g goal) encode.Truth {
	switch s := q.Initial; {
	case g.class != nil:
		return encode.Certainly(s.Inhabited(g.class))
	case g.broken != nil:
		return s.Invariant(g.broken).Not()
	case g.stated != nil:
		return g.stated.Truth(q.Encoder)
	}
	return q.Values.Truth(q.OCL.Run(g.condition, q.Initial, "where"))
}

// check asks for a state that meets all the constraints and some facts.
func (q *query) check(facts ...smt.Bool) smt.Result {
	return q.Check(q.ctx, q.solver, slices.Concat(facts, q.selectors.Switches)...)
}

// minimalCore follows a check that found no state.
func (q *query) minimalCore() constraints {
	core, _ := q.solver.MinimalCore(q.ctx)
	return q.selectors.In(core)
}

// whyUnknown follows a check that gave no answer.
func (q *query) whyUnknown() error { return encode.WhyUnknown(q.solver, ErrTimeOut) }

// whyInexact names the first thing that the formula does not express.
func (q *query) whyInexact() error {
	approximation := q.FirstApproximation()
	switch {
	case approximation == nil:
		return errors.New("each state that the solver found fails when evaluated, probably through rounding")
	case approximation.At.Known():
		at := approximation.At
		return fmt.Errorf("the solver cannot express %s (%s, line %d)", approximation.What, at.File.Name(), at.Line())
	}
	return fmt.Errorf("the solver cannot express %s", approximation.What)
}
