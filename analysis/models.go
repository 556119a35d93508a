package analysis

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/notation/alf"
	"umlls/lang/notation/ecore"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/notation/uml"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

type loadedModel struct {
	product
	file   *source.File
	parts  parts
	model  *model.Model
	counts use.Counts
	layout use.Layout
	ecore  *ecore.Loaded // for a metamodel
	uml    *uml.Loaded
	// settled is nil until a snapshot has the model.
	settled *settledOperations
}

// dialect is that of an expression typed beside the model.
func (l *loadedModel) dialect() model.Dialect {
	if notationOf(l.file.Path) != useModel {
		return model.OCL
	}
	return model.USE
}

// model gives the model that a file declares or is a unit of, with its sheets and documents.
func (p *pass) model(file *source.File) *loadedModel {
	key := p.keyOf(file.Path)
	loaded := p.now.models[key]
	if loaded != nil {
		return loaded
	}
	made := p.gather(file)
	if loaded = p.models[key]; loaded == nil || !loaded.parts.equal(made) || !p.current(&loaded.product) {
		loaded = p.load(file, made)
	}
	p.now.models[key] = loaded
	return loaded
}

// gather is what the model of a file is made of, with the Alf units that its own lead to.
func (p *pass) gather(file *source.File) parts {
	key := p.keyOf(file.Path)
	made := *p.partsOf(key)
	if notationOf(file.Path) == alfText {
		given := addOnce(slices.Clip(made.units), p.alfTrees.Parse(file))
		made.units = alf.Gather(given, append([]string{key}, p.searchPathOf(file.Path)...), p.unit)
	}
	return made
}

func (p *pass) load(file *source.File, made parts) *loadedModel {
	loaded := &loadedModel{product: p.newProduct(file), file: file, parts: made}
	report := &loaded.report
	var program *alf.Program
	var embedded []document.Embedded
	switch p.holds(file.Path) {
	case alfText:
		program = alf.Declare(made.units, made.sheets, report)
		loaded.model, loaded.file = program.Model, program.Model.At.File
		for _, class := range loaded.model.Classes {
			if class.Kind == model.PlainClass {
				loaded.counts.Classes++
			}
		}
		loaded.counts.Associations = len(loaded.model.Associations)
	case ecoreModel:
		embedded = p.loadEcore(loaded, p.readXML(file.Path, &loaded.product))
	case umlModel:
		embedded = p.loadUML(loaded)
	default:
		loaded.model, loaded.layout = use.Load(file, p.opener(&loaded.product), &p.trees, report)
		loaded.counts = loaded.layout.Counts
	}
	p.complete(loaded, program, embedded)
	return loaded
}

// complete adds a model's sheets, documents and embedded OCL. program is nil unless the model is Alf.
func (p *pass) complete(loaded *loadedModel, program *alf.Program, embedded []document.Embedded) {
	made, report := loaded.parts, &loaded.report
	for _, part := range slices.Concat(made.units, made.sheets) {
		loaded.inputs[part.Source.Path], _ = p.read(part.Source.Path)
	}
	for _, part := range made.documents {
		loaded.inputs[part.Source.Path], _ = p.read(part.Source.Path)
	}
	if program == nil {
		program = alf.DeclareSheets(loaded.model, made.sheets, report)
	}
	if loaded.uml != nil {
		program.Embed(loaded.uml.Alf)
	}
	invariants := len(loaded.model.Invariants)
	additions := document.Declare(made.documents, loaded.model, report)
	document.CheckEmbedded(loaded.model, embedded, report)
	program.Lower()
	additions.Check()
	program.Finish()
	addInitialLinks(loaded.model)
	checkInitialValues(loaded.model, report)
	loaded.model.Faulty = loaded.model.Faulty || loaded.hasErrorOutside(loaded.alfBodies())
	for i, d := range report.Diagnostics {
		if loaded.ecore != nil && loaded.ecore.NotRun[d.Span.File] && d.Severity == source.Error {
			report.Diagnostics[i].Severity = source.Warning
		}
	}
	loaded.counts.Invariants += len(loaded.model.Invariants) - invariants
	if loaded.uml != nil {
		markAllUnreadable(loaded.model)
	}
	skipUnused(loaded.model, additions.Unplaced, report)
	if loaded.uml != nil {
		p.checkObjects(loaded)
	}
}
