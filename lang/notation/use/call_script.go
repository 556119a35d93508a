package use

import (
	"fmt"
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
)

// Call is a call that has been made, or the making of an object.
type Call struct {
	// Operation is nil if it only makes the object that is its Result.
	Operation *model.Operation
	// Inputs holds the receiver and the arguments.
	Inputs []value.Value
	Result value.Value
	// Before and After are set if what it changes is to be spelt out.
	Before, After *state.State
}

// WriteCall writes the commands that make a call.
func WriteCall(m *model.Model, call Call) string {
	w := newStateWriter(m, call.After)
	op := call.Operation
	if op == nil {
		w.create(call.Result.(*value.Object))
		return w.String()
	}
	receiver, arguments := w.literal(call.Inputs[0]), w.literals(nil, call.Inputs[1:])
	if call.Before == nil {
		return fmt.Sprintf("!%s.%s(%s)\n", receiver, escaped(op.Name), arguments)
	}
	fmt.Fprintf(w, "!openter %s %s(%s)\n", receiver, escaped(op.Name), arguments)
	w.hidden = map[string]bool{"self": true}
	for i, parameter := range op.Parameters {
		named := call.Before.Named(parameter.Name)
		w.hidden[parameter.Name] = named != nil && call.Inputs[1+i] != value.Value(named)
	}
	w.changesSince(call.Before)
	if op.Result == nil || op.Result == model.Void {
		return w.String() + "!opexit\n"
	}
	return w.String() + "!opexit " + w.literal(call.Result) + "\n"
}

// changesSince writes what turns an earlier state into the writer's.
func (w *stateWriter) changesSince(before *state.State) {
	after := w.state
	for _, object := range before.Objects() {
		if !after.Alive(object) && before.LinkOf(object) == nil {
			fmt.Fprintf(w, "!destroy %s\n", w.literal(object))
		}
	}
	for _, link := range before.AllLinks() {
		w.written[link] = true
		isGone := func(end *value.Object) bool { return !after.Alive(end) }
		if !slices.ContainsFunc(link.Objects, isGone) && !slices.Contains(after.FindAll(link), link) {
			fmt.Fprintf(w, "!delete (%s) from %s\n", w.ends(link), escaped(link.Association.Name))
		}
	}
	for _, object := range after.Objects() {
		if !before.Alive(object) && after.LinkOf(object) == nil {
			w.create(object)
		}
	}
	for _, link := range after.AllLinks() {
		w.linkAfterItsEnds(link)
	}
	for _, object := range after.Objects() {
		for _, attribute := range object.Class.AllAttributes() {
			now := after.Cell(object, attribute).Value
			if !value.Equal(now, before.Cell(object, attribute).Value) || !before.Alive(object) && attribute.Init != nil {
				w.set(object, attribute, now)
			}
		}
	}
}
