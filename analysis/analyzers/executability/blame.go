package executability

import (
	"slices"
	"strings"

	"umlls/analysis/diagram"
	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// blame picks the action that a counterexample is put down to: the last one that turned the rule from met
// to broken, unless a later one gave a value that is in the cause, and so had the last word.
func (a *analysis) blame(p *problem, run *replay, r *rule, atom int) violation {
	fault := run.breaks(r, atom)
	touching := a.program.touching(r)
	var performed, suspects []*write
	for _, w := range p.log {
		if run.found.Bool(w.when) {
			performed = append(performed, w)
			if slices.Contains(touching, a.program.stepOf[w.stmt]) {
				suspects = append(suspects, w)
			}
		}
	}
	v := violation{rule: r, Finding: Finding{Constraint: r.Constraint, Counterexample: a.counterexample(run, r, fault)}}
	culprit := p.culprit(run, r, atom, fault, suspects)
	if others := slices.Concat(p.log, performed, suspects); culprit == nil && len(others) > 0 {
		// A postcondition can be broken by what the run does not do.
		culprit = others[len(others)-1]
	}
	if culprit == nil {
		v.Action = a.program.op.Body.Stmt
		return v
	}
	v.Action = culprit.action
	v.effective = run.found.Bool(p.effective(culprit))
	return v
}

func (p *problem) culprit(run *replay, r *rule, atom int, fault *source.Diagnostic, suspects []*write) *write {
	type cell struct {
		object    *value.Object
		attribute *model.Property
	}
	overwritten := map[cell]bool{}
	// idle is the last word that only repeated the value which was there.
	var idle *write
	known := atom != noAtom || slices.Contains(p.subjectsOf(r), noAtom)
	for _, w := range slices.Backward(suspects) {
		stale := false
		if set, ok := w.stmt.(*action.Set); ok {
			at := cell{run.objectOf(w), set.Property}
			stale = overwritten[at]
			overwritten[at] = true
			if !stale && at.object != nil && slices.Contains(fault.Cause, at.object.Name+"."+set.Property.Name) {
				if run.found.Bool(p.effective(w)) {
					return w
				} else if idle == nil {
					idle = w
				}
			}
		}
		if known && !stale && !run.found.Bool(p.breaks(r, w.before, atom).May) {
			return w
		}
	}
	return idle
}

// objectOf is the first object that a write works on, or nil.
func (r *replay) objectOf(w *write) *value.Object {
	for _, option := range w.objects[0].Options {
		if r.found.Bool(option.When) {
			return r.objects[option.Index]
		}
	}
	return nil
}

// maxArguments is the most arguments that a counterexample shows without a need.
const maxArguments = 6

func (a *analysis) counterexample(run *replay, r *rule, fault *source.Diagnostic) *Counterexample {
	call := a.callInWords(run, a.program.sliceFor(r.reads, nil))
	return &Counterexample{
		Before:   describe(run.before),
		Call:     call,
		Outcomes: run.outcomes,
		Breaks:   fault.Message,
		Picture:  diagram.Run(call, run.before, run.after, *fault),
	}
}

// callInWords writes a run's call. Of many arguments, it shows those that a slice needs.
func (a *analysis) callInWords(run *replay, needed *slice) string {
	op := a.program.op
	var arguments []string
	for i, parameter := range op.Parameters {
		if len(op.Parameters) <= maxArguments || needed.needsInput(1+i) {
			arguments = append(arguments, parameter.Name+" = "+value.Format(run.inputs[1+i]))
		}
	}
	if len(arguments) < len(op.Parameters) {
		arguments = append(arguments, "…")
	}
	call := op.Name + "(" + strings.Join(arguments, ", ") + ")"
	switch {
	case op.Initialises && op.Name == op.Owner.Name:
		call = "new " + call
	case op.Initialises:
		call = "new " + op.Owner.Name + "." + call
	case a.program.fresh != nil:
		call = "(new " + op.Owner.Name + ")." + call
	case op.Owner != nil:
		call = value.Format(run.inputs[0]) + "." + call
	}
	return call
}
