package model

import (
	"slices"

	"umlls/lang/source"
)

// Machine is a state machine: the order in which an object's operations may be called.
type Machine struct {
	Named
	// Owner is nil only for a chart.
	Owner   *Class
	Regions []*Region
	// States holds those of all regions, each after the one around it.
	States      []*State
	Transitions []*Transition
	// Chart, if set, says why no run follows the machine, which is then one of Model.Charts.
	Chart string
	// Incomplete says that some transition could not be read, and Vague the same of an invariant or a postcondition.
	Incomplete, Vague bool
}

// FullName is "Class::machine".
func (m *Machine) FullName() string {
	if m.Owner == nil {
		return m.Name
	}
	return m.Owner.Name + "::" + m.Name
}

// AddRegion adds a region to a state or, if that is nil, to the machine itself.
func (m *Machine) AddRegion(parent *State) *Region {
	r := &Region{Machine: m, Parent: parent}
	if parent == nil {
		m.Regions = append(m.Regions, r)
	} else {
		parent.Regions = append(parent.Regions, r)
	}
	return r
}

// Starts lists the states of a new object, the outer ones first.
func (m *Machine) Starts() []*State { return appendEntered(nil, m.Regions, nil) }

// TransitionsFor lists the transitions that a call of an operation, in any of its versions, can take.
func (m *Machine) TransitionsFor(op *Operation) []*Transition {
	if op.Owner == nil || !Overlap(op.Owner, m.Owner) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(m.Transitions), func(t *Transition) bool {
		return t.Operation == nil || t.Operation.Name != op.Name
	})
}

// Code lists the machine's invariants, guards and postconditions.
func (m *Machine) Code() (all []*Code) {
	for _, s := range m.States {
		all = append(all, s.Invariant)
	}
	for _, t := range m.Transitions {
		all = append(all, t.Guard, t.Post)
	}
	return slices.DeleteFunc(all, func(code *Code) bool { return code == nil })
}

// Region is some states of which an object is in one, as long as it is in the state around them.
type Region struct {
	Machine *Machine
	// Parent is nil at the top.
	Parent *State
	States []*State
}

// Add puts a state into the region.
func (r *Region) Add(s *State) {
	s.Machine, s.Region = r.Machine, r
	r.States = append(r.States, s)
	r.Machine.States = append(r.Machine.States, s)
}

// Start is the state that the region's initial transition leads to, or nil.
func (r *Region) Start() *State {
	for _, t := range r.Machine.Transitions {
		if t.From.Initial && t.From.Region == r {
			return t.To
		}
	}
	return nil
}

// Holds reports whether a state is in the region, at any depth.
func (r *Region) Holds(s *State) bool { return r.around(s) != nil }

// around gives the region's own state that is or holds a state, or nil.
func (r *Region) around(s *State) *State {
	for s != nil && s.Region != r {
		s = s.Region.Parent
	}
	return s
}

// appendEntered appends the states by which some regions are entered: those on the way to a target, and else the starts.
func appendEntered(entered []*State, regions []*Region, target *State) []*State {
	for _, r := range regions {
		goal := target
		if !r.Holds(goal) {
			goal = r.Start()
		}
		if next := r.around(goal); next != nil {
			entered = appendEntered(append(entered, next), next.Regions, goal)
		}
	}
	return entered
}

// State is a state of a Machine, or a pseudostate.
type State struct {
	Named
	Machine *Machine
	// Region holds the state, and Regions are those within it.
	Region         *Region
	Regions        []*Region
	Initial, Final bool
	// Pseudo is UML's word for a pseudostate other than the initial one, such as "choice". Only a chart has any.
	Pseudo    string
	Invariant *Code
}

// The pseudostates by which a region can be entered without its initial transition.
const (
	EntryPoint     = "entryPoint"
	ShallowHistory = "shallowHistory"
	DeepHistory    = "deepHistory"
)

// Signature is the declaration in one line.
func (s *State) Signature() string { return "state " + s.Machine.Name + "::" + s.Name }

// FullName is "Class::machine::state".
func (s *State) FullName() string { return s.Machine.FullName() + "::" + s.Name }

// IsPseudo reports whether an object only passes through the state.
func (s *State) IsPseudo() bool { return s.Initial || s.Pseudo != "" }

// Lineage lists the state and those around it, from the inside.
func (s *State) Lineage() (all []*State) {
	for ; s != nil; s = s.Region.Parent {
		all = append(all, s)
	}
	return all
}

// Encloses reports whether another state lies within this one.
func (s *State) Encloses(other *State) bool { return s != other && s.Region.around(other) == s }

// Excludes reports whether no object can be in both states.
func (s *State) Excludes(other *State) bool {
	return slices.ContainsFunc(s.Lineage(), func(own *State) bool {
		rival := own.Region.around(other)
		return rival != nil && rival != own
	})
}

// Constraint is the state's invariant as one of its class, or nil.
func (s *State) Constraint() *Invariant {
	if s.Invariant == nil {
		return nil
	}
	return &Invariant{
		Named: Named{Name: s.Machine.Name + "::" + s.Name, At: s.At}, Class: s.Machine.Owner, Code: s.Invariant, State: s,
		Implied: "the invariant of the state " + s.FullName(),
	}
}

// AllInvariants lists the invariants of the classes, and then those of their states.
func (m *Model) AllInvariants() []*Invariant {
	return append(slices.Clip(m.Invariants), m.StateInvariants()...)
}

// StateInvariants lists the invariants of the states of the classes' machines.
func (m *Model) StateInvariants() (all []*Invariant) {
	for _, class := range m.Classes {
		for _, machine := range class.Machines {
			for _, s := range machine.States {
				if s.Invariant != nil {
					all = append(all, s.Constraint())
				}
			}
		}
	}
	return all
}

// AllMachines lists the classes' machines, and then the charts.
func (m *Model) AllMachines() (all []*Machine) {
	for _, class := range m.Classes {
		all = append(all, class.Machines...)
	}
	return append(all, m.Charts...)
}

// Transition allows a call in one state and leads to the next. Of two that a call can start, one from further inside wins.
type Transition struct {
	At        source.Span
	From, To  *State
	Operation *Operation // nil for creation, and in a chart for any other event
	// Guard and Post see self and the operation's parameters.
	Guard, Post *Code
	// Local says that it stays within its source. If that is its target too, it leaves no state at all.
	Local bool
	// Event, in a chart, names what sets it off if no operation does. Prose is a guard that is not read.
	Event, Prose string
	// Sent says that the event is a call or a signal, which each transition that names it is offered.
	Sent bool
}

// scope lists the regions whose states the transition leaves.
func (t *Transition) scope() []*Region {
	around := t.To.Lineage()
	for _, s := range around {
		if t.Local && s.Region.Parent == t.From || s.Region.Holds(t.From) {
			return []*Region{s.Region}
		}
	}
	return t.To.Machine.Regions
}

// Enters lists the states that the transition enters, the outer ones first.
func (t *Transition) Enters() []*State {
	if t.Local && t.From == t.To {
		return []*State{t.To}
	}
	return appendEntered(nil, t.scope(), t.To)
}

// Rivals reports whether a call can take only one of two transitions. In regions side by side it takes both.
func (t *Transition) Rivals(other *Transition) bool {
	leaves := func(t, other *Transition) bool {
		return slices.ContainsFunc(t.scope(), func(r *Region) bool { return r.Holds(other.From) || r.Holds(other.To) })
	}
	return leaves(t, other) || leaves(other, t)
}

// Conflicts reports whether two transitions are rivals that lead to different states.
func (t *Transition) Conflicts(other *Transition) bool { return t.To != other.To && t.Rivals(other) }

// Trigger is what sets the transition off, as a diagram writes it. It is empty if nothing has to.
func (t *Transition) Trigger() string {
	if t.Operation != nil {
		return t.Operation.Name + "()"
	}
	return t.Event
}
