// Package steps cuts the behaviour of an active class into its run-to-completion steps, each from one `accept`
// to the next, and makes an operation of each. It works on the core's actions, and must not know Alf's syntax.
package steps

import (
	"slices"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// First is the name of the step before the first `accept`.
const First = "do"

// SignalSlot is where a step has its signal. The behaviour keeps no variable there.
const SignalSlot = 1

// Behaviour is what an active class does.
type Behaviour struct {
	Class *model.Class
	// At is where the step before the first `accept` gets its verdict.
	At   source.Span
	Body *model.Body
	// Accepts holds the clauses of each statement that stands for an `accept`.
	Accepts map[action.Stmt][]Clause

	assignments map[*model.Variable][]action.Stmt
}

// Clause is one of the ways on from an `accept`.
type Clause struct {
	// Signals holds each that it waits for, with the place where it names it.
	Signals []Signal
	// Name is what it calls the signal, if anything. Body reads the signal from SignalSlot.
	Name model.Named
	Body *action.Block
}

// Signal is one that a clause waits for.
type Signal struct {
	model.Named
	Type model.Type
}

// step is the actions from an accept, which is nil for the first step, to the next.
type step struct {
	accept action.Stmt
	clause Clause
	body   *action.Block
	// next lists the accepts at which it can end.
	next []action.Stmt
}

// Operations gives one for the start of each behaviour, and one for each signal of each clause. The model must have its invariants.
func Operations(m *model.Model, behaviours []*Behaviour) []*model.Operation {
	var all []*model.Operation
	for _, b := range behaviours {
		if b.Body.Broken {
			all = append(all, b.operation(model.Named{Name: First, At: b.At}, b.Body.Stmt))
			continue
		}
		b.noteAssignments()
		steps := b.steps()
		starts := starting{Behaviour: b, model: m, all: behaviours, steps: steps}
		for _, s := range steps {
			all = append(all, b.operationsOf(s, starts.restricted(s))...)
		}
	}
	return all
}

func (b *Behaviour) steps() []*step {
	steps := []*step{b.cut(nil, Clause{})}
	action.Walk(b.Body.Stmt, func(s action.Stmt) {
		for _, clause := range b.Accepts[s] {
			steps = append(steps, b.cut(s, clause))
		}
	})
	// What only follows an endless loop never runs.
	return slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return s.accept != nil && !leads(steps, nil, s.accept) })
}

// leads reports whether some steps, at least one, lead from one accept to another.
func leads(steps []*step, from, to action.Stmt) bool {
	reached := []action.Stmt{from}
	for i := 0; i < len(reached); i++ {
		for _, s := range steps {
			if s.accept != reached[i] {
				continue
			}
			for _, next := range s.next {
				if next == to {
					return true
				} else if !slices.Contains(reached, next) {
					reached = append(reached, next)
				}
			}
		}
	}
	return false
}

// operationsOf names a step after its signal, so that a counterexample reads like the sending of that.
func (b *Behaviour) operationsOf(s *step, body action.Stmt) []*model.Operation {
	if s.accept == nil {
		return []*model.Operation{b.operation(model.Named{Name: First, At: b.At}, body)}
	}
	var all []*model.Operation
	for _, signal := range s.clause.Signals {
		op := b.operation(signal.Named, body)
		if s.clause.Name.Name != "" {
			one := model.Multiplicity{{Lower: 1, Upper: 1}}
			op.Parameters = []*model.Variable{{Named: s.clause.Name, Type: signal.Type, Slot: SignalSlot, Multiplicity: one}}
		}
		all = append(all, op)
	}
	return all
}

func (b *Behaviour) operation(name model.Named, actions action.Stmt) *model.Operation {
	body := *b.Body
	body.Stmt = actions
	return &model.Operation{Named: name, Owner: b.Class, Notation: model.InAlf, Body: &body, Broken: body.Broken, Implied: true}
}

func block(at source.Span, list ...action.Stmt) *action.Block {
	return &action.Block{Node: action.Node{At: at}, Stmts: list}
}

func opaque(at source.Span, of model.Type, reason string) expr.Expr {
	return &expr.Opaque{Node: expr.Node{At: at, Of: of}, Reason: reason}
}
