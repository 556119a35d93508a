package analysis

import (
	"path"
	"slices"
	"strings"

	"umlls/lang/notation/ecore"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// xmlFile is a parsed XML file with its syntax errors.
type xmlFile struct {
	*xmi.Document
	report source.Report
}

func (p *pass) xml(file *source.File) *xmlFile {
	parsed := p.now.xml[file.Path]
	if parsed == nil {
		if parsed = p.memory.xml[file.Path]; parsed == nil || parsed.File != file {
			parsed = &xmlFile{}
			parsed.Document = xmi.Parse(file, &parsed.report)
			p.snapshot.Work.Parsed++
		}
		p.now.xml[file.Path] = parsed
	}
	return parsed
}

// holds is the notation of a file's content: an `.xmi` file may hold a metamodel or a UML model as well as a state.
func (p *pass) holds(name string) notation {
	kind := notationOf(name)
	if kind != xmiState || p.peek(name) == nil {
		return kind
	}
	for _, root := range p.xml(p.peek(name)).Roots {
		switch namespace := root.Namespace(root.Prefix).Text; {
		case namespace == ecore.URI && root.Name == "EPackage":
			return ecoreModel
		case path.Base(namespace) == "UML" && strings.Contains(namespace, "/uml2/") || strings.Contains(namespace, "omg.org/spec/UML/"):
			return umlModel
		}
	}
	return xmiState
}

// readXML makes a file an input of a product, and passes its syntax errors on.
func (p *pass) readXML(name string, made *product) *xmi.Document {
	file, _ := p.read(name)
	if made.inputs[name] = file; file == nil {
		return nil
	}
	parsed := p.xml(file)
	for _, d := range parsed.report.Diagnostics {
		made.report.Add(d)
	}
	// UML's front end says this itself.
	if len(parsed.Roots) == 0 && !parsed.Broken && notationOf(name) != umlModel {
		made.report.Add(source.Skipf(file.Span(0, 0), "this file is not checked, because %s", whyRootless(parsed.Document)))
	}
	return parsed.Document
}

func whyRootless(doc *xmi.Document) string {
	if doc.Top != nil && doc.Top.Get("xmi.version").Present() {
		return "umlls reads XMI 2, and this is XMI " + doc.Top.Get("xmi.version").Text
	}
	return "it holds no object"
}

// xmlOpener follows references to other files for a product. It names each missing file once.
func (p *pass) xmlOpener(made *product) xmi.Opener {
	opened := map[locator]*xmi.Document{}
	return func(from *source.File, uri string, at source.Span) *xmi.Document {
		key := locator{from.Path, uri}
		doc, known := opened[key]
		if known {
			return doc
		}
		name := p.locate(key)
		if made.located[key] = name; name != "" {
			doc = p.readXML(name, made)
		}
		if opened[key] = doc; doc == nil {
			made.report.Add(p.missing(key, at))
		}
		return doc
	}
}

// loadEcore reads a metamodel, with those that its documents and states name beside it.
func (p *pass) loadEcore(loaded *loadedModel, first *xmi.Document) []document.Embedded {
	open := p.xmlOpener(&loaded.product)
	documents, whole := []*xmi.Document{first}, true
	for _, name := range loaded.parts.metamodels {
		if doc := p.readXML(name, &loaded.product); doc != nil {
			documents = append(documents, doc)
		}
	}
	for _, part := range loaded.parts.documents {
		for _, line := range part.Imports() {
			switch uri := withoutFragment(line.Name); {
			case ecore.IsEcore(uri):
				documents = append(documents, ecore.Builtin())
			case notationOf(uri) == oclDocument || ecore.IsPrimitiveLibrary(uri):
			default:
				doc := open(part.Source, uri, line.At)
				if whole = whole && doc != nil && ecore.IsMetamodel(doc); doc != nil {
					documents = append(documents, doc)
				}
			}
		}
	}
	loaded.ecore = ecore.Declare(slices.Clip(documents), open, &loaded.report)
	loaded.model, loaded.counts.Classes, loaded.counts.Associations = loaded.ecore.Model, loaded.ecore.Classes, loaded.ecore.Associations
	if !whole {
		loaded.model.Hidden["*"], loaded.model.Faulty = true, true
	}
	return loaded.ecore.Embedded
}

func withoutFragment(uri string) string {
	before, _, _ := strings.Cut(uri, "#")
	return before
}
