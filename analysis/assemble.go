package analysis

import (
	"cmp"
	"path"
	"slices"

	"umlls/lang/notation/alf"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/source"
)

// parts is the files that make up one model, beside a `.use` file and what that imports.
type parts struct {
	units, sheets []*syntax.File
	documents     []*document.Document
	// metamodels are the further `.ecore` files that its states need.
	metamodels []string
}

func (a parts) equal(b parts) bool {
	return slices.Equal(a.units, b.units) && slices.Equal(a.sheets, b.sheets) && slices.Equal(a.documents, b.documents) &&
		slices.Equal(a.metamodels, b.metamodels)
}

func addOnce[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func (p *pass) partsOf(key string) *parts {
	if p.parts[key] == nil {
		p.parts[key] = &parts{}
	}
	return p.parts[key]
}

// isModel reports whether a file declares classes: a `.use`, `.ecore` or `.uml` file, or an Alf unit that is no sheet.
func (p *pass) isModel(name string) bool {
	if kind := p.holds(name); kind != alfText {
		return kind == useModel || kind == ecoreModel || kind == umlModel
	}
	file := p.peek(name)
	return file != nil && !p.alfTrees.Parse(file).Sheet
}

// keyOf names the model that a file declares, or is a unit of: by its own path, or by the units' root.
func (p *pass) keyOf(name string) string {
	if notationOf(name) == alfText {
		if file := p.peek(name); file != nil {
			return alf.Root(p.alfTrees.Parse(file))
		}
	}
	return name
}

// assemble finds the parts of each model, and gives one file of each.
func (p *pass) assemble(files []*source.File) (models []*source.File) {
	asked := map[string]bool{}
	for _, file := range files {
		if p.ctx.Err() == nil && p.isModel(file.Path) {
			key := p.keyOf(file.Path)
			if notationOf(file.Path) == alfText {
				p.partsOf(key).units = append(p.partsOf(key).units, p.alfTrees.Parse(file))
			}
			if !asked[key] {
				asked[key], models = true, append(models, file)
			}
		}
	}
	for _, file := range files {
		if p.ctx.Err() != nil || p.isModel(file.Path) || notationOf(file.Path) == studied {
			continue
		}
		var owner string
		if notationOf(file.Path) == xmiState {
			owner = p.attachState(file)
		} else if notationOf(file.Path) != useScript {
			owner = p.attach(file, true)
		} else if owner = p.scriptModel(file); !p.hasAdditions(path.Dir(owner)) {
			continue
		}
		if key := p.keyOf(owner); owner != "" && !asked[key] {
			asked[key] = true
			p.attachSiblings(owner)
			if declaring, _ := p.read(owner); declaring != nil && notationOf(file.Path) != useScript {
				models = append(models, declaring)
			}
		}
	}
	return models
}

func (p *pass) scriptModel(script *source.File) string {
	for _, name := range p.opened(script) {
		if p.isModel(name) {
			return name
		}
	}
	found, _ := p.modelFor(script)
	return found
}

func (p *pass) hasAdditions(folder string) bool {
	return slices.ContainsFunc(p.filesIn(folder), func(name string) bool { return notationOf(name) == alfText || notationOf(name) == oclDocument })
}

// attachSiblings completes a model that the request only implies: without the constraints beside it, every answer would mislead.
func (p *pass) attachSiblings(owner string) {
	key := p.keyOf(owner)
	for _, name := range p.filesIn(path.Dir(owner)) {
		if kind := notationOf(name); kind != alfText && kind != oclDocument || p.peek(name) == nil {
			continue
		}
		if !p.isModel(name) {
			if found, _ := p.ownerOf(p.peek(name)); found != "" && p.keyOf(found) == key {
				p.attach(p.peek(name), false)
			}
		} else if p.keyOf(name) == key {
			p.partsOf(key).units = addOnce(p.partsOf(key).units, p.alfTrees.Parse(p.peek(name)))
		}
	}
}

func (p *pass) document(file *source.File) *document.Document {
	parsed := p.now.documents[file.Path]
	if parsed == nil {
		if parsed = p.documents[file.Path]; parsed == nil || parsed.Source != file {
			parsed = document.Parse(file)
			p.snapshot.Work.Parsed++
		}
		p.now.documents[file.Path] = parsed
	}
	return parsed
}

// attach adds a sheet or document to its model, and gives a file of that. With tell, it reports one that has none.
func (p *pass) attach(file *source.File, tell bool) string {
	owner, problem := p.ownerOf(file)
	if owner == ecoreItself {
		p.ecoreRules(file)
		return ""
	}
	if owner == "" {
		if tell && problem != nil {
			p.snapshot.Diagnostics = append(p.snapshot.Diagnostics, *problem)
		}
		return ""
	}
	to := p.partsOf(p.keyOf(owner))
	if notationOf(owner) == alfText {
		to.units = addOnce(to.units, p.alfTrees.Parse(p.peek(owner)))
	}
	if notationOf(file.Path) == oclDocument {
		p.attachDocument(to, file)
	} else {
		to.sheets = addOnce(to.sheets, p.alfTrees.Parse(file))
	}
	return owner
}

func (p *pass) attachDocument(to *parts, file *source.File) {
	parsed := p.document(file)
	if slices.Contains(to.documents, parsed) {
		return
	}
	to.documents = append(to.documents, parsed)
	for _, line := range parsed.Imports() {
		if target := cmp.Or(p.locate(locator{file.Path, line.Name}), p.resolve(file.Path, line.Name)); notationOf(target) != oclDocument {
			continue
		} else if imported := p.peek(target); imported != nil {
			p.attachDocument(to, imported)
		} else {
			missing := source.Errorf(line.At, source.Unresolved, "the file `%s` %v", line.Name, p.unreadable[target])
			p.snapshot.Diagnostics = append(p.snapshot.Diagnostics, missing)
		}
	}
}

// unit finds an Alf file by a path that may well not exist, without asking the disk about each.
func (p *pass) unit(name string) *syntax.File {
	if _, listed := slices.BinarySearch(p.filesIn(path.Dir(name)), name); !listed || p.peek(name) == nil {
		return nil
	}
	return p.alfTrees.Parse(p.peek(name))
}
