package project

import (
	"cmp"
	"iter"
	"path"
	"slices"

	"umlls/lang/notation"
	"umlls/lang/source"
)

// Target names a subject, and stays the same when its text changes.
type Target struct {
	Notation *notation.Notation
	// Key is the path of its file, or the root of its files.
	Key string
}

// plan says which subjects a request has, and which files make up each.
type plan struct {
	// models and others are in order. A model that only states use is not listed.
	models, others []Target
	// files holds the files of each target. Those of a model start with one that declares it.
	files map[Target][]string
	// parts holds what is added to each model, by its key.
	parts map[string]*parts
	// loose lists the requested files that may be in no subject.
	loose    []string
	problems []source.Diagnostic
}

// parts is the files that make up one model, beside its own and what that imports.
type parts struct {
	names []string
	has   map[string]bool
	// whole says that the request has the model itself, or that the parts beside it have been added.
	whole bool
}

func (p *parts) add(names ...string) {
	for _, name := range names {
		if !p.has[name] {
			p.has[name] = true
			p.names = append(p.names, name)
		}
	}
}

func (p *plan) partsOf(key string) *parts {
	if p.parts[key] == nil {
		p.parts[key] = &parts{has: map[string]bool{}}
	}
	return p.parts[key]
}

func (r Reader) plan() *plan {
	return Derived(r, "plan", "", func(r Reader, _ string) *plan {
		p := planner{r, &plan{files: map[Target][]string{}, parts: map[string]*parts{}}}
		var rest []string
		for _, name := range r.Requested() {
			if notation.IsModel(r, name) {
				p.listModel(name)
				p.partsOf(r.keyOf(name)).whole = true
			} else {
				rest = append(rest, name)
			}
		}
		roots := r.roots(rest)
		for _, name := range rest {
			p.place(name, roots[name])
		}
		slices.SortFunc(p.models, byKey)
		slices.SortStableFunc(p.others, byKey)
		return p.plan
	})
}

func byKey(a, b Target) int { return cmp.Compare(a.Key, b.Key) }

// planner is a plan under way.
type planner struct {
	Reader
	*plan
}

func (p planner) listModel(name string) {
	target := p.modelTarget(name)
	if p.files[target] == nil {
		p.files[target] = []string{name}
		p.models = append(p.models, target)
		for i := 1; i < p.contents(name).Models; i++ {
			further := Target{target.Notation, notation.ModelKey(name, i)}
			p.files[further], p.models = []string{name}, append(p.models, further)
		}
	}
	if target.Notation.Root != nil {
		p.partsOf(target.Key).add(name)
	}
}

func (r Reader) modelTarget(name string) Target { return Target{r.Notation(name), r.keyOf(name)} }

// place puts a file that declares no model where it belongs.
func (p planner) place(name string, isRoot bool) {
	bound := p.binding(name)
	own := cmp.Or(bound.Instead, p.Notation(name))
	if bound.Model == "" {
		p.problems = append(p.problems, bound.Problems...)
	} else {
		if own.Add != nil {
			p.listModel(bound.Model)
		}
		p.join(bound)
		p.problems = append(p.problems, p.skipFurtherModels(name, bound.Model)...)
	}
	if own.Load == nil && bound.Model != "" {
		return
	}
	if own.Load == nil || !isRoot {
		p.loose = append(p.loose, name)
		return
	}
	target := Target{own, name}
	if own.ByFolder {
		target.Key = path.Dir(name)
	}
	if p.files[target] == nil {
		p.others = append(p.others, target)
	}
	p.files[target] = append(p.files[target], name)
}

// join adds a file's parts to its model. One that the request only implies is completed:
// without the constraints beside it, every answer would mislead.
func (p planner) join(bound notation.Binding) {
	to := p.partsOf(p.keyOf(bound.Model))
	to.add(bound.Parts...)
	if !to.whole {
		to.whole = true
		p.addSiblings(to, bound.Model)
	}
}

// addSiblings adds the parts that lie beside a model's file. Eclipse's projects keep them in folders and plug-ins of their own.
func (r Reader) addSiblings(to *parts, owner string) {
	model := r.modelTarget(owner)
	names := r.FilesIn(path.Dir(owner))
	if root := r.standingOf(path.Dir(owner)).root; root != "" && model.Notation.XML {
		names = slices.Concat(names, r.documentsBelow(root))
	}
	for _, name := range names {
		if model.Notation.Root != nil && r.modelTarget(name) == model && r.Problem(name) == nil {
			to.add(name)
		}
		if r.Notation(name).Add == nil || !r.isWanted(name) {
			continue
		}
		if bound := r.binding(name); bound.Model != "" && r.keyOf(bound.Model) == model.Key {
			to.add(bound.Parts...)
		}
	}
}

// documentsBelow lists the files that, by their endings, add to some model.
func (r Reader) documentsBelow(folder string) []string {
	return fact(r, "documents below", folder, func(r Reader, folder string) []string {
		addsNothing := func(name string) bool { return r.project.Notations.ByName(name).Add == nil }
		return slices.DeleteFunc(slices.Clone(r.treeOf(folder).wanted), addsNothing)
	}, slices.Equal)
}

// PartsBeside lists the parts that the request has for a model, and those that lie beside it.
func (r Reader) PartsBeside(name string) []string {
	return fact(r, "parts beside", name, func(r Reader, name string) []string {
		all := &parts{has: map[string]bool{}}
		all.add(r.plannedParts(r.keyOf(name))...)
		r.addSiblings(all, name)
		return all.names
	}, slices.Equal)
}

func (r Reader) plannedParts(key string) []string {
	return fact(r, "parts", key, func(r Reader, key string) []string {
		if planned := r.plan().parts[key]; planned != nil {
			return planned.names
		}
		return nil
	}, slices.Equal)
}

func (r Reader) filesOf(target Target) []string {
	return fact(r, "files of", target, func(r Reader, target Target) []string { return r.plan().files[target] }, slices.Equal)
}

// Targets lists the request's models, and its other subjects. A state may use further models.
func (r Reader) Targets() (models, others []Target) { return r.plan().models, r.plan().others }

// Unlisted names those of some models that the request does not have.
func (r Reader) Unlisted(models []*notation.Model) (unlisted []Target) {
	for _, m := range models {
		target := Target{m.Notation, m.Key}
		if _, listed := slices.BinarySearchFunc(r.plan().models, target, byKey); !listed {
			unlisted = append(unlisted, target)
		}
	}
	return unlisted
}

// InOrder sorts some models, and drops those that are there twice.
func InOrder(models []Target) []Target {
	slices.SortFunc(models, byKey)
	return slices.Compact(models)
}

// Subjects yields what some targets name.
func (r Reader) Subjects(targets []Target) iter.Seq[notation.Subject] {
	return func(yield func(notation.Subject) bool) {
		for _, target := range targets {
			if !yield(r.Subject(target)) {
				return
			}
		}
	}
}

// Rest is what belongs to no subject: the files that have found no place, and what there is to say about the request.
func (r Reader) Rest() *notation.Loaded {
	rest := &notation.Loaded{Notation: notation.Foreign, Inputs: map[string]*source.File{}}
	rest.Report.Diagnostics = slices.Concat(r.LeftOut(), r.plan().problems)
	for _, d := range rest.Report.Diagnostics {
		if d.Code == source.Unreadable {
			rest.Inputs[d.Span.File.Path] = d.Span.File
		}
	}
	for _, name := range slices.Concat(r.plan().loose, r.discovered().settings) {
		rest.Inputs[name], _ = r.File(name)
	}
	return rest
}

// ByFolder lists the subjects that are made of a folder's files, as rules about models are.
func (r Reader) ByFolder() []Target {
	return fact(r, "by folder", "", func(r Reader, _ string) []Target {
		return slices.DeleteFunc(slices.Clone(r.plan().others), func(target Target) bool { return !target.Notation.ByFolder })
	}, slices.Equal)
}
