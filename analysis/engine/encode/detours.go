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

// HasDetours reports whether the formula follows a path through the objects outside.
func (e *Encoder) HasDetours() bool { return len(e.detours) > 0 }

// track is a role that a closure follows in an open scope.
type track struct {
	state *State
	near  *model.Property
	// single says that the role leads to one object, and not to a collection.
	single bool
	// start is the object from which the closure's source takes the first step along the role, if it does.
	start *Value
}

// trackOf gives nil unless a closure follows one role, and its paths can leave the scope.
func (tr *Translator) trackOf(x *expr.Loop, f *Frame) *track {
	step := stepOf(x.Body)
	if !tr.scope.Open || tr.scope.Mixins != nil || step == nil {
		return nil
	}
	ends := step.Role.Association.Ends
	near, far := ends[step.Role.From], ends[step.Role.To]
	member, ok := step.Source.(*expr.Var)
	if !ok || member.Variable != x.Variables[0] || objectsOf(x.Of) != far.Class() || !far.Class().Is(near.Class()) {
		return nil
	}
	t := &track{state: f.stateFor(false), near: near, single: !model.IsCollection(step.Of)}
	if first := stepOf(x.Source); first != nil && first.Role.To == step.Role.To && first.Role.Association == near.Association {
		start := tr.Eval(first.Source, f)
		t.start = &start
	}
	return t
}

// fromStart says when the source's first step begins a detour to an atom.
func (t *track) fromStart(to int) smt.Bool {
	if t.start == nil {
		return smt.False
	}
	e := t.state.encoder
	var ways []smt.Bool
	for _, option := range t.start.Options {
		ways = append(ways, e.And(option.When, t.state.detour(t.near, option.Index, to)))
	}
	return e.Or(ways...)
}

// onward gives an atom's successors. The one partner outside is no value that a body can have, but it can be counted.
func (t *track) onward(atom int, body Value) Value {
	if !t.single {
		return body
	}
	e := t.state.encoder
	partners := t.state.Partners(atom, t.near)
	return e.Values.Choose(e.Values.isOpen(partners.List), e.OCL.relabelled(partners, model.Set), body)
}
