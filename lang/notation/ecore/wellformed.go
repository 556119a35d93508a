package ecore

// This file holds those rules of EMF's validator that a metamodel can break and still mean something. EMF loads and
// instantiates such a metamodel, so they are warnings here, which leave it its verdicts.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

func (l *loader) warn(at source.Span, format string, args ...any) {
	l.report.Warningf(at, source.WellFormedness, format, args...)
}

func (l *loader) warnOfPair(at, other source.Span, format string, args ...any) {
	l.report.Add(source.Warningf(at, source.WellFormedness, format, args...).See(other, "the other one is here"))
}

var (
	javaIdentifier = regexp.MustCompile(`^[\pL\p{Nl}\p{Sc}\p{Pc}][\pL\p{Nl}\p{Sc}\p{Pc}\p{Nd}\p{Mn}\p{Mc}]*$`)
	xmlPrefix      = regexp.MustCompile(`^([\pL_][\pL\pN\pM_.-]*)?$`)
)

// namedParts are the tags of the elements that need a name.
var namedParts = []string{
	"eSubpackages", "eClassifiers", "eStructuralFeatures", "eOperations", "eParameters", "eLiterals", "eTypeParameters",
}

func (l *loader) checkWellFormed() {
	for _, doc := range l.order {
		if doc == Builtin() || doc.Broken {
			continue
		}
		namespaces := map[string]*xmi.Element{}
		for _, root := range doc.Roots {
			if root.TypeName("") == "EPackage" {
				l.checkElement(root, namespaces)
			}
		}
	}
	for _, class := range l.classes {
		if class.element.Document != Builtin() && !class.element.Document.Broken {
			l.checkClass(class)
		}
	}
}

// checkElement applies the rules that need no more than the text of an element and its parts.
func (l *loader) checkElement(e *xmi.Element, namespaces map[string]*xmi.Element) {
	switch name := e.Get("name").Text; {
	case name == "" && e.Name != "eClassifiers":
		l.warn(e.At, "this `%s` has no name", e.At.Text())
	case name != "" && !javaIdentifier.MatchString(name):
		l.warn(e.Place(), "EMF takes only a Java identifier as a name, and `%s` is none", name)
	}
	if e.IsRoot() || e.Name == "eSubpackages" {
		l.checkNamespace(e, namespaces)
	}
	if upper := e.Get("upperBound"); upper.Text == "0" || strings.HasPrefix(upper.Text, "-") && upper.Text != "-1" && upper.Text != "-2" {
		l.warn(upper.At, "the upper bound of `%s` must be above 0, or -1 for `*`, but it is %s", e.Get("name").Text, upper.Text)
	}
	l.checkType(e)
	l.checkLiterals(e)
	for _, tag := range namedParts {
		parts := e.Each(tag)
		l.checkSiblings(tag, parts)
		for _, part := range parts {
			l.checkElement(part, namespaces)
		}
	}
}

// checkNamespace lets a package leave its namespace out, as the metamodels of ATL and KM3 do.
func (l *loader) checkNamespace(pkg *xmi.Element, namespaces map[string]*xmi.Element) {
	uri, prefix := pkg.Get("nsURI"), pkg.Get("nsPrefix")
	if earlier := namespaces[uri.Text]; earlier != nil && uri.Text != "" {
		l.warnOfPair(uri.At, earlier.Place(), "the packages %s and %s have the same nsURI", earlier.Get("name").Text, pkg.Get("name").Text)
	}
	namespaces[uri.Text] = pkg
	isReserved := strings.HasPrefix(strings.ToLower(prefix.Text), "xml") && uri.Text != "http://www.w3.org/XML/1998/namespace"
	if !xmlPrefix.MatchString(prefix.Text) || isReserved {
		l.warn(prefix.At, "`%s` cannot be the prefix of a namespace in XML", prefix.Text)
	}
}

func hasType(e *xmi.Element) bool {
	return e.References("eType") != nil || e.Child("eGenericType") != nil
}

func (l *loader) checkType(e *xmi.Element) {
	switch upper := e.Get("upperBound"); {
	case hasType(e):
	case e.Name == "eParameters":
		l.warn(e.Place(), "the parameter %s has no type: give it an `eType`", fullName(e))
	case e.Name == "eOperations" && upper.Present() && upper.Text != "1":
		l.warn(upper.At, "%s has no result, so its upper bound must be 1", fullName(e))
	}
}

func (l *loader) checkLiterals(enum *xmi.Element) {
	taken := map[string]*xmi.Element{}
	for _, literal := range enum.Each("eLiterals") {
		name := literal.Get("name").Text
		text := cmp.Or(literal.Get("literal").Text, name)
		if earlier := taken[text]; earlier != nil && earlier.Get("name").Text != name {
			l.warnOfPair(literal.Place(), earlier.Place(), "%s and %s are both saved as `%s`", fullName(earlier), name, text)
		}
		taken[text] = literal
	}
}

// simplified is a name as EMF compares those from which it makes Java's constants.
func simplified(name string) string { return strings.ToUpper(strings.ReplaceAll(name, "_", "")) }

func (l *loader) checkSiblings(tag string, siblings []*xmi.Element) {
	mustBeUnlike := tag == "eClassifiers" || tag == "eLiterals"
	if tag == "eOperations" || tag == "eStructuralFeatures" {
		return
	}
	taken := map[string]*xmi.Element{}
	for _, e := range siblings {
		name := e.Get("name").Text
		key := name
		if mustBeUnlike {
			key = simplified(name)
		}
		switch earlier := taken[key]; {
		case earlier == nil || name == "":
			taken[key] = e
		case earlier.Get("name").Text != name:
			l.warnOfLikeNames(e.Place(), earlier, e)
		case !mustBeUnlike:
			l.warnOfPair(e.Place(), earlier.Place(), "%s already has something named `%s`", fullName(e.Parent), name)
		}
	}
}

func (l *loader) warnOfLikeNames(at source.Span, earlier, later *xmi.Element) {
	l.warnOfPair(at, earlier.Place(), "the names of %s and %s differ only in case or in `_`, so their generated code clashes",
		fullName(earlier), fullName(later))
}

func (l *loader) checkClass(class declaredClass) {
	if class.element.Flag("interface", false) && !class.element.Flag("abstract", false) {
		l.warn(class.At, "%s is an interface, so it must be abstract too", class.Name)
	}
	for _, name := range []string{"key", "value"} {
		if isMapEntry(class.element) && l.feature(class.Class, name) == nil && !class.MayHaveMore() {
			l.warn(class.At, "%s is the entry of a map, so it needs a feature named `%s`", class.Name, name)
		}
	}
	l.checkFeaturePairs(class.Class)
	l.checkSignatures(class)
	for _, f := range l.features[class.Class] {
		if f.isReference {
			l.checkReference(f)
		} else if t := f.of.declared; t != nil && !t.Flag("serializable", true) && !f.element.Flag("transient", false) {
			l.warn(f.At, "%s must be transient, since its type %s is not serializable", f.FullName(), t.Get("name").Text)
		}
	}
}

// checkFeaturePairs reports two features that do not go together, in the first class that has both.
func (l *loader) checkFeaturePairs(class *model.Class) {
	placeOf := func(a, b *feature) (at source.Span, meetHere bool) {
		hasBoth := func(super model.Generalization) bool { return super.Class.Is(a.Owner) && super.Class.Is(b.Owner) }
		if b.Owner == class {
			return b.At, true
		}
		return class.At, !slices.ContainsFunc(class.Supers, hasBoth)
	}
	var id *feature
	taken := map[string]*feature{}
	for _, f := range l.allFeatures(class) {
		if f.isID && id == nil {
			id = f
		} else if f.isID {
			if at, here := placeOf(id, f); here {
				l.warnOfPair(at, id.At, "%s has two IDs, %s and %s, but may have only one", class.Name, id.FullName(), f.FullName())
			}
		}
		earlier := taken[simplified(f.Name)]
		taken[simplified(f.Name)] = f
		if earlier == nil {
			continue
		}
		switch at, here := placeOf(earlier, f); {
		case !here:
		case earlier.Name != f.Name:
			l.warnOfLikeNames(at, earlier.element, f.element)
		case f.Owner == class:
			l.clash(at, earlier.At, "%s already has a feature named `%s`: %s", class.Name, f.Name, earlier.FullName())
		default:
			l.warnOfPair(at, earlier.At, "%s inherits two features of one name, %s and %s", class.Name, earlier.FullName(), f.FullName())
		}
	}
}

// erasure tells the types of Java's parameters apart.
func erasure(typed *xmi.Element) string {
	if upper := typed.Get("upperBound").Text; upper != "" && upper != "1" && upper != "-2" {
		return "a list"
	}
	references := typed.References("eType")
	if generic := typed.Child("eGenericType"); generic != nil {
		references = slices.Concat(generic.References("eClassifier"), generic.References("eTypeParameter"))
	}
	if len(references) == 0 {
		return ""
	}
	return references[0].URI + "#" + references[0].Fragment
}

// checkSignatures reports the operations that clash with the accessors of a feature. A design rule compares them with each other.
func (l *loader) checkSignatures(class declaredClass) {
	taken := map[string]*xmi.Element{}
	for _, f := range l.features[class.Class] {
		for _, signature := range accessors(f) {
			taken[signature] = f.element
		}
	}
	for _, op := range class.element.Each("eOperations") {
		var parameters []string
		for _, parameter := range op.Each("eParameters") {
			parameters = append(parameters, erasure(parameter))
		}
		signature := op.Get("name").Text + "(" + strings.Join(parameters, " ") + ")"
		if f := taken[signature]; f != nil && !hasJava(op, "suppressedVisibility") {
			l.warnOfPair(op.Place(), f.Place(), "%s has the signature of a method that EMF generates for %s", fullName(op), fullName(f))
		}
	}
}

func accessors(f *feature) (signatures []string) {
	name := source.Capital(f.Name)
	add := func(kind, signature string) {
		if !hasJava(f.element, "suppressed"+kind+"Visibility") {
			signatures = append(signatures, signature)
		}
	}
	if f.Type == model.Boolean && f.of.neverNull {
		add("Get", "is"+name+"()")
	} else {
		add("Get", "get"+name+"()")
	}
	changeable := f.element.Flag("changeable", true)
	if changeable && !f.ManyValued() {
		add("Set", "set"+name+"("+erasure(f.element)+")")
	}
	if f.element.Flag("unsettable", false) {
		add("IsSet", "isSet"+name+"()")
		if changeable {
			add("Unset", "unset"+name+"()")
		}
	}
	return signatures
}

func (f *feature) isContainer() bool { return f.opposite != nil && f.opposite.containment }

func (l *loader) checkReference(f *feature) {
	if f.isContainer() && f.ManyValued() {
		l.warn(f.MultiplicityAt, "%s leads to the container of an object, so its upper bound must be 1", f.FullName())
	}
	if f.ManyValued() && f.NonUnique && (f.containment || f.opposite != nil) {
		l.warn(f.element.Get("unique").At, "%s must be unique, since it is a containment or has an opposite", f.FullName())
	}
	if back := f.opposite; back != nil && f.element.Flag("transient", false) && !back.element.Flag("transient", false) &&
		back.element.Flag("resolveProxies", true) && !back.containment {
		l.warnOfPair(f.At, back.At, "%s is transient and its opposite %s is not, so a link between files is lost at one end",
			f.FullName(), back.FullName())
	}
	if !f.containment {
		return
	}
	for _, back := range l.allFeatures(f.Class()) {
		if back.isContainer() && back.opposite != f && back.Multiplicity.Lower() > 0 && !back.Supplied && !f.Supplied {
			l.warnOfPair(f.At, back.At, "%s can never hold an object: %s requires each %s to lie in %s",
				f.FullName(), back.FullName(), f.Class().Name, back.opposite.FullName())
			return
		}
	}
}
