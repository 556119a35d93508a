package server

import (
	"context"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"umlls/analysis"
)

// heldCheck is a fast pass that waits until the test lets it go on.
type heldCheck struct {
	ctx    context.Context
	text   string
	resume chan struct{}
}

// holdChecks holds each check of an open model, and lets it finish even if it was cancelled meanwhile.
func holdChecks(held chan<- heldCheck) func(*server) {
	return func(s *server) {
		s.checker.check = func(w *analysis.Workspace, ctx context.Context, r analysis.Request) (*analysis.Snapshot, error) {
			if text, open := r.Overlay["w/shop.use"]; open {
				check := heldCheck{ctx, text, make(chan struct{})}
				held <- check
				<-check.resume
			}
			return w.Check(context.WithoutCancel(ctx), r)
		}
	}
}

// noteQuestions tells when a hover has reached the server.
func noteQuestions(asked chan<- struct{}) func(*server) {
	return func(s *server) {
		hover := s.questions["textDocument/hover"]
		s.questions["textDocument/hover"] = func(ctx context.Context, r *round, params []byte) (any, error) {
			asked <- struct{}{}
			return hover(ctx, r, params)
		}
	}
}

func TestEditsCancelTheCheckAndCoalesce(t *testing.T) {
	held := make(chan heldCheck)
	e := launch(t, nil, holdChecks(held))
	e.open(modelURI, "use", misspeltShop)
	first := receive(t, held)

	e.change(modelURI, 2, object{"text": "model"})
	e.change(modelURI, 3, object{"text": shop})
	e.sync()
	receive(t, first.ctx.Done())
	close(first.resume)

	second := receive(t, held)
	equal(t, second.text, shop)
	close(second.resume)
	equal(t, e.published(modelURI), publication{modelURI, new(3), []diagnostic{}})
}

func TestRequestIsAnsweredFromTheTextItWasAskedOn(t *testing.T) {
	held, asked := make(chan heldCheck), make(chan struct{})
	e := launch(t, nil, holdChecks(held), noteQuestions(asked))
	e.open(modelURI, "use", shop)
	first := receive(t, held)

	var answer hover
	answered := make(chan error)
	go func() { answered <- e.try("textDocument/hover", cursor(modelURI, 1, 7), &answer) }()
	receive(t, asked)
	e.change(modelURI, 2, object{"text": strings.ReplaceAll(shop, "Item", "Ware")})
	e.sync()
	equal(t, first.ctx.Err(), nil)

	close(first.resume)
	equal(t, receive(t, answered), nil)
	contains(t, answer.Contents.Value, "class Item")

	close(receive(t, held).resume)
	equal(t, e.published(modelURI).Version, new(2))
}

func TestWaitingRequestCanBeCancelled(t *testing.T) {
	held, asked := make(chan heldCheck), make(chan struct{})
	e := launch(t, nil, holdChecks(held), noteQuestions(asked))
	e.open(modelURI, "use", misspeltShop)
	check := receive(t, held)

	answered := make(chan error)
	go func() { answered <- e.try("textDocument/hover", cursor(modelURI, 1, 7), nil) }()
	receive(t, asked)
	e.notify("$/cancelRequest", object{"id": 2}) // initialize was the first
	wantCode(t, receive(t, answered), protocol.CodeRequestCancelled)

	equal(t, check.ctx.Err(), nil)
	close(check.resume)
	wantCodes(t, e.diagnostics(modelURI, 1), "unresolved")
}

func TestShutdownCancelsTheCheck(t *testing.T) {
	held := make(chan heldCheck)
	e := launch(t, nil, holdChecks(held))
	e.open(modelURI, "use", shop)
	check := receive(t, held)
	defer close(check.resume)

	e.call("shutdown", nil, nil)
	receive(t, check.ctx.Done())
	e.notify("exit", nil)
	equal(t, receive(t, e.served), nil)
}

func TestPanicInACheckEndsOnlyThatCheck(t *testing.T) {
	e := launch(t, nil, func(s *server) {
		var spoilt *analysis.Workspace
		s.checker.check = func(w *analysis.Workspace, ctx context.Context, r analysis.Request) (*analysis.Snapshot, error) {
			if w == spoilt || r.Overlay["w/shop.use"] == "boom" {
				spoilt = w
				panic("boom")
			}
			return w.Check(ctx, r)
		}
	})
	e.open(modelURI, "use", misspeltShop)
	wantCodes(t, e.diagnostics(modelURI, 1), "unresolved")

	for version := 2; version <= 3; version++ {
		e.change(modelURI, version, object{"text": "boom"})
		wantCodes(t, e.diagnostics(modelURI, version))
		contains(t, next[struct{ Message string }](e, "window/logMessage", nil).Message, "boom", "checker_test.go")
		equal(t, e.hover(modelURI, 0, 0), nil)
	}
	contains(t, next[struct{ Message string }](e, "window/showMessage", nil).Message, "umlls failed while checking")
	for _, m := range e.unread {
		if m.method == "window/showMessage" {
			t.Errorf("the same failure was shown twice: %s", m.params)
		}
	}

	e.change(modelURI, 4, object{"text": misspeltShop})
	wantCodes(t, e.diagnostics(modelURI, 4), "unresolved")
}
