package body

import (
	"slices"

	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/lang/notation/alf/names"
	"umlls/lang/notation/alf/steps"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/source"
)

// Behaviour checks what an active class does, and gives its actions with the places where it waits.
func (l *Lowerer) Behaviour(e *names.Element) *steps.Behaviour {
	c := l.start(e, e.Definition().Piece)
	c.slots = steps.SignalSlot + 1
	c.accepts = map[action.Stmt][]steps.Clause{}
	b := &steps.Behaviour{Class: e.Owner.CoreClass(), At: e.At, Body: c.body(), Accepts: c.accepts}
	if e.Behaviour && e.Subunit.Member == nil {
		b.At = b.Body.At.File.Span(b.Body.At.Start, b.Body.At.Start+1)
	}
	return b
}

const waits = "it waits for a signal"

// accept is opaque in an activity of its own. The behaviour of a class is later cut into steps at it.
func (c *lowering) accept(s *syntax.Accept) (returns bool) {
	if c.owner.Kind != names.Activity && !c.owner.Owner.Hides("") {
		c.report.Errorf(c.at, source.WellFormedness, "`accept` can only stand in an activity or in the behaviour of an active class")
	}
	var outcomes []outcome
	var clauses []steps.Clause
	var seen []*names.Element
	returns = true
	whole := c.capture(func() { c.unknownEffect(waits) })
	var received *model.Variable
	if c.running {
		received = c.temporary(c.at, model.Any)
	}
	for _, written := range s.Clauses {
		paths, of := append([]*syntax.Path{written.First}, written.Signals...), names.Null
		if written.Binds {
			paths[0] = written.Signal
		}
		var clause steps.Clause
		for _, path := range paths {
			signal := c.accepted(path, seen)
			seen, of = append(seen, signal.Element), names.Common(of, signal)
			named := model.Named{Name: signal.Name, At: c.span(path.At)}
			clause.Signals = append(clause.Signals, steps.Signal{Named: named, Type: signal.InCore()})
		}
		outcomes = append(outcomes, c.branch(func() {
			clause.Body = c.capture(func() {
				if c.inParallel {
					c.unknownEffect("it waits in parallel with other statements")
				}
				clause.Name = c.bindSignal(written, of, received)
				returns = c.clauseBody(written.Body) && returns
				if written.Body != nil && written.Binds && !c.owner.InSheet {
					// A clause with a block has the name to itself.
					c.learn(clause.Name.Name, fact{})
				}
			})
		}))
		taken := unknown(c.at, c.truth(nil).Typed, waits).x
		whole.Stmts = append(whole.Stmts, &action.If{Node: c.here(), Condition: taken, Then: clause.Body, Else: c.block()})
		clauses = append(clauses, clause)
	}
	c.join(outcomes...)
	if c.running {
		c.acceptAndChoose(clauses, received)
		return returns
	}
	c.emit(whole)
	if c.accepts != nil {
		c.accepts[whole] = clauses
	}
	return returns
}

// bindSignal assigns the name that a clause gives its signal, if it gives one. Only a run has received.
func (c *lowering) bindSignal(written *syntax.Reception, of names.Ref, received *model.Variable) model.Named {
	if !written.Binds || len(written.First.Segments) == 0 {
		return model.Named{}
	}
	at := c.span(written.First.At)
	named := model.Named{Name: written.First.Last().Text, At: at}
	c.requireNewName(written.First.Last().Name, "the signal")
	signal := unknown(at, one(of, nil).Typed, waits)
	if received != nil {
		signal.x = read(at, received)
	} else if c.accepts != nil {
		signal.x = read(at, &model.Variable{Named: named, Type: of.InCore(), Slot: steps.SignalSlot})
	}
	c.assign(c.place(&syntax.Expr{Kind: syntax.Named, At: written.First.At, Path: written.First}), signal)
	return named
}

func (c *lowering) clauseBody(written *syntax.Block) (returns bool) {
	if written == nil {
		return false
	}
	block, returns := c.nested(written)
	c.emit(block)
	return returns
}

func (c *lowering) accepted(path *syntax.Path, seen []*names.Element) names.Ref {
	signal := c.space.One(c.where(), path, names.Only("signal", names.Signal))
	switch {
	case signal.IsBroken():
	case slices.Contains(seen, signal.Element):
		c.report.Errorf(c.span(path.At), source.WellFormedness, "this `accept` already waits for %s", signal.Name)
	case c.this.Kind == names.Class && !c.this.Hides(signal.Name) && !c.receives(signal):
		c.report.Errorf(c.span(path.At), source.WellFormedness, "%s does not receive %s; declare `receive %[2]s;` in it",
			c.this.Name, signal.Name)
	}
	return signal
}

func (c *lowering) receives(signal names.Ref) bool {
	for _, ancestor := range c.this.Ancestors() {
		for _, member := range ancestor.Members {
			if received := c.space.Received(member); !received.IsAny() && (received.IsBroken() || signal.Specializes(received.Element)) {
				return true
			}
		}
	}
	return false
}
