package document

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/notation/ocl"
	"umlls/lang/source"
)

// maxValuePaths bounds the search through data types, which may hold each other in very many ways.
const maxValuePaths = 1000

// constrainValues makes the invariant of a type that has no objects one of each class that holds its values: in an
// attribute, or in a part of a data type's value.
func (c *context) constrainValues(written *clause, condition ocl.Expr, holds func(*model.Property) bool) {
	paths, whole := 0, true
	var follow func(path []*model.Property)
	follow = func(path []*model.Property) {
		last := path[len(path)-1]
		if holds(last) {
			c.constrainAlong(path, written, condition)
		}
		inner, _ := model.MemberOf(last.Type).(*model.Class)
		if own, _ := c.of.(*model.Class); own != nil && inner != nil && own != inner && own.Is(inner) {
			whole = false
		}
		if inner == nil || inner.Kind == model.PlainClass || !reaches(inner, holds, map[*model.Class]bool{}) {
			return
		}
		// A value may be of a subtype, with parts that no path leads to.
		whole = whole && !slices.ContainsFunc(inner.Family()[1:], func(sub *model.Class) bool { return sub.Attributes != nil })
		for _, part := range inner.AllAttributes() {
			paths++
			if paths > maxValuePaths || slices.Contains(path, part) {
				whole = false
			} else {
				follow(append(slices.Clip(path), part))
			}
		}
	}
	for _, class := range c.model.Classes {
		for _, attribute := range class.Attributes {
			if class.Kind == model.PlainClass {
				follow([]*model.Property{attribute})
			}
		}
	}
	if !whole {
		name := c.nameOf(written, func(string) bool { return false })
		c.report.Add(source.SkipPart(name.At, "every value against", name.Name, "it does not follow a data type into itself or into a subtype"))
	}
}

// reaches reports whether a value of a data type can have a part, at any depth, that is wanted.
func reaches(dataType *model.Class, wanted func(*model.Property) bool, seen map[*model.Class]bool) bool {
	if dataType == nil || dataType.Kind == model.PlainClass || seen[dataType] {
		return false
	}
	seen[dataType] = true
	return slices.ContainsFunc(dataType.Family(), func(kind *model.Class) bool {
		return slices.ContainsFunc(kind.AllAttributes(), func(part *model.Property) bool {
			inner, _ := model.MemberOf(part.Type).(*model.Class)
			return wanted(part) || reaches(inner, wanted, seen)
		})
	})
}

// constrainAlong gives a class the invariant that a condition holds of each value at the end of a path of attributes.
func (c *context) constrainAlong(path []*model.Property, written *clause, condition ocl.Expr) {
	own := *written
	steps := make([]step, len(path))
	for i, attribute := range path {
		own.suffix += "_" + attribute.Name
		steps[i] = func(holder expr.Expr) expr.Expr { return valuesOf(holder, attribute) }
	}
	c.constrainEach(path[0].Owner, &own, condition, steps, func(_, each expr.Expr) expr.Expr { return each })
}

// valuesOf gives what an attribute holds as a collection without nulls.
func valuesOf(holder expr.Expr, attribute *model.Property) expr.Expr {
	at := holder.Span().Spelt(attribute.Name)
	read := &expr.Attribute{Node: expr.Node{At: at, Of: attribute.Type}, Source: holder, Property: attribute}
	switch {
	case attribute.CountsNull:
		null := &expr.Literal{Node: expr.Node{At: at, Of: model.Void}}
		return &expr.Apply{Node: read.Node, Op: expr.Excluding, Arguments: []expr.Expr{read, null}}
	case model.IsCollection(attribute.Type):
		return read
	}
	set := expr.Node{At: at, Of: model.CollectionOf(model.Set, attribute.Type)}
	return &expr.Apply{Node: set, Op: expr.AsSingleton, Arguments: []expr.Expr{read}}
}
