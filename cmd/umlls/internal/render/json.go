// Package render writes findings for people and for programs. The JSON field names are
// a promise to users: fields may be added, never renamed. It must not analyse anything.
package render

import (
	"encoding/json"
	"io"

	"umlls/analysis"
	"umlls/analysis/check"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// Namer gives the name under which a file is shown.
type Namer func(*source.File) string

type place struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
}

func (name Namer) place(at source.Span) place {
	p := place{File: name(at.File)}
	p.Line, p.Column = at.File.Position(at.Start)
	p.EndLine, p.EndColumn = at.File.Position(at.End)
	return p
}

// Diagnostic is a diagnostic in a JSON report.
type Diagnostic struct {
	place
	Severity   string     `json:"severity"`
	Code       string     `json:"code"`
	Message    string     `json:"message"`
	Subject    string     `json:"subject,omitempty"`
	Object     string     `json:"object,omitempty"`
	Cause      []string   `json:"cause"`
	Candidates [][]string `json:"candidates,omitempty"`
	Related    []related  `json:"related"`
	Fixes      []fix      `json:"fixes"`

	FixesTimedOut bool `json:"fixesTimedOut,omitempty"`
}

type related struct {
	place
	Message string `json:"message"`
}

type fix struct {
	Title     string `json:"title"`
	Preferred bool   `json:"preferred"`
	Edits     []edit `json:"edits"`
}

type edit struct {
	place
	Text string `json:"text"`
}

// each maps a list to one that is never nil, which JSON would write as null.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// Diagnostics converts diagnostics for a JSON report.
func (name Namer) Diagnostics(list []source.Diagnostic) []Diagnostic {
	return each(list, func(d source.Diagnostic) Diagnostic {
		if d.Cause == nil {
			d.Cause = []string{}
		}
		return Diagnostic{
			place: name.place(d.Span), Severity: d.Severity.String(), Code: string(d.Code), Message: d.Message,
			Subject: d.Subject, Object: d.Object, Cause: d.Cause, Candidates: d.Candidates, FixesTimedOut: d.FixesTimedOut,
			Related: each(d.Related, func(r source.Related) related { return related{name.place(r.Span), r.Message} }),
			Fixes: each(d.Fixes, func(f source.Fix) fix {
				return fix{f.Title, f.Preferred, each(f.Edits, func(e source.Edit) edit { return edit{name.place(e.Span), e.Text} })}
			}),
		}
	})
}

type modelSummary struct {
	File         string `json:"file"`
	Classes      int    `json:"classes"`
	Associations int    `json:"associations"`
	Invariants   int    `json:"invariants"`
}

type verdict struct {
	Kind      string         `json:"kind"`
	Subject   string         `json:"subject"`
	Verdict   string         `json:"verdict"`
	Basis     string         `json:"basis"`
	File      string         `json:"file"`
	Bounds    map[string]int `json:"bounds,omitempty"`
	Reason    string         `json:"reason,omitempty"`
	Arguments []string       `json:"arguments,omitempty"`
}

func (name Namer) verdict(v check.Verdict) verdict {
	return verdict{v.Kind, v.Subject, v.Verdict, v.Basis(), name(v.At.File), v.Bounds, v.Reason, v.Arguments}
}

type skipped struct {
	place
	Subject string `json:"subject,omitempty"`
	Reason  string `json:"reason"`
}

func (name Namer) skipped(d source.Diagnostic) skipped {
	return skipped{name.place(d.Span), d.Subject, d.Message}
}

// Report writes the result of a check as JSON.
func (name Namer) Report(w io.Writer, s *analysis.Snapshot) error {
	return JSON(w, struct {
		Files       []string       `json:"files"`
		Models      []modelSummary `json:"models"`
		Verdicts    []verdict      `json:"verdicts"`
		Diagnostics []Diagnostic   `json:"diagnostics"`
		Skipped     []skipped      `json:"skipped"`
		Accepted    int            `json:"accepted,omitempty"`
	}{
		each(s.Files(), name),
		each(check.All[*notation.Model](s.Snapshot), func(m *notation.Model) modelSummary {
			return modelSummary{name(m.File), m.Counts.Classes, m.Counts.Associations, m.Counts.Invariants}
		}),
		each(s.Verdicts(), name.verdict),
		name.Diagnostics(s.Diagnostics()),
		each(s.Skipped(), name.skipped),
		s.Acceptance().Known,
	})
}

// JSON writes a value, indented, with `<` and `>` left readable.
func JSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}
