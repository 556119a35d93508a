package uml

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/notation/metamodel"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// Stereotypes are those that a file declares or applies, as further classes of UML's metamodel. Their constraints are its invariants.
type Stereotypes struct {
	*metamodel.UML
	// Applied holds the class of each root that applies a stereotype.
	Applied map[*xmi.Element]*model.Class
}

type profileReader struct {
	*reader
	Stereotypes
	rules []document.Embedded
	// places holds where the file declares each stereotype, or else first applies it or one of its descendants.
	places map[*model.Class]source.Span
}

// ReadStereotypes gives no metamodel if there is no constraint to check. It names in report what cannot be checked.
func ReadStereotypes(doc *xmi.Document, open xmi.Opener, report *source.Report) Stereotypes {
	if !strings.Contains(doc.File.Text, "base_") && !strings.Contains(doc.File.Text, "Stereotype") {
		return Stereotypes{}
	}
	// The faults in a profile's references are reported with the profile.
	p := &profileReader{reader: newReader(doc, open, &source.Report{}), places: map[*model.Class]source.Span{}}
	p.Applied = map[*xmi.Element]*model.Class{}
	for _, e := range stereotypesIn(doc) {
		p.places[p.stereotype(e)] = e.Place()
	}
	p.findApplications(report)
	if p.rules == nil {
		return Stereotypes{}
	}
	p.typeRules(report)
	return p.Stereotypes
}

func stereotypesIn(doc *xmi.Document) (all []*xmi.Element) {
	for e := range doc.All() {
		if _, isProxy := e.Proxy(); !isProxy && !e.IsRoot() && kindOf(e) == "Stereotype" {
			all = append(all, e)
		}
	}
	return all
}

func isApplication(root *xmi.Element) bool {
	hasBase := slices.ContainsFunc(root.Attributes, func(a xmi.Attribute) bool { return strings.HasPrefix(a.Name, "base_") }) ||
		slices.ContainsFunc(root.Children, func(child *xmi.Element) bool { return strings.HasPrefix(child.Name, "base_") })
	return hasBase && !isLibrary(root.Namespace(root.Prefix).Text) && root.Name != "TextualRepresentation"
}

func (p *profileReader) findApplications(report *source.Report) {
	candidates := p.candidates()
	missing := map[string]bool{}
	for _, root := range p.main.Roots {
		if !isApplication(root) {
			continue
		}
		namesakes := candidates[root.Name]
		i := slices.IndexFunc(namesakes, func(e *xmi.Element) bool { return p.liesIn(e, root) })
		if name := root.Prefix + "::" + root.Name; i < 0 && !missing[name] {
			missing[name] = true
			report.Add(source.SkipPart(root.At, "the uses of the stereotype", name, "it does not find the profile"))
		}
		if i < 0 {
			continue
		}
		p.Applied[root] = p.stereotype(namesakes[i])
		p.checkTags(root, report)
		for _, class := range p.Applied[root].Lineage() {
			if !p.places[class].Known() {
				p.places[class] = root.At
			}
		}
	}
}

// checkTags reports the values of an application that are not of their tags' types. No constraint could be checked on them.
func (p *profileReader) checkTags(application *xmi.Element, report *source.Report) {
	class := p.Applied[application]
	for _, attribute := range class.AllAttributes() {
		tag := p.Feature(class, attribute.Name)
		if _, holdsElements := tag.Member.(*model.Class); holdsElements {
			continue
		}
		var written []xmi.Value
		if !tag.ManyValued() {
			written = append(written, application.Get(tag.Name))
		} else {
			for _, child := range application.Each(tag.Name) {
				written = append(written, child.Content)
			}
		}
		for _, v := range written {
			if _, fits := tag.Parse(v.Text); !fits && v.Text != "" {
				report.Errorf(v.At, source.Type, "%s is of type %s, so `%s` cannot be its value",
					tag.FullName(), tag.Member, source.Shorten(v.Text, 40))
			}
		}
	}
}

var notInJavaName = regexp.MustCompile(`[^\pL\pN_$]`)

// saved is the name under which a file applies a stereotype, or gives a tagged value.
func saved(e *xmi.Element) string { return notInJavaName.ReplaceAllString(nameOf(e), "") }

// candidates lists by name the stereotypes of the file itself, and of the files of the profiles that it applies.
func (p *profileReader) candidates() map[string][]*xmi.Element {
	documents := []*xmi.Document{p.main}
	for e := range p.main.All() {
		if e.Name != "profileApplication" {
			continue
		}
		if profile := p.one(e, "appliedProfile"); profile != nil && !slices.Contains(documents, profile.Document) {
			documents = append(documents, profile.Document)
		}
	}
	byName := map[string][]*xmi.Element{}
	for _, doc := range documents {
		for _, e := range stereotypesIn(doc) {
			byName[saved(e)] = append(byName[saved(e)], e)
		}
	}
	return byName
}

// liesIn reports whether a stereotype's package has the namespace of an application: by its URI, or by the name
// from which Eclipse makes the prefix, numbering it if that is taken.
func (p *profileReader) liesIn(stereotype, application *xmi.Element) bool {
	pkg := stereotype.Parent
	prefix, number, _ := strings.Cut(application.Prefix, "_")
	if _, err := strconv.Atoi(number); err != nil {
		prefix = application.Prefix
	}
	return pkg.Get("URI").Text == application.Namespace(application.Prefix).Text || strings.EqualFold(saved(pkg), prefix)
}

// stereotype gives a stereotype its class, once.
func (p *profileReader) stereotype(e *xmi.Element) *model.Class {
	if class, known := p.types[e].(*model.Class); known {
		return class
	}
	if p.UML == nil {
		p.UML = metamodel.New()
	}
	class := &model.Class{Named: named(e, "UnnamedStereotype"), Package: p.profileOf(e)}
	p.types[e], p.UML.Classes = class, append(p.UML.Classes, class)
	p.Declare(class.Package, class.Name, class)
	for _, link := range owned(e, "generalization") {
		general := p.one(link, "general")
		if general == nil || kindOf(general) != "Stereotype" || p.stereotype(general).Lineage() == nil {
			class.Incomplete = true
		} else {
			class.Inherit(p.stereotype(general), link.At)
		}
	}
	class.Seal()
	for _, attribute := range owned(e, "ownedAttribute") {
		if class.Attribute(saved(attribute)) == nil && !attribute.Flag("isDerived", false) {
			p.addTag(class, attribute)
		}
	}
	for _, rule := range owned(e, "ownedRule") {
		if text := oclOf(rule.Child("specification")); text.Present() {
			name := named(rule, "")
			p.rules = append(p.rules, document.Embedded{Name: name.Name, At: name.At, Text: text.Embedded(), Class: class})
		}
	}
	return class
}

func (p *profileReader) profileOf(e *xmi.Element) *model.Package {
	if p.packages[e.Parent] == nil {
		p.packages[e.Parent] = p.AddPackage(&model.Package{Named: named(e.Parent, "unnamed")})
	}
	return p.packages[e.Parent]
}

// addTag leaves out a tag whose type is unknown, so that no constraint which reads it is checked.
func (p *profileReader) addTag(class *model.Class, e *xmi.Element) {
	member := p.tagType(e)
	if member == nil || member == model.Broken || member == model.Any {
		return
	}
	counts := p.multiplicity(e)
	name := model.Named{Name: saved(e), At: e.Place()}
	tag := p.AddFeature(class, name, member, counts, model.KindOf(e.Flag("isOrdered", false), e.Flag("isUnique", true)))
	if metaclass, extends := member.(*model.Class); extends && strings.HasPrefix(name.Name, "base_") {
		if way := "extension_" + class.Name; metaclass.Attribute(way) == nil {
			tag.Inverse = p.AddFeature(metaclass, model.Named{Name: way}, class, model.Multiplicity{{Upper: 1}}, model.Set)
		}
	} else if !extends && !tag.ManyValued() {
		p.Defaults[tag.Property] = p.unsetValue(e, member)
	}
}

func (p *profileReader) tagType(e *xmi.Element) model.Type {
	references := e.References("type")
	if len(references) == 0 {
		return nil
	}
	switch declared := p.resolve(e, references[0]); {
	case declared == nil && metamodel.IsURI(references[0].URI):
		return p.Types["UML::"+references[0].Fragment]
	case declared == nil:
		return typeOutside(references[0])
	case kindOf(declared) == "Stereotype":
		return p.stereotype(declared)
	case kindOf(declared) != "Enumeration":
		return p.primitiveFor(declared)
	case p.types[declared] == nil:
		enum := p.enumeration(declared, &model.Enum{Named: named(declared, "UnnamedEnumeration"), Package: p.profileOf(declared)})
		p.types[declared], p.Enums = enum, append(p.Enums, enum)
		p.Declare(enum.Package, enum.Name, enum)
		return enum
	default:
		return p.types[declared]
	}
}

// unsetValue is what a tag holds where an application does not give it: its default, or else that of its type in EMF.
func (p *profileReader) unsetValue(e *xmi.Element, of model.Type) value.Value {
	if written := e.Child("defaultValue"); written != nil {
		if v, known := p.constant(written, of); known {
			return v
		}
	}
	switch enum, _ := of.(*model.Enum); {
	case enum != nil && len(enum.Literals) > 0:
		return value.Enum{Literal: enum.Literals[0]}
	case of == model.Boolean:
		return value.False
	case model.IsNumber(of):
		return value.Int(0)
	}
	return nil
}

// typeRules makes invariants of the constraints. A text that cannot be typed is no error, since the built-in metamodel is not all of UML.
func (p *profileReader) typeRules(report *source.Report) {
	var typing source.Report
	document.Declare(nil, p.UML.Model, &typing).CheckEmbedded(p.rules)
	for _, rule := range p.rules {
		reason := ""
		i := slices.IndexFunc(typing.Diagnostics, func(d source.Diagnostic) bool { return d.IsError() && d.Span.File == rule.Text })
		isBroken := func(made *model.Invariant) bool { return made.At == rule.At && made.Code.Broken }
		if i >= 0 {
			reason = typing.Diagnostics[i].Message
		} else if slices.ContainsFunc(p.Invariants, isBroken) {
			reason = "it does not find all that the stereotype inherits"
		}
		at := p.places[rule.Class]
		if rule.At.File == p.main.File {
			at = rule.At
		}
		if reason != "" && at.Known() {
			report.Add(source.SkipNamed(at, strings.TrimSuffix(rule.Class.Name+"::"+rule.Name, "::"), reason))
		}
	}
}
