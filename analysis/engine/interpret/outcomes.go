package interpret

import (
	"strconv"

	"umlls/analysis/engine/eval"
	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Outcomes changes a runner's state as one call of an operation without a body does, and gives the result.
// It reports false if it knows no outcome. The inputs are the receiver and the arguments.
type Outcomes func(r *Runner, op *model.Operation, inputs []value.Value) (value.Value, bool)

func (r *Runner) fulfil(c *call) value.Value {
	result, known := r.Outcomes(r, c.op, c.inputs)
	if !known {
		r.fail(c.at, "no state meets the postconditions of %s after %s", c.op.FullName(), c)
	}
	r.forgetDestroyed()
	return result
}

// Make is for Outcomes, and makes an object as `new` does, under the first name after its class's that is free.
func (r *Runner) Make(class *model.Class) *value.Object {
	isTaken := func(name string) bool {
		_, isVariable := r.variables[name]
		return isVariable || r.State.Named(name) != nil
	}
	name := ""
	for n := 1; name == "" || isTaken(name); n++ {
		name = source.Small(class.Name) + strconv.Itoa(n)
	}
	f := &eval.Frame{Slots: make([]value.Value, 1), State: r.State}
	r.create(&action.Create{Node: action.Node{At: class.At}, Class: class, Alias: name, Result: &model.Variable{Type: class}}, f)
	return f.Slots[0].(*value.Object)
}
