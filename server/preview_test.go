package server

import (
	"context"
	"sync/atomic"
	"testing"

	"umlls/analysis"
)

func TestAnEditToALargeFileIsPreviewedAndCheckedOnlyWhenNeeded(t *testing.T) {
	var checks atomic.Int32
	e := launch(t, files{"w/shop.use": shop}, func(s *server) {
		s.checker.previewFrom = 0
		s.checker.check = func(w *analysis.Workspace, ctx context.Context, request analysis.Request) (*analysis.Snapshot, error) {
			snapshot, err := w.Check(ctx, request)
			if err == nil {
				checks.Add(1)
			}
			return snapshot, err
		}
	})
	e.open(stateURI, "soil", freePen)
	wantCodes(t, e.diagnostics(stateURI, 1), "invariant-violated")
	before := checks.Load()

	e.change(stateURI, 2, replace(span(0, 0, 0, 0), "-- a gift\n"))
	equal(t, e.diagnostics(stateURI, 2)[0].RelatedInformation[0].Location.Range.Start.Line, 3)
	e.change(stateURI, 3, replace(span(3, 14, 3, 15), "7"))
	wantCodes(t, e.diagnostics(stateURI, 3))
	equal(t, checks.Load(), before)

	contains(t, e.hover(stateURI, 3, 7).Contents.Value, "price : Integer")
	equal(t, checks.Load(), before)
	var declared []location
	e.call("textDocument/definition", cursor(stateURI, 3, 7), &declared)
	equal(t, len(declared), 1)
	equal(t, checks.Load(), before+1)

	// No preview follows a command that reads the state.
	e.change(stateURI, 4, replace(span(3, 14, 3, 15), "pen.name.size() - 3"))
	wantCodes(t, e.diagnostics(stateURI, 4), "invariant-violated")
	equal(t, checks.Load(), before+2)
}
