package server

import (
	"context"
	"fmt"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"umlls/analysis/check"
	"umlls/analysis/query"
	"umlls/lang/source"
)

// docs/reference/protocol.md describes these.
const (
	methodReach = name + "/reach"
	// commandReach is the editor's to carry out. Its one argument is the parameters of methodReach.
	commandReach = name + ".reach"
)

type reachParams struct {
	// TextDocument is the state to start in, or a model to start without one.
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
	Constraint   string                          `json:"constraint,omitempty"`
}

type reachResult struct {
	Script  string `json:"script,omitempty"`
	Message string `json:"message"`
}

func (s *server) reach(ctx context.Context, f findings, params *reachParams) (*reachResult, error) {
	file := f.fileAt(params.TextDocument.URI)
	if file == nil {
		return nil, nil
	}
	goal := query.Goal{From: file.Path, Constraint: params.Constraint, Depth: query.DefaultDepth}
	// The script has no folder yet, so it opens the others by their whole paths.
	wholePath := func(opened *source.File) string { return f.uriOf(opened.Path).FsPath() }
	reached, err := f.snapshot.Reach(ctx, goal, check.Options{Timeout: s.checker.timeout}, wholePath)
	if err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	result := &reachResult{Script: reached.Script, Message: source.Capital(reached.Message) + "."}
	for _, note := range reached.Notes {
		result.Message += " " + source.Capital(note) + "."
	}
	return result, ctx.Err()
}

// reachActions offers, on a counterexample, to look for calls that really lead there.
func (s *server) reachActions(f findings, d source.Diagnostic, shown []protocol.Diagnostic) (actions []protocol.CodeAction) {
	if !s.abilities.reach {
		return nil
	}
	for _, start := range f.snapshot.Starts(d) {
		// Strings always encode.
		argument, _ := protocol.Marshal(reachParams{protocol.TextDocumentIdentifier{URI: f.uriOf(start.Path)}, d.Cause[0]})
		title := fmt.Sprintf("Can it really happen? Look for calls from %s that break %s", start.Name(), d.CauseTitles[0])
		actions = append(actions, protocol.CodeAction{
			Title: title, Kind: new(protocol.CodeActionKindQuickFix), Diagnostics: shown,
			Command: protocol.Command{Title: title, Command: commandReach, Arguments: []protocol.LSPAny{argument}},
		})
	}
	return actions
}
