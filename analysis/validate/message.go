package validate

import (
	"strings"

	"umlls/lang/model"
	"umlls/lang/source"
	"umlls/lang/value"
)

// maxOwnWords keeps a message that prints a large collection readable.
const maxOwnWords = 400

// ownWords quotes an invariant's message for an object. It is empty if there is none, or if it has no value.
func (c *checker) ownWords(invariant *model.Invariant, object *value.Object) (quoted string) {
	if invariant.Message != nil {
		_ = c.Try(func() {
			if words, ok := c.Run(invariant.Message, object).(value.String); ok && words != "" {
				quoted = ` ("` + source.Shorten(strings.Join(strings.Fields(string(words)), " "), maxOwnWords) + `")`
			}
		})
	}
	return quoted
}
