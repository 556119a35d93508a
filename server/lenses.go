package server

import (
	"path"
	"strings"

	"go.lsp.dev/protocol"

	"umlls/analysis"
)

var verdictWords = map[string]string{
	"strong": "strongly executable", "weak": "weakly executable", "non-executable": "non-executable", "unknown": "executability unknown",
}

func (s *server) offerLenses(_ protocol.ClientCapabilities, offered *protocol.ServerCapabilities) {
	s.questions[protocol.MethodTextDocumentCodeLens] = asking(s.codeLenses)
	offered.CodeLensProvider = &protocol.CodeLensOptions{}
}

// codeLenses puts the verdicts of each operation, partial model, refinement and rule above it.
func (s *server) codeLenses(f findings, params *protocol.CodeLensParams) []protocol.CodeLens {
	lenses := []protocol.CodeLens{}
	file := f.fileAt(params.TextDocument.URI)
	for _, verdict := range f.snapshot.Verdicts {
		if file == nil || !verdict.At.Known() || verdict.At.File.Path != file.Path {
			continue
		}
		if verdict.Kind == "executability" || strings.EqualFold(path.Ext(file.Path), ".mavo") {
			lenses = append(lenses, protocol.CodeLens{Range: rangeOf(verdict.At), Command: protocol.Command{Title: lensTitle(verdict)}})
		}
	}
	return lenses
}

func lensTitle(verdict analysis.Verdict) string {
	words := verdictWords[verdict.Verdict]
	if verdict.Kind != "executability" {
		words = verdict.Kind + ": " + verdict.Verdict
	}
	return words + " (" + verdict.Grounds() + ")"
}

// refreshLenses has the editor ask for the lenses again, now that the solver's verdicts are in.
func (c *checker) refreshLenses(r *round) {
	if c.refreshesLenses && !r.retired() {
		// If this fails, the editor still asks after the next edit.
		_ = c.client.CodeLensRefresh(r.current)
	}
}
