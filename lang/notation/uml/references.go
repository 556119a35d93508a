package uml

import (
	"strings"

	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// target is what a reference asks for.
type target struct {
	document *xmi.Document
	fragment string
}

// isLibrary reports whether a URI names something that the modelling tool supplies, and so is no file of the user's.
func isLibrary(uri string) bool {
	for _, start := range []string{
		"pathmap://UML_LIBRARIES/", "pathmap://UML_METAMODELS/", "pathmap://UML_PROFILES/", "pathmap://UML2_LIBRARIES/",
		"platform:/plugin/org.eclipse.uml2.uml.resources/", "http://www.eclipse.org/uml2/", "http://www.eclipse.org/emf/2002/Ecore",
		"http://www.omg.org/spec/UML/", "https://www.omg.org/spec/UML/", "http://schema.omg.org/spec/UML/",
	} {
		if strings.HasPrefix(uri, start) {
			return true
		}
	}
	return isMagicDrawProfile(uri)
}

// resolve gives the element that a reference means, or nil if that is in a library, in a missing file or nowhere.
func (r *reader) resolve(from *xmi.Element, reference xmi.Reference) *xmi.Element {
	doc := from.Document
	if reference.URI != "" {
		if isLibrary(reference.URI) || vendorType(reference) != nil {
			return nil
		}
		if doc = r.open(doc.File, reference.URI, reference.At); doc == nil {
			return nil
		}
	}
	found := doc.Find(reference.Fragment)
	if r.isLeftOut(doc, reference, found) {
		return nil
	}
	if asked := (target{doc, reference.Fragment}); found == nil && !doc.Broken && !r.dangling[asked] {
		r.dangling[asked] = true
		where := "this file"
		if doc != from.Document {
			where = "`" + doc.File.Name() + "`"
		}
		r.report.Errorf(reference.At, source.Unresolved, "%s refers to `%s`, but no element of %s has that id",
			describe(from), reference.Fragment, where)
	}
	return found
}

// describe names an element, or else the nearest one around it that has a name.
func describe(e *xmi.Element) string {
	if name := nameOf(e); name != "" {
		return "`" + name + "`"
	}
	for owner := e.Parent; owner != nil; owner = owner.Parent {
		if name := nameOf(owner); name != "" {
			return "this `" + e.Name + "` of `" + name + "`"
		}
	}
	return "this `" + e.Name + "`"
}

// all lists the elements that a feature refers to, without those that cannot be found.
func (r *reader) all(e *xmi.Element, feature string) []*xmi.Element {
	var found []*xmi.Element
	for _, reference := range e.References(feature) {
		if other := r.resolve(e, reference); other != nil {
			found = append(found, other)
		}
	}
	return found
}

// one gives the element that a single-valued feature refers to, or nil.
func (r *reader) one(e *xmi.Element, feature string) *xmi.Element {
	if references := e.References(feature); len(references) > 0 {
		return r.resolve(e, references[0])
	}
	return nil
}

// local lists what a feature refers to in its own file. It is for features that must never give an error.
func local(e *xmi.Element, feature string) []*xmi.Element {
	var found []*xmi.Element
	for _, reference := range e.References(feature) {
		if other := e.Document.Find(reference.Fragment); reference.URI == "" && other != nil {
			found = append(found, other)
		}
	}
	return found
}

// owned lists the children with a tag that are elements of their own, and no references.
func owned(e *xmi.Element, tag string) []*xmi.Element {
	var found []*xmi.Element
	for _, child := range e.Children {
		if child.Name == tag {
			if _, isProxy := child.Proxy(); !isProxy {
				found = append(found, child)
			}
		}
	}
	return found
}
