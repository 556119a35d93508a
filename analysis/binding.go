package analysis

import (
	"maps"
	"path"
	"slices"
	"strings"

	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// opened lists the paths that a script opens.
func (p *pass) opened(script *source.File) []string {
	var paths []string
	if strings.Contains(script.Text, "open") || strings.Contains(script.Text, "read") {
		for command := range use.Commands(script) {
			if command.Kind == use.Open {
				paths = append(paths, p.resolve(script.Path, command.At.Text()))
			}
		}
	}
	return paths
}

// roots leaves out the scripts that are only parts of others: alone, they would lack the objects that those make.
func (p *pass) roots(scripts []*source.File) []*source.File {
	parts, standalone := map[string][]string{}, map[string]bool{}
	isPart := map[string]bool{}
	for _, script := range scripts {
		for _, target := range p.opened(script) {
			standalone[script.Path] = standalone[script.Path] || p.isModel(target)
			parts[script.Path], isPart[target] = append(parts[script.Path], target), true
		}
	}
	var roots []*source.File
	reached := map[string]bool{}
	var reach func(name string)
	reach = func(name string) {
		if !reached[name] {
			reached[name] = true
			for _, part := range parts[name] {
				reach(part)
			}
		}
	}
	for _, script := range scripts {
		if !isPart[script.Path] || standalone[script.Path] || p.named[script.Path] {
			roots = append(roots, script)
			reach(script.Path)
		}
	}
	// Scripts that only open each other have no root, and still need their message.
	for _, script := range scripts {
		if !reached[script.Path] {
			roots = append(roots, script)
			reach(script.Path)
		}
	}
	return roots
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// modelFor finds the model of a script, sheet or document that names none. If it gives "", choices are the models that it could be.
func (p *pass) modelFor(script *source.File) (found string, choices []string) {
	var named []string
	if p.named[script.Path] {
		for _, name := range slices.Sorted(maps.Keys(p.named)) {
			if p.named[name] && p.isModel(name) {
				named = append(named, name)
			}
		}
	}
	if len(p.distinct(named)) == 1 {
		return named[0], nil
	}
	if bound := p.settingsFor(path.Dir(script.Path)).ModelOf(script.Path); bound != "" && p.peek(bound) != nil {
		return bound, nil
	}
	beside := p.modelsIn(path.Dir(script.Path))
	// `shop.sale.soil` belongs to `shop.sale.use`, or else to `shop.use`; and `shop.uml.ocl` to `shop.uml`.
	for base := stem(script.Path); ; base = stem(base) {
		for _, name := range slices.Concat(beside, named) {
			if strings.EqualFold(stem(name), base) || strings.EqualFold(path.Base(name), base) {
				return name, nil
			}
		}
		if path.Ext(base) == "" {
			break
		}
	}
	if beside = p.distinct(beside); len(beside) == 1 {
		return beside[0], nil
	}
	return "", beside
}

// distinct keeps one file of each model.
func (p *pass) distinct(models []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(models), func(name string) bool {
		key := p.keyOf(name)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// unbound says how to choose a model. noun is "script", "sheet" or "document".
func unbound(at source.Span, noun string, choices []string) source.Diagnostic {
	line := func(name string) string {
		if noun == "script" {
			return "open " + name
		}
		return "import '" + name + "'"
	}
	if len(choices) == 0 {
		return source.Errorf(at, source.Unresolved,
			"this %s has no model: put a model in its folder, or start it with a line such as `%s`", noun, line("../shop.use"))
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = path.Base(choice)
	}
	d := source.Errorf(at, source.Unresolved, "this %s could belong to %s: start it with a line such as `%s`, or name it after its model",
		noun, source.List(names, "or", 4), line(names[0]))
	for _, name := range names[:min(len(names), 8)] {
		edit := source.Edit{Span: at.File.Span(0, 0), Text: line(name) + at.File.LineEnd()}
		d.Fixes = append(d.Fixes, source.Fix{Title: "Add `" + line(name) + "`", Edits: []source.Edit{edit}})
	}
	return d
}
