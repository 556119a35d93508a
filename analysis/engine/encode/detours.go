package encode

import (
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// A path along a role can leave an open scope and come back. Whether it does so between two atoms is one unknown,
// which writes to the atoms' own links leave alone. With those unknowns, a closure is exact on the atoms.

// detour names the unknown for two atoms, after the last change to the links outside.
type detour struct {
	Tuple
	since *change
}

// detour says when some path leads from one atom to another through objects outside, and through no atom.
func (s *State) detour(near *model.Property, from, to int) smt.Bool {
	e := s.encoder
	a := near.Association
	destroys := func(c *change) bool { return c.destroyed != nil || c.destroyedOutside != nil }
	c := s.since(func(c *change) bool {
		return destroys(c) || c.outside != nil && (c.association == nil || c.association == a)
	}).change
	path := remembered(&e.detours, detour{Pair(near, from, to), c}, e.NewBool)
	if c != nil && destroys(c) {
		// A destruction makes no new path.
		path = e.And(path, c.earlier.detour(near, from, to))
	}
	return e.And(path, e.positive(s.outsidePartners(from, near)), e.positive(s.outsidePartners(to, near.Opposite())))
}

// stepOf gives the navigation that an expression is, as a set or not, if that follows a plain binary association.
func stepOf(x expr.Expr) *expr.Navigate {
	if set, ok := x.(*expr.Apply); ok && (set.Op == expr.AsSingleton || set.Op == expr.Convert) {
		return stepOf(set.Arguments[0])
	}
	step, ok := x.(*expr.Navigate)
	if !ok || step.Pre || step.Qualifiers != nil || model.IsCollection(step.Source.Type()) {
		return nil
	}
	if a := step.Role.Association; !a.SimpleBinary() || a.Repeats() {
		return nil
	}
	return step
}

// withDetours refines the value of a closure along one role, for where a path leaves an open scope.
func (tr *Translator) withDetours(x *expr.Loop, f *Frame, inside Value) Value {
	step := stepOf(x.Body)
	if !tr.scope.Open || tr.scope.Mixins != nil || step == nil || len(x.Variables) != 1 {
		return inside
	}
	ends := step.Role.Association.Ends
	near, far := ends[step.Role.From], ends[step.Role.To]
	member, ok := step.Source.(*expr.Var)
	if !ok || member.Variable != x.Variables[0] || objectsOf(x.Of) != far.Class() || !far.Class().Is(near.Class()) {
		return inside
	}
	s := f.stateFor(false)
	atoms := tr.kinds.atomsOf(far.Class())
	leadsTo := func(from int) (edges []smt.Bool) {
		for _, to := range atoms {
			edges = append(edges, tr.Or(s.Stored(Pair(near, from, to)), s.detour(near, from, to)))
		}
		return edges
	}
	reached := make([]smt.Bool, len(atoms))
	var known, leaves smt.Bool
	if first := stepOf(x.Source); first != nil && first.Role.To == step.Role.To && first.Role.Association == near.Association {
		start := tr.Eval(first.Source, f)
		known = tr.And(tr.Defined(start), start.Unknown.Not())
		for _, option := range start.Options {
			known = tr.And(known, tr.Implies(option.When, s.Is(option.Index, near.Class())))
			leaves = tr.Or(leaves, tr.And(option.When, tr.positive(s.outsidePartners(option.Index, near))))
			for i, edge := range leadsTo(option.Index) {
				reached[i] = tr.Or(reached[i], tr.And(option.When, edge))
			}
		}
	} else if over := tr.Eval(x.Source, f); over.Sort == CollectionSort {
		hasNull := tr.includes(&List{Members: over.Members}, null).Bool
		known = tr.And(tr.Defined(over), over.Unknown.Not(), tr.isOpen(over.List).Not(), hasNull.Not())
		for i, atom := range atoms {
			reached[i] = tr.includes(over.List, Atom(atom)).Bool
			known = tr.And(known, tr.Implies(reached[i], s.Is(atom, near.Class())))
		}
	}
	edges := make([][]smt.Bool, len(atoms))
	for i, atom := range atoms {
		edges[i] = leadsTo(atom)
	}
	list := &List{Kind: model.Set}
	for i, there := range tr.spread(reached, edges) {
		list.Members = append(list.Members, Member{there, Atom(atoms[i])})
		leaves = tr.Or(leaves, tr.And(there, tr.positive(s.outsidePartners(atoms[i], near))))
	}
	if f.Dialect == model.USE && !model.IsCollection(step.Of) {
		// USE takes the undefined end of a chain for a member.
		list.Members = append(list.Members, Member{tr.NewBool(), null})
	}
	list.Extra = tr.counts.fresh()
	exact := tr.relabelled(Value{Sort: CollectionSort, List: list}, x.Of.(*model.Collection).Kind)
	return tr.Choose(tr.And(known, leaves), exact, inside)
}
