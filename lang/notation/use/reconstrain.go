package use

import (
	"slices"
	"sort"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// Layout is what a model's own file holds, and where.
type Layout struct {
	notation.Counts
	// starts has the offset of each declaration, and ends with the end of the text.
	starts []int
	// unnamed counts the invariants that USE numbers itself.
	unnamed int
}

// Reconstrain follows edits that change only invariants under `context` lines, without lowering the rest again. It gives a
// model that shares all else with the old one, and the revision widened to whole declarations; or nil for any other edit.
func (l Layout) Reconstrain(old *model.Model, edits *source.Revision, report *source.Report) (*model.Model, *source.Revision) {
	revision := l.widen(edits)
	m := *old
	m.Invariants = slices.DeleteFunc(slices.Clone(old.Invariants), func(i *model.Invariant) bool { return revision.Changed(i.At) })
	names := make(map[string]source.Span, len(m.Invariants))
	for _, invariant := range m.Invariants {
		names[invariant.FullName()] = invariant.At
	}
	u := &unit{loader: &loader{report: report}, file: revision.After, model: &m, unnamed: map[string]int{}}
	wereUnnamed := 0
	for _, hunk := range revision.Hunks {
		before := l.starts[max(0, sort.SearchInts(l.starts, hunk.Old.Start)-1)]
		gone, wereContexts := contextsIn(hunk.Old, before)
		come, areContexts := contextsIn(hunk.New, before+hunk.New.Start-hunk.Old.Start)
		if !wereContexts || !areContexts {
			return nil, nil
		}
		for _, d := range gone {
			for _, written := range d.clauses {
				if written.Name.Value == "" && written.Keyword.Value == "inv" {
					wereUnnamed++
				}
			}
		}
		for _, d := range come {
			for _, err := range d.errors {
				report.Add(err.Diagnostic(d.piece))
			}
			u.addContext(d, names)
		}
	}
	// Numbers and clashes depend on the order of all the invariants.
	renumbered := wereUnnamed+u.unnamed["inv"] > 0 && wereUnnamed != l.unnamed
	if renumbered || len(u.unnamed) > min(u.unnamed["inv"], 1) || slices.ContainsFunc(report.Diagnostics, isClash) {
		return nil, nil
	}
	return &m, revision
}

func isClash(d source.Diagnostic) bool { return d.Code == source.WellFormedness }

// widen makes each hunk start and end with a declaration.
func (l Layout) widen(r *source.Revision) *source.Revision {
	var whole []source.Span
	for _, hunk := range r.Hunks {
		first, last := sort.SearchInts(l.starts, hunk.Old.Start+1)-1, sort.SearchInts(l.starts, hunk.Old.End)
		if l.starts[first] == hunk.Old.Start && first > 0 && !strings.HasPrefix(r.After.Text[hunk.New.Start:], "context ") {
			first--
		}
		whole = append(whole, r.Before.Span(l.starts[first], l.starts[last]))
	}
	return r.Covering(whole...)
}

// contextsIn reads a span if it is just some contexts of invariants. from is the start of the declaration before it.
func contextsIn(at source.Span, from int) (contexts []placed, only bool) {
	starts := splitUpTo(at.File.Text[from:], at.End-from)
	first, aligned := slices.BinarySearch(starts, at.Start-from)
	if !aligned || starts[len(starts)-1] != at.End-from {
		return nil, false
	}
	for i := first; i < len(starts)-1; i++ {
		d := placed{parseDeclaration(at.File.Text[from+starts[i] : from+starts[i+1]]), source.Piece{File: at.File, Offset: from + starts[i]}}
		isContract := func(written *clause) bool { return written.Keyword.Value == "pre" || written.Keyword.Value == "post" }
		if d.context == nil || d.context.Called || len(d.hidden) > 0 || slices.ContainsFunc(d.clauses, isContract) {
			return nil, false
		}
		contexts = append(contexts, d)
	}
	return contexts, true
}
