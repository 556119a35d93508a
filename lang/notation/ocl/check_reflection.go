package ocl

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// reflective holds the operations of Ecore's EObject, besides the two that are OCL's too.
var reflective = []string{
	"eClass", "eContainingFeature", "eContainmentFeature", "eAllContents", "eIsProxy",
	"eResource", "eCrossReferences", "eGet", "eIsSet", "eInvoke",
}

func (c *Checker) hasReflection(of model.Type, name string) bool {
	return slices.Contains(reflective, name) && c.hasContainment(of, "eContainer")
}

// reflection spells out what an object says of its own class and place.
func (c *Checker) reflection(from expr.Expr, a *Access, at source.Span) expr.Expr {
	name := a.Name.Text
	if len(a.Arguments) > 0 && name != "eGet" && name != "eIsSet" && name != "eInvoke" {
		return c.fail(at, "`%s` takes no arguments", name)
	}
	// Where Ecore's own classes are in the model, the result must be one of their objects, and a state holds none for its metamodel.
	metaclasses := map[string]string{"eClass": "EClass", "eContainingFeature": "EStructuralFeature", "eContainmentFeature": "EReference"}
	if class, _ := c.Model.Types["ecore::"+metaclasses[name]].(*model.Class); class != nil {
		return &expr.Opaque{Node: node(at, class), Reason: "a state holds no object for what `" + name + "()` gives"}
	}
	switch name {
	case "eClass":
		return c.ofObject(from, at, func(object expr.Expr) expr.Expr { return apply(at, model.Classifier, expr.TypeOf, object) })
	case "eIsProxy":
		return c.ofObject(from, at, func(expr.Expr) expr.Expr { return &expr.Literal{Node: node(at, model.Boolean), Value: value.False} })
	case "eAllContents":
		parts := func(whole expr.Expr) expr.Expr {
			return c.containment(whole, &Access{Name: Name{Text: "eContents"}, Pre: a.Pre}, at)
		}
		return c.over(expr.Closure, parts(from), at, parts)
	case "eContainingFeature", "eContainmentFeature":
		return c.ofObject(from, at, func(object expr.Expr) expr.Expr { return c.containingFeature(object, a.atPre(), at) })
	}
	return c.beyondReflection(a, at)
}

// ofObject makes a result invalid where there is no object to ask.
func (c *Checker) ofObject(from expr.Expr, at source.Span, result func(object expr.Expr) expr.Expr) expr.Expr {
	return c.hold(from, at, func(object expr.Expr) expr.Expr {
		defined := &expr.TypeTest{Node: node(at, model.Boolean), Op: expr.IsKindOf, Source: object, Target: model.Any}
		inner := result(object)
		return &expr.If{Node: node(at, inner.Type()), Condition: defined, Then: inner, Else: null(at)}
	})
}

// featureType is what stands for a feature. Its second part keeps features of one name apart.
var featureType = &model.Tuple{Names: []string{"name", "eContainingClass"}, Types: []model.Type{model.String, model.Classifier}}

func (c *Checker) containingFeature(object expr.Expr, pre bool, at source.Span) expr.Expr {
	none := &expr.Collection{Node: node(at, model.CollectionOf(model.Set, model.Element)), Kind: model.Set}
	var found expr.Expr = &expr.Literal{Node: node(at, featureType)}
	for _, role := range c.compositions(object.Type(), partEnd) {
		feature := &expr.Construct{Node: node(at, featureType), Names: featureType.Names, Parts: []expr.Expr{
			&expr.Literal{Node: node(at, model.String), Value: value.String(role.Association.Ends[partEnd].Name)},
			&expr.Literal{Node: node(at, model.Classifier), Value: value.Type{Type: role.Target()}},
		}}
		liesThere := apply(at, model.Boolean, expr.NotEmpty, step(object, role, none, pre))
		found = &expr.If{Node: feature.Node, Condition: liesThere, Then: feature, Else: found}
	}
	return found
}

// metaFeatures are those of Ecore's classes and features that a type, or what stands for a feature, lacks.
var metaFeatures = []string{
	"abstract", "interface", "ePackage", "eAnnotations", "getEAnnotation", "instanceClassName", "eSuperTypes", "eAllSuperTypes",
	"isSuperTypeOf", "isInstance", "eStructuralFeatures", "eAllStructuralFeatures", "getEStructuralFeature", "eAttributes", "eAllAttributes",
	"eReferences", "eAllReferences", "eAllContainments", "eOperations", "eAllOperations", "eIDAttribute",
	"eType", "eReferenceType", "eOpposite", "many", "required", "lowerBound", "upperBound", "ordered", "unique", "containment", "derived",
}

func isMetaFeature(of model.Type, name string) bool {
	return (of == model.Classifier || of == featureType) && slices.Contains(metaFeatures, name)
}

// beyondReflection leaves out a text that is sound in Eclipse, and says why.
func (c *Checker) beyondReflection(a *Access, at source.Span) expr.Expr {
	c.Report.Failures++
	c.Report.Warningf(c.Piece.Span(a.Name.At), source.Unsupported,
		"umlls does not evaluate Ecore's `%s`, so this expression is not checked", a.Name.Text)
	return bad(at)
}
