package analysis_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"umlls/analysis"
)

func TestTheExtensionKnowsTheFilesOfEveryNotation(t *testing.T) {
	data, err := os.ReadFile("../editors/vscode/package.json")
	if err != nil {
		t.Fatal(err)
	}
	var manifest struct {
		Contributes struct {
			Languages []struct{ Extensions []string }
		}
	}
	if err := json.Unmarshal(data, &manifest); err != nil {
		t.Fatal(err)
	}
	var known []string
	for _, language := range manifest.Contributes.Languages {
		known = append(known, language.Extensions...)
	}
	for _, n := range analysis.Notations {
		if len(n.Extensions) > 0 && !slices.Contains(known, n.Extensions[0]) {
			t.Errorf("no language has the ending %s", n.Extensions[0])
		}
	}
}
