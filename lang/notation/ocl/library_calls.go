package ocl

import (
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// StandardCall applies an operation of the standard library to checked operands, for a notation with its own
// checker. The call is nil if the operands do not fit, and known says whether the receiver has such an operation.
func StandardCall(name string, receiver expr.Expr, arguments []expr.Expr, at source.Span) (call expr.Expr, known bool) {
	c := &Checker{Model: &model.Model{}, Dialect: model.OCL, Report: &source.Report{}}
	s, known := c.signature(receiver.Type(), name)
	if !known || s.spell != nil || s.op == expr.IsNew || len(arguments) != s.arity || anyBroken(arguments...) {
		return nil, known
	}
	types := make([]model.Type, len(arguments))
	for i, argument := range arguments {
		types[i] = argument.Type()
	}
	if of := s.rule(c, receiver.Type(), types); of != nil {
		call = apply(at, of, s.op, append([]expr.Expr{receiver}, arguments...)...)
	}
	return call, true
}
