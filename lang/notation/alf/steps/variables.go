package steps

import (
	"maps"
	"slices"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// noteAssignments lists the statements of the behaviour that give each variable a value.
func (b *Behaviour) noteAssignments() {
	b.assignments = map[*model.Variable][]action.Stmt{}
	action.Walk(b.Body.Stmt, func(s action.Stmt) {
		for _, v := range action.Assigned(s) {
			b.assignments[v] = append(b.assignments[v], s)
		}
	})
}

// variablesIn lists the behaviour's own variables that an expression reads.
func (b *Behaviour) variablesIn(x expr.Expr) (list []*model.Variable) {
	expr.Walk(x, func(x expr.Expr) {
		if read, ok := x.(*expr.Var); ok && len(b.assignments[read.Variable]) > 0 {
			list = append(list, read.Variable)
		}
	})
	return list
}

// inherited gives a value to each variable that a step may read before it assigns it.
// guard is what held when it began to wait, or nil.
func (b *Behaviour) inherited(s *step, guard expr.Expr) (start []action.Stmt) {
	if s.accept == nil {
		return nil
	}
	given := map[*model.Variable]bool{}
	b.unassigned(s.body, map[*model.Variable]bool{}, func(read *expr.Var) {
		if !given[read.Variable] {
			given[read.Variable] = true
			here := action.Node{At: s.accept.Span()}
			start = append(start, &action.Assign{Node: here, Variable: read.Variable, Value: b.valueOf(read, guard)})
		}
	})
	return start
}

// valueOf knows a constant, and a flag that a loop tests just before it waits.
func (b *Behaviour) valueOf(read *expr.Var, guard expr.Expr) expr.Expr {
	if all := b.assignments[read.Variable]; len(all) == 1 && slices.Contains(b.Body.Stmt.(*action.Block).Stmts, all[0]) {
		if assign, ok := all[0].(*action.Assign); ok {
			if constant, ok := assign.Value.(*expr.Literal); ok {
				return constant
			}
		}
	}
	holds := value.True
	if not, ok := guard.(*expr.Apply); ok && not.Op == expr.Not {
		guard, holds = not.Arguments[0], value.False
	}
	if flag, ok := guard.(*expr.Var); ok && flag.Variable == read.Variable {
		return &expr.Literal{Node: read.Node, Value: holds}
	}
	return opaque(read.At, read.Variable.Type, "it has its value from an earlier step")
}

// unassigned visits the reads of variables that are not sure to be assigned, and adds to those that are.
func (b *Behaviour) unassigned(s action.Stmt, assigned map[*model.Variable]bool, visit func(*expr.Var)) {
	action.Operands(s, func(operand expr.Expr) {
		expr.Walk(operand, func(x expr.Expr) {
			if read, ok := x.(*expr.Var); ok && !assigned[read.Variable] && b.assignments[read.Variable] != nil {
				visit(read)
			}
		})
	})
	for _, v := range action.Assigned(s) {
		assigned[v] = true
	}
	switch s := s.(type) {
	case *action.Block:
		for _, inner := range s.Stmts {
			b.unassigned(inner, assigned, visit)
		}
	case *action.If:
		then, otherwise := maps.Clone(assigned), maps.Clone(assigned)
		b.unassigned(s.Then, then, visit)
		b.unassigned(s.Else, otherwise, visit)
		for v := range then {
			assigned[v] = then[v] && otherwise[v]
		}
	case *action.While:
		b.unassigned(s.Body, maps.Clone(assigned), visit)
	case *action.For:
		b.unassigned(s.Body, maps.Clone(assigned), visit)
	}
}
