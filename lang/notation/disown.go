package notation

import (
	"regexp"
	"strings"

	"umlls/lang/source"
)

// DisownsWithout makes the Disowns of a text notation whose ending other tools use too. A file is theirs if it has the signs of
// a program or of settings, and no line of it starts as a pattern says. So one that is broken or half typed is still checked.
func DisownsWithout(ownLine, what string) func(*source.File) string {
	own := regexp.MustCompile(`(?m)^\s*(?:--|` + ownLine + `)`)
	return func(file *source.File) string {
		if !strings.ContainsAny(file.Text, `#=;{"/`) || own.MatchString(file.Text) {
			return ""
		}
		return "this file is taken for another tool's and not checked, because it has no " + what
	}
}
