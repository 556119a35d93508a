package interpret

import (
	"slices"

	"umlls/analysis/engine/cause"
	"umlls/analysis/engine/eval"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// TransitionFits marks each transition among which a refused call could not choose.
const TransitionFits = "this transition fits"

func holds(e *eval.Evaluator, code *model.Code, inputs ...value.Value) bool {
	return code == nil || e.Run(code, inputs...) == value.True
}

// Open lists the transitions of a machine that a call can start. The inputs are the receiver, an object, and the arguments.
func Open(e *eval.Evaluator, m *model.Machine, op *model.Operation, inputs []value.Value) []*model.Transition {
	current := e.State.MachineStates(inputs[0].(*value.Object))
	enabled := slices.DeleteFunc(m.TransitionsFor(op), func(t *model.Transition) bool {
		return !slices.Contains(current, t.From) || !holds(e, t.Guard, inputs...)
	})
	return slices.DeleteFunc(slices.Clone(enabled), func(t *model.Transition) bool {
		return slices.ContainsFunc(enabled, func(inner *model.Transition) bool { return t.From.Encloses(inner.From) })
	})
}

func protocolFault(c *call, state *model.State, format string, args ...any) source.Diagnostic {
	object := c.inputs[0].(*value.Object)
	d := source.Errorf(c.at, source.ProtocolViolated, format, args...)
	d.Message = c.String() + " breaks the state machine " + state.Machine.Name + ": " + d.Message
	d.Subject = object.Class.Name + "::" + state.Machine.Name
	d.Object = object.Name
	return d.See(state.At, "the state is declared here")
}

// startMachines leaves the invariants of the first states to the check of the state, so that a constructor can meet them.
func (r *Runner) startMachines(object *value.Object) {
	for _, machine := range object.Class.AllMachines() {
		r.State.EnterState(object, machine.Starts()...)
	}
}

// chooseTransitions refuses a call that a state machine knows but does not allow now.
func (r *Runner) chooseTransitions(c *call) {
	object, ok := c.inputs[0].(*value.Object)
	if !ok {
		return
	}
	for _, machine := range object.Class.AllMachines() {
		known := machine.TransitionsFor(c.op)
		current := slices.DeleteFunc(slices.Clone(r.State.MachineStates(object)), func(s *model.State) bool { return s.Machine != machine })
		if len(known) == 0 || len(current) == 0 {
			continue
		}
		open := Open(r.Evaluator, machine, c.op, c.inputs)
		if len(open) == 0 {
			r.refuse(barred(c, known, current))
		}
		c.choices = append(c.choices, open)
	}
}

func barred(c *call, known []*model.Transition, current []*model.State) source.Diagnostic {
	var innermost []string
	for _, s := range current {
		if len(s.Regions) == 0 {
			innermost = append(innermost, s.Name)
		}
	}
	why := "no transition for `" + c.op.Name + "` leaves " + map[bool]string{false: "it", true: "them"}[len(innermost) > 1]
	if slices.ContainsFunc(known, func(t *model.Transition) bool { return slices.Contains(current, t.From) }) {
		why = "the guard of each transition for `" + c.op.Name + "` is false"
	}
	where := "the state " + innermost[0]
	if len(innermost) > 1 {
		where = "the states " + source.List(innermost, "and", 6)
	}
	return protocolFault(c, current[len(current)-1], "%s is in %s, and %s", value.Brief(c.inputs[0]), where, why)
}

// takeTransitions takes, in each region, the one transition whose postcondition and target state fit.
func (r *Runner) takeTransitions(c *call) {
	for _, open := range c.choices {
		object := c.inputs[0].(*value.Object)
		if !r.State.Alive(object) {
			return
		}
		fitting := slices.DeleteFunc(slices.Clone(open), func(t *model.Transition) bool {
			unmet, _ := r.unmet(c, t)
			return unmet != nil
		})
		for _, t := range open {
			if !slices.ContainsFunc(fitting, t.Rivals) {
				r.refuse(r.misfit(c, t))
			}
		}
		for _, t := range fitting {
			if i := slices.IndexFunc(fitting, t.Conflicts); i >= 0 {
				d := protocolFault(c, t.From, "from %s it could lead to both %s and %s", t.From.Name, t.To.Name, fitting[i].To.Name)
				for _, one := range fitting {
					d = d.See(one.At, TransitionFits)
				}
				r.refuse(d)
			}
		}
		for _, t := range fitting {
			r.State.EnterState(object, t.Enters()...)
		}
	}
}

// unmet gives the first thing that is false of what a transition promises, or nil, and the state whose invariant that is.
func (r *Runner) unmet(c *call, t *model.Transition) (*model.Code, *model.State) {
	if !holds(r.Evaluator, t.Post, c.inputs...) {
		return t.Post, nil
	}
	for _, s := range t.Enters() {
		if !holds(r.Evaluator, s.Invariant, c.inputs[0]) {
			return s.Invariant, s
		}
	}
	return nil, nil
}

func (r *Runner) misfit(c *call, t *model.Transition) source.Diagnostic {
	code, state := r.unmet(c, t)
	what := "the transition's postcondition"
	if state == nil {
		state = t.To
	} else {
		what = "the invariant of " + state.Name
	}
	d := protocolFault(c, state, "it leads from %s to %s, but afterwards %s is false", t.From.Name, t.To.Name, what)
	if why, failure := cause.Find(r.Evaluator, code, c.inputs[:len(code.Inputs)]...); failure == nil {
		d.Message += ": " + why.Sentence()
	}
	return d
}
