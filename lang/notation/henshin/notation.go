package henshin

import (
	"cmp"
	"slices"

	"umlls/lang/notation"
	"umlls/lang/notation/ecore"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// Notation is that of Henshin's modules.
var Notation = &notation.Notation{Extensions: []string{".henshin"}, XML: true, Load: load}

func load(h notation.Host, files []*source.File) notation.Subject {
	g := &notation.GraphRules{Loaded: notation.NewLoaded(h, files[0])}
	doc := xmi.Read(h, g.File.Path, &g.Loaded)
	if !IsModule(doc, &g.Report) {
		return g
	}
	open := xmi.NewOpener(h, &g.Loaded)
	g.Model = joinMetamodels(h, &g.Loaded, Metamodels(doc), open)
	g.Include(&g.Model.Loaded)
	g.Imported = doc.Roots[0].Place()
	g.Rules = Read(doc, g.Model.Model, open, &g.Report)
	return g
}

// joinMetamodels makes one model of all that a module names, each with the constraints beside it.
func joinMetamodels(h notation.Host, module *notation.Loaded, named []xmi.Reference, open xmi.Opener) *notation.Model {
	var first *xmi.Document
	var parts []string
	for _, reference := range named {
		if ecore.IsEcore(reference.URI) {
			first = ecore.Builtin()
			continue
		}
		doc := open(module.File, reference.URI, reference.At)
		if doc == nil {
			continue
		}
		if !ecore.IsMetamodel(doc) && !doc.Broken {
			module.Report.Errorf(reference.At, source.Unresolved, "`%s` is no Ecore metamodel", reference.URI)
			continue
		}
		first = cmp.Or(first, doc)
		parts = append(parts, doc.File.Path)
		for _, name := range h.PartsBeside(doc.File.Path) {
			if notation.Extension(name) == document.Extension && !slices.Contains(parts, name) {
				parts = append(parts, name)
			}
		}
	}
	return ecore.Build(h, module.File, cmp.Or(first, ecore.Builtin()), parts)
}
