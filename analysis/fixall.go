package analysis

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"umlls/analysis/check"
	"umlls/analysis/fix"
	"umlls/lang/source"
)

// Fixed is the outcome of applying preferred fixes until none is left.
type Fixed struct {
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
func (c Change) Edit() source.Edit { return fix.Difference(c.Before, c.After) }

// maxFixRounds stops fixes that would go on making work for each other.
const maxFixRounds = 200

// FixAll applies preferred fixes to a copy of the text, checks that again, and repeats. It writes nothing.
// With options, each check includes the solver. Only files for which editable says so are changed.
func (w *Workspace) FixAll(
	ctx context.Context, request Request, options *check.Options, editable func(*source.File) bool,
) (*Fixed, error) {
	fixed, originals := &Fixed{}, map[string]*source.File{}
	request.Overlay = maps.Collect(maps.All(request.Overlay))
	seen := map[string]bool{}
	for round := 0; ; round++ {
		snapshot, err := w.Check(ctx, request)
		// Typing slips go first: they are cheap, and what the solver says depends on them.
		if err == nil && options != nil && preferredFixes(snapshot, editable) == nil {
			quick := *options
			quick.OneFix = true
			snapshot, err = snapshot.Solve(ctx, quick)
		}
		if err != nil {
			return nil, err
		}
		fixed.Before = cmp.Or(fixed.Before, snapshot)
		fixed.After = snapshot
		fixes := preferredFixes(snapshot, editable)
		texts := fix.Texts(fixes...)
		isNew := func(file *source.File) bool { return !seen[file.Path+"\x00"+texts[file]] }
		if !slices.ContainsFunc(slices.Collect(maps.Keys(texts)), isNew) || round == maxFixRounds {
			break
		}
		for file, text := range texts {
			if originals[file.Path] == nil {
				originals[file.Path] = file
			}
			seen[file.Path+"\x00"+file.Text] = true
			request.Overlay[file.Path] = text
		}
		for _, fix := range fixes {
			fixed.Applied = append(fixed.Applied, fix.Title)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(originals)) {
		before := originals[name]
		if after := request.Overlay[before.Path]; after != before.Text {
			fixed.Changes = append(fixed.Changes, Change{before, after})
		}
	}
	return fixed, nil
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
	for _, d := range snapshot.Diagnostics() {
		i := slices.IndexFunc(d.Fixes, func(fix source.Fix) bool { return fix.Preferred })
		if i < 0 || subjects[d.Subject] || slices.ContainsFunc(d.Fixes[i].Edits, barred) {
			continue
		}
		picked = append(picked, d.Fixes[i])
		subjects[d.Subject] = d.Subject != ""
		for _, edit := range d.Fixes[i].Edits {
			taken = append(taken, edit.Span)
		}
	}
	return picked
}
