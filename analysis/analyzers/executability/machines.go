package executability

import (
	"fmt"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/analysis/engine/eval"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
	"umlls/solver/smt"
)

// Machine is a protocol state machine of a class. A formula keeps an object's state in an attribute that the model does not have.
type Machine struct {
	*model.Machine
	owner *model.Class
	// states lists those that an object can be in, in the order of the attribute's literals.
	states    []*model.State
	attribute *model.Property
}

func machinesOf(m *model.Model) (machines []*Machine) {
	for _, class := range m.Classes {
		for _, declared := range class.Machines {
			if start := declared.Start(); start == nil || start.Initial {
				continue
			}
			machine := &Machine{Machine: declared, owner: class}
			states := &model.Enum{Named: declared.Named}
			for _, s := range declared.States {
				if !s.Initial {
					machine.states = append(machine.states, s)
					states.Literals = append(states.Literals, &model.Literal{Named: s.Named, Enum: states})
				}
			}
			machine.attribute = &model.Property{Named: declared.Named, Owner: class, Type: states}
			machines = append(machines, machine)
		}
	}
	return machines
}

// FullName is "Class::machine".
func (m *Machine) FullName() string { return m.owner.Name + "::" + m.Name }

// transitionsFor lists the transitions that a call of an operation can take.
func (m *Machine) transitionsFor(op *model.Operation) []*model.Transition {
	if op.Owner == nil || !model.Overlap(op.Owner, m.owner) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(m.Transitions), func(t *model.Transition) bool {
		return t.Operation == nil || t.Operation.Name != op.Name || t.To.Initial
	})
}

// code lists the machine's guards, postconditions and invariants.
func (m *Machine) code() (all []*model.Code) {
	for _, s := range m.States {
		all = append(all, s.Invariant)
	}
	for _, t := range m.Transitions {
		all = append(all, t.Guard, t.Post)
	}
	return slices.DeleteFunc(all, func(code *model.Code) bool { return code == nil })
}

func (m *Machine) footprint() *constraint.Footprint {
	f := &constraint.Footprint{}
	f.AddClass(m.owner)
	for _, code := range m.code() {
		f.AddCode(code)
	}
	return f
}

// addMachine adds the invariants of a machine's states.
func (b *rulebook) addMachine(m *Machine) {
	for _, s := range m.states {
		if s.Invariant != nil {
			reads := appendCodeReads([]thing{m.owner, m.Machine}, s.Invariant)
			b.add(m.footprint, &rule{
				Constraint: Constraint{Machine: m, State: s},
				subjects:   []*model.Class{m.owner},
				reads:      reads,
				demands:    true,
			})
		}
	}
}

// triggers reports whether a call of an operation moves some state machine.
func (p *program) triggers(op *model.Operation) bool {
	return slices.ContainsFunc(p.machines, func(m *Machine) bool { return len(m.transitionsFor(op)) > 0 })
}

// noteTransitions notes that a step, or with nil the run itself, takes one of some transitions.
func (p *program) noteTransitions(s *step, m *Machine, transitions []*model.Transition) {
	if len(transitions) == 0 {
		return
	}
	p.footprint.Add(m.footprint())
	refusing := []Constraint{{Machine: m, OnTheWay: true}}
	for _, t := range transitions {
		if t.To.Invariant != nil {
			refusing = append(refusing, Constraint{Machine: m, State: t.To, OnTheWay: true})
		}
	}
	p.onTheWay.Add(refusing...)
	if s == nil {
		return
	}
	for _, c := range refusing {
		p.note(s, c)
	}
	p.note(s, m.Machine)
	s.refusable = true
	s.reads = append(s.reads, m.Machine)
	for _, code := range m.code() {
		s.reads = appendCodeReads(s.reads, code)
	}
}

// isIn says when an object is in a state of a machine.
func (r *run) isIn(s *encode.State, object encode.Value, m *Machine, wanted *model.State) smt.Bool {
	var ways []smt.Bool
	for _, option := range object.Options {
		if r.Scope.Atoms[option.Index].Is(m.owner) {
			// Every object that is there at first is in some state.
			r.Assume(r.Implies(r.Initial.Is(option.Index, nil), r.Initial.Get(option.Index, m.attribute).Null.Not()))
			ways = append(ways, r.And(option.When, s.Get(option.Index, m.attribute).Is(slices.Index(m.states, wanted))))
		}
	}
	return r.Or(ways...)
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
	*Machine
	before      *encode.State
	transitions []*model.Transition
	// open says when each transition could start, and barred when the receiver has the machine and none could.
	open   []smt.Bool
	barred smt.Bool
}

// depart finds the transitions that a call can start.
func (r *run) depart(op *model.Operation, guard smt.Bool, path string, inputs []encode.Value) (departures []departure) {
	for _, m := range r.program.machines {
		d := departure{Machine: m, before: r.state, transitions: m.transitionsFor(op)}
		if len(d.transitions) == 0 {
			continue
		}
		for _, t := range d.transitions {
			there := r.And(guard, r.isIn(r.state, inputs[0], m, t.From))
			d.open = append(d.open, r.And(there, r.decide(there, r.meets(t.Guard, nil, r.state, path, inputs...))))
		}
		for _, option := range inputs[0].Options {
			d.barred = r.Or(d.barred, r.And(guard, option.When, constant(r.Scope.Atoms[option.Index].Is(m.owner))))
		}
		d.barred = r.And(d.barred, r.Or(d.open...).Not())
		departures = append(departures, d)
	}
	return departures
}

// arrive takes the one transition whose postcondition and target fit. With none or several, the call is refused.
func (r *run) arrive(d departure, path string, inputs []encode.Value) {
	self := inputs[0]
	alive := smt.False
	for _, option := range self.Options {
		alive = r.Or(alive, r.And(option.When, r.state.Is(option.Index, nil)))
	}
	wanted, fitting := make([]smt.Bool, len(d.open)), make([]smt.Bool, len(d.open))
	for i, t := range d.transitions {
		open := r.And(alive, d.open[i])
		wanted[i] = r.And(open, r.decide(open, r.meets(t.Post, d.before, r.state, path+">", inputs...)))
		fitting[i] = r.And(wanted[i], r.decide(wanted[i], r.meets(t.To.Invariant, nil, r.state, path+">", self)))
	}
	for i, t := range d.transitions {
		r.refuse(Constraint{Machine: d.Machine, State: t.To, OnTheWay: true}, r.And(wanted[i], r.Or(fitting...).Not()))
	}
	r.refuse(Constraint{Machine: d.Machine, OnTheWay: true}, r.And(alive, r.Or(d.open...), r.Eq(r.Count(fitting...), r.Int(1)).Not()))
	for i, t := range d.transitions {
		r.enter(fitting[i], self, d.Machine, t.To, fmt.Sprint(path, "^", d.Name, i))
		r.moved = r.Or(r.moved, r.And(fitting[i], constant(t.From != t.To)))
	}
}

func (r *run) enter(when smt.Bool, object encode.Value, m *Machine, to *model.State, name string) {
	literal, _ := r.Values.Constant(value.Enum{Literal: m.attribute.Type.(*model.Enum).Literals[slices.Index(m.states, to)]})
	r.state = r.state.Set(name, when, object, m.attribute, literal)
}

// creation is the transition that a new object of a class takes in a machine, if it has that machine.
func (m *Machine) creation(class *model.Class) []*model.Transition {
	if !class.Is(m.owner) {
		return nil
	}
	return []*model.Transition{{To: m.Start()}}
}

// startMachines puts a new object into its first states, whose invariants it must meet.
func (r *run) startMachines(when smt.Bool, object encode.Value, class *model.Class, place string) {
	for _, m := range r.program.machines {
		for _, t := range m.creation(class) {
			holds := r.decide(when, r.meets(t.To.Invariant, nil, r.state, place+"^", object))
			r.refuse(Constraint{Machine: m, State: t.To, OnTheWay: true}, r.And(when, holds.Not()))
			r.enter(when, object, m, t.To, place+"^"+m.Name)
		}
	}
}

// stateInvariant says whether an atom, if it is in a rule's state, meets its invariant.
func (p *problem) stateInvariant(r *rule, s *encode.State, atom int) encode.Truth {
	object := encode.Atom(atom)
	there := p.And(s.Is(atom, r.Machine.owner), p.isIn(s, object, r.Machine, r.State))
	return p.When(there, p.meets(r.State.Invariant, nil, s, fmt.Sprintf("%s:%p/%d", s.Name, r.State, atom), object))
}

// stateFaults has the evaluator check the invariant of the state that each object is in.
func (a *analysis) stateFaults(s *state.State) (faults []source.Diagnostic) {
	e := eval.New(a.ctx, s)
	for _, m := range a.book.machines {
		for _, member := range s.Extent(m.owner).Members {
			object := member.(*value.Object)
			for _, current := range s.MachineStates(object) {
				if current.Machine != m.Machine || current.Invariant == nil {
					continue
				}
				subject := Constraint{Machine: m, State: current}.Name()
				d := source.Diagnostic{Code: source.InvariantViolated, Subject: subject, Object: object.Name}
				d.Message = object.Name + " is in the state " + current.Name + " and breaks its invariant"
				faults = appendFault(faults, e, d, current.Invariant, object)
			}
		}
	}
	return faults
}

// allows reports whether the receiver's machines let a call start.
func (a *analysis) allows(s *state.State, inputs []value.Value) bool {
	receiver, isObject := inputs[0].(*value.Object)
	if !isObject {
		return true
	}
	e := eval.New(a.ctx, s)
	return !slices.ContainsFunc(a.book.machines, func(m *Machine) bool {
		transitions := m.transitionsFor(a.program.op)
		return len(transitions) > 0 && receiver.Class.Is(m.owner) && !slices.ContainsFunc(transitions, func(t *model.Transition) bool {
			return slices.Contains(s.MachineStates(receiver), t.From) &&
				(t.Guard == nil || appendFault(nil, e, source.Diagnostic{}, t.Guard, inputs...) == nil)
		})
	})
}
