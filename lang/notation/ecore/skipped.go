package ecore

import (
	"cmp"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

func isGenModel(from string) bool { return strings.HasSuffix(from, "/GenModel") }

// nameSkipped names the constraints and the code that the metamodels hold and the core does not.
func (l *loader) nameSkipped() {
	for _, doc := range l.order {
		if doc == Builtin() {
			continue
		}
		for e := range doc.All() {
			if e.Child("eAnnotations") != nil {
				l.skipOCL(e)
				l.skipValidators(e)
			}
		}
	}
	for _, class := range l.classes {
		if class.element.Document == Builtin() {
			continue
		}
		for i, e := range class.element.Each("eOperations") {
			l.skipJava(class.Operations[i], e)
		}
		for _, f := range l.features[class.Class] {
			l.skipPartsOf(f)
		}
	}
}

// fullName is an element's name after that of its classifier.
func fullName(e *xmi.Element) string {
	name := e.Get("name").Text
	if e.Name == "eClassifiers" || e.Name == "eSubpackages" || e.IsRoot() {
		return name
	}
	return strings.TrimSuffix(fullName(e.Parent)+"::"+name, "::")
}

func (l *loader) skipOCL(e *xmi.Element) {
	for key, text := range details(e, holdsOCL) {
		if l.taken[text.At] || strings.HasSuffix(key.Text, "$message") {
			continue
		}
		at := cmp.Or(key.At, text.At)
		if f := l.byElement[e]; f != nil {
			l.report.Add(source.SkipPart(at, "the `"+key.Text+"` of", f.FullName(), whyUnused(f)))
		} else {
			l.report.Add(source.SkipNamed(at, fullName(e)+"::"+key.Text, "it evaluates only the OCL of classifiers, features and operations"))
		}
	}
}

func whyUnused(f *feature) string {
	switch {
	case !f.isReference:
		return "it takes only the first expression of a feature"
	case f.opposite != nil:
		return "it takes the links from the opposite reference"
	}
	return "it gives a reference no initial links, and only one derivation"
}

// skipValidators names the constraints that a classifier lists and gives no OCL, which EMF leaves to a method in Java.
func (l *loader) skipValidators(e *xmi.Element) {
	inOCL := map[string]bool{}
	for key := range details(e, holdsOCL) {
		inOCL[key.Text] = true
	}
	for key, listed := range details(e, func(from string) bool { return from == URI }) {
		for _, name := range listed.Words() {
			if key.Text == "constraints" && !inOCL[name.Text] {
				l.report.Add(source.SkipNamed(name.At, fullName(e)+"::"+name.Text, leftToJava))
			}
		}
	}
}

const leftToJava = "it runs no constraint that is left to Java"

func hasJava(e *xmi.Element, key string) bool {
	for written := range details(e, isGenModel) {
		if written.Text == key {
			return true
		}
	}
	return false
}

func (l *loader) skipJava(op *model.Operation, e *xmi.Element) {
	hasBody := false
	for key := range details(e, holdsOCL) {
		hasBody = hasBody || !strings.HasPrefix(key.Text, "pre") && !strings.HasPrefix(key.Text, "post")
	}
	switch {
	case hasBody:
	case isInvariant(e):
		l.report.Add(source.SkipNamed(op.At, op.FullName(), leftToJava))
	case hasJava(e, "body"):
		op.Foreign = true
		l.report.Add(source.SkipPart(op.At, "the body of", op.FullName(), "it runs no Java"))
	}
}

func (l *loader) skipPartsOf(f *feature) {
	if hasJava(f.element, "get") && !hasOCL(f.element) {
		l.report.Add(source.SkipPart(f.At, "the getter of", f.FullName(), "it runs no Java"))
	}
	if f.isFeatureMap() {
		l.report.Add(source.SkipPart(f.At, "the entries of", f.FullName(), "it reads a feature map only through the features in it"))
	}
}
