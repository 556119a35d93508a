package expr

import (
	"slices"

	"umlls/lang/core/model"
)

// Children calls visit on each direct sub-expression, in the order of the text.
func Children(e Expr, visit func(Expr)) {
	each := func(list ...Expr) {
		for _, child := range list {
			if child != nil {
				visit(child)
			}
		}
	}
	switch e := e.(type) {
	case *Attribute:
		each(e.Source)
	case *Navigate:
		each(e.Source)
		each(e.Qualifiers...)
	case *Part:
		each(e.Source)
	case *Call:
		each(e.Source)
		each(e.Arguments...)
	case *Construct:
		each(e.Parts...)
	case *Apply:
		each(e.Arguments...)
	case *Native:
		each(e.Arguments...)
	case *TypeTest:
		each(e.Source)
	case *InState:
		each(e.Source)
	case *If:
		each(e.Condition, e.Then, e.Else)
	case *Let:
		each(e.Init, e.Body)
	case *Loop:
		each(e.Source, e.Init, e.Body)
	case *Collection:
		for _, item := range e.Items {
			each(item.First, item.Last)
		}
	}
}

// Walk calls visit on an expression and on all expressions in it.
func Walk(e Expr, visit func(Expr)) {
	visit(e)
	Children(e, func(child Expr) { Walk(child, visit) })
}

// Uses reports whether an expression reads a variable.
func Uses(e Expr, variable *model.Variable) bool {
	used := false
	Walk(e, func(e Expr) {
		if v, ok := e.(*Var); ok && v.Variable == variable {
			used = true
		}
	})
	return used
}

// Reach lists some code and all other code that evaluating it may run: query
// operations in every version, and the expressions of derived properties.
func Reach(start *model.Code) []*model.Code {
	reached := []*model.Code{start}
	var seen map[*model.Code]bool
	add := func(code *model.Code) {
		if code == nil || code == start || seen[code] {
			return
		}
		if seen == nil {
			seen = map[*model.Code]bool{}
		}
		seen[code] = true
		reached = append(reached, code)
	}
	for i := 0; i < len(reached); i++ {
		Walk(reached[i].Expr, func(e Expr) { Runs(e, add) })
	}
	return reached
}

// Runs calls visit on each code that evaluating the node itself may start. Some may be nil.
func Runs(e Expr, visit func(*model.Code)) {
	switch e := e.(type) {
	case *Attribute:
		visit(e.Property.Derive)
	case *Navigate:
		if association := e.Role.Association; !association.Simple() {
			for _, view := range association.Sources() {
				if end := view.Association.DerivedEnd(); end != nil {
					visit(end.Derive)
				}
			}
		}
	case *Call:
		for _, class := range e.Operation.Owner.Family() {
			visit(e.Operation.VersionIn(class).Query)
		}
	}
}

// Closed reports whether an expression reads no variable but some bound ones, and those that it declares itself.
func Closed(e Expr, bound ...*model.Variable) bool {
	switch e := e.(type) {
	case *Var:
		return slices.Contains(bound, e.Variable)
	case *Global:
		return false
	case *Let:
		bound = append(bound, e.Variable)
	case *Loop:
		if e.Closed {
			return true
		}
		bound = append(append(bound, e.Variables...), e.Accumulator)
	}
	all := true
	Children(e, func(child Expr) { all = all && Closed(child, bound...) })
	return all
}
