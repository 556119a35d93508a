package ecore

import (
	"umlls/lang/core/model"
	"umlls/lang/syntax/xmi"
)

// maxGenerics ends the search through type parameters that are bounded by each other.
const maxGenerics = 20

// javaCollections holds the kinds of the generic data types that are collections.
var javaCollections = map[string]model.Kind{
	"EEList": model.Sequence, "EList": model.Sequence, "List": model.Sequence, "ArrayList": model.Sequence, "Sequence": model.Sequence,
	"Set": model.Set, "HashSet": model.Set, "OrderedSet": model.OrderedSet, "Bag": model.Bag,
	"Collection": model.AnyKind, "Iterable": model.AnyKind,
}

// typeOf is the type of a feature, operation or parameter, and the reference that gives it. The type is nil if the element has none.
func (l *loader) typeOf(e *xmi.Element) (dataType, xmi.Reference) {
	if references := e.References("eType"); len(references) > 0 {
		return l.typeAt(e, references[0]), references[0]
	}
	if generic := e.Child("eGenericType"); generic != nil {
		return l.genericType(generic, 0)
	}
	return dataType{}, xmi.Reference{At: e.Place()}
}

// genericType drops the arguments of all but a collection, and lets a type parameter stand for its bound.
func (l *loader) genericType(generic *xmi.Element, depth int) (dataType, xmi.Reference) {
	if references := generic.References("eClassifier"); len(references) > 0 {
		reference := references[0]
		t := l.typeAt(generic, reference)
		if _, isClass := t.Type.(*model.Class); isClass || t.Type == model.Broken || generic.Child("eTypeArguments") == nil {
			return t, reference
		}
		if kind, isCollection := javaCollections[lastSegment(reference.Fragment)]; isCollection && depth < maxGenerics {
			member, _ := l.genericType(generic.Child("eTypeArguments"), depth+1)
			return dataType{Type: model.CollectionOf(kind, member.Type)}, reference
		}
		return dataType{Type: model.Any}, reference
	}
	bound := generic.Child("eUpperBound")
	for _, reference := range generic.References("eTypeParameter") {
		if parameter := l.find(generic, reference); parameter != nil {
			bound = parameter.Child("eBounds")
		}
	}
	if bound == nil || depth == maxGenerics {
		return dataType{Type: model.Any}, xmi.Reference{At: generic.At}
	}
	return l.genericType(bound, depth+1)
}
