package analysis

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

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
// With options, each check includes the solver. Only files of the request for which editable says so are changed.
func (w *Workspace) FixAll(
	ctx context.Context, request Request, options *check.Options, editable func(*source.File) bool,
) (*Fixed, error) {
	request.Overlay = maps.Collect(maps.All(request.Overlay))
	given, err := w.Check(ctx, request)
	if err != nil {
		return nil, err
	}
	// A fix must fit the files that use an operation, even if the request does not name them.
	wider := request
	wider.Callers = true
	isEditable := func(file *source.File) bool { return given.File(file.Path) != nil && editable(file) }
	fixed, err := w.fixInRounds(ctx, wider, options, isEditable)
	if err != nil || len(fixed.Before.Files()) == len(given.Files()) {
		return fixed, err
	}
	if fixed.After, err = w.checkForFixes(ctx, request, options, nil); err != nil {
		return nil, err
	}
	for _, change := range fixed.Changes {
		request.Overlay[change.Before.Path] = change.Before.Text
	}
	fixed.Before, err = w.checkForFixes(ctx, request, options, nil)
	return fixed, err
}

// checkForFixes leaves the solver out while an editable file has a typing slip: what the solver says depends on those.
func (w *Workspace) checkForFixes(
	ctx context.Context, request Request, options *check.Options, editable func(*source.File) bool,
) (*Snapshot, error) {
	snapshot, err := w.Check(ctx, request)
	if err != nil || options == nil || editable != nil && snapshot.HasPreferredFix(editable) {
		return snapshot, err
	}
	quick := *options
	quick.OneFix = true
	return snapshot.Solve(ctx, quick)
}

// HasPreferredFix reports whether FixAll would find something to do.
func (s *Snapshot) HasPreferredFix(editable func(*source.File) bool) bool {
	return preferredFixes(s, editable) != nil
}

// fixInRounds leaves the changed texts in the request's overlay.
func (w *Workspace) fixInRounds(
	ctx context.Context, request Request, options *check.Options, editable func(*source.File) bool,
) (*Fixed, error) {
	fixed, originals := &Fixed{}, map[string]*source.File{}
	seen := map[string]bool{}
	for round := 0; ; round++ {
		snapshot, err := w.checkForFixes(ctx, request, options, editable)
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
	taken := map[*source.File][]source.Edit{}
	subjects := map[string]bool{}
	barred := func(edit source.Edit) bool {
		return !editable(edit.Span.File) || slices.ContainsFunc(taken[edit.Span.File], func(other source.Edit) bool { return clash(edit, other) })
	}
	for _, d := range snapshot.Diagnostics() {
		i := slices.IndexFunc(d.Fixes, func(fix source.Fix) bool { return fix.Preferred })
		if i < 0 || subjects[d.Subject] || slices.ContainsFunc(d.Fixes[i].Edits, barred) {
			continue
		}
		picked = append(picked, d.Fixes[i])
		subjects[d.Subject] = d.Subject != ""
		for _, edit := range d.Fixes[i].Edits {
			taken[edit.Span.File] = append(taken[edit.Span.File], edit)
		}
	}
	return picked
}

// clash reports whether two edits of a file touch. Different declarations can both be added to its end.
func clash(a, b source.Edit) bool {
	appends := func(e source.Edit) bool {
		return e.Span.Start == e.Span.End && strings.HasPrefix(e.Text, strings.Repeat(e.Span.File.LineEnd(), 2))
	}
	return a.Span.Start <= b.Span.End && b.Span.Start <= a.Span.End && (a == b || !appends(a) || !appends(b))
}
