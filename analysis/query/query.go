// Package query answers the questions that a user puts to a snapshot: the value of an expression, the least counts, a
// valid or a completed state, the calls that reach a goal, how two models compare, whether expectations are met, what a
// partial model stands for, and diagrams. Questions are put in OCL, and states and calls are given back as SOIL.
// It must not know the disk, or how a report looks.
package query

import (
	"errors"
	"slices"

	"umlls/analysis/check"
	"umlls/analysis/project"
	"umlls/analysis/script"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// Questions is what can be asked of a snapshot.
type Questions struct{ *check.Snapshot }

func (s Questions) models() []*notation.Model { return check.All[*notation.Model](s.Snapshot) }

func (s Questions) states() []*notation.State { return check.All[*notation.State](s.Snapshot) }

func (s Questions) partials() []*notation.PartialModels {
	return check.All[*notation.PartialModels](s.Snapshot)
}

// ErrNoModel is the error for a question about a model, when there is none.
var ErrNoModel = errors.New("there is no model here; name a .use, .alf, .ecore or .uml file")

// onlyModel is the one model that a question is about.
func (s Questions) onlyModel() (*notation.Model, error) {
	only, err := project.OnlyModel(s.models())
	if only == nil && err == nil {
		return nil, ErrNoModel
	}
	return only, err
}

// modelOf gives the model that a state ends in, or nil.
func modelOf(state *notation.State) *notation.Model {
	if len(state.Uses) == 0 {
		return nil
	}
	return state.Uses[len(state.Uses)-1]
}

// scripts lists the states that scripts have made.
func scripts(states []*notation.State) []*notation.State {
	return those(states, func(s *notation.State) bool { return s.Notation == script.Notation })
}

// textErrors lists the errors that are not a verdict on what the text says.
func textErrors(reports []*source.Report) (found []source.Diagnostic) {
	for _, report := range reports {
		for _, d := range report.Diagnostics {
			if d.Severity == source.Error && d.Subject == "" {
				found = append(found, d)
			}
		}
	}
	return source.Sorted(found)
}

func those[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(thing T) bool { return !wanted(thing) })
}
