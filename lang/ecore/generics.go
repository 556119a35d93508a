package ecore

import (
	"umlls/lang/model"
	"umlls/lang/xmi"
)

// containerKinds holds the generic collections of OCL's library and of Ecore.
var containerKinds = map[string]model.Kind{
	"Collection": model.AnyKind, "OrderedCollection": model.AnyKind, "UniqueCollection": model.AnyKind,
	"Set": model.Set, "Bag": model.Bag, "Sequence": model.Sequence, "OrderedSet": model.OrderedSet, "EEList": model.Sequence,
}

// container gives the OCL type of a generic type such as `Collection<T>` or `Map<K, V>`, or nil for any other.
// Only operations have such types: an instance writes an attribute's value as one text.
func (l *loader) container(typed, generic *xmi.Element, reference xmi.Reference, depth int) model.Type {
	if typed.TypeName("") == "EAttribute" || typed.TypeName("") == "EReference" || !IsPrimitiveLibrary(reference.URI) && !IsEcore(reference.URI) {
		return nil
	}
	var arguments []model.Type
	for i, argument := range generic.Each("eTypeArguments") {
		if i == 2 {
			return nil
		}
		// A bound can lead back to this type, so each level takes a large share of the steps.
		t, _ := l.genericType(typed, argument, depth+maxBounds/4)
		arguments = append(arguments, t.Type)
	}
	name := lastSegment(reference.Fragment)
	if kind, known := containerKinds[name]; known {
		return model.CollectionOf(kind, append(arguments, model.Any)[0])
	}
	if (name == "Map" || name == "EMap") && len(arguments) == 2 {
		return model.MapOf(arguments[0], arguments[1])
	}
	return nil
}
