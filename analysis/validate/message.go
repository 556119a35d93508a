package validate

import (
	"strings"

	"umlls/analysis/eval"
	"umlls/lang/model"
	"umlls/lang/source"
	"umlls/lang/value"
)

// maxOwnWords keeps a message that prints a large collection readable.
const maxOwnWords = 400

// OwnWords gives, on one line, an invariant's message for an object. It is empty if there is none, or if it has no value.
func OwnWords(e *eval.Evaluator, invariant *model.Invariant, object *value.Object) string {
	var words value.String
	if invariant.Message != nil {
		_ = e.Try(func() { words, _ = e.Run(invariant.Message, object).(value.String) })
	}
	return source.Shorten(strings.Join(strings.Fields(string(words)), " "), maxOwnWords)
}

// Quoted writes an invariant's own words, if there are any, to follow its name.
func Quoted(words string) string {
	if words == "" {
		return ""
	}
	return ` ("` + words + `")`
}
