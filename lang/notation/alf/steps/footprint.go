package steps

import (
	"maps"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
)

// footprint is a set of what can be read and written: attributes, associations, and classes for their extents.
type footprint map[any]bool

// anything is in a set for an action whose effect is not on one property.
type anything struct{}

func (f footprint) add(other footprint) { maps.Copy(f, other) }

func (f footprint) meets(other footprint) bool {
	for thing := range f {
		if other[thing] || other[anything{}] {
			return true
		}
	}
	return f[anything{}] && len(other) > 0
}

// exceeds reports whether the set has something that another lacks.
func (f footprint) exceeds(other footprint) bool {
	for thing := range f {
		if !other[thing] {
			return true
		}
	}
	return false
}

func (f footprint) addReads(root expr.Expr) {
	for _, code := range expr.Reach(&model.Code{Expr: root}) {
		expr.Walk(code.Expr, func(x expr.Expr) {
			switch x := x.(type) {
			case *expr.Attribute:
				if x.Property.Owner.Kind == model.PlainClass {
					f[x.Property] = true
				}
			case *expr.Navigate:
				f[x.Role.Association] = true
			case *expr.AllInstances:
				f[x.Class] = true
			}
		})
	}
}

// effectsOf is what a statement reads and writes, with all that it calls.
func effectsOf(root action.Stmt) (reads, writes footprint) {
	reads, writes = footprint{}, footprint{}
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
