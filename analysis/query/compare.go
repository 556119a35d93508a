package query

import (
	"context"
	"fmt"
	"slices"

	"umlls/analysis/analyzers/comparison"
	"umlls/analysis/check"
	"umlls/analysis/project"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// Submission is a model to compare, or a file that should have been one.
type Submission struct {
	File *source.File
	// Subject is nil if the file is no model.
	*Subject
	// Problems lists its errors, and what was passed over in it. With any, it is not compared.
	Problems []source.Diagnostic
}

// Submissions lists the models that no other imports, and the other files that could not be read or found no model.
func (s Questions) Submissions() (list []*Submission) {
	for _, loaded := range project.Outermost(s.models()) {
		subject := newSubject(loaded)
		subject.settings = s.Settings(loaded.File)
		list = append(list, &Submission{loaded.File, subject, slices.Concat(subject.Errors, passedOver(loaded))})
	}
	for _, d := range s.Found() {
		file := d.Span.Outer().File
		read := func(subject notation.Subject) bool { return subject.Base().Reads(file.Path) }
		listed := func(other *Submission) bool { return other.File.Path == file.Path }
		if file != nil && (d.IsError() || d.Skips()) && !slices.ContainsFunc(list, listed) &&
			!slices.ContainsFunc(slices.Collect(s.Subjects()), read) {
			list = append(list, &Submission{File: file, Problems: []source.Diagnostic{d}})
		}
	}
	return list
}

// passedOver lists what a model's front end has skipped, other than within an operation that is no query.
func passedOver(loaded *notation.Model) []source.Diagnostic {
	harmless := slices.Clone(loaded.Bodies)
	for _, op := range loaded.Model.Operations() {
		if op.Query == nil {
			harmless = append(harmless, op.Whole, op.At)
		}
	}
	return slices.DeleteFunc(slices.Clone(loaded.Report.Diagnostics), func(d source.Diagnostic) bool {
		place := d.Span.Outer()
		holds := func(at source.Span) bool { return at.Outer().File == place.File && at.Outer().Touches(place.Start) }
		return d.IsError() || !d.Skips() || slices.ContainsFunc(harmless, holds)
	})
}

// Comparison is how a submission compares with a reference.
type Comparison struct {
	Verdict string
	// Basis is "proof" or "bounded". Reason says why it is no proof.
	Basis, Reason     string
	Mismatches, Notes []string
	// OnlyReference and OnlyOther hold the states that just one of the models allows, the smallest first.
	OnlyReference, OnlyOther []Difference
}

// Difference is a state, as a script for the model that allows it, and the constraint of the other model that rejects it.
type Difference struct{ Script, Constraint, Message string }

// Equivalent reports whether the two are proved to allow the same states.
func (c Comparison) Equivalent() bool { return c.Verdict == string(comparison.Equivalent) }

// NotCompared is the answer for something that is no sound model.
func NotCompared(reason string) Comparison {
	return Comparison{Verdict: string(comparison.Unknown), Basis: check.Verdict{}.Basis(), Reason: reason}
}

// Compare tells whether another model allows the same states as this one, which must have no problems. Any goroutine may call it.
func (s *Submission) Compare(ctx context.Context, other *Submission, options check.Options) Comparison {
	if len(other.Problems) > 0 {
		first := other.Problems[0].Span.Outer()
		reason := fmt.Sprintf("%s, line %d: %s", first.File.Name(), first.Line(), other.Problems[0].Message)
		if more := len(other.Problems) - 1; more > 0 {
			reason += fmt.Sprintf(" (and %d more)", more)
		}
		return NotCompared(reason)
	}
	if other.Model.Faulty {
		return NotCompared("the model has errors")
	}
	ctx, cancel := options.Under(s.settings).Limit(ctx)
	defer cancel()
	result := comparison.Compare(ctx, s.Model, other.Model)
	return Comparison{
		Verdict: string(result.Verdict), Basis: check.Verdict{Proved: result.Proved}.Basis(), Reason: result.Reason,
		Mismatches: result.Mismatches, Notes: result.Notes,
		OnlyReference: s.differences(result.OnlyReference), OnlyOther: other.differences(result.OnlyOther),
	}
}

func (s *Submission) differences(found []comparison.Difference) (list []Difference) {
	for _, d := range found {
		list = append(list, Difference{s.Script(d.State), d.Violation.Subject, d.Violation.Message})
	}
	return list
}
