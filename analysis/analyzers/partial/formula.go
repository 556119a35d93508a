package partial

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/analysis/engine/eval"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
	"umlls/lang/core/value"
	"umlls/solver/smt"
)

// label says when an atom stands for something: an object, which is the first of the tuple's atoms, or a link.
type label struct {
	encode.Tuple
	when smt.Bool
}

func (l label) slot() int { return int(l.Atoms[0]) }

func objectAt(slot int) (t encode.Tuple) {
	t.Atoms[0] = int32(slot)
	return t
}

// node is an atom in a formula. Whether it is there, its annotation and its values may all be unknown.
type node struct {
	*uncertain.Atom
	present smt.Bool
	// loose says when it is M, S or V.
	loose  [3]smt.Bool
	ends   []*node
	values []given
	labels []label
}

// given is a value that an atom states under a condition.
type given struct {
	attribute *model.Property
	when      smt.Bool
	value     encode.Value
}

func (n *node) whens() []smt.Bool {
	whens := make([]smt.Bool, len(n.labels))
	for i, l := range n.labels {
		whens[i] = l.when
	}
	return whens
}

func (n *node) holds(slot int) smt.Bool {
	if i := slices.IndexFunc(n.labels, func(l label) bool { return l.slot() == slot }); i >= 0 {
		return n.labels[i].when
	}
	return smt.False
}

func constant(holds bool) smt.Bool {
	if holds {
		return smt.True
	}
	return smt.False
}

// formula is a scope of a metamodel, with a solver.
type formula struct {
	*encode.Encoder
	ctx    context.Context
	meta   *model.Model
	solver *smt.Solver
	// things says when each object and each link is in the initial state, once together has seen them.
	things []smt.Bool
}

// The budgets of one check. Unlike a time-out, they give the same answers on every machine.
const (
	maxConflicts = 30_000
	maxTerms     = 1_000_000
)

func footprint(meta *model.Model, question *model.Code) *constraint.Footprint {
	read := constraint.FootprintOf(constraint.Of(meta)...)
	read.AddCode(question)
	return read
}

// readsCollections reports whether an attribute or an end matters whose values a closed scope bounds in number.
func readsCollections(read *constraint.Footprint) bool {
	holdsCollection := func(attribute *model.Property) bool {
		class, isClass := attribute.Type.(*model.Class)
		return !uncertain.Settable(attribute) && (!isClass || class.Kind != model.PlainClass)
	}
	return slices.ContainsFunc(read.Associations, (*model.Association).Repeats) || slices.ContainsFunc(read.Attributes, holdsCollection)
}

// greatestNumber is the greatest Integer up to a limit that some code spells out, or 0.
func greatestNumber(limit int, code ...*model.Code) (greatest int) {
	for _, piece := range code {
		if piece == nil {
			continue
		}
		expr.Walk(piece.Expr, func(e expr.Expr) {
			if literal, ok := e.(*expr.Literal); ok {
				if n, ok := literal.Value.(value.Int); ok && int64(n) <= int64(limit) {
					greatest = max(greatest, int(n))
				}
			}
		})
	}
	return greatest
}

// mostValues is the greatest number in a constraint that an attribute of a collection type gets room for.
const mostValues = 10

func newScope(meta *model.Model, classes []*model.Class, question *model.Code) *encode.Scope {
	read := footprint(meta, question)
	scope := encode.NewScope(max(2, 1+greatestNumber(mostValues, read.Code...)), read.Roots()...)
	scope.Atoms = classes
	scope.Terms = maxTerms
	return scope
}

func newFormula(ctx context.Context, meta *model.Model, scope *encode.Scope, firstUnborn int) *formula {
	e := encode.NewLabelled(ctx, scope, firstUnborn)
	f := &formula{Encoder: e, ctx: ctx, meta: meta, solver: smt.NewSolver(e.Builder)}
	f.solver.Limits = smt.Limits{Conflicts: maxConflicts, IntegerSteps: 5_000_000}
	return f
}

func (f *formula) check(assumptions ...smt.Bool) smt.Result {
	f.solver.Assert(f.Axioms()...)
	return f.Check(f.ctx, f.solver, assumptions...)
}

// newNode makes the node of an atom that is there. Each `?` is a new unknown.
func (f *formula) newNode(atom *uncertain.Atom) *node {
	n := &node{Atom: atom, present: smt.True}
	for axis, mark := range atom.Marks {
		n.loose[axis] = f.unknown(mark)
	}
	for _, s := range atom.Settings {
		v, _ := f.Values.Constant(s.Value)
		n.values = append(n.values, given{s.Attribute, smt.True, v})
	}
	return n
}

func (f *formula) unknown(mark uncertain.Mark) smt.Bool {
	if mark == uncertain.Either {
		return f.NewBool()
	}
	return constant(mark == uncertain.Loose)
}

func (f *formula) implying(fact smt.Bool) smt.Bool {
	if fact == smt.False {
		return fact
	}
	v := f.NewBool()
	f.Assume(f.Implies(v, fact))
	return v
}

// labelLink lets a link atom stand for any stored links between the objects of its ends.
func (f *formula) labelLink(n *node) {
	lists := make([][]label, len(n.ends))
	for i, end := range n.ends {
		lists[i] = end.labels
	}
	for ends := range eval.Combinations(lists) {
		t := encode.Tuple{Association: n.Association}
		fits := n.present
		for i, end := range ends {
			t.Atoms[i] = end.Atoms[0]
			fits = f.And(fits, end.when)
		}
		n.labels = append(n.labels, label{t, f.implying(f.And(fits, f.Initial.Stored(t)))})
	}
}

// meets says when a node's labels are as many as its annotation allows, and its objects have its values.
func (f *formula) meets(s *encode.State, n *node) encode.Truth {
	whens := n.whens()
	parts := []encode.Truth{
		encode.Certainly(f.Or(n.present.Not(), n.loose[uncertain.May], f.Or(whens...))),
		encode.Certainly(f.Or(n.loose[uncertain.Set], f.AtMost(1, whens...))),
	}
	for _, g := range n.values {
		for _, l := range n.labels {
			parts = append(parts, f.When(f.And(g.when, l.when), f.Values.Truth(f.Values.Equal(s.Get(l.slot(), g.attribute), g.value))))
		}
	}
	return f.All(parts...)
}

// together says when no two C atoms share a thing, and when each thing has an atom. on says when a link's C counts.
func (f *formula) together(s *encode.State, nodes []*node, on func(*node) smt.Bool) (distinct, covered smt.Bool) {
	all, constants := map[encode.Tuple][]smt.Bool{}, map[encode.Tuple][]smt.Bool{}
	// Only a set can stand for several links between the same objects.
	sets := map[encode.Tuple][]smt.Bool{}
	for _, n := range nodes {
		for _, l := range n.labels {
			if n.IsLink() && n.Association.Repeats() {
				sets[l.Tuple] = append(sets[l.Tuple], f.And(l.when, n.loose[uncertain.Set]))
			}
			all[l.Tuple] = append(all[l.Tuple], l.when)
			constants[l.Tuple] = append(constants[l.Tuple], f.And(l.when, n.loose[uncertain.Variable].Not(), on(n)))
		}
	}
	var apart, labelled []smt.Bool
	add := func(t encode.Tuple, there smt.Bool) {
		if s == f.Initial {
			f.things = append(f.things, there)
		}
		apart = append(apart, f.AtMost(1, constants[t]...))
		labelled = append(labelled, f.Implies(there, f.Or(all[t]...)))
	}
	for slot := range f.Scope.Atoms {
		add(objectAt(slot), s.Is(slot, nil))
	}
	for _, a := range f.meta.Associations {
		if !a.Computed() {
			for t := range f.Tuples(a, nil, 0) {
				add(t, s.Stored(t))
				if copies := s.Copies(t); len(copies) > 1 {
					labelled = append(labelled, f.Implies(s.Stored(copies[1]), f.Or(sets[t]...)))
				}
			}
		}
	}
	return f.And(apart...), f.And(labelled...)
}

func always[T any](T) smt.Bool { return smt.True }

// valid says when a state meets the metamodel's constraints that are on.
func (f *formula) valid(s *encode.State, on func(constraint.Constraint) smt.Bool) encode.Truth {
	var parts []encode.Truth
	for _, c := range constraint.Of(f.meta) {
		switch {
		case c.Association != nil:
			parts = append(parts, f.When(on(c), s.Association(c.Association)))
		case c.Invariant != nil:
			parts = append(parts, f.When(on(c), s.Invariant(c.Invariant)))
		default:
			parts = append(parts, f.When(on(c), s.Attribute(c.Attribute)))
		}
	}
	owned := s.WholesAndParts(f.meta.Associations, func(a *model.Association) smt.Bool { return on(constraint.Constraint{Association: a}) })
	return f.All(append(parts, encode.Certainly(owned))...)
}

func (f *formula) whyUnknown() error { return encode.WhyUnknown(f.solver, context.DeadlineExceeded) }

func (f *formula) whyInexact() error {
	approximation := f.FirstApproximation()
	if approximation == nil {
		return errors.New("the state that the solver found fails when evaluated, probably through rounding")
	}
	return fmt.Errorf("the solver cannot express %s", approximation.What)
}

// kinds lists the classes that an atom's objects can be direct instances of.
func kinds(class *model.Class) []*model.Class {
	if class.Abstract {
		return constraint.Concrete(class)
	}
	return []*model.Class{class}
}

// maxKinds is the most subclasses that a search tries for a class that no atom names.
const maxKinds = 6

// around lists the classes of some atoms, and those that a link, an invariant or a question leads to.
func around(meta *model.Model, atoms []*uncertain.Atom, question *model.Code) []*model.Class {
	var classes constraint.Set[*model.Class]
	inhabited := func(class *model.Class) bool {
		return slices.ContainsFunc(classes.List, func(c *model.Class) bool { return c.Is(class) })
	}
	add := func(class *model.Class) {
		if all := constraint.Concrete(class); len(all) <= maxKinds {
			classes.Add(all...)
		} else if !inhabited(class) {
			classes.Add(all[0])
		}
	}
	for _, atom := range atoms {
		if atom.Class != nil {
			classes.Add(kinds(atom.Class)...)
		}
	}
	asked := &constraint.Footprint{}
	asked.AddCode(question)
	for _, class := range asked.Classes {
		add(class)
	}
	var groups [][]*model.Class
	for _, c := range constraint.Of(meta) {
		group := constraint.FootprintOf(c).Classes
		groups = append(groups, group)
		if c.Invariant != nil && c.Invariant.Existential {
			add(c.Invariant.Class)
		}
	}
	for known := -1; known < len(classes.List); {
		known = len(classes.List)
		for _, group := range groups {
			if slices.ContainsFunc(group, inhabited) {
				for _, class := range group {
					add(class)
				}
			}
		}
	}
	return classes.List
}
