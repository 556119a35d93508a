package executability

import (
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/solver/smt"
)

// round is what one round of a loop does, with its callees. The rounds commute, and so give the same in any order,
// if each only sets attributes of its own member or changes links, and reads nothing that another round writes.
type round struct {
	*run
	commutes bool
	// removes holds what is written, and for an association whether its links are removed.
	removes map[thing]bool
	// reads leaves out the attributes of the round's own member.
	reads []thing
	// writes lists the actions, with those of callees.
	writes []action.Stmt
	// mayStop says that a round can be refused, or can deviate.
	mayStop bool
	callees constraint.Set[*model.Operation]
}

func (r *run) roundOf(loop *action.For) *round {
	o := &round{run: r, commutes: true, removes: map[thing]bool{}}
	o.follow(loop.Body, loop.Variable.Slot, false)
	isWritten := func(t thing) bool {
		_, written := o.removes[t]
		return written
	}
	o.commutes = o.commutes && !slices.ContainsFunc(o.reads, isWritten)
	return o
}

func inSlot(x expr.Expr, slot int) bool {
	read, ok := x.(*expr.Var)
	return ok && read.Variable.Slot == slot
}

// follow goes through statements that have the round's member in a slot.
func (o *round) follow(body action.Stmt, member int, inCallee bool) {
	o.walk(body, func(s action.Stmt) {
		action.Operands(s, func(x expr.Expr) {
			o.read(x, member)
			o.commutes = o.commutes && queriesIn(x) == nil
		})
		o.mayStop = o.mayStop || o.watch.touches(s)
		switch s := s.(type) {
		case *action.Block, *action.If:
		case *action.Return:
			o.commutes = o.commutes && inCallee
		case *action.Assign:
			o.commutes = o.commutes && inCallee && s.Variable.Slot != member
		case *action.Call:
			o.call(s, member, inCallee)
		case *action.Set:
			o.removes[s.Property] = false
			o.writes = append(o.writes, s)
			o.commutes = o.commutes && inSlot(s.Object, member)
		case *action.Link:
			o.link(s)
			o.commutes = o.commutes && !inCallee && !o.watch.touches(s)
		default:
			o.commutes = false
		}
	})
}

func (o *round) read(x expr.Expr, member int) {
	switch x := x.(type) {
	case *expr.Attribute:
		if inSlot(x.Source, member) && x.Property.Derive == nil {
			return
		}
	case *expr.Apply, *expr.If:
		expr.Children(x, func(part expr.Expr) { o.read(part, member) })
		return
	}
	o.reads = appendReads(o.reads, nil, x)
}

func (o *round) link(s *action.Link) {
	a := s.Association
	earlier, written := o.removes[a]
	ordered := slices.ContainsFunc(a.Ends, func(end *model.Property) bool { return end.Ordered })
	o.removes[a] = s.Remove
	o.writes = append(o.writes, s)
	o.commutes = o.commutes && a.Class == nil && !a.Repeats() && (s.Remove || !ordered) && (!written || earlier == s.Remove)
}

// call follows a call on the member. A closed scope takes such rounds in their order, since that decides which call is refused.
func (o *round) call(s *action.Call, member int, inCallee bool) {
	// A result in the loop's own frame would be left for the next round to read.
	keepsResult := s.Result != nil && !inCallee && !repair.IsTemporary(s.Result)
	if !o.Scope.Open || !inSlot(s.Receiver, member) || keepsResult {
		o.commutes = false
		return
	}
	for _, callee := range s.Versions() {
		if !runnable(callee) || o.program.triggers(callee) {
			o.commutes = false
			return
		}
		for _, condition := range slices.Concat(callee.Pre, callee.Post) {
			o.mayStop = true
			o.read(condition.Code.Expr, 0)
		}
		if !o.callees.Has(callee) {
			o.callees.Add(callee)
			o.follow(callee.Body.Stmt, 0, true)
		}
	}
}

// outside sums up the rounds for the members outside an open scope. Of those only counts are known, so only the
// counts of their links change.
func (o *round) outside(loop *action.For, over *encode.List, guard smt.Bool) {
	var none smt.Num
	guard = o.And(guard, o.Lt(none, over.Extra))
	if guard == smt.False {
		return
	}
	o.beyond = o.Or(o.beyond, guard)
	if o.mayStop {
		o.mayStopOutside(loop, guard)
	}
	for _, s := range o.writes {
		if len(o.frames) == 1 && o.program.stepOf[s].op == o.program.op {
			o.current = s
		}
		before := o.state
		switch s := s.(type) {
		case *action.Set:
			o.state = o.state.SetOutside(o.place(loop)+o.place(s)+"+", s.Property)
		case *action.Link:
			o.linksOutside(loop, s, over, guard)
		}
		o.record(&write{stmt: s, when: guard, before: before})
	}
}

// mayStopOutside covers a round outside the scope that is refused or deviates. Each round does so whatever the
// others do, and one such round is all that a claim needs. So once an atom is set aside for it, it is inside.
func (o *round) mayStopOutside(loop *action.For, guard smt.Bool) {
	if class := model.ObjectClass(loop.Variable.Type); class != nil {
		guard = o.And(guard, o.Fresh(class, 0, loop.At, o.place(loop)+"!").Unknown)
	}
	o.lose(guard, "the solver cannot follow the loop over all of `%s`", loop.Source.Span().Excerpt(50))
}
