package server

import (
	"context"
	"errors"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"umlls/analysis"
	"umlls/analysis/check"
	"umlls/analysis/diagram"
	"umlls/analysis/query"
	"umlls/lang/source"
)

// What the protocol has no word for. docs/reference/protocol.md describes them.
const (
	methodDiagram = name + "/diagram"
	methodChecked = name + "/checked"
	// commandShowDiagram is the editor's to carry out. Its one argument is the parameters of methodDiagram.
	commandShowDiagram = name + ".showDiagram"
)

// maxSkip bounds the states that are found on the way to a witness.
const maxSkip = 100

type diagramParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
	Position     *protocol.Position              `json:"position,omitempty"`
	Kind         query.DiagramKind               `json:"kind,omitempty"`
	Choice       string                          `json:"choice,omitempty"`
	Format       string                          `json:"format,omitempty"`
	Limit        int                             `json:"limit,omitzero"`
	Skip         int                             `json:"skip,omitzero"`
}

type diagramResult struct {
	Kind    query.DiagramKind   `json:"kind"`
	Kinds   []query.DiagramKind `json:"kinds"`
	Choice  string              `json:"choice"`
	Choices []string            `json:"choices"`
	// Solved says that no further marks or counterexamples will come for this text.
	Solved bool `json:"solved"`
	// Lack says why there is no Text.
	Lack     string                    `json:"lack,omitempty"`
	Title    string                    `json:"title"`
	Text     string                    `json:"text"`
	Notes    []diagramElement          `json:"notes"`
	Elements map[string]diagramElement `json:"elements"`
	Focus    string                    `json:"focus,omitempty"`
	Omitted  int                       `json:"omitted"`
	Palette  map[string]string         `json:"palette"`
}

type diagramElement struct {
	Text     string             `json:"text"`
	Detail   string             `json:"detail,omitempty"`
	Blamed   bool               `json:"blamed,omitzero"`
	Location *protocol.Location `json:"location,omitempty"`
}

func (s *server) diagram(ctx context.Context, f findings, params *diagramParams) (*diagramResult, error) {
	switch {
	case params.Kind != "" && !slices.Contains(query.DiagramKinds, params.Kind):
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the kind of a diagram must be one of %q", query.DiagramKinds)
	case !slices.Contains([]string{"", "dot", "mermaid", "svg"}, params.Format):
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, "the format of a diagram must be dot, mermaid or svg")
	case params.Limit < 0 || params.Skip < 0 || params.Skip > maxSkip:
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "limit must not be less than 0, and skip must be from 0 to %d", maxSkip)
	}
	file := f.fileAt(params.TextDocument.URI)
	if file == nil {
		return nil, nil
	}
	request := query.DiagramRequest{
		Paths: []string{file.Path}, Kind: params.Kind, Choice: params.Choice, Skip: params.Skip,
		Scope: diagram.Scope{Limit: params.Limit}, Options: check.Options{Timeout: s.checker.timeout},
	}
	if params.Position != nil {
		request.Scope.Cursor = cursorIn(file, *params.Position)
	}
	drawing, err := f.snapshot.Draw(ctx, request)
	if err != nil {
		return nil, err
	}
	return f.diagramResult(ctx, drawing, params.Format)
}

func (f findings) diagramResult(ctx context.Context, drawing *query.Drawing, format string) (_ *diagramResult, err error) {
	result := &diagramResult{
		Kind: drawing.Kind, Kinds: append([]query.DiagramKind{}, drawing.Kinds...),
		Choice: drawing.Choice, Choices: append([]string{}, drawing.Choices...),
		Solved: f.snapshot.Solved, Notes: []diagramElement{}, Elements: map[string]diagramElement{}, Palette: diagram.Palette,
	}
	describe := func(e *diagram.Element) diagramElement {
		described := diagramElement{Text: e.Text, Detail: e.Detail, Blamed: e.Mark == diagram.Blamed}
		// What is built in is in no file that an editor could open.
		if at := drawing.Place(e); at.Known() && f.snapshot.File(at.File.Path) != nil {
			described.Location = new(f.locationOf(at))
		}
		return described
	}
	if errs := drawing.Errors; len(errs) > 0 {
		result.Notes = append(result.Notes, describe(&diagram.Element{
			Text: source.Count(len(errs), "error") + " in the text: " + errs[0].Message, At: errs[0].Span,
		}))
	}
	if drawing.Lack != nil {
		result.Lack = lackInWords(drawing.Lack)
		result.Solved = result.Solved || errors.As(drawing.Lack, new(query.Safe))
		return result, nil
	}
	result.Title, result.Omitted = drawing.Title, drawing.Omitted
	for _, note := range drawing.Notes {
		result.Notes = append(result.Notes, describe(&note))
	}
	var links map[string]*diagram.Element
	switch format {
	case "mermaid":
		result.Text = drawing.Mermaid()
		if warning := diagram.TooLargeForMermaid(result.Text); warning != "" {
			result.Notes = append(result.Notes, diagramElement{Text: warning})
		}
	case "svg":
		result.Text, links, err = drawing.LinkedSVG(ctx)
	default:
		result.Text, links = drawing.LinkedDOT()
	}
	for id, e := range links {
		result.Elements[id] = describe(e)
		if drawing.Focus != nil && e == &drawing.Focus.Element {
			result.Focus = id
		}
	}
	return result, err
}

// lackInWords speaks to the user of an editor, who asks for a counterexample only after seeing it offered.
func lackInWords(lack error) string {
	if safe, is := errors.AsType[query.Safe](lack); is {
		return safe.Subject + " is now safe: it never breaks the model (proved)"
	}
	if errors.Is(lack, query.ErrNoModel) {
		return "this file belongs to no model"
	}
	return lack.Error()
}

// announce tells an editor that shows diagrams that they may have changed.
func (c *checker) announce(r *round, snapshot *analysis.Snapshot) {
	if c.abilities.diagrams && !r.retired() {
		// If this fails, the editor still asks when the cursor moves.
		_ = c.conn.Notify(r.current, methodChecked, map[string]bool{"solved": snapshot.Solved})
	}
}
