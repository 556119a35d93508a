package completeocl

import (
	"maps"
	"path"
	"slices"

	"umlls/lang/notation"
	"umlls/lang/notation/ecore"
	"umlls/lang/notation/metamodel"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// designRules is the notation of the documents that import the UML metamodel. Their Syntax is a *metamodel.UML.
var designRules = &notation.Notation{Load: loadDesignRules, ByFolder: true}

func loadDesignRules(h notation.Host, files []*source.File) notation.Subject {
	rules := &notation.DesignRules{Loaded: notation.NewLoaded(h, files[0]), Folder: path.Dir(files[0].Path)}
	var all notation.Binding
	for _, file := range files {
		gather(h, file.Path, &all)
		rules.Named = rules.Named || h.Named(file.Path)
	}
	uml := metamodel.New()
	var documents []*document.Document
	for _, name := range all.Parts {
		part := document.In(h, name)
		documents = append(documents, part)
		rules.Inputs[name] = part.Source
		for _, line := range part.Imports() {
			if uri := notation.WithoutFragment(line.Name); !isDocument(uri) && !metamodel.IsURI(uri) && !ecore.IsPrimitiveLibrary(uri) {
				uml.Hidden["*"] = true
				rules.Report.Warningf(line.At, source.Unsupported,
					"design rules see only the UML metamodel, so a rule that needs `%s` is not checked", uri)
			}
		}
	}
	document.Declare(documents, uml.Model, &rules.Report).Check()
	rules.Metamodel = uml.Model
	rules.Syntax = uml
	rules.SkipUnused(uml.Model, nil)
	for i, d := range rules.Report.Diagnostics {
		rules.Report.Diagnostics[i].Related = slices.DeleteFunc(d.Related, func(r source.Related) bool { return metamodel.Holds(r.Span) })
	}
	return rules
}

// ecoreRules is the notation of a document that constrains Ecore, and so the metamodels in its folder and below.
var ecoreRules = &notation.Notation{Load: checkMetamodels}

func checkMetamodels(h notation.Host, files []*source.File) notation.Subject {
	file := files[0]
	var own notation.Binding
	gather(h, file.Path, &own)
	rules := ecore.Build(h, file, ecore.Builtin(), own.Parts)
	checked := &notation.State{Loaded: rules.Loaded}
	idle := true
	for _, name := range h.Requested() {
		if notation.Extension(name) != ".ecore" || !notation.IsBelow(name, path.Dir(file.Path)) {
			continue
		}
		idle = false
		// What is wrong with the metamodel as such has been said when it was read as one.
		subject := notation.Loaded{Inputs: map[string]*source.File{}}
		doc := xmi.Read(h, name, &subject)
		instance := ecore.Of(rules).Instantiate(doc, xmi.NewOpener(h, &subject), &subject.Report)
		maps.Copy(checked.Inputs, subject.Inputs)
		for _, d := range instance.Validate(h, doc.File, false) {
			if d.Code != source.MultiplicityViolated && d.Code != source.CompositionViolated {
				checked.Found = append(checked.Found, d)
			}
		}
	}
	if idle {
		checked.Report.Add(notation.SkipIdleRules(file, "metamodel"))
	}
	return checked
}
