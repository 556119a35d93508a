package project

import (
	"fmt"
	"slices"

	"umlls/lang/notation"
	"umlls/lang/source"
)

// Outermost lists those of some models that no other imports.
func Outermost(models []*notation.Model) []*notation.Model {
	return slices.DeleteFunc(slices.Clone(models), func(m *notation.Model) bool {
		return slices.ContainsFunc(models, func(other *notation.Model) bool {
			return other != m && other.Inputs[m.File.Path] != nil && m.Inputs[other.File.Path] == nil
		})
	})
}

// PreferFormal leaves out the diagrams, such as that of a README, unless there is nothing else.
func PreferFormal[S notation.Subject](subjects []S) []S {
	return withoutUnlessAll(subjects, func(subject S) bool { return subject.Base().Notation.Informal })
}

func withoutUnlessAll[T any](all []T, unwanted func(T) bool) []T {
	if rest := slices.DeleteFunc(slices.Clone(all), unwanted); len(rest) > 0 {
		return rest
	}
	return all
}

// OnlyModel picks, of a request's models, the one that a question is about. It gives nil if there is none.
func OnlyModel(models []*notation.Model) (*notation.Model, error) {
	switch models = PreferFormal(Outermost(models)); len(models) {
	case 0:
		return nil, nil
	case 1:
		return models[0], nil
	}
	return nil, Ambiguous("model", models)
}

// Ambiguous is the error for a question that could be about each of some subjects.
func Ambiguous[S notation.Subject](what string, choices []S) error {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = choice.Base().File.Name()
	}
	return fmt.Errorf("there is more than one %s here (%s); name the one that you mean", what, source.List(names, "and", 4))
}
