package server

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"umlls/analysis/query"
)

// methodExpectations lists the `umlls:expect` comments, and checks them. docs/reference/protocol.md describes it.
const methodExpectations = name + "/expectations"

type expectationsParams struct {
	// Test lists the files whose expectations are checked.
	Test []protocol.TextDocumentIdentifier `json:"test,omitempty"`
}

type expectation struct {
	Location protocol.Location `json:"location"`
	Expect   string            `json:"expect"`
	// Outcome is empty for one that is only listed, and else "met", "unmet" or "pending".
	Outcome string `json:"outcome,omitempty"`
	Message string `json:"message,omitempty"`
}

func expectations(ctx context.Context, f findings, params *expectationsParams) ([]expectation, error) {
	wanted := map[string]bool{}
	for _, document := range params.Test {
		if file := f.fileAt(document.URI); file != nil {
			wanted[file.Path] = true
		}
	}
	pending := func(e *query.Expectation) bool { return e.OfVerdict && !f.snapshot.Solved }
	all := f.snapshot.Expectations()
	tested := slices.DeleteFunc(slices.Clone(all), func(e *query.Expectation) bool { return !wanted[e.At.File.Path] || pending(e) })
	if err := f.snapshot.Test(ctx, tested); err != nil {
		return nil, err
	}
	list := make([]expectation, len(all))
	for i, e := range all {
		list[i] = expectation{Location: f.locationOf(e.At), Expect: e.Claim, Message: e.Failure}
		switch {
		case !wanted[e.At.File.Path]:
		case pending(e):
			list[i].Outcome = "pending"
		case e.Failure != "":
			list[i].Outcome = "unmet"
		default:
			list[i].Outcome = "met"
		}
	}
	return list, nil
}
