package uml

import (
	"slices"
	"strings"

	"umlls/lang/syntax/xmi"
)

// include makes the file of an element part of the model.
func (r *reader) include(e *xmi.Element) {
	if e != nil {
		r.gather(e.Document)
	}
}

// includeWhole takes in a package of another file. If that is missing, any name may be one of its.
func (r *reader) includeWhole(from *xmi.Element, reference xmi.Reference) {
	if e := r.resolve(from, reference); e != nil {
		r.gather(e.Document)
	} else if !isLibrary(reference.URI) {
		// A part of the model itself may hold subclasses and constraints; an import changes nothing here.
		r.Model.Hidden["*"], r.Model.Faulty = true, r.Model.Faulty || from.Name != "packageImport"
	}
}

// followReferences declares all that the classes depend on: other files, and
// classifiers such as actors that are in the core only if a class is tied to them.
func (r *reader) followReferences() {
	for c, a, n, b := 0, 0, 0, 0; c < len(r.classifiers) || a < len(r.associations) || n < len(r.namespaces) || b < len(r.activities); {
		for ; b < len(r.activities); b++ {
			r.followParameters(r.activities[b])
		}
		for ; n < len(r.namespaces); n++ {
			r.followImports(r.namespaces[n])
		}
		for ; c < len(r.classifiers); c++ {
			e := r.classifiers[c].Element
			for _, link := range superLinks(e) {
				r.typeAt(link.Element, link.feature)
			}
			for _, attribute := range owned(e, "ownedAttribute") {
				r.typeOf(attribute)
				r.include(r.one(attribute, "association"))
			}
			for _, operation := range owned(e, "ownedOperation") {
				r.followParameters(operation)
			}
		}
		for ; a < len(r.associations); a++ {
			if ends := r.endsOf(r.associations[a]); slices.ContainsFunc(ends, r.leadsToClass) {
				for _, end := range ends {
					r.include(end)
					r.typeOf(end)
					for _, qualifier := range owned(end, "qualifier") {
						r.typeOf(qualifier)
					}
				}
			}
		}
	}
}

func (r *reader) followParameters(e *xmi.Element) {
	for _, parameter := range owned(e, "ownedParameter") {
		r.typeOf(parameter)
	}
}

func (r *reader) leadsToClass(end *xmi.Element) bool {
	of := r.one(end, "type")
	r.include(of)
	return r.types[of] != nil
}

func (r *reader) followImports(namespace *xmi.Element) {
	for _, line := range owned(namespace, "packageImport") {
		for _, reference := range line.References("importedPackage") {
			// A tool's own library matters only where one of its types is used.
			if !strings.HasPrefix(reference.URI, "pathmap:") {
				r.includeWhole(line, reference)
			}
		}
	}
	for _, merge := range owned(namespace, "packageMerge") {
		r.merge(namespace, merge)
	}
	for _, line := range owned(namespace, "elementImport") {
		imported := r.one(line, "importedElement")
		r.include(imported)
		if line.Get("alias").Text != "" && r.types[imported] != nil {
			r.Model.Declare(r.packages[namespace], line.Get("alias").Text, r.types[imported])
		}
	}
}

// merge takes in a merged package. That is all there is to do, unless the two have elements of one name to be joined.
func (r *reader) merge(receiving, merge *xmi.Element) {
	merged := r.one(merge, "mergedPackage")
	r.include(merged)
	if merged != nil && !shareNames(receiving, merged) {
		return
	}
	r.skip(receiving, "the package merge of", "it cannot join elements of one name")
	r.Model.HideAll()
}

func shareNames(a, b *xmi.Element) bool {
	names := map[string]bool{}
	for _, e := range owned(a, "packagedElement") {
		names[nameOf(e)] = nameOf(e) != ""
	}
	return slices.ContainsFunc(owned(b, "packagedElement"), func(e *xmi.Element) bool { return names[nameOf(e)] })
}
