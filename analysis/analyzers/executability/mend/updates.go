package mend

import (
	"slices"

	"umlls/analysis/analyzers/executability/tables"
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/core/value"
)

// updates proposes to bring up to date an attribute that the action's block forgets. Where the invariant leaves a
// choice of attributes, none is known to complete the action.
func (m *proposer) updates() (completing, others []Proposal) {
	if len(m.Rules) == 0 || m.Rules[0].Invariant == nil {
		return nil, nil
	}
	invariant := m.Rules[0].Invariant
	objects := subjects(m.Action, tables.Rule{Invariant: invariant, Context: invariant.Class})
	if _, creates := m.Action.(*action.Create); creates || len(objects) != 1 || model.IsCollection(objects[0].Type()) {
		return nil, nil
	}
	object := m.ownerFor(objects[0])
	block := m.blockFor(object)
	for _, eq := range equationsIn(invariant) {
		switch {
		case block.sets(eq.attribute):
		case eq.isDefinition() || !slices.ContainsFunc(eq.rivals, block.sets) && eq.isHabitIn(invariant.Class):
			completing = append(completing, m.update(block, object, eq))
		default:
			others = append(others, m.update(block, object, eq))
		}
	}
	return completing, others
}

// ownerFor writes the way back from a loop's member as the object whose members the loop goes through.
func (m *proposer) ownerFor(object expr.Expr) expr.Expr {
	back, navigates := object.(*expr.Navigate)
	if !navigates {
		return object
	}
	for _, block := range m.path {
		loop, loops := block.parent.(*action.For)
		if !loops || variableOf(back.Source) != loop.Variable {
			continue
		}
		forth, ok := loop.Source.(*expr.Navigate)
		if ok && forth.Role.Association == back.Role.Association && forth.Role.From == back.Role.To {
			return forth.Source
		}
	}
	return object
}

// blockFor is the action's block or, for an object that is the same in each round, the block that holds the loop.
func (m *proposer) blockFor(object expr.Expr) level {
	for depth, block := range m.path {
		if loop, ok := block.parent.(*action.For); ok && !mentions(object, func(e expr.Expr) bool {
			v := variableOf(e)
			return v != nil && (v.Slot == loop.Variable.Slot || slices.Contains(assignedIn(loop), v))
		}) {
			return m.path[depth-1]
		}
	}
	return m.here()
}

func (l level) sets(attribute *model.Property) (found bool) {
	action.WalkCalls(l.stmts, func(s action.Stmt) {
		set, ok := s.(*action.Set)
		found = found || ok && set.Property == attribute
	})
	return found
}

// update adds the change to a total, if that is plain, and else works the value out again.
func (m *proposer) update(block level, object expr.Expr, eq equation) (proposal Proposal) {
	first, last := block.writes()
	propose := func(total expr.Expr, comesFirst bool) {
		set := &action.Set{Object: object, Property: eq.attribute, Value: total}
		for _, s := range []action.Stmt{set, &action.If{Condition: repair.Test(expr.IsDefined, object), Then: set}} {
			made := repair.Repair{Operation: m.Operation, Anchor: block.stmts[last].Span(), After: []action.Stmt{s}}
			if comesFirst {
				made = repair.Repair{Operation: m.Operation, Anchor: block.stmts[first].Span(), Before: made.After}
			}
			proposal = append(proposal, made)
		}
	}
	p := newPrediction(m.Operation, nil)
	total := p.now(eq.value, frame{0: object})
	locals := frame{}
	for _, s := range block.stmts[first : last+1] {
		p.run(s, locals, repair.True)
	}
	if model.IsNumber(eq.attribute.Type) && (mentions(total, isLoop) || !eq.alone) {
		step := p.given(subtract(p.now(eq.value, frame{0: object}), total), object)
		if !is(step, value.Int(0)) && !mentions(step, func(e expr.Expr) bool {
			return isChoice(e) || isLoop(e) || isUnknown(e) || p.isFresh(e)
		}) {
			propose(add(repair.Get(object, eq.attribute), step), mentions(step, p.isOutdated) || mentions(object, p.isOutdated))
		}
	}
	propose(total, false)
	return proposal
}

// given takes the choices out of a number that the facts decide, if an object is there.
func (p *prediction) given(number, object expr.Expr) expr.Expr {
	for _, fact := range repair.Conjuncts(and(append(p.facts, p.defined(object))...)) {
		number = assuming(assuming(number, fact, true), not(fact), false)
	}
	return linearOf(number).expr()
}

// isOutdated reports whether a node means something else once the effects have happened.
func (p *prediction) isOutdated(e expr.Expr) bool {
	if v := variableOf(e); v != nil {
		return !is(p.survives(e), value.True)
	}
	return !repair.Same(p.now(e, frame{}), e)
}

func isChoice(e expr.Expr) bool {
	_, chooses := e.(*expr.If)
	return chooses
}

func isLoop(e expr.Expr) bool {
	_, loops := e.(*expr.Loop)
	return loops
}
