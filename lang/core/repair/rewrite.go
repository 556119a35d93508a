package repair

import (
	"fmt"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Rebuild gives an expression with each direct sub-expression replaced. If none
// changes it is the same node; else it is a new one, with no place.
func Rebuild(e expr.Expr, replace func(expr.Expr) expr.Expr) expr.Expr {
	return RebuildAt(source.Span{}, e, replace)
}

// RebuildAt is like Rebuild, but gives a new node a place.
func RebuildAt(at source.Span, e expr.Expr, replace func(expr.Expr) expr.Expr) expr.Expr {
	changed := false
	one := func(child *expr.Expr) {
		if *child != nil {
			replaced := replace(*child)
			changed = changed || replaced != *child
			*child = replaced
		}
	}
	copied, node := copyWith(e, one)
	if !changed {
		return e
	}
	node.At = at
	return copied
}

// copyWith copies a node, and calls one on each field of the copy that holds a sub-expression.
func copyWith(e expr.Expr, one func(*expr.Expr)) (expr.Expr, *expr.Node) {
	each := func(list *[]expr.Expr) {
		*list = slices.Clone(*list)
		for i := range *list {
			one(&(*list)[i])
		}
	}
	switch e := e.(type) {
	case *expr.Attribute:
		c := *e
		one(&c.Source)
		return &c, &c.Node
	case *expr.Navigate:
		c := *e
		one(&c.Source)
		each(&c.Qualifiers)
		return &c, &c.Node
	case *expr.Part:
		c := *e
		one(&c.Source)
		return &c, &c.Node
	case *expr.Call:
		c := *e
		one(&c.Source)
		each(&c.Arguments)
		return &c, &c.Node
	case *expr.Construct:
		c := *e
		each(&c.Parts)
		return &c, &c.Node
	case *expr.Apply:
		c := *e
		each(&c.Arguments)
		return &c, &c.Node
	case *expr.Native:
		c := *e
		each(&c.Arguments)
		return &c, &c.Node
	case *expr.TypeTest:
		c := *e
		one(&c.Source)
		return &c, &c.Node
	case *expr.InState:
		c := *e
		one(&c.Source)
		return &c, &c.Node
	case *expr.If:
		c := *e
		one(&c.Condition)
		one(&c.Then)
		one(&c.Else)
		return &c, &c.Node
	case *expr.Let:
		c := *e
		one(&c.Init)
		one(&c.Body)
		return &c, &c.Node
	case *expr.Loop:
		c := *e
		one(&c.Source)
		one(&c.Init)
		one(&c.Body)
		return &c, &c.Node
	case *expr.Collection:
		c := *e
		c.Items = slices.Clone(c.Items)
		for i := range c.Items {
			one(&c.Items[i].First)
			one(&c.Items[i].Last)
		}
		return &c, &c.Node
	}
	return e, nil
}

// Substitute puts a value in the place of a variable.
func Substitute(e expr.Expr, variable *model.Variable, with expr.Expr) expr.Expr {
	if v, ok := e.(*expr.Var); ok && v.Variable == variable {
		return with
	}
	return Rebuild(e, func(child expr.Expr) expr.Expr { return Substitute(child, variable, with) })
}

// InFrame gives an expression in which each loop has variables of its own, in the next free slots of a frame.
func InFrame(e expr.Expr, slots *int) expr.Expr {
	e = Rebuild(e, func(child expr.Expr) expr.Expr { return InFrame(child, slots) })
	loop, loops := e.(*expr.Loop)
	if !loops {
		return e
	}
	framed := *loop
	framed.Closed = false
	place := func(old *model.Variable) *model.Variable {
		v := *old
		v.Slot = *slots
		*slots++
		framed.Body = Substitute(framed.Body, old, Read(&v))
		return &v
	}
	framed.Variables = nil
	for _, old := range loop.Variables {
		framed.Variables = append(framed.Variables, place(old))
	}
	if loop.Accumulator != nil {
		framed.Accumulator = place(loop.Accumulator)
	}
	return &framed
}

// Same reports whether two expressions read alike, casts aside. Variables go by their names, but for a loop's own.
func Same(a, b expr.Expr) bool {
	a, b = Uncast(a), Uncast(b)
	if a == b {
		return true
	}
	x, _ := a.(*expr.Loop)
	y, _ := b.(*expr.Loop)
	if x != nil && y != nil && len(x.Variables) == 1 && len(y.Variables) == 1 && x.Accumulator == nil {
		return x.Kind == y.Kind && Same(x.Source, y.Source) && Same(x.Body, Substitute(y.Body, y.Variables[0], Read(x.Variables[0])))
	}
	return head(a) == head(b) && slices.EqualFunc(Children(a), Children(b), Same)
}

// Children lists the direct sub-expressions, in the order in which Rebuild goes through them.
func Children(e expr.Expr) []expr.Expr {
	var list []expr.Expr
	expr.Children(e, func(child expr.Expr) { list = append(list, child) })
	return list
}

// head is what tells a node from another with the same sub-expressions.
func head(e expr.Expr) [3]any {
	switch e := e.(type) {
	case *expr.Literal:
		return [3]any{"literal", value.Format(e.Value)}
	case *expr.Var:
		if IsTemporary(e.Variable) {
			return [3]any{e.Variable}
		}
		return [3]any{"variable", VariableName(e.Variable)}
	case *expr.Attribute:
		return [3]any{e.Property, e.Pre}
	case *expr.Navigate:
		return [3]any{e.Role.Association, fmt.Sprint(e.Role.From, e.Role.To), e.Pre}
	case *expr.Part:
		return [3]any{"part", e.Name}
	case *expr.Call:
		return [3]any{e.Operation, e.Pre}
	case *expr.Apply:
		return [3]any{e.Op}
	case *expr.TypeTest:
		return [3]any{e.Op, e.Target}
	case *expr.AllInstances:
		return [3]any{e.Class, e.Pre}
	case *expr.If:
		return [3]any{"if"}
	case *expr.Loop:
		return [3]any{e.Kind}
	case *expr.Collection:
		return [3]any{e.Kind, len(e.Items)}
	}
	return [3]any{e}
}

// VariableName is a variable's name, with the receiver always as `self`.
func VariableName(v *model.Variable) string {
	if v.Name == "this" && v.Slot == 0 {
		return "self"
	}
	return v.Name
}

// FeatureOf names the property that is all that a loop's body reads of each member, or gives "".
func FeatureOf(loop *expr.Loop) string {
	var from expr.Expr
	name := ""
	switch body := loop.Body.(type) {
	case *expr.Attribute:
		from = body.Source
		name = body.Property.Name
	case *expr.Navigate:
		if len(body.Qualifiers) == 0 {
			from = body.Source
			name = body.Role.Name
		}
	}
	v, ok := from.(*expr.Var)
	if ok && len(loop.Variables) == 1 && v.Variable == loop.Variables[0] && loop.Accumulator == nil {
		return name
	}
	return ""
}
