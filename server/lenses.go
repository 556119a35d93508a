package server

import (
	"cmp"

	"go.lsp.dev/protocol"

	"umlls/analysis"
)

var verdictWords = map[string]string{
	"strong": "strongly executable", "weak": "weakly executable", "non-executable": "non-executable", "unknown": "executability unknown",
}

// codeLenses puts each operation's verdict above it.
func (s *server) codeLenses(f findings, params *protocol.CodeLensParams) []protocol.CodeLens {
	lenses := []protocol.CodeLens{}
	file := f.fileAt(params.TextDocument.URI)
	for _, verdict := range f.snapshot.Verdicts {
		if file != nil && verdict.Kind == "executability" && verdict.At.File.Path == file.Path {
			lenses = append(lenses, protocol.CodeLens{Range: rangeOf(verdict.At), Command: protocol.Command{Title: lensTitle(verdict)}})
		}
	}
	return lenses
}

func lensTitle(verdict analysis.Verdict) string {
	basis := "within bounds"
	if verdict.Proved {
		basis = "proved"
	}
	return verdictWords[verdict.Verdict] + " (" + cmp.Or(verdict.Reason, basis) + ")"
}

// refreshLenses has the editor ask for the lenses again, now that the solver's verdicts are in.
func (c *checker) refreshLenses(r *round) {
	if c.refreshesLenses && !r.retired() {
		// If this fails, the editor still asks after the next edit.
		_ = c.client.CodeLensRefresh(r.current)
	}
}
