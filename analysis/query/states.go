package query

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"umlls/analysis/analyzers/consistency"
	"umlls/analysis/check"
	"umlls/analysis/engine/interpret"
	"umlls/analysis/project/settings"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/notation"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// Subject is the one model that a question about states is asked of.
type Subject struct {
	Model *model.Model
	// Errors lists what is wrong with its text. With any, it has no counts and no states.
	Errors []source.Diagnostic

	dialect  model.Dialect
	settings settings.Settings
}

// Subject gives the snapshot's model. It fails if there is none, or more than one.
func (s Questions) Subject() (*Subject, error) {
	loaded, err := s.onlyModel()
	if err != nil {
		return nil, err
	}
	subject := newSubject(loaded)
	subject.settings = s.Settings(loaded.File)
	return subject, nil
}

func newSubject(l *notation.Model) *Subject {
	wrong := those(l.Report.Diagnostics, source.Diagnostic.IsError)
	return &Subject{Model: l.Model, Errors: source.Sorted(wrong), dialect: l.Notation.Dialect}
}

// Bound is the least number of objects of a class, those of its subclasses included.
type Bound struct {
	Class string
	Count *big.Int
}

// Bounds gives the least counts in the order of the classes, or the diagnostics that say why there are none.
func (s *Subject) Bounds(ctx context.Context, options check.Options) ([]Bound, []source.Diagnostic) {
	ctx, cancel := options.Under(s.settings).Limit(ctx)
	defer cancel()
	if s.Model.Faulty {
		return nil, s.Errors
	}
	counts, diagnostics := consistency.Counted(ctx, s.Model)
	if counts == nil && diagnostics == nil {
		diagnostics = append(diagnostics, source.Warningf(s.Model.At, source.Undecided,
			"the solver found no counts for %s within its time and budget", s.Model.Name))
	}
	if counts == nil {
		return nil, source.Sorted(diagnostics)
	}
	if !counts.Least {
		diagnostics = append(diagnostics, source.Warningf(s.Model.At, source.Undecided,
			"these counts meet the constraints of %s, but the solver could not prove them the least", s.Model.Name))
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
	return condition(s.Model, interpret.New(context.Background(), &source.Report{}), source.NewFile(name, text), s.dialect)
}

// condition reads a Boolean expression that can use a script's names.
func condition(m *model.Model, names *interpret.Runner, text *source.File, dialect model.Dialect) (*model.Code, []source.Diagnostic) {
	var report source.Report
	session := &use.Session{Model: m, Globals: names, Report: &report}
	code := session.Expression(text, dialect)
	if code != nil && !model.Conforms(code.Expr.Type(), model.Boolean) {
		report.Errorf(code.Expr.Span(), source.Type, "the condition must be of type Boolean, but is of type %s", code.Expr.Type())
		code = nil
	}
	return code, report.Diagnostics
}

// Find gives up to count different valid states in which a condition, if any, is true. If it gives fewer, the error says why.
func (s *Subject) Find(ctx context.Context, count int, where *model.Code, options check.Options) ([]*state.State, error) {
	options = options.Under(s.settings)
	limited, cancel := options.Limit(ctx)
	defer cancel()
	states, err := consistency.Find(limited, s.Model, consistency.FindOptions{Count: count, Where: where})
	if err != nil && limited.Err() != nil {
		err = errors.New(options.TimedOut())
	}
	consistency.Polish(limited, s.Model, states, where)
	return states, err
}

// gallery lists valid states for a user who steps through them, if possible past an index.
// What Find gives depends on how many are asked for, so the first state is found alone and the others in batches.
func (s *Subject) gallery(ctx context.Context, index int, options check.Options) ([]*state.State, error) {
	const batch = 4
	first, err := s.Find(ctx, 1, nil, options)
	if index == 0 || len(first) == 0 {
		return first, err
	}
	others, err := s.Find(ctx, (index/batch+1)*batch, nil, options)
	isFirst := func(other *state.State) bool { return s.Script(other) == s.Script(first[0]) }
	return append(first, slices.DeleteFunc(others, isFirst)...), err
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
