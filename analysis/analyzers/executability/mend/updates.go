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

// equation is an invariant that says what an attribute holds, as one does of a total.
type equation struct {
	attribute *model.Property
	value     expr.Expr
}

func equationsIn(invariant *model.Invariant) (equations []equation) {
	if invariant == nil || invariant.Existential || len(invariant.Code.Inputs) != 1 {
		return nil
	}
	for _, part := range repair.Conjuncts(invariant.Code.Expr) {
		sides := repair.Operands(part, expr.Equal)
		for i, side := range sides {
			read, ok := side.(*expr.Attribute)
			if !ok || read.Property.Derive != nil || !inSelf(read.Source) {
				continue
			}
			_, isConstant := constant(sides[1-i])
			if !isConstant && !mentions(sides[1-i], func(e expr.Expr) bool { return repair.Same(e, read) }) {
				equations = append(equations, equation{read.Property, sides[1-i]})
			}
		}
	}
	return equations
}

func inSelf(e expr.Expr) bool {
	v := variableOf(e)
	return v != nil && v.Slot == 0
}

// updates proposes to bring up to date an attribute that the action's block forgets.
func (m *proposer) updates() (proposals []Proposal) {
	if len(m.Rules) == 0 {
		return nil
	}
	rule := tables.Rule{Invariant: m.Rules[0].Invariant, Context: m.Rules[0].Context}
	for _, eq := range equationsIn(rule.Invariant) {
		rule.Context = rule.Invariant.Class
		objects := subjects(m.Action, rule)
		if _, creates := m.Action.(*action.Create); creates || len(objects) != 1 || model.IsCollection(objects[0].Type()) {
			continue
		}
		block := m.blockFor(objects[0])
		if !block.sets(eq.attribute) {
			proposals = append(proposals, m.update(block, objects[0], eq))
		}
	}
	return proposals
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
	if model.IsNumber(eq.attribute.Type) && mentions(total, isLoop) {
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
