package notation

import (
	"regexp"

	"umlls/lang/source"
)

// foreignSigns finds what programs and settings have: punctuation, or a line that is an option, a key of YAML or a `when`.
var foreignSigns = regexp.MustCompile(`(?m)[#=;{"/]|^(?:-[a-zA-Z]\s|(?:\w+:|when)\s*$)`)

// DisownsWithout makes the Disowns of a text notation whose ending other tools use too. A file is theirs if it has the signs of
// a program or of settings, and no line of it starts as a pattern says. So one that is broken or half typed is still checked.
func DisownsWithout(ownLine, what string) func(*source.File) string {
	own := regexp.MustCompile(`(?m)^\s*(?:--(?:[\s-]|$)|` + ownLine + `)`)
	return func(file *source.File) string {
		// A file of our own shows that in its first lines, so that is asked first.
		if own.MatchString(file.Text) || !foreignSigns.MatchString(file.Text) {
			return ""
		}
		return "this file is taken for another tool's and not checked, because it has no " + what
	}
}
