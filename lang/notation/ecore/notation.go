package ecore

import (
	"slices"

	"umlls/lang/notation"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

const extension = ".ecore"

// TextExtension is the ending of a metamodel in OCLinEcore.
const TextExtension = ".oclinecore"

// Notation is that of Ecore metamodels. The Syntax of such a model is its *Loaded.
var Notation = &notation.Notation{
	Extensions: []string{extension},
	OwnsRoot:   func(namespace, name string) bool { return namespace == URI && name == "EPackage" },
	XML:        true,
	Declare:    func(h notation.Host, m *notation.Model) { DeclareFrom(h, m, xmi.Read(h, m.File.Path, &m.Loaded)) },
	Namespaces: Namespaces,
	Review:     review,
	Renaming:   notation.Renaming{InPaths: inPaths},
}

// Namespaces lists the nsURIs that a file declares.
func Namespaces(h notation.Host, file *source.File) []string {
	return NamespaceURIs(xmi.Tree(h, file.Path))
}

// Of gives what this front end knows of a model that it has declared.
func Of(m *notation.Model) *Loaded { return m.Syntax.(*Loaded) }

// EmbeddedOCL makes a metamodel a [document.Embedder].
func (l *Loaded) EmbeddedOCL() []document.Embedded { return l.Embedded }

// DeclareFrom reads a metamodel, with those that are parts of the model and those that its documents import.
func DeclareFrom(h notation.Host, m *notation.Model, first *xmi.Document) {
	DeclareThrough(h, m, first, xmi.NewOpener(h, &m.Loaded))
}

// DeclareThrough is DeclareFrom with the caller's way to open further metamodels.
func DeclareThrough(h notation.Host, m *notation.Model, first *xmi.Document, open xmi.Opener) {
	documents := []*xmi.Document{first}
	for _, part := range m.Parts {
		if part.Notation.XML {
			documents = append(documents, xmi.Read(h, part.File.Path, &m.Loaded))
		}
	}
	whole := true
	for _, part := range document.Of(h, m) {
		for _, line := range part.Imports() {
			switch uri := notation.WithoutFragment(line.Name); {
			case IsEcore(uri):
				documents = append(documents, Builtin())
			case notation.Extension(uri) == document.Extension || IsPrimitiveLibrary(uri):
			default:
				doc := open(part.Source, uri, line.At)
				whole = whole && doc != nil && IsMetamodel(doc)
				if doc != nil {
					documents = append(documents, doc)
				}
			}
		}
	}
	loaded := Declare(slices.Clip(documents), open, &m.Report)
	m.Model = loaded.Model
	m.Syntax = loaded
	m.Counts = notation.Counts{Classes: loaded.Classes, Associations: loaded.Associations}
	if !whole {
		m.Model.HideAll()
	}
}

// review spares a metamodel the errors in text that Eclipse does not run.
func review(m *notation.Model) {
	for i, d := range m.Report.Diagnostics {
		if Of(m).NotRun[d.Span.File] && d.Severity == source.Error {
			m.Report.Diagnostics[i].Severity = source.Warning
		}
	}
}

// Build makes one model of some metamodels, for a file that declares none itself.
func Build(h notation.Host, file *source.File, first *xmi.Document, parts []string) *notation.Model {
	return h.Build(file, parts, func(h notation.Host, m *notation.Model) {
		m.Notation = Notation
		DeclareFrom(h, m, first)
	})
}
