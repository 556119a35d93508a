package executability

import (
	"slices"

	"umlls/analysis/engine/encode"
	"umlls/analysis/engine/eval"
	"umlls/analysis/engine/interpret"
	"umlls/analysis/engine/validate"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// outcomes gives the interpreter, call by call, the outcomes that the solver chose. The interpreter holds each to its
// postconditions, and this to its frame.
func (a *analysis) outcomes(log []*write, run *replay) interpret.Outcomes {
	pending := slices.DeleteFunc(slices.Clone(log), func(w *write) bool { return w.chosen == nil || !run.found.Bool(w.when) })
	return func(runner *interpret.Runner, op *model.Operation, inputs []value.Value) (value.Value, bool) {
		if len(pending) == 0 || pending[0].chosen.Operation.At != op.At {
			return nil, false
		}
		o := pending[0].chosen
		pending = pending[1:]
		run.findMade(runner.State, o.before)
		call := &situation{runner.State.Clone(), inputs}
		made := &making{replay: run, chosen: o, runner: runner}
		result := made.apply()
		if !made.withinFrame(eval.New(a.ctx, runner.State), call, result) {
			return nil, false
		}
		if o.Contract == a.program.contract {
			return result, true
		}
		known := describe(call.state)
		changed := slices.DeleteFunc(describe(runner.State), func(line string) bool { return slices.Contains(known, line) })
		run.outcomes = append(run.outcomes, append([]string{value.Format(inputs[0]) + "." + op.Name}, changed...))
		return result, a.calleeFor(o.Operation).allows(call, runner.State)
	}
}

// making is one outcome on its way into the interpreter's state.
type making struct {
	*replay
	*chosen
	runner *interpret.Runner
	// touched holds each object that has been made or changed, with the code that must name it.
	touched []touch
}

type touch struct {
	object *value.Object
	named  *model.Code
}

func (m *making) apply() (result value.Value) {
	s := m.runner.State
	at := m.Operation.At
	for atom, object := range m.objects {
		if m.found.Bool(m.chosen.before.Is(atom, nil)) && !m.found.Bool(m.destroyed.Is(atom, nil)) {
			s.Destroy(object, at)
		}
	}
	for _, made := range m.made {
		if m.found.Bool(made.when) {
			m.objects[made.atom] = m.runner.Make(m.decoder.Scope.Atoms[made.atom])
			m.touched = append(m.touched, touch{m.objects[made.atom], made.Objects})
		}
	}
	for _, v := range m.values {
		if object := m.objects[v.atom]; object != nil && m.found.Bool(v.when) {
			s.Set(object, v.Property, m.real(m.decoder.Value(v.value, v.Property.Type)), at)
			m.touched = append(m.touched, touch{object, v.Objects})
		}
	}
	for _, links := range m.links {
		m.relink(links)
	}
	if m.Operation.Result == nil {
		return nil
	}
	return m.real(m.decoder.Value(m.result, m.Operation.Result))
}

func (m *making) relink(links chosenLinks) {
	s := m.runner.State
	a := links.Property.Association
	for t := range m.decoder.Tuples(a, nil, 0) {
		link := &state.Link{Association: a, Objects: m.endsOf(t)}
		is := m.found.Bool(links.after.Stored(t))
		if is == m.found.Bool(links.before.Stored(t)) || slices.Contains(link.Objects, nil) {
			continue
		}
		if stored := s.Find(link); is && stored == nil {
			s.Insert(link)
		} else if !is && stored != nil {
			s.Remove(stored, m.Operation.At)
		}
		m.touched = append(m.touched, touch{link.Objects[links.Property.Opposite().Index], links.Objects})
	}
}

func (m *making) endsOf(t encode.Tuple) []*value.Object {
	return []*value.Object{m.objects[int(t.Atoms[0])], m.objects[int(t.Atoms[1])]}
}

// withinFrame reports whether the evaluator, too, finds each object that was touched among those that are named.
func (m *making) withinFrame(e *eval.Evaluator, call *situation, result value.Value) bool {
	e.Before = func() *state.State { return call.state }
	inputs := append(slices.Clip(call.inputs), result)
	within := true
	failure := e.Try(func() {
		within = !slices.ContainsFunc(m.touched, func(t touch) bool {
			if t.named == nil {
				return false
			}
			named := e.Run(t.named, inputs...)
			if several, ok := named.(*value.Collection); ok {
				return !slices.Contains(several.Members, value.Value(t.object))
			}
			return named != value.Value(t.object)
		})
	})
	return within && failure == nil
}

// allows reports whether a caller must reckon with an outcome. One that breaks a constraint counts only if every other does too.
func (c *callee) allows(call *situation, after *state.State) bool {
	if c.analysis == nil {
		return true
	}
	faultsIn := func(s *state.State) []source.Diagnostic {
		result, _ := validate.Check(c.ctx, validate.Job{Model: c.book.modelFor(s), State: s})
		return result.Diagnostics
	}
	known := faultsIn(call.state)
	isNew := func(d source.Diagnostic) bool {
		isSame := func(old source.Diagnostic) bool { return old.Subject == d.Subject && old.Object == d.Object }
		// The receiver's machines have not moved yet.
		isOfState := func(r *rule) bool {
			return r.State != nil && r.Name() == d.Subject && d.Object == value.Format(call.inputs[0])
		}
		isEarly := c.program.triggers(c.program.op) && slices.ContainsFunc(c.book.rules, isOfState)
		return !slices.ContainsFunc(known, isSame) && !isEarly
	}
	return !slices.ContainsFunc(faultsIn(after), isNew) || c.provesNoOutcome(call, c.affected).proved
}
