package ocl

import (
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// modelTypeOperations are how Eclipse OCL asks for the class of a UML instance specification, whose own type there is
// InstanceSpecification. Here it is an object of that class, so each means a standard operation.
var modelTypeOperations = map[string]string{
	"oclModelType": "oclType", "oclModelTypes": "oclType", "oclAsModelType": "oclAsType", "oclIsModelKindOf": "oclIsKindOf",
}

func (c *Checker) isModelTypeOperation(name string) bool {
	return c.Dialect == model.OCL && modelTypeOperations[name] != ""
}

func (c *Checker) modelTypeOperation(from expr.Expr, a *Access, at source.Span) expr.Expr {
	plain := *a
	plain.Name.Text = modelTypeOperations[a.Name.Text]
	result := c.standard(from, &plain, at)
	if a.Name.Text == "oclModelTypes" && !anyBroken(result) {
		return apply(at, model.CollectionOf(model.Set, result.Type()), expr.AsSingleton, result)
	}
	return result
}
