package analysis

import (
	"maps"
	"path"
	"slices"

	"umlls/analysis/analyzers/design"
	"umlls/lang/notation/ecore"
	"umlls/lang/notation/metamodel"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/source"
)

// teamRules is the documents of design rules in one folder, with those that they import.
type teamRules struct {
	product
	folder    string
	documents []*document.Document
	// named says that the request names one of them, which then governs all of its models.
	named bool
	rules *design.Rules
}

func (t *teamRules) governs(loaded *loadedModel) bool {
	return t.named || isBelow(loaded.file.Path, t.folder)
}

// holdsDesignRules reports whether a file is a document that imports the UML metamodel, itself or through another.
func (p *pass) holdsDesignRules(file *source.File) bool {
	return notationOf(file.Path) == oclDocument &&
		slices.ContainsFunc(p.modelImports(file, map[*source.File]bool{}), func(line document.Import) bool { return metamodel.IsURI(line.Name) })
}

// withGoverned completes a request for design rules alone with the models in their folders and below.
func (p *pass) withGoverned(files []*source.File) []*source.File {
	if slices.ContainsFunc(files, func(file *source.File) bool { return !p.named[file.Path] || !p.holdsDesignRules(file) }) {
		return files
	}
	found := map[string]bool{}
	for _, file := range files {
		_ = p.walk(path.Dir(file.Path), found)
		p.named[file.Path] = false
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if p.isModel(name) && p.peek(name) != nil {
			file, _ := p.read(name)
			files = append(files, file)
		}
	}
	return files
}

// teamRules types the design rules of the request, folder by folder.
func (p *pass) teamRules() []*teamRules {
	gathered, named := map[string]*parts{}, map[string]bool{}
	for _, file := range p.requested {
		if folder := path.Dir(file.Path); p.holdsDesignRules(file) {
			if gathered[folder] == nil {
				gathered[folder] = &parts{}
			}
			p.attachDocument(gathered[folder], file)
			named[folder] = named[folder] || p.named[file.Path]
		}
	}
	for folder, made := range gathered {
		team := p.design.teams[folder]
		if team == nil || team.named != named[folder] || !slices.Equal(team.documents, made.documents) || !p.current(&team.product) {
			team = &teamRules{product: p.newProduct(made.documents[0].Source), folder: folder, documents: made.documents, named: named[folder]}
			for _, part := range team.documents {
				team.inputs[part.Source.Path], _ = p.read(part.Source.Path)
			}
			team.declare()
		}
		p.now.design.teams[folder] = team
		p.snapshot.Diagnostics = append(p.snapshot.Diagnostics, team.report.Diagnostics...)
	}
	return byPath(p.now.design.teams)
}

func (t *teamRules) declare() {
	open := false
	for _, part := range t.documents {
		for _, line := range part.Imports() {
			if uri := withoutFragment(line.Name); notationOf(uri) != oclDocument && !metamodel.IsURI(uri) && !ecore.IsPrimitiveLibrary(uri) {
				open = true
				t.report.Warningf(line.At, source.Unsupported, "design rules see only the UML metamodel, so a rule that needs `%s` is not checked", uri)
			}
		}
	}
	t.rules = design.NewRules(t.documents, open, &t.report)
	skipUnused(t.rules.Metamodel(), nil, &t.report)
	for i, d := range t.report.Diagnostics {
		t.report.Diagnostics[i].Related = slices.DeleteFunc(d.Related, func(r source.Related) bool { return design.IsBuiltIn(r.Span) })
	}
}
