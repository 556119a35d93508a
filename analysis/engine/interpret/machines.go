package interpret

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

func (r *Runner) holds(code *model.Code, inputs ...value.Value) bool {
	return code == nil || r.Evaluator.Run(code, inputs...) == value.True
}

func (r *Runner) refuseProtocol(object *value.Object, state *model.State, at source.Span, format string, args ...any) {
	d := source.Errorf(at, source.ProtocolViolated, format, args...)
	d.Subject = object.Class.Name + "::" + state.Machine.Name
	d.Object = object.Name
	r.refuse(d.See(state.At, "the state is declared here"))
}

func (r *Runner) startMachines(object *value.Object, at source.Span) {
	for _, machine := range object.Class.AllMachines() {
		start := machine.Start()
		if start == nil {
			continue
		}
		if !r.holds(start.Invariant, object) {
			r.refuseProtocol(object, start, at, "%s would start in the state %s of %s, but that requires %s",
				object.Name, start.Name, machine.Name, start.Invariant.Expr.Span().Excerpt(80))
		}
		r.State.EnterState(object, start)
	}
}

// chooseTransitions refuses a call that a state machine knows but does not allow now.
func (r *Runner) chooseTransitions(c *call) {
	object, ok := c.inputs[0].(*value.Object)
	if !ok {
		return
	}
	triggered := func(t *model.Transition) bool { return t.Operation != nil && t.Operation.Name == c.op.Name }
	for _, current := range r.State.MachineStates(object) {
		machine := current.Machine
		if !slices.ContainsFunc(machine.Transitions, triggered) {
			continue
		}
		var open []*model.Transition
		why := "no transition for `" + c.op.Name + "` leaves it"
		for _, t := range machine.Transitions {
			if t.From != current || !triggered(t) {
				continue
			}
			why = "the guard of each transition for `" + c.op.Name + "` is false"
			if r.holds(t.Guard, c.inputs...) {
				open = append(open, t)
			}
		}
		if open == nil {
			const format = "%s breaks the state machine %s: %s is in the state %s, and %s"
			r.refuseProtocol(object, current, c.at, format, c, machine.Name, object.Name, current.Name, why)
		}
		c.choices = append(c.choices, open)
	}
}

// takeTransitions takes, in each machine, the one transition whose postcondition and target state fit.
func (r *Runner) takeTransitions(c *call) {
	for _, open := range c.choices {
		object := c.inputs[0].(*value.Object)
		from := open[0].From
		if !r.State.Alive(object) {
			return
		}
		fitting := slices.DeleteFunc(slices.Clone(open), func(t *model.Transition) bool {
			return !r.holds(t.Post, c.inputs...) || !r.holds(t.To.Invariant, object)
		})
		switch {
		case len(fitting) == 0:
			const format = "%s breaks the state machine %s: it leads from %s to %s, " +
				"but afterwards the transition's postcondition or the invariant of %[4]s is false"
			r.refuseProtocol(object, open[0].To, c.at, format, c, from.Machine.Name, from.Name, open[0].To.Name)
		case len(fitting) > 1:
			r.refuseProtocol(object, from, c.at, "%s breaks the state machine %s: from %s it could lead to both %s and %s",
				c, from.Machine.Name, from.Name, fitting[0].To.Name, fitting[1].To.Name)
		}
		r.State.EnterState(object, fitting[0].To)
	}
}
