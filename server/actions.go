package server

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"umlls/analysis"
	"umlls/analysis/check"
	"umlls/analysis/project"
	"umlls/lang/source"
)

const fixAll = protocol.CodeActionKindSourceFixAll + "." + name

// codeActions offers quick fixes, and "fix all" if the editor asks for that by name: it is too costly for every move of the cursor.
func (s *server) codeActions(ctx context.Context, f findings, params *protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	actions := []protocol.CodeAction{}
	file, only := f.fileAt(params.TextDocument.URI), params.Context.Only
	if file == nil {
		return actions, nil
	}
	if len(only) == 0 || wants(only, protocol.CodeActionKindQuickFix) {
		actions = append(actions, s.quickFixes(ctx, f, spanOf(file, params.Range))...)
	}
	if len(only) == 0 || wants(only, protocol.CodeActionKindRefactorRewrite) {
		for _, offer := range f.snapshot.Rewrites(ctx, spanOf(file, params.Range), check.Options{Timeout: s.checker.timeout}) {
			action := protocol.CodeAction{Title: offer.Title, Kind: new(protocol.CodeActionKindRefactorRewrite)}
			if offer.Refusal == nil {
				action.Edit = f.workspaceEdit(offer.Edits, s.abilities.versionedEdits)
			} else {
				action.Disabled.Reason = offer.Refusal.Error()
				if !s.abilities.disabledActions {
					continue
				}
			}
			actions = append(actions, action)
		}
	}
	if !wants(only, fixAll) {
		return actions, ctx.Err()
	}
	itself := func(other *source.File) bool { return other.Path == file.Path }
	isLate := func(d source.Diagnostic) bool { return d.FixesTimedOut && itself(d.Span.File) }
	if f.snapshot.Solved && !f.snapshot.HasPreferredFix(itself) && !slices.ContainsFunc(f.snapshot.Diagnostics(), isLate) {
		return actions, nil
	}
	options := &check.Options{Timeout: s.checker.timeout, OnlyIn: file.Path}
	mended, err := analysis.NewWorkspace(s.fsys).FixAll(ctx, f.request(), options, itself)
	if err != nil || len(mended.Changes) == 0 {
		return actions, err
	}
	return append(actions, protocol.CodeAction{
		Title: "Apply all preferred fixes in " + file.Name(),
		Kind:  new(fixAll),
		Edit:  f.workspaceEdit([]source.Edit{mended.Changes[0].Edit()}, s.abilities.versionedEdits),
	}), nil
}

// maxMended bounds the violations in states that one request mends, since a selection or one loop can hold thousands,
// and the notes that it mends from the entry which sums them up.
const maxMended = 10

// quickFixes lists the fixes of the diagnostics that touch a span. One that is folded away still has its fixes at its own place.
func (s *server) quickFixes(ctx context.Context, f findings, selected source.Span) (actions []protocol.CodeAction) {
	touches := func(at source.Span) bool {
		return at.File.Path == selected.File.Path && at.Start <= selected.End && selected.Start <= at.End
	}
	mended := 0
	for _, entry := range source.Fold(f.snapshot.Diagnostics()) {
		var touched []protocol.Diagnostic
		for _, at := range marksOf(entry) {
			if touches(at) {
				touched = append(touched, f.diagnosticOf(entry.Diagnostic, at))
			}
		}
		for _, d := range entry.Members {
			here := slices.ContainsFunc(check.Marks(d), touches)
			if !here && (len(touched) == 0 || d.Code != source.Incomplete) {
				continue
			}
			if d.Object != "" || !here {
				mended++
				if mended > maxMended {
					continue
				}
			}
			for _, action := range slices.Concat(s.fixesOf(ctx, f, d, touched), s.reachActions(f, d, touched)) {
				// The fix that completes a state is the same for all of its violations.
				repeats := func(other protocol.CodeAction) bool {
					return other.Title == action.Title && reflect.DeepEqual(other.Edit, action.Edit)
				}
				if d.Object == "" || !slices.ContainsFunc(actions, repeats) {
					actions = append(actions, action)
				}
			}
		}
	}
	return actions
}

// fixesOf gives the fixes of a diagnostic as actions on those that the editor shows for it.
func (s *server) fixesOf(ctx context.Context, f findings, d source.Diagnostic, shown []protocol.Diagnostic) []protocol.CodeAction {
	var actions []protocol.CodeAction
	fixes, timedOut := f.snapshot.Fixes(ctx, d, check.Options{Timeout: s.checker.timeout})
	if timedOut && len(fixes) == 0 && s.abilities.disabledActions {
		late := protocol.CodeAction{Title: "No fix was found in time", Kind: new(protocol.CodeActionKindQuickFix), Diagnostics: shown}
		late.Disabled.Reason = "the search for a fix ran out of time; the setting `timeout` raises that limit"
		actions = append(actions, late)
	}
	isOutdated := func(edit source.Edit) bool {
		_, open := f.documents[edit.Span.File.Path]
		return !open && !project.IsOnDisk(s.fsys, edit.Span.File)
	}
	for _, fix := range fixes {
		if slices.ContainsFunc(fix.Edits, isOutdated) {
			continue
		}
		actions = append(actions, protocol.CodeAction{
			Title:       fix.Title,
			Kind:        new(protocol.CodeActionKindQuickFix),
			Diagnostics: shown,
			IsPreferred: new(fix.Preferred),
			Edit:        f.workspaceEdit(fix.Edits, s.abilities.versionedEdits),
		})
	}
	return actions
}

// wants reports whether a kind is one of those asked for, or lies below one.
func wants(only []protocol.CodeActionKind, kind protocol.CodeActionKind) bool {
	return slices.ContainsFunc(only, func(asked protocol.CodeActionKind) bool {
		return asked == protocol.CodeActionKindEmpty || strings.HasPrefix(string(kind)+".", string(asked)+".")
	})
}
