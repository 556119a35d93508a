// Package ecore is the front end for Eclipse's `.ecore` metamodels and for the
// `.xmi` files that are their instances. It lowers the first to a class model and
// the second to a state. It must not know how files are found, and it leaves the
// OCL in annotations to package document.
package ecore

import (
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// Loaded is a metamodel with all that it refers to.
type Loaded struct {
	Model    *model.Model
	Embedded []document.Embedded
	// NotRun holds the embedded texts that are only comments to Eclipse, so that a metamodel works in spite of their errors.
	NotRun map[*source.File]bool
	// Classes and Associations count those of the first file alone.
	Classes, Associations int

	features map[*model.Class][]*feature
	// written holds, by the text that instances use, the literals of each enumeration.
	written map[*model.Enum]map[string]*model.Literal
	// substitutes holds the names of the elements that a schema lets stand in for others.
	substitutes map[string]bool
	// eObject is the class above all others, if some reference has that type.
	eObject *model.Class
}

type loader struct {
	*Loaded
	open   xmi.Opener
	report *source.Report

	documents map[*xmi.Document]bool
	order     []*xmi.Document
	types     map[*xmi.Element]model.Type
	classes   []declaredClass
	dataTypes []*xmi.Element
	byElement map[*xmi.Element]*feature
	// proxies holds the stand-ins for classes that cannot be read, by reference.
	proxies map[string]*model.Class
	// taken holds the places of the details that have gone into Embedded, or have been named as skipped.
	taken map[source.Span]bool
}

type declaredClass struct {
	*model.Class
	element *xmi.Element
}

// Declare lowers some metamodels, and those that they refer to, to one model. The first gives it its name.
func Declare(documents []*xmi.Document, open xmi.Opener, report *source.Report) *Loaded {
	first := documents[0]
	l := &loader{
		Loaded: &Loaded{
			Model:  model.New(strings.TrimSuffix(first.File.Name(), ".ecore"), first.File.Span(0, 0)),
			NotRun: map[*source.File]bool{}, substitutes: map[string]bool{},
			features: map[*model.Class][]*feature{}, written: map[*model.Enum]map[string]*model.Literal{},
		},
		open: open, report: report, documents: map[*xmi.Document]bool{}, types: map[*xmi.Element]model.Type{},
		byElement: map[*xmi.Element]*feature{}, proxies: map[string]*model.Class{}, taken: map[source.Span]bool{},
	}
	l.declareDocument(first)
	for _, class := range l.classes {
		if class.element.Document == first {
			l.Classes++
		}
	}
	if len(l.Model.Packages) > 0 && l.Model.Packages[0].Name != "" {
		l.Model.Name, l.Model.At = l.Model.Packages[0].Name, l.Model.Packages[0].At
	}
	for _, other := range documents[1:] {
		l.declareDocument(other)
	}
	// The list grows as references lead to further files.
	for i := 0; i < len(l.classes); i++ {
		l.declareMembers(l.classes[i])
	}
	l.seal()
	l.connect()
	for _, class := range l.classes {
		l.collectOCL(class)
		for _, f := range l.features[class.Class] {
			if f.isReference {
				l.constrainKeys(f)
			} else {
				l.constrainValues(f)
			}
		}
	}
	l.constrainIDs()
	l.collectValueInvariants()
	l.checkWellFormed()
	for i, e := range l.Embedded {
		l.Embedded[i].Fixed = l.NotRun[e.Text]
	}
	l.nameSkipped()
	for _, a := range l.Model.Associations {
		if a.At.File == first.File {
			l.Associations++
		}
	}
	return l.Loaded
}

// IsMetamodel reports whether an XML file holds Ecore packages.
func IsMetamodel(doc *xmi.Document) bool {
	for _, root := range doc.Roots {
		if root.TypeName("") == "EPackage" {
			return true
		}
	}
	return false
}

// NamespaceURIs lists the nsURI of each package in a file.
func NamespaceURIs(doc *xmi.Document) []string {
	var uris []string
	var visit func(packages []*xmi.Element)
	visit = func(packages []*xmi.Element) {
		for _, e := range packages {
			if uri := e.Get("nsURI"); uri.Text != "" {
				uris = append(uris, uri.Text)
			}
			visit(e.Each("eSubpackages"))
		}
	}
	visit(doc.Roots)
	return uris
}

// find gives the element that a reference means. If there is none, that has been reported.
func (l *loader) find(from *xmi.Element, reference xmi.Reference) *xmi.Element {
	doc := from.Document
	if reference.URI != "" {
		if IsEcore(reference.URI) {
			doc = Builtin()
		} else if doc = l.open(from.Document.File, reference.URI, reference.At); doc == nil {
			l.Model.HideAll()
			return nil
		}
	}
	l.declareDocument(doc)
	found := doc.Find(reference.Fragment)
	if found == nil && !doc.Broken {
		l.report.Add(l.dangling(doc, reference))
	}
	return found
}

func lastSegment(fragment string) string { return fragment[strings.LastIndex(fragment, "/")+1:] }

// dangling says that a reference leads nowhere, and offers the nearest name beside the one that it ends in.
func (l *loader) dangling(in *xmi.Document, reference xmi.Reference) source.Diagnostic {
	name := lastSegment(reference.Fragment)
	d := source.Errorf(reference.At, source.Unresolved, "%s has no `%s`", in.File.Name(), strings.TrimLeft(reference.Fragment, "/"))
	parent := in.Find(strings.TrimSuffix(reference.Fragment, "/"+name))
	if parent == nil || !strings.HasSuffix(reference.At.Text(), name) {
		return d
	}
	var names []string
	for _, child := range parent.Children {
		names = append(names, child.Get("name").Text)
	}
	if nearest, alone := source.Nearest(name, names); nearest != "" {
		at := reference.At
		at.Start = at.End - len(name)
		d.Message += "; did you mean `" + nearest + "`?"
		d.Fixes = []source.Fix{source.ChangeTo(at, nearest, alone)}
	}
	return d
}

func (l *loader) named(e *xmi.Element, symbol source.Symbol) model.Named {
	l.report.Refer(e.Place(), symbol)
	return model.Named{Name: e.Get("name").Text, At: e.Place()}
}

func (l *loader) clash(at, earlier source.Span, format string, args ...any) {
	l.report.Add(source.Errorf(at, source.WellFormedness, format, args...).See(earlier, "the other one is here"))
}
