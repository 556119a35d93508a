package analysis

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"umlls/analysis/engine/interpret"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// Answer is what an expression comes to.
type Answer struct {
	Value value.Value
	// Problems holds the expression's diagnostics. With an error among them, there is no value.
	Problems []source.Diagnostic
	Failed   bool
}

// Calculator evaluates expressions on one state. It serves one goroutine.
type Calculator struct {
	model  *model.Model
	runner *interpret.Runner
	// Dialect is the one that the files are written in.
	Dialect model.Dialect
}

// Calculator gives the calculator for the snapshot's state. With no script that is the
// empty state, and with no model either it is that of an empty model.
func (s *Snapshot) Calculator(ctx context.Context) (*Calculator, error) {
	switch {
	case len(s.scripts) > 1:
		return nil, ambiguous("state", s.scripts, func(r *ranScript) *source.File { return r.file })
	case len(s.scripts) == 1 && s.scripts[0].instance != nil:
		return &Calculator{s.scripts[0].session.Model, s.scripts[0].runner, model.OCL}, nil
	case len(s.scripts) == 1 && s.scripts[0].runner != nil:
		return &Calculator{s.scripts[0].session.Model, s.scripts[0].runner, model.USE}, nil
	}
	empty := interpret.New(ctx, &source.Report{})
	if len(s.models) == 0 {
		none := model.New("", source.Span{})
		none.Floats = true
		return &Calculator{none, empty, model.OCL}, nil
	}
	loaded, err := s.onlyModel()
	if err != nil {
		return nil, err
	}
	if loaded.uml != nil && loaded.uml.Objects != nil {
		empty.State = loaded.uml.Objects.State.Clone()
	}
	return &Calculator{loaded.model, empty, loaded.dialect()}, nil
}

// ErrNoModel is the error for a question about a model, when there is none.
var ErrNoModel = errors.New("there is no model here; name a .use, .alf, .ecore or .uml file")

// outermost lists the models that no other imports.
func (s *Snapshot) outermost() (outermost []*loadedModel) {
	for _, loaded := range s.models {
		imported := false
		for _, other := range s.models {
			imported = imported || other != loaded && other.inputs[loaded.file.Path] != nil && loaded.inputs[other.file.Path] == nil
		}
		if !imported {
			outermost = append(outermost, loaded)
		}
	}
	return outermost
}

// onlyModel is the one model that no other imports.
func (s *Snapshot) onlyModel() (*loadedModel, error) {
	outermost := s.outermost()
	switch len(outermost) {
	case 0:
		return nil, ErrNoModel
	case 1:
		return outermost[0], nil
	}
	return nil, ambiguous("model", outermost, func(m *loadedModel) *source.File { return m.file })
}

func ambiguous[T any](what string, choices []T, fileOf func(T) *source.File) error {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = fileOf(choice).Name()
	}
	return fmt.Errorf("there is more than one %s here (%s); name the one that you mean", what, source.List(names, "and", 4))
}

// Evaluate answers one expression. name is what its diagnostics give as their file.
func (c *Calculator) Evaluate(ctx context.Context, name, text string, dialect model.Dialect) Answer {
	var report source.Report
	file := source.NewFile(name, strings.TrimRight(text, " \t\r\n"))
	session := &use.Session{Model: c.model, Globals: c.runner, Report: &report}
	var result value.Value
	if code := session.Expression(file, dialect); code != nil {
		e := c.runner.NewEvaluator(ctx)
		e.Remember()
		if failure := e.Try(func() { result = e.Run(code) }); failure != nil {
			report.Errorf(code.Expr.Span(), source.NotEvaluable, "this has no value, because %s", failure.Message)
		}
	} else if len(report.Diagnostics) == 0 {
		report.Errorf(file.Span(0, len(file.Text)), source.NotEvaluable, "this uses a declaration that has an error")
	}
	return Answer{result, report.Diagnostics, report.Failures > 0}
}
