package ide

import (
	"umlls/analysis/check"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// Features is what an editor can ask of a snapshot, which must be an editor's.
type Features struct{ *check.Snapshot }

func (s Features) notationOf(path string) *notation.Notation {
	return s.Project().Notations.ByName(path)
}

func (s Features) docComment(declared source.Span) string {
	if !declared.Known() {
		return ""
	}
	return s.notationOf(declared.File.Path).Sketch.DocComment(declared)
}
