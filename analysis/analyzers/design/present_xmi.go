package design

import (
	"cmp"
	"path"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/notation/metamodel"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// xmiPresenter makes an element of each XML element of a `.uml` file, whatever its metaclass.
type xmiPresenter struct {
	*instance
	open     xmi.Opener
	applied  map[*xmi.Element]*model.Class
	made     map[*xmi.Element]*element
	read     map[*xmi.Document]bool
	standIns map[string]*element
	// pending holds the references, which wait until their targets are there.
	pending []reference
}

type reference struct {
	from    *element
	feature *metamodel.Feature
	xmi.Reference
}

func presentXMI(rules *Rules, document *xmi.Document, open xmi.Opener) *instance {
	p := &xmiPresenter{
		instance: newInstance(rules.uml), open: open, applied: rules.applied,
		made: map[*xmi.Element]*element{}, read: map[*xmi.Document]bool{}, standIns: map[string]*element{},
	}
	p.document(document, checked)
	for i := 0; i < len(p.pending); i++ {
		r := p.pending[i]
		p.link(r.from, r.feature.Name, p.target(r), r.At)
	}
	return p.finish()
}

func (p *xmiPresenter) document(d *xmi.Document, standing standing) {
	p.read[d] = true
	for _, root := range d.Roots {
		if class := p.metaclass(root); class != nil {
			p.element(root, class, standing)
		}
	}
	for _, root := range d.Roots {
		if p.made[root] == nil {
			p.applyStereotype(root)
		}
	}
}

// metaclass gives the UML metaclass that an element names, or nil.
func (p *xmiPresenter) metaclass(x *xmi.Element) *model.Class {
	prefix, name := x.Type()
	if !name.Present() || prefix != "uml" && !metamodel.IsURI(x.Namespace(prefix).Text) {
		return nil
	}
	return p.uml.Class(name.Text)
}

// classIn gives the metaclass of an element that a feature, which may be nil, holds or refers to.
func (p *xmiPresenter) classIn(x *xmi.Element, f *metamodel.Feature) *model.Class {
	if x != nil {
		if class := p.metaclass(x); class != nil {
			return class
		}
	}
	if f != nil {
		return f.Member.(*model.Class)
	}
	if x.Attribute("", "name") != nil {
		return p.uml.Class("NamedElement")
	}
	return p.uml.Class("Element")
}

func (p *xmiPresenter) element(x *xmi.Element, class *model.Class, standing standing) *element {
	e := p.add(class, x.Place(), standing)
	e.xml = x
	p.made[x] = e
	for _, a := range x.Attributes {
		switch f := p.feature(class, a.Name); {
		case a.Prefix != "" || f == nil:
		case holdsElements(f):
			for _, r := range a.References() {
				p.pending = append(p.pending, reference{e, f, r})
			}
		default:
			p.data(e, f, a.Value)
		}
	}
	for _, child := range x.Children {
		p.child(e, child)
	}
	return e
}

func holdsElements(f *metamodel.Feature) bool {
	_, isClass := f.Member.(*model.Class)
	return isClass
}

func (p *xmiPresenter) data(e *element, f *metamodel.Feature, written xmi.Value) {
	if v, ok := f.Parse(written.Text); ok {
		p.set(e, f.Name, v, written.At)
	} else {
		e.partial = true
	}
}

func (p *xmiPresenter) child(e *element, x *xmi.Element) {
	f := p.feature(e.class, x.Name)
	r, isReference := x.Proxy()
	switch {
	case x.Prefix != "" || x.Name == "eAnnotations":
	case f != nil && !holdsElements(f):
		if x.Attribute("xsi", "nil") == nil {
			p.data(e, f, x.Content)
		}
	case isReference && f != nil:
		p.pending = append(p.pending, reference{e, f, r})
	case !isReference && (f != nil || len(x.Attributes) > 0):
		part := p.element(x, p.classIn(x, f), e.standing)
		p.own(e, x.Name, part)
		if f != nil && !f.Owns {
			p.link(e, "ownedElement", part, part.at)
		}
		bound, isBound := strings.CutSuffix(x.Name, "Value")
		if isBound && (bound == "lower" || bound == "upper") && f != nil {
			p.bound(e, bound, x)
		}
	}
}

// bound stores the number that a lowerValue or upperValue gives, as a cause should name the bound and not its wrapping.
func (p *xmiPresenter) bound(e *element, name string, x *xmi.Element) {
	f := p.feature(e.class, name)
	written := x.Get("value")
	switch kind := x.TypeName(""); {
	case written.Present():
		p.data(e, f, written)
	case kind == "LiteralInteger" || kind == "LiteralUnlimitedNatural":
		p.set(e, name, value.Int(0), x.At)
	default:
		e.partial = true
	}
}

func (p *xmiPresenter) target(r reference) *element {
	document := r.from.xml.Document
	if r.URI != "" {
		if name, isPrimitive := primitiveName(r.Reference); isPrimitive {
			return p.primitive(name)
		}
		document = p.open(document.File, r.URI, r.At)
	}
	if document != nil && !document.Broken {
		if !p.read[document] {
			p.document(document, borrowed)
		}
		if found := p.made[document.Find(r.Fragment)]; found != nil {
			return found
		}
	}
	key := r.URI + "#" + r.Fragment
	if found := p.standIns[key]; found != nil && fits(found, r.feature) {
		return found
	}
	standIn := p.add(p.classIn(r.Holder, r.feature), source.Span{}, unknown)
	// The id of a metaclass is its name.
	standIn.name = r.Fragment
	if metamodel.IsURI(r.URI) && p.uml.Class(r.Fragment) != nil && p.feature(standIn.class, "name") != nil {
		p.set(standIn, "name", value.String(r.Fragment), source.Span{})
	}
	p.standIns[key] = standIn
	return standIn
}

// primitiveName recognises a reference into one of the libraries of primitive types, whose ids are their names.
func primitiveName(r xmi.Reference) (string, bool) {
	file := path.Base(r.URI)
	isLibrary := strings.HasSuffix(file, "PrimitiveTypes.library.uml") || file == "PrimitiveTypes.xmi"
	name, _, _ := strings.Cut(r.Fragment, "?")
	return name, isLibrary && name != "_0" && name != ""
}

// applyStereotype reads a root such as `<Shop:Entity base_Class="id"/>`. Its profile is known only by its prefix.
func (p *xmiPresenter) applyStereotype(x *xmi.Element) {
	var application *element
	if class := p.applied[x]; class != nil {
		application = p.element(x, class, checked)
		application.name = "«" + class.Name + "»"
	}
	for _, a := range x.Attributes {
		base := p.made[x.Document.Find(a.Text)]
		if !strings.HasPrefix(a.Name, "base_") || base == nil {
			continue
		}
		if application != nil {
			application.name += cmp.Or(base.name, base.class.Name)
		}
		profile, _ := p.named("Profile", x.Prefix, x.Prefix)
		stereotype, isNew := p.named("Stereotype", x.Prefix+"::"+x.Name, x.Name)
		if isNew {
			p.own(profile, "packagedElement", stereotype)
		}
		p.link(base, "appliedStereotype", stereotype, x.At)
	}
}

func (p *xmiPresenter) named(metaclass, key, name string) (e *element, isNew bool) {
	isNew = p.standIns[key] == nil
	if isNew {
		p.standIns[key] = p.add(p.uml.Class(metaclass), source.Span{}, borrowed)
		p.set(p.standIns[key], "name", value.String(name), source.Span{})
	}
	return p.standIns[key], isNew
}
