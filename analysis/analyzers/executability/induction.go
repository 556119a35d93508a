package executability

import (
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// hypothesis is a rule that a proof takes to hold before each round of a loop. It says
// when one of the proof's witnesses may break it in a state, and when all atoms may meet it.
type hypothesis func(*encode.State) (broken, met smt.Bool)

func (p *problem) hypothesisOf(r *rule) hypothesis {
	return func(s *encode.State) (broken, met smt.Bool) {
		met = smt.True
		if r.OnTheWay {
			// A callee's condition must hold in a round from any values.
			return smt.False, met
		}
		witnesses := p.subjectsOf(r)
		for _, atom := range p.candidatesFor(r) {
			breaks := p.breaks(r, s, atom)
			met = p.And(met, breaks.Must.Not())
			if slices.Contains(witnesses, atom) {
				broken = p.Or(broken, breaks.May)
			}
		}
		return broken, met
	}
}

// hasLoop reports whether a slice of a program keeps a loop.
func (p *program) hasLoop(s *slice) bool {
	return slices.ContainsFunc(p.steps, func(at *step) bool {
		_, isWhile := at.stmt.(*action.While)
		_, isFor := at.stmt.(*action.For)
		return (isWhile || isFor) && s.keeps(at)
	})
}

// byInduction covers any number of rounds of a loop that, with its callees, only sets attributes and variables: the hypothesis
// must hold at the start, and again after one round from any values that meet it. The loop is left from such
// values. again says when that round is entered. The result is false, and nothing is done, for any other loop.
func (r *run) byInduction(loop, body action.Stmt, guard smt.Bool, again func() smt.Bool) bool {
	var attributes constraint.Set[*model.Property]
	var variables constraint.Set[*model.Variable]
	if r.hypothesis == nil {
		return false
	}
	simple := true
	var callees constraint.Set[*model.Operation]
	visit := func(s action.Stmt) {
		switch s := s.(type) {
		case *action.Set:
			attributes.Add(s.Property)
		case *action.Call:
			callees.Add(s.Versions()...)
		case *action.Block, *action.If, *action.While, *action.For, *action.Assign, *action.Break, *action.Return:
		default:
			simple = false
		}
	}
	r.walk(body, func(s action.Stmt) {
		visit(s)
		variables.Add(action.Assigned(s)...)
	})
	for i := 0; i < len(callees.List); i++ {
		callee := callees.List[i]
		simple = simple && !r.program.triggers(callee)
		if runnable(callee) {
			r.walk(callee.Body.Stmt, visit)
		}
	}
	if !simple {
		return false
	}
	const reason = "a round of a loop can break the rule"
	place := r.place(loop)
	broken, _ := r.hypothesis(r.state)
	r.lose(r.And(guard, broken), reason)
	for _, attribute := range attributes.List {
		r.state = r.state.SetOutside(place+"*", attribute)
		for _, atom := range r.Could(attribute.Owner) {
			r.state = r.state.Set(place+"*", guard, encode.Atom(atom), attribute, r.anyValue(attribute.Type, attribute.Named))
		}
	}
	for _, variable := range variables.List {
		v := r.anyValue(variable.Type, variable.Named)
		if r.frame().Dialect == model.OCL {
			v.Invalid = r.And(v.Null.Not(), r.NewBool())
		}
		r.assign(guard, variable.Slot, v)
	}
	_, met := r.hypothesis(r.state)
	r.fail(r.And(guard, met.Not()))
	r.frame().Path = place + "#"
	left := r.do(body, r.And(guard, again()))
	broken, _ = r.hypothesis(r.state)
	r.lose(r.And(left, broken), reason)
	// What follows this round is covered by the runs that start from its values.
	r.fail(left)
	return true
}

// anyValue is any value of a type. One that can hold objects is unknown, since Fresh knows none that a run has made.
func (r *run) anyValue(t model.Type, declared model.Named) encode.Value {
	_, isEnum := t.(*model.Enum)
	if isEnum || t == model.Integer || t == model.Real || t == model.Boolean || t == model.String {
		return r.Fresh(t, 0, declared.At, "")
	}
	return encode.Value{Unknown: smt.True}
}

// anyRound binds a loop's variable to any member of a collection, and says when there is a round with it.
func (r *run) anyRound(loop *action.For, over encode.Value) smt.Bool {
	member := r.anyValue(loop.Variable.Type, loop.Variable.Named)
	there := smt.True
	if over.Sort == encode.CollectionSort {
		there = r.Lt(smt.Num{}, over.Extra)
		if class := model.ObjectClass(loop.Variable.Type); class != nil {
			// Once this choice has an atom set aside, the member is among those inside.
			there = r.And(there, r.Fresh(class, 0, loop.At, r.frame().Path).Unknown)
		}
		there = r.Or(there, over.Unknown)
		for _, inside := range over.Members {
			picked := r.And(inside.When, over.Unknown.Not(), r.NewBool())
			member = r.Values.Choose(picked, inside.Value, member)
			there = r.Or(there, picked)
		}
	}
	r.frame().Slots[loop.Variable.Slot] = member
	return r.And(there, r.NewBool())
}
