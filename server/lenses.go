package server

import (
	"path"
	"strings"

	"go.lsp.dev/protocol"

	"umlls/analysis/check"
	"umlls/analysis/query"
	"umlls/lang/source"
)

// codeLenses puts the verdicts of each operation, partial model, refinement and rule above it.
func (s *server) codeLenses(f findings, params *protocol.CodeLensParams) []protocol.CodeLens {
	lenses := []protocol.CodeLens{}
	file := f.fileAt(params.TextDocument.URI)
	for _, verdict := range f.snapshot.Verdicts() {
		if file == nil || !verdict.At.Known() || verdict.At.File.Path != file.Path {
			continue
		}
		if verdict.OfOperation() || strings.EqualFold(path.Ext(file.Path), ".mavo") {
			lenses = append(lenses, protocol.CodeLens{Range: rangeOf(verdict.At), Command: protocol.Command{Title: lensTitle(verdict)}})
		}
	}
	if file != nil && s.abilities.diagrams {
		lenses = append(lenses, diagramLenses(f, file)...)
	}
	return lenses
}

var sightTitles = map[query.DiagramKind]string{
	query.ClassDiagram: "Show diagram", query.StateDiagram: "Show diagram",
	query.WitnessDiagram: "Find a valid state", query.CounterexampleDiagram: "Show counterexample",
	query.SequenceDiagram: "Show calls",
	query.MachineDiagram:  "Show state machine",
}

// diagramLenses offers a diagram above each model, state and partial model, and each operation or rule with a counterexample.
func diagramLenses(f findings, file *source.File) (lenses []protocol.CodeLens) {
	for _, sight := range f.snapshot.Sights(file.Path) {
		// Strings always encode.
		argument, _ := protocol.Marshal(diagramParams{
			TextDocument: protocol.TextDocumentIdentifier{URI: f.uriOf(file.Path)},
			Kind:         sight.Kind,
			Choice:       sight.Choice,
		})
		command := protocol.Command{Title: sightTitles[sight.Kind], Command: commandShowDiagram, Arguments: []protocol.LSPAny{argument}}
		lenses = append(lenses, protocol.CodeLens{Range: rangeOf(sight.At), Command: command})
	}
	return lenses
}

// lensTitle names the question too, unless the place and the words make it plain.
func lensTitle(verdict check.Verdict) string {
	switch {
	case !verdict.OfOperation():
		return verdict.Kind + ": " + verdict.InWords()
	case verdict.Verdict == "unknown":
		return verdict.Kind + " " + verdict.InWords()
	}
	return verdict.InWords()
}
