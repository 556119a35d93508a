package use

import (
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/notation/ocl"
	"umlls/lang/source"
)

// consoleResults holds SOIL's operations for input and output, with the type that each reads.
var consoleResults = map[string]model.Type{"Write": nil, "WriteLine": nil, "ReadLine": model.String, "ReadInteger": model.Integer}

// consoleCall gives the call that an expression is, if it is for input or output. An operation of self hides those.
func (l *lowering) consoleCall(written ocl.Expr) *ocl.Access {
	call, _ := written.(*ocl.Access)
	if call == nil || call.Source != nil || !call.Called || call.Qualifier.Text != "" || call.Variables != nil {
		return nil
	}
	if _, known := consoleResults[call.Name.Text]; !known {
		return nil
	}
	if self := l.Variable("self"); self != nil {
		if class, ok := self.Type.(*model.Class); ok && class.OperationsNamed(call.Name.Text) != nil {
			return nil
		}
	}
	return call
}

// console lowers a call for input or output, and gives what it reads.
func (l *lowering) console(call *ocl.Access, resultUsed bool) expr.Expr {
	name, at := call.Name.Text, l.Piece.Span(call.At)
	result, arity := consoleResults[name], 0
	if result == nil {
		arity = 1
	}
	switch {
	case len(call.Arguments) != arity:
		l.fail(at, "`%s` takes %s, but is given %d", name, source.Count(arity, "argument"), len(call.Arguments))
	case result != nil:
		read := l.Declare("", at, result)
		l.emit(&action.Opaque{Node: l.node(), Reason: "it reads input", Reads: true, Assigns: []*model.Variable{read}})
		return &expr.Var{Node: expr.Node{At: at, Of: result}, Variable: read}
	case resultUsed:
		l.fail(at, "`%s` has no result to use here", name)
	default:
		l.emit(&action.Opaque{Node: l.node(), Reason: "it writes output", Prints: l.Check(call.Arguments[0]), EndsLine: name == "WriteLine"})
	}
	return &expr.Bad{Node: expr.Node{At: at, Of: model.Broken}}
}
