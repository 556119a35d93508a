package steps

import (
	"maps"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
)

// things is a set of what can be read and written: attributes, associations, and classes for their extents.
type things map[any]bool

// anything is in a set for an action whose effect is not on one property.
type anything struct{}

func (t things) add(other things) { maps.Copy(t, other) }

func (t things) meets(other things) bool {
	for thing := range t {
		if other[thing] || other[anything{}] {
			return true
		}
	}
	return t[anything{}] && len(other) > 0
}

// exceeds reports whether the set has something that another lacks.
func (t things) exceeds(other things) bool {
	for thing := range t {
		if !other[thing] {
			return true
		}
	}
	return false
}

func (t things) addReads(root expr.Expr) {
	for _, code := range expr.Reach(&model.Code{Expr: root}) {
		expr.Walk(code.Expr, func(x expr.Expr) {
			switch x := x.(type) {
			case *expr.Attribute:
				if x.Property.Owner.Kind == model.PlainClass {
					t[x.Property] = true
				}
			case *expr.Navigate:
				t[x.Role.Association] = true
			case *expr.AllInstances:
				t[x.Class] = true
			}
		})
	}
}

// effectsOf is what a statement reads and writes, with all that it calls.
func effectsOf(root action.Stmt) (reads, writes things) {
	reads, writes = things{}, things{}
	action.WalkCalls([]action.Stmt{root}, func(s action.Stmt) {
		action.Operands(s, reads.addReads)
		switch s := s.(type) {
		case *action.Set:
			writes[s.Property] = true
		case *action.Link:
			writes[s.Association] = true
		case *action.ClearLinks:
			writes[s.Association] = true
		case *action.Create:
			for _, class := range s.Class.Lineage() {
				writes[class] = true
			}
		case *action.Call:
			for _, pre := range s.Operation.Pre {
				reads.addReads(pre.Code.Expr)
			}
		default:
			if acts(s) {
				writes[anything{}] = true
			}
		}
	})
	return reads, writes
}
