package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"umlls/lang/notation"
)

// keyOf names the subject that a file is, or is a unit of: by its own path, or by the units' root.
func (r Reader) keyOf(name string) string {
	if r.Notation(name).Root == nil {
		return name
	}
	return fact(r, "root", name, func(r Reader, name string) string {
		file, _ := r.File(name)
		if root := r.Notation(name).Root; root != nil && file != nil {
			return root(r, file)
		}
		return name
	}, same)
}

// binding says what a file belongs to.
func (r Reader) binding(name string) notation.Binding {
	return fact(r, "binding", name, func(r Reader, name string) notation.Binding {
		file, _ := r.File(name)
		if bind := r.Notation(name).Bind; bind != nil && file != nil {
			return bind(r, file)
		}
		return notation.Binding{}
	}, func(a, b notation.Binding) bool {
		// A problem has a place in one version of the text.
		return a.Model == b.Model && a.Instead == b.Instead && slices.Equal(a.Parts, b.Parts) && len(a.Problems)+len(b.Problems) == 0
	})
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// ModelFor finds the model of a script, sheet or document that names none.
func (r Reader) ModelFor(name string) (found string, choices []string) {
	if found = fact(r, "model for", name, Reader.chooseModel, same); found != "" {
		return found, nil
	}
	return "", distinct(r.modelsIn(path.Dir(name)), r.keyOf)
}

func (r Reader) chooseModel(name string) string {
	var named []string
	if r.Named(name) {
		named = r.preferFormal(r.namedModels())
	}
	if r.areOneModel(named) {
		return named[0]
	}
	if bound := r.Settings(path.Dir(name)).ModelOf(name); bound != "" && r.Problem(bound) == nil {
		return bound
	}
	beside := r.modelsIn(path.Dir(name))
	candidates := r.formalFirst(slices.Concat(beside, named))
	only := ""
	if beside = r.preferFormal(beside); r.areOneModel(beside) {
		only = beside[0]
	}
	found := namesake(name, slices.DeleteFunc(slices.Clone(candidates), r.isProse))
	if found == "" && (only == "" || r.isInformal(only)) {
		// `sale.md` is more likely to describe `sale.soil` than to be its model, so it comes last.
		found = namesake(name, candidates)
	}
	return cmp.Or(found, only)
}

// namesake finds a model by a file's name: `shop.sale.soil` belongs to `shop.sale.use`, or else to `shop.use`;
// and `shop.uml.ocl` to `shop.uml`.
func namesake(name string, models []string) string {
	for base := stem(name); ; base = stem(base) {
		fits := func(model string) bool {
			return strings.EqualFold(stem(model), base) || strings.EqualFold(path.Base(model), base)
		}
		if found := first(models, fits); found != "" || path.Ext(base) == "" {
			return found
		}
	}
}

func (r Reader) areOneModel(files []string) bool {
	return len(files) > 0 && !slices.ContainsFunc(files[1:], func(name string) bool { return r.keyOf(name) != r.keyOf(files[0]) })
}

func (r Reader) namedModels() []string {
	return fact(r, "named models", "", func(r Reader, _ string) []string {
		named := slices.Sorted(maps.Keys(r.discovered().named))
		return slices.DeleteFunc(named, func(name string) bool { return !r.Named(name) || !notation.IsModel(r, name) })
	}, slices.Equal)
}

// modelsIn lists the files in a folder that declare classes.
func (r Reader) modelsIn(folder string) []string {
	return fact(r, "models in", folder, func(r Reader, folder string) []string {
		isUnknown := func(name string) bool { return r.byRoots(r.rootOf(name)) == nil }
		ofOtherEndings := slices.DeleteFunc(slices.Clone(r.listing(folder).others), isUnknown)
		isNoModel := func(name string) bool { return !notation.IsModel(r, name) || r.disowned(name) != "" }
		return slices.DeleteFunc(slices.Concat(r.FilesIn(folder), ofOtherEndings), isNoModel)
	}, slices.Equal)
}

// Included lists the files that a file reads as a part of itself.
func (r Reader) Included(name string) []string {
	return fact(r, "included", name, func(r Reader, name string) []string {
		file, _ := r.File(name)
		if includes := r.Notation(name).Includes; includes != nil && file != nil {
			return includes(r, file)
		}
		return nil
	}, slices.Equal)
}

// roots leaves out the files that are only parts of others: alone, a script would lack the objects that those make.
func (r Reader) roots(names []string) map[string]bool {
	parts, isPart := map[string][]string{}, map[string]bool{}
	for _, name := range names {
		parts[name] = r.Included(name)
		for _, part := range parts[name] {
			isPart[part] = true
		}
	}
	roots, reached := map[string]bool{}, map[string]bool{}
	var reach func(name string)
	reach = func(name string) {
		if !reached[name] {
			reached[name] = true
			for _, part := range parts[name] {
				reach(part)
			}
		}
	}
	isModel := func(name string) bool { return notation.IsModel(r, name) }
	for _, name := range names {
		if !isPart[name] || slices.ContainsFunc(parts[name], isModel) || r.Named(name) {
			roots[name] = true
			reach(name)
		}
	}
	// Scripts that only open each other have no root, and still need their message.
	for _, name := range names {
		if !reached[name] {
			roots[name] = true
			reach(name)
		}
	}
	return roots
}
