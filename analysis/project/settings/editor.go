package settings

import (
	"bytes"
	"encoding/json"
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"umlls/lang/source"
)

// editorNames gives the file's name for each setting of an editor.
var editorNames = map[string]string{
	"searchPath":  "search-path",
	"timeout":     "timeout",
	"scope":       "scope",
	"exclude":     "exclude",
	"baseline":    "baseline",
	"models":      "models",
	"severity":    "severity",
	"designRules": "design-rules",
}

// FromEditor reads an editor's settings for a folder, which are JSON, and says what is wrong with them.
// It passes over names that it does not know, since the editor keeps its own in the same place.
func FromEditor(folder string, data []byte, world World) (Settings, []string) {
	var given map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if len(data) > 0 && decoder.Decode(&given) != nil {
		return Settings{}, []string{"they must be an object, such as `{\"timeout\": \"30s\"}`"}
	}
	renamed := map[string]any{}
	for name, value := range given {
		if own, known := editorNames[name]; known && value != nil && value != "" {
			renamed[own] = value
		}
	}
	// One reader serves both, so they cannot come to differ.
	var text strings.Builder
	if err := toml.NewEncoder(&text).SetMarshalJSONNumbers(true).Encode(renamed); err != nil {
		return Settings{}, []string{"one of them holds a value that no setting can have: " + err.Error()}
	}
	var report source.Report
	read := Read(source.NewFile(path.Join(folder, FileName), text.String()), world, &report)
	var problems []string
	inEditorNames := strings.NewReplacer("`search-path`", "`searchPath`", "`[design-rules]`", "`designRules`")
	for _, d := range report.Diagnostics {
		problems = append(problems, inEditorNames.Replace(d.Message))
	}
	return read, problems
}
