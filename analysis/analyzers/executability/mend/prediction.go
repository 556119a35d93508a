package mend

import (
	"maps"
	"slices"

	"umlls/analysis/analyzers/executability/tables"
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/core/value"
)

// Bounds on following calls, and on the size of a derivation.
const (
	maxDepth = 6
	maxSteps = 50_000
)

// frame holds the variables that have a known value. Those of a body go by slot, since a front end may declare one twice.
type frame map[any]expr.Expr

func keyOf(v *model.Variable) any {
	if v.Slot < 0 {
		return v
	}
	return v.Slot
}

// effect is an action whose operands are written in terms of the present state.
type effect struct {
	action.Stmt
	// when is the condition under which it happens.
	when expr.Expr
	// blamed says that it is the action to be repaired.
	blamed bool
}

// prediction is what some statements will do, told in terms of the state before them. It is a good
// guess and no proof: it passes over loops, and takes objects with different names to be different.
type prediction struct {
	effects []effect
	// reaches is the condition under which the blamed action runs.
	reaches expr.Expr
	// loops are those around the blamed action.
	loops []*expr.Loop
	// assumptions are what the guess takes for granted.
	assumptions []expr.Expr
	// exact spells out that two names may stand for one object.
	exact bool

	blamed action.Stmt
	names  repair.Names
	fresh  map[*model.Variable]bool
	bound  map[*model.Variable]bool
	// ranges holds the role that a bound variable runs over, if it is one.
	ranges      map[*model.Variable]*expr.Navigate
	depth, work int
}

func newPrediction(blamed action.Stmt, names repair.Names, exact bool) *prediction {
	return &prediction{
		blamed: blamed, names: maps.Clone(names), exact: exact, reaches: repair.True,
		fresh: map[*model.Variable]bool{}, bound: map[*model.Variable]bool{}, ranges: map[*model.Variable]*expr.Navigate{},
	}
}

func contains(s, wanted action.Stmt) bool {
	found := false
	action.Walk(s, func(inner action.Stmt) { found = found || inner == wanted })
	return found
}

func unknown(of model.Type) expr.Expr { return &expr.Opaque{Node: expr.Node{Of: of}} }

// run follows a statement under a condition, and gives the condition under which the next one runs.
func (p *prediction) run(s action.Stmt, vars frame, when expr.Expr, blamed bool) expr.Expr {
	if s == p.blamed && p.depth == 0 {
		p.reaches = and(p.reaches, when)
		when = repair.True
		blamed = true
	}
	p.work++
	if is(when, value.False) || p.work > maxSteps {
		return when
	}
	switch s := s.(type) {
	case *action.Block:
		for _, inner := range s.Stmts {
			when = p.run(inner, vars, when, blamed)
		}
	case *action.If:
		return p.branch(s, vars, when, blamed)
	case *action.For:
		p.forget(s, vars)
		if blamed || contains(s, p.blamed) {
			each := repair.NewVariable(s.Variable.Name, s.Variable.Type)
			if repair.IsTemporary(s.Variable) {
				each.Name = p.names.Take(repair.Initial(each.Type), "each")
			}
			p.loops = append(p.loops, repair.Quantify(expr.ForAll, p.now(s.Source, vars), each, repair.True).(*expr.Loop))
			vars[keyOf(s.Variable)] = repair.Read(each)
			p.run(s.Body, vars, when, blamed)
		}
	case *action.While:
		p.forget(s, vars)
		if contains(s, p.blamed) {
			p.run(s.Body, vars, unknown(model.Boolean), blamed)
		}
	case *action.Assign:
		vars[keyOf(s.Variable)] = p.now(s.Value, vars)
	case *action.Return, *action.Break:
		return repair.False
	case *action.Call:
		p.call(s, vars, when, blamed)
	case *action.Opaque:
		p.forget(s, vars)
	default:
		p.effects = append(p.effects, effect{p.operands(s, vars), when, blamed})
	}
	return when
}

func (p *prediction) forget(s action.Stmt, vars frame) {
	action.Walk(s, func(inner action.Stmt) {
		for _, v := range action.Assigned(inner) {
			vars[keyOf(v)] = unknown(v.Type)
		}
	})
}

func (p *prediction) branch(s *action.If, vars frame, when expr.Expr, blamed bool) expr.Expr {
	condition := p.now(s.Condition, vars)
	if contains(s.Then, p.blamed) {
		return p.run(s.Then, vars, and(when, condition), blamed)
	} else if contains(s.Else, p.blamed) {
		return p.run(s.Else, vars, and(when, not(condition)), blamed)
	}
	then := maps.Clone(vars)
	yes, no := and(when, condition), and(when, not(condition))
	afterYes := p.run(s.Then, then, yes, blamed)
	afterNo := p.run(s.Else, vars, no, blamed)
	for _, v := range assignedIn(s) {
		key := keyOf(v)
		if is(afterNo, value.False) {
			vars[key] = valueIn(then, v)
		} else if !is(afterYes, value.False) {
			vars[key] = choose(condition, valueIn(then, v), valueIn(vars, v))
		}
	}
	if afterYes == yes && afterNo == no {
		return when
	}
	return or(afterYes, afterNo)
}

func assignedIn(s action.Stmt) []*model.Variable {
	var all []*model.Variable
	action.Walk(s, func(inner action.Stmt) {
		for _, v := range action.Assigned(inner) {
			if !slices.Contains(all, v) {
				all = append(all, v)
			}
		}
	})
	return all
}

func valueIn(vars frame, v *model.Variable) expr.Expr {
	if known := vars[keyOf(v)]; known != nil {
		return known
	}
	return repair.Read(v)
}

// enter gives the frame of a callee.
func (p *prediction) enter(receiver expr.Expr, arguments []expr.Expr, vars frame) frame {
	inner := frame{}
	if receiver != nil {
		inner[0] = p.now(receiver, vars)
	}
	for i, argument := range arguments {
		inner[1+i] = p.now(argument, vars)
	}
	return inner
}

func (p *prediction) call(s *action.Call, vars frame, when expr.Expr, blamed bool) {
	if tables.HasBody(s.Operation) && p.depth < maxDepth {
		inner := p.enter(s.Receiver, s.Arguments, vars)
		p.depth++
		p.run(s.Operation.Body.Stmt, inner, when, blamed)
		p.depth--
	}
	p.forget(s, vars)
}

// operands gives an action with its operands as they will be.
func (p *prediction) operands(s action.Stmt, vars frame) action.Stmt {
	switch s := s.(type) {
	case *action.Create:
		made := &action.Create{Class: s.Class, Result: repair.NewVariable("", s.Class)}
		p.fresh[made.Result] = true
		if s.Result != nil {
			vars[keyOf(s.Result)] = repair.Read(made.Result)
		}
		return made
	case *action.Destroy:
		return &action.Destroy{Object: p.now(s.Object, vars)}
	case *action.Set:
		return &action.Set{Object: p.now(s.Object, vars), Property: s.Property, Value: p.now(s.Value, vars)}
	case *action.Link:
		made := &action.Link{Association: s.Association, Remove: s.Remove, Single: s.Single}
		for _, end := range s.Ends {
			made.Ends = append(made.Ends, action.LinkEnd{Object: p.now(end.Object, vars)})
		}
		return made
	case *action.ClearLinks:
		return &action.ClearLinks{Association: s.Association, Object: p.now(s.Object, vars), Ends: s.Ends}
	case *action.Classify:
		return &action.Classify{Object: p.now(s.Object, vars), From: s.From, To: s.To, FromAll: s.FromAll}
	}
	return s
}

func variableOf(e expr.Expr) *model.Variable {
	if read, ok := repair.Uncast(e).(*expr.Var); ok {
		return read.Variable
	}
	return nil
}

func (p *prediction) isFresh(e expr.Expr) bool { return p.fresh[variableOf(e)] }

func (p *prediction) assume(condition expr.Expr) {
	speaksOfBound := false
	expr.Walk(condition, func(e expr.Expr) { speaksOfBound = speaksOfBound || p.bound[variableOf(e)] || p.isFresh(e) })
	if !speaksOfBound && !among(p.assumptions, condition) {
		p.assumptions = append(p.assumptions, condition)
	}
}

// same says when two expressions are one object.
func (p *prediction) same(a, b expr.Expr) expr.Expr {
	a, b = repair.Uncast(a), repair.Uncast(b)
	switch {
	case repair.Same(a, b):
		return repair.True
	case p.isFresh(a) || p.isFresh(b) || !model.Conforms(a.Type(), b.Type()) && !model.Conforms(b.Type(), a.Type()):
		return repair.False
	case p.exact:
		return repair.Test(expr.Equal, a, b)
	}
	p.assume(repair.Test(expr.NotEqual, a, b))
	return repair.False
}
