package project

import (
	"path"
	"slices"

	"umlls/lang/notation"
	"umlls/lang/source"
)

// contents says what a file holds, if its notation allows any number of models. Else it says nothing.
func (r Reader) contents(name string) notation.Contents {
	count := r.project.Notations.ByName(name).Contents
	if count == nil {
		return notation.Contents{}
	}
	return fact(r, "contents", name, func(r Reader, name string) notation.Contents { return count(r, name) }, same)
}

// isBlank reports whether a file has the ending of a notation and nothing to check, as most Markdown files do.
func (r Reader) isBlank(name string) bool {
	return r.project.Notations.ByName(name).Contents != nil && r.contents(name) == notation.Contents{}
}

func (r Reader) isInformal(name string) bool { return r.Notation(name).Informal }

func (r Reader) isProse(name string) bool { return r.Notation(name).Prose }

// skipFurtherModels says that a file does not join the further models in the file of its own.
func (r Reader) skipFurtherModels(name, model string) []source.Diagnostic {
	count := r.contents(model).Models
	if count < 2 {
		return nil
	}
	return []source.Diagnostic{source.Skipf(r.textOrNothing(name).Line(1),
		"this file is checked with only the first of the %d class diagrams in %s; to use another, move that to a file of its own",
		count, path.Base(model))}
}

// preferFormal leaves the diagrams out of some models, unless there are no others.
func (r Reader) preferFormal(models []string) []string {
	return withoutUnlessAll(models, r.isInformal)
}

// formalFirst lists the other models before the diagrams.
func (r Reader) formalFirst(models []string) []string {
	return slices.Concat(r.preferFormal(models), models)
}
