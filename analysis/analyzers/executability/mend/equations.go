package mend

import (
	"slices"

	"umlls/analysis/analyzers/executability/tables"
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
)

// equation is an invariant, solved for one attribute of its object.
type equation struct {
	attribute *model.Property
	value     expr.Expr
	// alone says that the invariant has the attribute alone on one side.
	alone bool
	// rivals are the other attributes that it can be solved for.
	rivals []*model.Property
}

func equationsIn(invariant *model.Invariant) (equations []equation) {
	if invariant.Existential || invariant.Code == nil || invariant.Code.Broken || len(invariant.Code.Inputs) != 1 {
		return nil
	}
	for _, part := range repair.Conjuncts(invariant.Code.Expr) {
		if sides := repair.Operands(part, expr.Equal); sides != nil {
			equations = append(equations, solutions(sides[0], sides[1])...)
		}
	}
	return equations
}

func solutions(left, right expr.Expr) (found []equation) {
	difference := linearOf(left).plus(linearOf(right), -1)
	for _, t := range difference.terms {
		read, ok := t.Expr.(*expr.Attribute)
		if !ok || read.Property.Derive != nil || !inSelf(read.Source) || t.factor*t.factor != 1 {
			continue
		}
		eq := equation{attribute: read.Property, alone: true}
		switch t.Expr {
		case left:
			eq.value = right
		case right:
			eq.value = left
		default:
			eq.alone = false
			eq.value = linearOf(read).plus(difference, -t.factor).expr()
		}
		_, isConstant := constant(eq.value)
		if !isConstant && !mentions(eq.value, func(e expr.Expr) bool { return repair.Same(e, read) }) {
			found = append(found, eq)
		}
	}
	for i := range found {
		for _, other := range slices.Concat(found[:i], found[i+1:]) {
			found[i].rivals = append(found[i].rivals, other.attribute)
		}
	}
	return found
}

func inSelf(e expr.Expr) bool {
	v := variableOf(e)
	return v != nil && v.Slot == 0
}

// isDefinition reports whether only this attribute can be what the invariant defines, as with a total.
func (eq equation) isDefinition() bool { return eq.alone && eq.rivals == nil }

// isHabitIn reports whether the operations of a class make up for other changes with this attribute, and never with a rival.
func (eq equation) isHabitIn(class *model.Class) bool {
	all := append([]*model.Property{eq.attribute}, eq.rivals...)
	var chosen []*model.Property
	for _, op := range class.Operations {
		if !tables.HasBody(op) {
			continue
		}
		var set []*model.Property
		changesMore := false
		action.Walk(op.Body.Stmt, func(s action.Stmt) {
			if write, sets := s.(*action.Set); sets && slices.Contains(all, write.Property) {
				set = append(set, write.Property)
			} else {
				changesMore = changesMore || eq.reads(s)
			}
		})
		if changesMore {
			chosen = append(chosen, set...)
		}
	}
	return slices.Equal(slices.Compact(chosen), all[:1])
}

// reads reports whether the value depends on what a statement writes.
func (eq equation) reads(s action.Stmt) bool {
	return tables.Writes(s) && mentions(eq.value, func(e expr.Expr) bool { return len(writtenAt(s, e)) > 0 })
}
