package consistency

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// A search does not keep the states of machines. It takes what those ask of an object as invariants of its class.

func withInvariants(m *model.Model, more []*model.Invariant) *model.Model {
	if more == nil {
		return m
	}
	stricter := *m
	stricter.Invariants = slices.Concat(m.Invariants, more)
	return &stricter
}

// asCreated holds each object to the invariants of its first states, which is where a script without calls leaves it.
func asCreated(m *model.Model) *model.Model {
	var first []*model.Invariant
	for _, invariant := range m.StateInvariants() {
		if s := invariant.State; slices.Contains(s.Machine.Starts(), s) {
			invariant.State = nil
			first = append(first, invariant)
		}
	}
	return withInvariants(m, first)
}

// inSomeState holds each object to the invariant of some state, in each region that it is in.
func inSomeState(m *model.Model) *model.Model {
	var choices []*model.Invariant
	for _, class := range m.Classes {
		for _, machine := range class.Machines {
			if code := someStateOf(machine); code != nil {
				title := "the invariants of the states of " + machine.FullName()
				choices = append(choices, &model.Invariant{Named: machine.Named, Class: class, Code: code, Implied: title})
			}
		}
	}
	return withInvariants(m, choices)
}

// someStateOf gives nil if the machine has room for any object.
func someStateOf(machine *model.Machine) *model.Code {
	self := &model.Variable{Named: model.Named{Name: "self", At: machine.At}, Type: machine.Owner}
	whole := &model.Code{Inputs: []*model.Variable{self}}
	join := func(op expr.Op, word string, parts []expr.Expr) expr.Expr {
		if len(parts) == 0 {
			return nil
		}
		joined := parts[0]
		for _, part := range parts[1:] {
			text := "(" + joined.Span().Text() + ") " + word + " (" + part.Span().Text() + ")"
			at := source.Embed(machine.At, text, make([]int, len(text)+1), nil).Span(0, len(text))
			joined = &expr.Apply{Node: expr.Node{At: at, Of: model.Boolean}, Op: op, Arguments: []expr.Expr{joined, part}}
		}
		return joined
	}
	var ofRegions func(regions []*model.Region, own *model.Code) expr.Expr
	ofRegions = func(regions []*model.Region, own *model.Code) expr.Expr {
		var all []expr.Expr
		if own != nil && !own.Broken {
			whole.Dialect, whole.Slots = own.Dialect, max(whole.Slots, own.Slots)
			// Each invariant has a variable of its own for the object.
			at := own.Expr.Span()
			object := &expr.Var{Node: expr.Node{At: at, Of: self.Type}, Variable: self}
			all = append(all, &expr.Let{Node: expr.Node{At: at, Of: model.Boolean}, Variable: own.Inputs[0], Init: object, Body: own.Expr})
		}
		for _, r := range regions {
			var ways []expr.Expr
			for _, s := range r.States {
				if !s.IsPseudo() {
					ways = append(ways, ofRegions(s.Regions, s.Invariant))
				}
			}
			if ways != nil && !slices.Contains(ways, nil) {
				all = append(all, join(expr.Or, "or", ways))
			}
		}
		return join(expr.And, "and", all)
	}
	whole.Expr = ofRegions(machine.Regions, nil)
	if whole.Expr == nil {
		return nil
	}
	return whole
}
