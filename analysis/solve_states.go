package analysis

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"umlls/analysis/analyzers/consistency"
	"umlls/analysis/engine/interpret"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// Subject is the one model that a question about states is asked of.
type Subject struct {
	Model *model.Model
	// Errors lists what is wrong with its text. With any, it has no counts and no states.
	Errors []source.Diagnostic

	settings Settings
}

// Subject gives the snapshot's model. It fails if there is none, or more than one.
func (s *Snapshot) Subject() (*Subject, error) {
	loaded, err := s.onlyModel()
	if err != nil {
		return nil, err
	}
	subject := loaded.subject()
	subject.settings = s.settingsOf(loaded.file)
	return subject, nil
}

func (l *loadedModel) subject() *Subject {
	wrong := slices.DeleteFunc(slices.Clone(l.report.Diagnostics), func(d source.Diagnostic) bool { return d.Severity != source.Error })
	return &Subject{Model: l.model, Errors: source.Sorted(wrong)}
}

// Bound is the least number of objects of a class, those of its subclasses included.
type Bound struct {
	Class string
	Count *big.Int
}

// Bounds gives the least counts in the order of the classes, or the diagnostics that say why there are none.
func (s *Subject) Bounds(ctx context.Context, options SolveOptions) ([]Bound, []source.Diagnostic) {
	ctx, cancel := context.WithTimeout(ctx, options.under(s.settings).timeout())
	defer cancel()
	if s.Model.Faulty {
		return nil, s.Errors
	}
	counts, diagnostics := consistency.Counted(ctx, s.Model)
	if counts == nil && diagnostics == nil {
		diagnostics = append(diagnostics, source.Warningf(s.Model.At, source.Undecided, "the solver found no counts for %s within its time and budget", s.Model.Name))
	}
	if counts == nil {
		return nil, source.Sorted(diagnostics)
	}
	if !counts.Least {
		diagnostics = append(diagnostics, source.Warningf(s.Model.At, source.Undecided, "these counts meet the constraints of %s, but the solver could not prove them the least", s.Model.Name))
	}
	var bounds []Bound
	for _, class := range s.Model.Classes {
		if count := counts.Total[class]; count != nil {
			bounds = append(bounds, Bound{class.Name, count})
		}
	}
	return bounds, source.Sorted(diagnostics)
}

// Condition reads a Boolean expression about a whole state. It gives nil if that has errors.
func (s *Subject) Condition(name, text string) (*model.Code, []source.Diagnostic) {
	var report source.Report
	dialect := model.OCL
	if notationOf(s.Model.At.File.Path) == useModel {
		dialect = model.USE
	}
	session := &use.Session{Model: s.Model, Globals: interpret.New(context.Background(), &report), Report: &report}
	code := session.Expression(source.NewFile(name, text), dialect)
	if code != nil && !model.Conforms(code.Expr.Type(), model.Boolean) {
		report.Errorf(code.Expr.Span(), source.Type, "the condition must be of type Boolean, but is of type %s", code.Expr.Type())
		code = nil
	}
	return code, report.Diagnostics
}

// Find gives up to count different valid states in which a condition, if any, is true. If it gives fewer, the error says why.
func (s *Subject) Find(ctx context.Context, count int, where *model.Code, options SolveOptions) ([]*state.State, error) {
	options = options.under(s.settings)
	limited, cancel := context.WithTimeout(ctx, options.timeout())
	defer cancel()
	states, err := consistency.Find(limited, s.Model, consistency.FindOptions{Count: count, Where: where})
	if err != nil && limited.Err() != nil {
		err = errors.New(options.timedOut())
	}
	return states, err
}

// Absent names the classes that have no object in a state. It fails if that is all of them.
func (s *Subject) Absent(found *state.State) (names []string, err error) {
	for _, class := range s.Model.Classes {
		if class.Kind == model.PlainClass && len(found.Extent(class).Members) == 0 {
			names = append(names, class.Name)
		}
	}
	if names != nil && len(found.Objects()) == 0 {
		err = errors.New("the search found only the empty one; `umlls check` says why")
	}
	return names, err
}

// Script writes a state as a SOIL script.
func (s *Subject) Script(found *state.State) string { return use.WriteState(s.Model, found) }
