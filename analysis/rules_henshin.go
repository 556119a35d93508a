package analysis

import (
	"maps"
	"slices"

	"umlls/lang/notation/ecore"
	"umlls/lang/notation/henshin"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// readHenshin fills in the study of a `.henshin` module.
func (s *study) readHenshin(p *pass) {
	doc := p.readXML(s.file.Path, &s.product)
	if !henshin.IsModule(doc, &s.report) {
		return
	}
	open, named := p.xmlOpener(&s.product), henshin.Metamodels(doc)
	set := &ruleSet{loaded: s.joinMetamodels(p, named, open), imported: doc.Roots[0].Place()}
	s.judge(set, henshin.Read(doc, set.loaded.model, open, &s.report))
}

// joinMetamodels makes one model of all that a module names, each with the constraints beside it.
func (s *study) joinMetamodels(p *pass, named []xmi.Reference, open xmi.Opener) *loadedModel {
	loaded := &loadedModel{product: p.newProduct(s.file), file: s.file}
	var first *xmi.Document
	for _, reference := range named {
		if ecore.IsEcore(reference.URI) {
			first = ecore.Builtin()
			continue
		}
		doc := open(s.file, reference.URI, reference.At)
		if doc == nil {
			continue
		}
		if !ecore.IsMetamodel(doc) && !doc.Broken {
			s.report.Add(source.Errorf(reference.At, source.Unresolved, "`%s` is no Ecore metamodel", reference.URI))
			continue
		}
		if first == nil {
			first = doc
		}
		name := doc.File.Path
		s.given[name], loaded.parts.metamodels = p.partsWithSiblings(doc.File), append(loaded.parts.metamodels, name)
		for _, constraints := range s.given[name].documents {
			if !slices.Contains(loaded.parts.documents, constraints) {
				loaded.parts.documents = append(loaded.parts.documents, constraints)
			}
		}
	}
	if first == nil {
		first = ecore.Builtin()
	}
	p.complete(loaded, nil, p.loadEcore(loaded, first))
	maps.Copy(s.inputs, loaded.inputs)
	maps.Copy(s.located, loaded.located)
	s.report.Diagnostics = append(s.report.Diagnostics, loaded.report.Diagnostics...)
	return loaded
}
