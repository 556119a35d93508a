package uml

import (
	"slices"
	"strconv"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// kindOf is an element's metaclass, which a file leaves out where the containing feature implies it.
func kindOf(e *xmi.Element) string {
	return e.TypeName(map[string]string{"ownedStereotype": "Stereotype", "nestedPackage": "Package"}[e.Name])
}

// gather declares the packages and types of a file, once.
func (r *reader) gather(doc *xmi.Document) {
	if _, known := r.documents[doc]; known {
		return
	}
	r.documents[doc] = survey(doc)
	if doc.Broken {
		r.Model.HideAll()
	}
	for _, root := range doc.Roots {
		if isUML(root) {
			r.gatherElement(root)
		}
	}
}

func (r *reader) gatherElement(e *xmi.Element) {
	own := e.Document == r.main
	switch kind := kindOf(e); kind {
	case "Model", "Package", "Profile":
		p := &model.Package{Named: named(e, "unnamed"), Parent: r.packageOf(e), URI: e.Get("URI").Text}
		r.packages[e], r.namespaces = r.Model.AddPackage(p), append(r.namespaces, e)
		r.refer(e, p)
	case "Class", "AssociationClass", "Interface", "Stereotype", "DataType", "PrimitiveType", "Enumeration", "Signal":
		r.declare(e)
		if own && (kind == "Class" || kind == "AssociationClass") {
			r.Classes++
		}
	case "Association":
		// A constraint on an association speaks of one link at a time, so its links must be objects.
		if slices.ContainsFunc(owned(e, "ownedRule"), func(rule *xmi.Element) bool { return oclOf(rule.Child("specification")).Present() }) {
			r.declare(e)
		}
	case "GeneralizationSet":
		r.generalizationSets = append(r.generalizationSets, e)
	case "Activity", "OpaqueBehavior", "FunctionBehavior":
		// They matter only to Alf, so what they refer to is otherwise not followed.
		if r.documents[e.Document].hasAlf {
			r.activities = append(r.activities, e)
		}
	case "InstanceSpecification":
		if own {
			r.instances = append(r.instances, e)
		}
	case "Component":
		if e.Child("ownedAttribute") != nil || e.Child("ownedOperation") != nil ||
			e.Child("ownedRule") != nil || e.Child("interfaceRealization") != nil {
			r.declare(e)
		}
	}
	if isAssociation(e) {
		r.associations = append(r.associations, e)
		if own {
			r.Associations++
		}
	}
	for _, child := range e.Children {
		switch child.Name {
		case "packagedElement", "nestedClassifier", "ownedType", "nestedPackage", "ownedStereotype", "ownedMember":
			if reference, isProxy := child.Proxy(); isProxy {
				r.includeWhole(e, reference)
			} else {
				r.gatherElement(child)
			}
		}
	}
}

func isAssociation(e *xmi.Element) bool {
	kind := kindOf(e)
	return kind == "Association" || kind == "AssociationClass"
}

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

func (r *reader) packageOf(e *xmi.Element) *model.Package {
	for e = e.Parent; e != nil; e = e.Parent {
		if p := r.packages[e]; p != nil {
			return p
		}
	}
	return nil
}

// declare gives a classifier its type in the core, once.
func (r *reader) declare(e *xmi.Element) model.Type {
	if t := r.types[e]; t != nil {
		return t
	}
	kind := kindOf(e)
	name, in := named(e, "Unnamed"+kind+strconv.Itoa(len(r.types)+1)), r.packageOf(e)
	if isValueType(e) {
		r.valueTypes = append(r.valueTypes, e)
	}
	switch primitive := r.primitiveFor(e); {
	case primitive != nil:
		r.types[e] = primitive
	case kind == "Enumeration":
		r.types[e] = r.enumeration(e, &model.Enum{Named: name, Package: in})
	default:
		class := &model.Class{Named: name, Package: in, Incomplete: e.Document.Broken}
		class.Abstract = kind == "Interface" || flag(e, "isAbstract", false)
		class.Kind = map[string]model.ClassKind{"DataType": model.DataType, "PrimitiveType": model.DataType, "Signal": model.Signal}[kind]
		r.types[e], r.Model.Classes, r.classifiers = class, append(r.Model.Classes, class), append(r.classifiers, classifier{e, class})
		r.refer(e, class)
	}
	// A model's own `String` that is OCL's too must not hide it.
	if builtIn := r.Model.Type(name.Name); builtIn == r.types[e] && in != nil {
		r.Model.Declare(in.Parent, in.Name+"::"+name.Name, builtIn)
		return builtIn
	}
	r.Model.Declare(in, name.Name, r.types[e])
	for owner, path := e.Parent, name.Name; owner != nil && r.packages[owner] == nil && nameOf(owner) != ""; owner = owner.Parent {
		path = nameOf(owner) + "::" + path
		r.Model.Declare(in, path, r.types[e])
	}
	return r.types[e]
}

func (r *reader) enumeration(e *xmi.Element, enum *model.Enum) *model.Enum {
	for i, written := range owned(e, "ownedLiteral") {
		literal := &model.Literal{Named: named(written, "literal"+strconv.Itoa(i+1)), Enum: enum}
		if earlier := enum.Literal(literal.Name); earlier != nil {
			r.literals[written] = earlier
			continue
		}
		r.literals[written], enum.Literals = literal, append(enum.Literals, literal)
		r.refer(written, literal)
	}
	r.Model.Enums = append(r.Model.Enums, enum)
	r.refer(e, enum)
	return enum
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

// superLink is a generalization or a realization, with the feature that names its far side.
type superLink struct {
	*xmi.Element
	feature string
}

func superLinks(e *xmi.Element) []superLink {
	var links []superLink
	for _, child := range e.Children {
		switch {
		case child.Name == "generalization":
			links = append(links, superLink{child, "general"})
		case child.Name == "interfaceRealization" && child.References("contract") != nil:
			links = append(links, superLink{child, "contract"})
		case child.Name == "interfaceRealization":
			links = append(links, superLink{child, "supplier"})
		}
	}
	return links
}

func (r *reader) inherit() {
	for _, c := range r.classifiers {
		if c.Child("templateBinding") != nil {
			c.class.Incomplete = true
			r.skip(c.Element, "the template binding of", "it does not expand templates")
		}
		for _, link := range superLinks(c.Element) {
			general := r.typeAt(link.Element, link.feature)
			super, _ := general.(*model.Class)
			switch {
			case general == model.Broken:
				c.class.Incomplete, r.Model.Faulty = true, true
			case super == nil || slices.ContainsFunc(c.class.Supers, func(g model.Generalization) bool { return g.Class == super }):
			case super.Kind != c.class.Kind:
				// A signal may realize an interface, but the core keeps objects and values apart.
				c.class.Incomplete = true
				r.skip(c.Element, "the generalization of", "it keeps classes, signals and data types apart")
			case !c.class.Inherit(super, link.At):
				r.report.Errorf(link.At, source.WellFormedness, "%s cannot specialize %s, because that would make it its own ancestor",
					c.class.Name, super.Name)
				c.class.Incomplete = true
			}
		}
	}
	for _, c := range r.classifiers {
		c.class.Seal()
	}
	r.Model.OpenAbstractClasses()
}
