package analysis_test

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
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
	client, err := os.ReadFile("../editors/vscode/src/extension.ts")
	if err != nil {
		t.Fatal(err)
	}
	// Other extensions own the languages of these files, which are chosen by a pattern alone.
	shared := strings.Split(string(regexp.MustCompile(`sharedFiles = .*\*\.\{(.*?)\}`).FindSubmatch(client)[1]), ",")
	for _, n := range analysis.Notations {
		if len(n.Extensions) > 0 && slices.Contains(known, n.Extensions[0]) == slices.Contains(shared, n.Extensions[0][1:]) {
			t.Errorf("the ending %s needs either a language or a place among the shared files", n.Extensions[0])
		}
	}
}
