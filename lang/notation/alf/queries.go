package alf

import (
	"maps"
	"slices"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
)

// maxQuerySteps bounds a query, in which what follows an `if` is repeated for both branches.
const maxQuerySteps = 500

// makeQueries lets constraints call the operations that only compute a value. They may call each other, in rings too.
func (p *Program) makeQueries(operations []*model.Operation) {
	queries := map[*model.Operation]*model.Code{}
	for _, op := range operations {
		if query := queryOf(op, func(*model.Operation) bool { return true }); query != nil {
			queries[op] = query
		}
	}
	isQuery := func(op *model.Operation) bool { return op.Query != nil || queries[op] != nil }
	for known := -1; known != len(queries); {
		known = len(queries)
		maps.DeleteFunc(queries, func(op *model.Operation, _ *model.Code) bool {
			return action.Any(op.Body.Stmt, func(s action.Stmt) bool { return callsOther(s, isQuery) })
		})
	}
	for op, query := range queries {
		p.lowerer.MakeQuery(op, query)
	}
}

func hasQuery(op *model.Operation) bool { return op.Query != nil }

// callsOther reports whether a statement is a call that an expression cannot make.
func callsOther(s action.Stmt, isQuery func(*model.Operation) bool) bool {
	call, isCall := s.(*action.Call)
	if !isCall {
		return false
	}
	dispatched := *call
	dispatched.Exact = false
	versions := dispatched.Versions()
	// No object runs an abstract operation that each concrete class redefines.
	isOther := func(op *model.Operation) bool {
		return !isQuery(op) && (op.Body != nil || !op.Owner.Abstract || len(versions) == 1)
	}
	return call.Receiver == nil || call.Result == nil || call.Exact && len(versions) > 1 || slices.ContainsFunc(versions, isOther)
}

// queryOf gives the expression that a body of local names, choices and calls of queries amounts to. It gives nil for any other.
func queryOf(op *model.Operation, isQuery func(*model.Operation) bool) *model.Code {
	if op.Owner == nil || op.Result == nil || op.Query != nil || op.Broken {
		return nil
	}
	isAction := func(s action.Stmt) bool {
		switch s.(type) {
		case *action.Block, *action.If, *action.Assign, *action.Return, *action.Call:
			return callsOther(s, isQuery)
		}
		return true
	}
	if action.Any(op.Body.Stmt, isAction) {
		return nil
	}
	f := &folding{op: op, slots: op.Body.Slots}
	result := f.fold([]action.Stmt{op.Body.Stmt}, renaming{})
	if f.steps > maxQuerySteps || !f.returns {
		return nil
	}
	return &model.Code{Expr: result, Inputs: append([]*model.Variable{op.Body.Self}, op.Parameters...), Slots: f.slots}
}

// folding turns statements into one expression. Each assignment gets a variable of its own, since a `let` never changes one.
type folding struct {
	op           *model.Operation
	slots, steps int
	returns      bool
}

// renaming holds the variable that has the present value of each assigned one.
type renaming map[*model.Variable]*model.Variable

func (r renaming) apply(x expr.Expr) expr.Expr {
	if v, isVariable := x.(*expr.Var); isVariable && r[v.Variable] != nil {
		return &expr.Var{Node: v.Node, Variable: r[v.Variable]}
	}
	return repair.RebuildAt(x.Span(), x, r.apply)
}

func (f *folding) fold(list []action.Stmt, names renaming) expr.Expr {
	f.steps++
	if len(list) == 0 || f.steps > maxQuerySteps {
		return noValue(expr.Node{At: f.op.At, Of: f.op.Result})
	}
	here, rest := expr.Node{At: list[0].Span(), Of: f.op.Result}, list[1:]
	switch s := list[0].(type) {
	case *action.Block:
		return f.fold(slices.Concat(s.Stmts, rest), names)
	case *action.Assign:
		return f.let(here, s.Variable, names.apply(s.Value), rest, names)
	case *action.Call:
		return f.let(here, s.Result, f.settled(names.apply(callOf(s))), rest, names)
	case *action.If:
		return f.choice(here, s, rest, names)
	case *action.Return:
		if s.Value != nil {
			f.returns = true
			return names.apply(s.Value)
		}
	}
	return noValue(here)
}

func callOf(s *action.Call) expr.Expr {
	at := expr.Node{At: s.Result.At, Of: s.Result.Type}
	return &expr.Call{Node: at, Source: s.Receiver, Operation: s.Operation, Arguments: s.Arguments}
}

func noValue(at expr.Node) expr.Expr {
	if collection, many := at.Of.(*model.Collection); many {
		return &expr.Collection{Node: at, Kind: collection.Kind}
	}
	return &expr.Literal{Node: expr.Node{At: at.At, Of: model.Void}}
}

func (f *folding) fresh(named model.Named, of model.Type) *model.Variable {
	f.slots++
	return &model.Variable{Named: named, Type: of, Slot: f.slots - 1}
}

// settled gives null where a call has no receiver, as Alf does.
func (f *folding) settled(call expr.Expr) expr.Expr {
	here := expr.Node{At: call.Span(), Of: call.Type()}
	v := f.fresh(model.Named{Name: call.Span().Excerpt(60), At: here.At}, here.Of)
	lacking := &expr.Apply{Node: expr.Node{At: here.At, Of: model.Boolean}, Op: expr.IsUndefined, Arguments: []expr.Expr{variable(v)}}
	orNone := &expr.If{Node: here, Condition: lacking, Then: noValue(here), Else: variable(v)}
	return &expr.Let{Node: here, Variable: v, Init: call, Body: orNone}
}

func (f *folding) let(here expr.Node, assigned *model.Variable, value expr.Expr, rest []action.Stmt, names renaming) expr.Expr {
	later := maps.Clone(names)
	later[assigned] = f.fresh(assigned.Named, assigned.Type)
	return &expr.Let{Node: here, Variable: later[assigned], Init: value, Body: f.fold(rest, later)}
}

// choice takes the `else` for a condition that has no value.
func (f *folding) choice(here expr.Node, s *action.If, rest []action.Stmt, names renaming) expr.Expr {
	condition := names.apply(s.Condition)
	truth := expr.Node{At: condition.Span(), Of: model.Boolean}
	defined := &expr.Apply{Node: truth, Op: expr.IsDefined, Arguments: []expr.Expr{condition}}
	return &expr.If{
		Node:      here,
		Condition: &expr.Apply{Node: truth, Op: expr.And, Arguments: []expr.Expr{defined, condition}},
		Then:      f.fold(slices.Concat([]action.Stmt{s.Then}, rest), names),
		Else:      f.fold(slices.Concat([]action.Stmt{s.Else}, rest), names),
	}
}
