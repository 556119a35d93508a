package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Entry is what a person reads as one finding, in the editor or in the text report. Programs get each diagnostic.
type Entry struct {
	Diagnostic
	// Members lists the diagnostics that it stands for, which is just itself if nothing is folded.
	Members []Diagnostic
	// Also lists further places at which an editor marks it.
	Also []Span
}

// maxFoldedNames is how many names an entry spells out, and how many objects it marks.
const maxFoldedNames = 10

// Unfolded makes an entry of each diagnostic.
func Unfolded(list []Diagnostic) []Entry {
	entries := make([]Entry, len(list))
	for i, d := range list {
		entries[i] = Entry{Diagnostic: d, Members: list[i : i+1 : i+1]}
	}
	return entries
}

// Fold makes one entry of the diagnostics that tell a person the same: the notes of a file that differ only in what
// they skip, the `incomplete` notes of a model, and the violations of an invariant that have one cause.
func Fold(list []Diagnostic) []Entry {
	entries := make([]Entry, 0, len(list))
	first := map[likeness]int{}
	causes := causeKeys{}
	for i, d := range list {
		if key, folds := likenessOf(d, causes); folds {
			if at, seen := first[key]; seen {
				entries[at].Members = append(entries[at].Members, d)
				continue
			}
			first[key] = len(entries)
		}
		entries = append(entries, Entry{Diagnostic: d, Members: list[i : i+1 : i+1]})
	}
	for i := range entries {
		switch entry := &entries[i]; {
		case len(entry.Members) == 1:
		case entry.Code == Incomplete:
			entry.sumUpMissing()
		case entry.Code == InvariantViolated:
			entry.sumUpViolations()
		default:
			entry.sumUpSkips()
		}
	}
	return entries
}

// likeness is what the members of an entry share.
type likeness struct {
	code            Code
	file            *File
	subject, reason string
}

func likenessOf(d Diagnostic, causes causeKeys) (key likeness, folds bool) {
	switch {
	case d.Code == Incomplete:
		// Whoever raises their severity wants to see each.
		return likeness{code: Incomplete, file: cmp.Or(d.Whole.File, d.Span.File)}, d.Severity == Information
	case d.Code == InvariantViolated && d.Object != "" && len(d.Explanation) > 0:
		return likeness{InvariantViolated, d.Span.File, d.Subject, causes.of(d)}, true
	case d.IsSkipNote() && d.Subject != "":
		before, after, named := strings.Cut(d.Message, d.Subject+skipBecause)
		return likeness{Unsupported, d.Span.File, before, after}, named
	}
	return likeness{}, false
}

// causeKeys remembers the key of each explanation, since thousands of violations can share one with a long cause.
type causeKeys map[*Step]string

// of gives a text that two violations share if they blame the same properties, as the same places made them.
// Where no property is to blame, as for a count of objects, the explanations must be the same.
func (known causeKeys) of(d Diagnostic) string {
	if key, seen := known[&d.Explanation[0]]; seen {
		return key
	}
	var key string
	switch {
	case len(d.Cause) == 0:
		key = fmt.Sprint(d.Explanation)
	case d.SharedCause != nil:
		key = fmt.Sprint(d.SharedCause, strings.TrimPrefix(d.Message, d.Object))
	default:
		var origins []int
		for _, related := range d.Related {
			if related.Blamed {
				origins = append(origins, related.Span.Start)
			}
		}
		slices.Sort(origins)
		key = fmt.Sprint(slices.Sorted(slices.Values(d.Cause)), origins)
	}
	known[&d.Explanation[0]] = key
	return key
}

func (e *Entry) sumUpSkips() {
	before, after, _ := strings.Cut(e.Message, e.Subject+skipBecause)
	names := []string{e.Subject}
	for _, d := range e.Members[1:] {
		e.Diagnostic = e.See(d.Span, "%s", d.Subject)
		if !slices.Contains(names, d.Subject) {
			names = append(names, d.Subject)
		}
	}
	e.Message = before + List(names, "and", maxFoldedNames) + skipBecause + after
}

// sumUpMissing puts the entry on the model's name, from where it leads to each element that lacks something.
func (e *Entry) sumUpMissing() {
	e.Diagnostic = Diagnostic{
		Span:     cmp.Or(e.Whole, e.Span),
		Severity: e.Severity,
		Code:     e.Code,
		Message:  fmt.Sprintf("%d things are not covered yet: %s, and %d more", len(e.Members), e.Message, len(e.Members)-1),
	}
	for _, d := range e.Members {
		element := d.Span
		// The note on a rule file is on its import, and points at the element.
		if len(d.Related) > 0 {
			element = d.Related[0].Span
		}
		e.Related = append(e.Related, Related{Span: element, Message: d.Message})
	}
}

// Culprits holds the names of the objects whose properties are to blame for a violation.
func (d Diagnostic) Culprits() map[string]bool {
	cause := d.Cause
	if d.SharedCause != nil {
		cause = d.SharedCause
	}
	objects := map[string]bool{}
	for _, property := range cause {
		objects[property[:max(0, strings.LastIndex(property, "."))]] = true
	}
	return objects
}

// sumUpViolations puts the entry on the objects in the cause, or on the first that fails if none of those does.
func (e *Entry) sumUpViolations() {
	inCause := e.Culprits()
	var blamed []Diagnostic
	var names []string
	for _, d := range e.Members {
		if inCause[d.Object] {
			blamed = append(blamed, d)
			names = append(names, d.Object)
		}
	}
	if len(blamed) == 0 {
		blamed = e.Members[:1]
	}
	e.Diagnostic = blamed[0]
	for _, d := range blamed[1:min(len(blamed), maxFoldedNames)] {
		if d.Span != e.Span && !slices.Contains(e.Also, d.Span) {
			e.Also = append(e.Also, d.Span)
		}
	}
	named := 1
	if rest, leads := strings.CutPrefix(e.Message, e.Object+" breaks "); leads && len(names) > 1 {
		e.Message = List(names, "and", maxFoldedNames/2) + " break " + rest
		named = len(names)
	}
	if others := len(e.Members) - named; others > 0 {
		e.Message += "; it fails on " + Count(others, "more object") + " for the same cause"
	}
}
