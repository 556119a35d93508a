package source

import "fmt"

// Report collects what a front end finds.
type Report struct {
	Diagnostics []Diagnostic
	References  []Reference
	// Indexing asks for references, which only editors need.
	Indexing bool
	// Failures counts errors, with those left unsaid because an earlier error explains them.
	Failures int
	// Probe is set when a text is only checked to complete a name in it.
	Probe *Probe
}

// Add records a diagnostic.
func (r *Report) Add(d Diagnostic) {
	if d.Severity == Error {
		r.Failures++
	}
	r.Diagnostics = append(r.Diagnostics, d)
}

// Errorf records an error.
func (r *Report) Errorf(at Span, code Code, format string, args ...any) {
	r.Add(Errorf(at, code, format, args...))
}

// Warningf records a warning.
func (r *Report) Warningf(at Span, code Code, format string, args ...any) {
	r.Add(Warningf(at, code, format, args...))
}

// Refer records that the name at a span stands for a symbol.
func (r *Report) Refer(at Span, symbol Symbol) {
	if r.Indexing {
		r.References = append(r.References, Reference{at.Outer(), symbol})
	}
}

// MaxSuggestions bounds the search for near names, whose cost is errors times names.
const MaxSuggestions = 200

// Unknown records a name that stands for nothing, and offers the nearest of the names that do.
func (r *Report) Unknown(at Span, known func() []string, format string, args ...any) {
	d := Errorf(at, Unresolved, format, args...)
	if len(r.Diagnostics) < MaxSuggestions && r.Probe == nil {
		if nearest, alone := Nearest(at.Text(), known()); nearest != "" {
			d.Message += fmt.Sprintf("; did you mean `%s`?", nearest)
			d.Fixes = []Fix{ChangeTo(at, nearest, alone)}
		}
	}
	r.Add(d)
}
