package analysis

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"umlls/lang/source"
)

// Mended is the outcome of applying preferred fixes until none is left.
type Mended struct {
	// Changes is by path.
	Changes []Change
	// Applied lists the title of each fix, in order.
	Applied []string
	// Before is the check of the text as it is, and After that of the changed text.
	Before, After *Snapshot
}

// Change is a file's text before and after.
type Change struct {
	Before *source.File
	After  string
}

// Edit is the change as one edit.
func (c Change) Edit() source.Edit { return difference(c.Before, c.After) }

// maxFixRounds stops fixes that would go on making work for each other.
const maxFixRounds = 200

// Mend applies preferred fixes to a copy of the text, checks that again, and repeats. It writes nothing.
// With options, each check includes the solver. Only files for which editable says so are changed.
func (w *Workspace) Mend(ctx context.Context, request Request, options *SolveOptions, editable func(*source.File) bool) (*Mended, error) {
	mended, originals := &Mended{}, map[string]*source.File{}
	request.Overlay = maps.Collect(maps.All(request.Overlay))
	seen := map[string]bool{}
	for round := 0; ; round++ {
		snapshot, err := w.Check(ctx, request)
		// Typing slips go first: they are cheap, and what the solver says depends on them.
		if err == nil && options != nil && preferredFixes(snapshot, editable) == nil {
			quick := *options
			quick.oneFix = true
			snapshot, err = snapshot.SolveWith(ctx, quick)
		}
		if err != nil {
			return nil, err
		}
		mended.Before, mended.After = cmp.Or(mended.Before, snapshot), snapshot
		fixes := preferredFixes(snapshot, editable)
		texts := applied(fixes)
		fresh := slices.ContainsFunc(slices.Collect(maps.Keys(texts)), func(file *source.File) bool { return !seen[file.Path+"\x00"+texts[file]] })
		if !fresh || round == maxFixRounds {
			break
		}
		for file, text := range texts {
			if originals[file.Path] == nil {
				originals[file.Path] = file
			}
			seen[file.Path+"\x00"+file.Text], request.Overlay[file.Path] = true, text
		}
		for _, fix := range fixes {
			mended.Applied = append(mended.Applied, fix.Title)
		}
	}
	for _, before := range byPath(originals) {
		if after := request.Overlay[before.Path]; after != before.Text {
			mended.Changes = append(mended.Changes, Change{before, after})
		}
	}
	return mended, nil
}

// preferredFixes picks fixes that can be applied together: they touch no common text, and each was
// checked alone, so no two are about the same subject.
func preferredFixes(snapshot *Snapshot, editable func(*source.File) bool) []source.Fix {
	var picked []source.Fix
	var taken []source.Span
	subjects := map[string]bool{}
	barred := func(edit source.Edit) bool {
		return !editable(edit.Span.File) || slices.ContainsFunc(taken, func(at source.Span) bool {
			return at.File == edit.Span.File && at.Start <= edit.Span.End && edit.Span.Start <= at.End
		})
	}
	for _, d := range snapshot.Diagnostics {
		i := slices.IndexFunc(d.Fixes, func(fix source.Fix) bool { return fix.Preferred })
		if i < 0 || subjects[d.Subject] || slices.ContainsFunc(d.Fixes[i].Edits, barred) {
			continue
		}
		picked, subjects[d.Subject] = append(picked, d.Fixes[i]), d.Subject != ""
		for _, edit := range d.Fixes[i].Edits {
			taken = append(taken, edit.Span)
		}
	}
	return picked
}
