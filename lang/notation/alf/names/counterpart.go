package names

import (
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Counterpart is the element in the core or, where the core does not hold it, a stand-in of the nearest kind.
func (e *Element) Counterpart() source.Symbol {
	if declared, ok := e.CoreType.(source.Symbol); ok && (e.Kind != Enumeration || len(e.Supers()) == 0) {
		return declared
	}
	switch {
	case e.CoreProperty != nil:
		return e.CoreProperty
	case e.CoreRole != nil:
		return e.CoreRole.Symbol()
	case e.CoreAssociation != nil:
		return e.CoreAssociation
	case e.CoreOperation != nil:
		return e.CoreOperation
	case e.CoreLiteral != nil:
		return e.CoreLiteral
	}
	switch e.Kind {
	case Package:
		return &model.Package{Named: e.Named}
	case Activity, Operation, Reception:
		return &model.Operation{Named: e.Named}
	case Property:
		return &model.Property{Named: e.Named, Type: model.Broken, Owner: &model.Class{Named: e.Owner.Named}}
	case Parameter:
		return &model.Variable{Named: e.Named, Type: model.Broken}
	case Literal:
		return &model.Literal{Named: e.Named, Enum: &model.Enum{Named: e.Owner.Named}}
	case Enumeration:
		return &model.Enum{Named: e.Named}
	case Association:
		return &model.Association{Named: e.Named}
	case Class:
		return &model.Class{Named: e.Named}
	default:
		return &model.Class{Named: e.Named, Kind: model.DataType}
	}
}
