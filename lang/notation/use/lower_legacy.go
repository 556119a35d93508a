package use

import (
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/notation/ocl"
)

func (l *lowering) legacy(written *legacy) {
	switch {
	case written.Create != nil:
		for _, w := range written.Create.Names {
			name := &ocl.Literal{Extent: ocl.Extent{At: ocl.NameOf(w.Token).At}, Value: value.String(w.Token.Value)}
			// For a link object, USE also binds a variable, which outlives the object.
			binds := written.Create.Ends != nil
			object := l.create(&creation{Class: written.Create.Class, Name: name, Ends: written.Create.Ends}, binds)
			if binds {
				l.assign(ocl.NameOf(w.Token), object, nil)
			}
		}
	case written.Set != nil:
		l.assignment(written.Set)
	case written.Assign != nil:
		for _, w := range written.Assign.Variables {
			l.assign(ocl.NameOf(w.Token), l.create(&creation{Class: written.Assign.Class}, true), nil)
		}
	case written.Let != nil:
		var declared model.Type
		if written.Let.Type != nil {
			declared = l.Type(written.Let.Type)
		}
		l.assign(ocl.NameOf(written.Let.Name), l.Check(written.Let.Value), declared)
	case written.Enter != nil:
		call := &ocl.Access{
			Extent: ocl.Extent{At: written.Enter.Receiver.Range().To(ocl.NameOf(written.Enter.Operation).At)},
			Source: written.Enter.Receiver, Name: ocl.NameOf(written.Enter.Operation), Called: true, Arguments: written.Enter.Arguments,
		}
		if checked := l.Statement(call); checked.Type() != model.Broken {
			l.enter(checked)
		}
	default:
		exit := &action.Exit{Node: l.node()}
		if written.Result != nil {
			exit.Result = l.Check(written.Result)
		}
		l.emit(exit)
	}
}

func (l *lowering) enter(checked expr.Expr) {
	if call, ok := checked.(*expr.Call); ok {
		l.emit(&action.Enter{Call: *l.call(call, nil)})
		return
	}
	l.fail(checked.Span(), "`openter` needs one object and an operation of its class")
}
