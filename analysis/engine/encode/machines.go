package encode

import (
	"fmt"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/solver/smt"
)

// The state that an object is in, in each region, is kept in an attribute that the model does not have.
// Its value counts only while the object is in the state around the region.

// machines holds those attributes.
type machines struct {
	current map[*model.Region]*model.Property
	// isCurrent holds the same, as a set.
	isCurrent map[*model.Property]bool
}

func restingIn(r *model.Region) []*model.State {
	return slices.DeleteFunc(slices.Clone(r.States), (*model.State).IsPseudo)
}

func (m *machines) currentIn(r *model.Region) *model.Property {
	return remembered(&m.current, r, func() *model.Property {
		states := &model.Enum{Named: r.Machine.Named}
		for _, s := range restingIn(r) {
			states.Literals = append(states.Literals, &model.Literal{Named: s.Named, Enum: states})
		}
		attribute := &model.Property{Named: r.Machine.Named, Owner: r.Machine.Owner, Type: states}
		remembered(&m.isCurrent, attribute, func() bool { return true })
		return attribute
	})
}

// InState says when an object is in a state of one of its machines.
func (s *State) InState(object Value, wanted *model.State) smt.Bool {
	e := s.encoder
	var ways []smt.Bool
	for _, option := range object.Options {
		if !e.Scope.Atoms[option.Index].Is(wanted.Machine.Owner) {
			continue
		}
		there := option.When
		for _, level := range wanted.Lineage() {
			attribute := e.machines.currentIn(level.Region)
			// Every object that is there at first is in some state.
			e.Assume(e.Implies(e.Initial.Is(option.Index, nil), e.Initial.Get(option.Index, attribute).Null.Not()))
			there = e.And(there, s.Get(option.Index, attribute).Is(slices.Index(restingIn(level.Region), level)))
		}
		ways = append(ways, there)
	}
	return e.Or(ways...)
}

// Enter gives the state in which, under a condition, an object has entered some states of its machines.
func (s *State) Enter(name string, when smt.Bool, object Value, entered []*model.State) *State {
	e := s.encoder
	for i, to := range entered {
		attribute := e.machines.currentIn(to.Region)
		literal := attribute.Type.(*model.Enum).Literals[slices.Index(restingIn(to.Region), to)]
		v, _ := e.Values.Constant(value.Enum{Literal: literal})
		s = s.Set(fmt.Sprint(name, ".", i), when, object, attribute, v)
	}
	return s
}

func (tr *Translator) inState(x *expr.InState, f *Frame) Value {
	if !tr.scope.Machines {
		return tr.unsupported(x)
	}
	object := tr.Eval(x.Source, f)
	result := Boolean(f.State.InState(object, x.State))
	result.Invalid, result.Unknown = object.Invalid, object.Unknown
	return result
}

// MachineStates lists the states that an atom is in at first, the outer ones first. Where no formula asks, it is at the start.
func (d *Decoder) MachineStates(atom int) (states []*model.State) {
	var visit func(regions []*model.Region)
	visit = func(regions []*model.Region) {
		for _, r := range regions {
			resting := restingIn(r)
			index := max(0, slices.Index(resting, r.Start()))
			if v, asked := d.slots[Slot{atom, d.machines.currentIn(r)}]; asked && d.option(v) >= 0 {
				index = d.option(v)
			}
			states = append(states, resting[index])
			visit(resting[index].Regions)
		}
	}
	for _, m := range d.Scope.Atoms[atom].AllMachines() {
		if m.Starts() != nil {
			visit(m.Regions)
		}
	}
	return states
}
