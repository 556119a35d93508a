package atl

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/mapping"
	"umlls/lang/core/repair"
	"umlls/lang/source"
)

// A filter runs on every object of its class, and stops the transformation where it computes with an undefined value.
// So a condition that is added to one may have to test some of its operands first.

// guarded makes a condition false, without evaluating it, unless some operands are defined. They are tested in order.
func (w *Writer) guarded(condition string, operands []string) string {
	for _, operand := range slices.Backward(operands) {
		if w.module.ShortCircuits {
			condition = isDefined(operand) + " and " + condition
		} else {
			condition = "if " + operand + ".oclIsUndefined() then false else " + condition + " endif"
		}
	}
	return condition
}

func isDefined(operand string) string { return "not " + operand + ".oclIsUndefined()" }

// optionalOperands writes out what must be defined for some code to be evaluated, and may not be. Inner operands come first.
func optionalOperands(code expr.Expr) (operands []string) {
	for _, operand := range strictOperands(code) {
		if at := repair.Uncast(operand).Span(); at.Known() && mayBeUndefined(operand, nil) {
			operands = append(operands, rewritten(at, nil))
		}
	}
	return operands
}

// strictOperands lists the parts of some code that are always evaluated and must have a value. Inner ones come first.
func strictOperands(code expr.Expr) (operands []expr.Expr) {
	need := func(operand expr.Expr) {
		operands = append(operands, strictOperands(operand)...)
		operands = append(operands, operand)
	}
	switch x := code.(type) {
	case *expr.Attribute:
		need(x.Source)
	case *expr.Navigate:
		need(x.Source)
	case *expr.Loop:
		need(x.Source)
	case *expr.If:
		need(x.Condition)
	case *expr.Let:
		return strictOperands(x.Init)
	case *mapping.HelperCall:
		if x.Source != nil {
			need(x.Source)
		}
	case *expr.Apply:
		for i, argument := range x.Arguments {
			if x.Op <= expr.Implies || x.Op.OnNumbers() || i == 0 && x.Op.OnStrings() {
				need(argument)
			} else {
				operands = append(operands, strictOperands(argument)...)
			}
		}
	default:
		expr.Children(code, func(child expr.Expr) { operands = append(operands, strictOperands(child)...) })
	}
	return operands
}

// mayBeUndefined goes by multiplicities alone. entered lists the helpers that are being followed.
func mayBeUndefined(e expr.Expr, entered []*mapping.Helper) bool {
	switch x := repair.Uncast(e).(type) {
	case *expr.Attribute:
		return !x.Property.ManyValued() && (x.Property.Multiplicity == nil || x.Property.Multiplicity.Allows(0))
	case *expr.Navigate:
		end := x.Role.Association.Ends[x.Role.To]
		return !end.ManyValued() && end.Multiplicity.Allows(0)
	case *expr.If:
		return mayBeUndefined(x.Then, entered) || mayBeUndefined(x.Else, entered)
	case *expr.Let:
		return mayBeUndefined(x.Body, entered)
	case *expr.Loop:
		return x.Kind == expr.Any
	case *expr.Apply:
		return x.Op == expr.First || x.Op == expr.Last
	case *mapping.HelperCall:
		return !slices.Contains(entered, x.Helper) && mayBeUndefined(x.Helper.Body, append(entered, x.Helper))
	}
	return false
}

// codeAround is the value of the binding or local of a rule that holds a place, or nil.
func codeAround(r *mapping.Rule, at source.Span) expr.Expr {
	var values []expr.Expr
	for _, local := range r.Locals {
		values = append(values, local.Value)
	}
	for _, e := range r.Elements {
		for _, b := range e.Bindings {
			values = append(values, b.Value)
		}
	}
	for _, value := range values {
		if span := repair.Uncast(value).Span(); span.File == at.File && span.Touches(at.Start) {
			return value
		}
	}
	return nil
}
