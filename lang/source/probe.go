package source

import "strings"

// Placeholder is the name that completion writes at the cursor. It is a word in every notation, and nobody's name.
const Placeholder = "ǁcursorǁ"

// Probe asks a checker what could stand in the place of the placeholder.
type Probe struct {
	At Span
	// Met says that the checker has come to the placeholder, and Operand that an expression can start there.
	Met, Operand bool
	Suggestions  []Suggestion
}

// Probes reports whether a span holds a placeholder that the checker has yet to meet.
func (r *Report) Probes(at Span) bool {
	p := r.Probe
	return p != nil && !p.Met && at.File == p.At.File && at.Start <= p.At.Start && p.At.Start < at.End
}

// Suggest answers the probe, if it lies in a span.
func (r *Report) Suggest(at Span, list func() []Suggestion) {
	if r.Probes(at) {
		r.Probe.Met = true
		r.Probe.Suggestions = list()
	}
}

// SuggestOperands is Suggest for a place where an expression can start.
func (r *Report) SuggestOperands(at Span, list func() []Suggestion) {
	if r.Probes(at) {
		r.Probe.Operand = true
		r.Suggest(at, list)
	}
}

// Suggestion is something that can be written at a cursor.
type Suggestion struct {
	Name string
	Kind Kind
	// Callable ones are written with parentheses.
	Callable   bool
	Parameters []string
	// Type is that of the value or result, as the notation writes it.
	Type string
	Doc  string
	// Suffix follows the name when it is inserted.
	Suffix string
	// Iterates marks an operation that takes a variable and a body, and Variable is a name for that which is still free.
	Iterates bool
	Variable string
	// Declared is nowhere for what the language itself has.
	Declared Span
}

// Signature is the suggestion in one line.
func (s Suggestion) Signature() string {
	text := s.Name
	if s.Callable {
		text += "(" + strings.Join(s.Parameters, ", ") + ")"
	}
	if s.Type != "" {
		text += " : " + s.Type
	}
	return text
}
