package action

import (
	"reflect"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
)

// Walk calls visit on a statement and on all statements in it, in the order of the text. It follows no call.
func Walk(s Stmt, visit func(Stmt)) {
	if s == nil {
		return
	}
	visit(s)
	switch s := s.(type) {
	case *Block:
		for _, inner := range s.Stmts {
			Walk(inner, visit)
		}
	case *If:
		Walk(s.Then, visit)
		Walk(s.Else, visit)
	case *While:
		Walk(s.Body, visit)
	case *For:
		Walk(s.Body, visit)
	}
}

// Assigned lists the variables that a statement itself gives a value.
func Assigned(s Stmt) []*model.Variable {
	var variable *model.Variable
	switch s := s.(type) {
	case *Opaque:
		return s.Assigns
	case *Assign:
		variable = s.Variable
	case *For:
		variable = s.Variable
	case *Call:
		variable = s.Result
	case *Create:
		variable = s.Result
	}
	if variable == nil {
		return nil
	}
	return []*model.Variable{variable}
}

// Operands calls visit on each expression that a statement itself evaluates.
func Operands(s Stmt, visit func(expr.Expr)) {
	each := func(list ...expr.Expr) {
		for _, operand := range list {
			if operand != nil {
				visit(operand)
			}
		}
	}
	ends := func(list []LinkEnd) {
		for _, end := range list {
			each(end.Object)
			each(end.Qualifiers...)
		}
	}
	switch s := s.(type) {
	case *If:
		each(s.Condition)
	case *While:
		each(s.Condition)
	case *For:
		each(s.Source)
	case *Assign:
		each(s.Value)
	case *Return:
		each(s.Value)
	case *Call:
		each(s.Receiver)
		each(s.Arguments...)
	case *Create:
		each(s.Name)
		ends(s.Ends)
	case *Destroy:
		each(s.Object)
	case *Set:
		each(s.Object, s.Value)
	case *Link:
		ends(s.Ends)
	case *ClearLinks:
		each(s.Object)
	case *Classify:
		each(s.Object)
	case *Opaque:
		each(s.Prints)
	}
}

// WalkCalls is like Walk for several statements, and also visits the body of each operation that they may call, once.
func WalkCalls(start []Stmt, visit func(Stmt)) {
	work := slices.Clone(start)
	seen := map[*model.Operation]bool{}
	for i := 0; i < len(work); i++ {
		Walk(work[i], func(s Stmt) {
			visit(s)
			call, isCall := s.(*Call)
			if !isCall {
				return
			}
			for _, callee := range call.Versions() {
				if !seen[callee] && callee.Body != nil {
					seen[callee] = true
					work = append(work, callee.Body.Stmt)
				}
			}
		})
	}
}

// Versions lists the operations that a call may run.
func (c *Call) Versions() []*model.Operation {
	versions := []*model.Operation{c.Operation}
	if c.Exact || c.Operation.Owner == nil {
		return versions
	}
	for _, class := range c.Operation.Owner.Family()[1:] {
		if version := c.Operation.VersionIn(class); !slices.Contains(versions, version) {
			versions = append(versions, version)
		}
	}
	return versions
}

// Any reports whether a test holds for a statement or for one in it.
func Any(s Stmt, test func(Stmt) bool) bool {
	found := false
	Walk(s, func(inner Stmt) { found = found || test(inner) })
	return found
}

// Copy gives a new statement like one, with the same operands and the same statements in it.
func Copy(s Stmt) Stmt {
	made := reflect.New(reflect.TypeOf(s).Elem())
	made.Elem().Set(reflect.ValueOf(s).Elem())
	return made.Interface().(Stmt)
}

// MayCall reports whether a statement may call some operation, directly or not.
func MayCall(s Stmt, wanted func(*model.Operation) bool) (found bool) {
	WalkCalls([]Stmt{s}, func(inner Stmt) {
		call, calls := inner.(*Call)
		found = found || calls && slices.ContainsFunc(call.Versions(), wanted)
	})
	return found
}
