package ocl

import (
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// pivotClass finds a class of Eclipse's own metamodel of OCL, if the model has that. There
// OCL's types are objects of the model, and the model's class Type has the operations of OclType.
func (c *Checker) pivotClass(name string) *model.Class {
	for _, p := range c.Model.Packages {
		if strings.HasPrefix(p.URI, "http://www.eclipse.org/ocl/") && strings.HasSuffix(p.URI, "/Pivot") {
			class, _ := typeIn(c.Model, p, name).(*model.Class)
			return class
		}
	}
	return nil
}

func (c *Checker) hasPivotConformance(of model.Type, name string) bool {
	if name != "conformsTo" {
		return false
	}
	types := c.pivotClass("Type")
	return types != nil && model.Conforms(of, types)
}

func (c *Checker) pivotConformance(a *Access, at source.Span) expr.Expr {
	if len(a.Arguments) != 1 {
		return c.fail(at, "`conformsTo` takes 1 argument, but is given %d", len(a.Arguments))
	}
	c.Expect(a.Arguments[0], c.pivotClass("Type"), "the argument of `conformsTo`")
	return &expr.Opaque{Node: node(at, model.Boolean), Reason: "only Eclipse knows which of its types conform"}
}
