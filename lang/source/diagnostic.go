package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Severity says how much a diagnostic matters. Only errors fail a check.
type Severity uint8

// The severities, worst first.
const (
	Error Severity = iota
	Warning
	Information
)

func (s Severity) String() string { return [...]string{"error", "warning", "information"}[s] }

// Code is the stable name of a kind of diagnostic. docs/reference/diagnostics.md lists them all.
type Code string

// Codes of the front ends.
const (
	Syntax         Code = "syntax"
	Unresolved     Code = "unresolved"
	Type           Code = "type"
	WellFormedness Code = "well-formedness"
	Encoding       Code = "encoding"
	Unreadable     Code = "unreadable"
	Unsupported    Code = "unsupported"
	Limit          Code = "limit"
	UnusedIgnore   Code = "unused-ignore"
)

// Codes of the checks on a state.
const (
	InvariantViolated     Code = "invariant-violated"
	InvariantBroken       Code = "invariant-broken"
	NotEvaluable          Code = "not-evaluable"
	MultiplicityViolated  Code = "multiplicity-violated"
	CompositionViolated   Code = "composition-violated"
	SubsetsViolated       Code = "subsets-violated"
	RedefinesViolated     Code = "redefines-violated"
	PreconditionViolated  Code = "precondition-violated"
	PostconditionViolated Code = "postcondition-violated"
	ProtocolViolated      Code = "protocol-violated"
	DesignRule            Code = "design-rule"
	CommandFailed         Code = "command-failed"
)

// Codes of the checks on all states of a model.
const (
	Contradiction Code = "contradiction"
	Redundant     Code = "redundant-invariant"
	Exclusive     Code = "exclusive-classes"
	Undecided     Code = "undecided"
)

// Codes of the checks on partial models.
const (
	Refinement Code = "refinement"
	Decided    Code = "decided"
)

// Codes of the checks on operations.
const (
	Incomplete     Code = "incomplete"
	AlwaysViolates Code = "always-violates"
	RuleConflict   Code = "rule-conflict"
	NeverApplies   Code = "never-applies"
	Redefinition   Code = "redefinition"
	MayViolate     Code = "may-violate"

	UnreachableState Code = "unreachable-state"
)

// Diagnostic is one finding, at one place.
type Diagnostic struct {
	Span     Span
	Severity Severity
	Code     Code
	Message  string

	Subject string   // the constraint or model that it is about
	Object  string   // the object that breaks it
	Cause   []string // the properties or constraints to blame
	// CauseTitles, if set, is Cause for a person, who does not know the names of constraints that declarations imply.
	CauseTitles []string
	// SharedCause, if set, is Cause without the object's own links that only lead to the rest of it, sorted.
	SharedCause []string
	// Candidates lists the smallest sets of invariants whose removal ends a contradiction.
	Candidates [][]string

	// Whole, on an `incomplete` note, is the name of the model that lacks something, if the note is placed elsewhere.
	Whole Span

	Related []Related
	// MarkRelated asks an editor to mark the blamed places as it marks this one.
	MarkRelated bool

	Explanation []Step
	Fixes       []Fix
	// FixesTimedOut says that the search for fixes ran out of time, so there may be more.
	FixesTimedOut bool
	// Picture is the *diagram.Diagram of a counterexample, if there is one.
	Picture any
}

// Related is another place that takes part in a diagnostic.
type Related struct {
	Span    Span
	Message string
	Blamed  bool // the place is part of the cause, not only of the story
}

// Step is one line of an explanation, which is a tree written top down.
type Step struct {
	Depth int
	Code  string // text in the model's notation, or nothing
	Text  string // what there is to say about it
}

// Fix is a set of edits that mends a diagnostic.
type Fix struct {
	Title     string
	Preferred bool // safe to apply without asking
	Edits     []Edit
}

// ChangeTo is the fix that puts other text in the place of a name or a sign.
func ChangeTo(at Span, text string, preferred bool) Fix {
	return Fix{Title: "Change to `" + strings.TrimSpace(text) + "`", Preferred: preferred, Edits: []Edit{{at, text}}}
}

// Edit replaces a span with new text.
type Edit struct {
	Span Span
	Text string
}

// Errorf makes an error.
func Errorf(at Span, code Code, format string, args ...any) Diagnostic {
	return Diagnostic{Span: at, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Warningf makes a warning.
func Warningf(at Span, code Code, format string, args ...any) Diagnostic {
	return Diagnostic{Span: at, Severity: Warning, Code: code, Message: fmt.Sprintf(format, args...)}
}

// IsError reports whether a diagnostic fails a check.
func (d Diagnostic) IsError() bool { return d.Severity == Error }

// See adds a related place, if it is known.
func (d Diagnostic) See(at Span, format string, args ...any) Diagnostic {
	if at.Known() {
		d.Related = append(slices.Clip(d.Related), Related{Span: at, Message: fmt.Sprintf(format, args...)})
	}
	return d
}

// Sorted places diagnostics in the files that the user sees, orders them by place and drops repeats.
func Sorted(diagnostics []Diagnostic) []Diagnostic {
	for i := range diagnostics {
		diagnostics[i] = diagnostics[i].Outer()
	}
	order := func(a, b Diagnostic) int {
		if a.Span.File != b.Span.File {
			if byFile := cmp.Compare(a.Span.File.Path, b.Span.File.Path); byFile != 0 {
				return byFile
			}
		}
		if a.Span.Start != b.Span.Start {
			return a.Span.Start - b.Span.Start
		}
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(diagnostics, order)
	return slices.CompactFunc(diagnostics, func(a, b Diagnostic) bool { return order(a, b) == 0 })
}

// Without gives the diagnostics that are none of some others, going by what the user sees of them.
func Without(all, others []Diagnostic) []Diagnostic {
	type look struct {
		at       Span
		severity Severity
		message  string
	}
	lookOf := func(d Diagnostic) look { return look{d.Span.Outer(), d.Severity, d.Message} }
	excluded := make(map[look]bool, len(others))
	for _, d := range others {
		excluded[lookOf(d)] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(d Diagnostic) bool { return excluded[lookOf(d)] })
}
