package executability

import (
	"fmt"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/analysis/engine/eval"
	"umlls/analysis/engine/interpret"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/solver/smt"
)

// machinesOf lists the state machines that runs follow.
func machinesOf(m *model.Model) []*model.Machine {
	return slices.DeleteFunc(m.AllMachines(), func(machine *model.Machine) bool { return machine.Chart != "" || machine.Starts() == nil })
}

func machineFootprint(m *model.Machine) *constraint.Footprint {
	f := &constraint.Footprint{}
	f.AddClass(m.Owner)
	for _, code := range m.Code() {
		f.AddCode(code)
	}
	return f
}

// addMachine adds the invariants of a machine's states.
func (b *rulebook) addMachine(m *model.Machine) {
	footprint := machineFootprint(m)
	for _, s := range m.States {
		if s.Invariant != nil && !s.IsPseudo() {
			b.add(func() *constraint.Footprint { return footprint }, &rule{
				Constraint: Constraint{Machine: m, State: s},
				subjects:   []*model.Class{m.Owner},
				reads:      appendCodeReads([]thing{m.Owner, m}, s.Invariant),
				demands:    true,
			})
		}
	}
}

// triggers reports whether a call of an operation moves some state machine.
func (p *program) triggers(op *model.Operation) bool {
	return slices.ContainsFunc(p.machines, func(m *model.Machine) bool { return len(m.TransitionsFor(op)) > 0 })
}

// moves reports whether the run's own transition can change an `oclInState` in a rule.
func (p *program) moves(r *rule) bool {
	reads := r.reads
	if r.State != nil {
		reads = appendCodeReads(nil, r.State.Invariant)
	}
	return slices.ContainsFunc(p.machines, func(m *model.Machine) bool {
		return slices.Contains(reads, thing(m)) && len(m.TransitionsFor(p.op)) > 0
	})
}

// noteTransitions notes that a step, or with nil the run itself, takes one of some transitions.
func (p *program) noteTransitions(s *step, m *model.Machine, transitions []*model.Transition) {
	if len(transitions) == 0 {
		return
	}
	p.footprint.Add(machineFootprint(m))
	refusing := []Constraint{{Machine: m, OnTheWay: true}}
	for _, t := range transitions {
		for _, entered := range t.Enters() {
			if entered.Invariant != nil {
				refusing = append(refusing, Constraint{Machine: m, State: entered, OnTheWay: true})
			}
		}
	}
	p.onTheWay.Add(refusing...)
	if s == nil {
		return
	}
	for _, c := range refusing {
		p.note(s, c)
	}
	p.note(s, m)
	s.refusable = true
	s.reads = append(s.reads, m)
	for _, code := range m.Code() {
		s.reads = appendCodeReads(s.reads, code)
	}
}

// meets says whether a guard, a postcondition or an invariant, which may be nil, is true.
func (r *run) meets(code *model.Code, before, now *encode.State, path string, inputs ...encode.Value) encode.Truth {
	if code == nil {
		return encode.Certainly(smt.True)
	} else if code.Broken {
		return r.Values.Truth(r.OCL.Run(code, now, path))
	}
	return r.condition(&model.Condition{Code: code}, before, now, path, inputs)
}

// departure is a call that is under way, as one machine sees it.
type departure struct {
	*model.Machine
	before      *encode.State
	transitions []*model.Transition
	// open says when each transition could start, and barred when the receiver has the machine and none could.
	open   []smt.Bool
	barred smt.Bool
	// arrival is filled when the body has ended.
	*arrival
}

// arrival is how a body ends, before a machine has its say.
type arrival struct {
	ended *encode.State
	// arrives says that no call on the way was refused, alive that the receiver is still there, and fitting that a transition fits.
	arrives, alive smt.Bool
	fitting        []smt.Bool
}

// depart finds the transitions that a call can start.
func (r *run) depart(op *model.Operation, guard smt.Bool, path string, inputs []encode.Value) (departures []departure) {
	for _, m := range r.program.machines {
		d := departure{Machine: m, before: r.state, transitions: m.TransitionsFor(op), arrival: &arrival{}}
		if len(d.transitions) == 0 {
			continue
		}
		var enabled []smt.Bool
		for _, t := range d.transitions {
			there := r.And(guard, r.state.InState(inputs[0], t.From))
			enabled = append(enabled, r.And(there, r.decide(there, r.meets(t.Guard, nil, r.state, path, inputs...))))
		}
		for i, t := range d.transitions {
			within := func(inner *model.Transition) bool { return t.From.Encloses(inner.From) }
			d.open = append(d.open, r.And(enabled[i], r.Or(d.those(enabled, within)...).Not()))
		}
		for _, option := range inputs[0].Options {
			d.barred = r.Or(d.barred, r.And(guard, option.When, constant(r.Scope.Atoms[option.Index].Is(m.Owner))))
		}
		d.barred = r.And(d.barred, r.Or(enabled...).Not())
		departures = append(departures, d)
	}
	return departures
}

// those picks, from a formula for each transition, those of some.
func (d departure) those(each []smt.Bool, wanted func(*model.Transition) bool) (picked []smt.Bool) {
	for i, t := range d.transitions {
		if wanted(t) {
			picked = append(picked, each[i])
		}
	}
	return picked
}

// arrive takes, in each region, the one transition whose postcondition and target fit. With none or several, the call is refused.
func (r *run) arrive(d departure, path string, inputs []encode.Value) {
	self := inputs[0]
	*d.arrival = arrival{ended: r.state, arrives: r.refused.Not()}
	for _, option := range self.Options {
		d.alive = r.Or(d.alive, r.And(option.When, r.state.Is(option.Index, nil)))
	}
	// misses says, for each transition, when it is the invariant of one of the states entered that fails.
	misses := make([]map[*model.State]smt.Bool, len(d.transitions))
	for i, t := range d.transitions {
		fits := r.And(d.alive, d.open[i])
		fits = r.And(fits, r.decide(fits, r.meets(t.Post, d.before, r.state, path+">", inputs...)))
		misses[i] = map[*model.State]smt.Bool{}
		for _, s := range t.Enters() {
			holds := r.decide(fits, r.meets(s.Invariant, nil, r.state, path+">", self))
			misses[i][s] = r.And(fits, holds.Not())
			fits = r.And(fits, holds)
		}
		d.fitting = append(d.fitting, fits)
	}
	var faults []smt.Bool
	for i, t := range d.transitions {
		stuck := r.And(d.alive, d.open[i], r.Or(d.those(d.fitting, t.Rivals)...).Not())
		for _, s := range t.Enters() {
			r.refuse(Constraint{Machine: d.Machine, State: s, OnTheWay: true}, r.And(stuck, misses[i][s]))
		}
		faults = append(faults, stuck, r.And(d.fitting[i], r.Or(d.those(d.fitting, t.Conflicts)...)))
	}
	r.refuse(Constraint{Machine: d.Machine, OnTheWay: true}, r.Or(faults...))
	for i, t := range d.transitions {
		entered := t.Enters()
		r.state = r.state.Enter(fmt.Sprint(path, "^", d.Name, i), d.fitting[i], self, entered)
		r.moved = r.Or(r.moved, r.And(d.fitting[i], constant(t.From != t.To || len(entered) > 1)))
	}
}

// startMachines puts a new object into its first states.
func (r *run) startMachines(when smt.Bool, object encode.Value, class *model.Class, place string) {
	for _, m := range r.program.machines {
		if class.Is(m.Owner) {
			r.state = r.state.Enter(place+"^"+m.Name, when, object, m.Starts())
		}
	}
}

// stateInvariant says whether an atom, if it is in a rule's state, meets its invariant.
func (p *problem) stateInvariant(r *rule, s *encode.State, atom int) encode.Truth {
	object := encode.Atom(atom)
	there := p.And(s.Is(atom, r.Machine.Owner), s.InState(object, r.State))
	return p.When(there, p.meets(r.State.Invariant, nil, s, fmt.Sprintf("%s:%p/%d", s.Name, r.State, atom), object))
}

// allows reports whether the receiver's machines let a call start.
func (a *analysis) allows(s *state.State, inputs []value.Value) bool {
	receiver, isObject := inputs[0].(*value.Object)
	if !isObject {
		return true
	}
	e := eval.New(a.ctx, s)
	op := a.program.op
	barred := false
	failure := e.Try(func() {
		barred = slices.ContainsFunc(a.book.machines, func(m *model.Machine) bool {
			return receiver.Class.Is(m.Owner) && len(m.TransitionsFor(op)) > 0 && len(interpret.Open(e, m, op, inputs)) == 0
		})
	})
	return failure == nil && !barred
}
