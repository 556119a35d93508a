package mend

import (
	"slices"

	"umlls/analysis/analyzers/executability/tables"
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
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
	p := newPrediction(m.Operation, nil)
	value := p.now(eq.value, frame{0: object})
	values := []expr.Expr{value}
	first, last := block.writes()
	locals := frame{}
	for _, s := range block.stmts[first : last+1] {
		p.run(s, locals, repair.True)
	}
	if model.IsNumber(eq.attribute.Type) && mentions(value, isLoop) {
		step := linearOf(p.now(eq.value, frame{0: object})).plus(linearOf(value), -1)
		if !step.isZero() && !mentions(step.expr(), p.isOutdated) {
			values = slices.Insert(values, 0, linearOf(repair.Get(object, eq.attribute)).plus(step, 1).expr())
		}
	}
	for _, value := range values {
		set := &action.Set{Object: object, Property: eq.attribute, Value: value}
		for _, s := range []action.Stmt{set, &action.If{Condition: repair.Test(expr.IsDefined, object), Then: set}} {
			proposal = append(proposal, repair.Repair{Operation: m.Operation, Anchor: block.stmts[last].Span(), After: []action.Stmt{s}})
		}
	}
	return proposal
}

// isOutdated reports whether a node may mean something else once the effects have happened.
func (p *prediction) isOutdated(e expr.Expr) bool {
	switch e := e.(type) {
	case *expr.Attribute:
		return !repair.Same(p.attribute(e.Source, e.Property), e)
	case *expr.If, *expr.Loop, *expr.Opaque, *expr.Navigate:
		return true
	}
	return p.isFresh(e)
}

func isLoop(e expr.Expr) bool {
	_, loops := e.(*expr.Loop)
	return loops
}
