// Package fix tries a change on a copy of the text, before anyone offers it. It holds every change to one rule:
// the text must have no new problem. Whether the change does what it was meant for is for the caller to judge.
// It must know no notation and no analysis.
package fix

import (
	"context"
	"slices"

	"umlls/analysis/project"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// Try loads a subject as some fixes would leave it. It reports false if the text then has a new problem, or the context ends.
func Try[S notation.Subject](ctx context.Context, fork *project.Fork, before S, fixes ...source.Fix) (after S, works bool) {
	after, loaded := fork.Reload(ctx, before, Texts(fixes...)).(S)
	if !loaded {
		return after, false
	}
	old, now := &before.Base().Report, &after.Base().Report
	problems := NewProblems(aboutText(old), aboutText(now), NewMapper(fixes...))
	return after, len(problems) == 0 && now.Failures <= old.Failures
}

// aboutText leaves out what is wrong with the objects that a text describes.
func aboutText(report *source.Report) []source.Diagnostic {
	return slices.DeleteFunc(slices.Clone(report.Diagnostics), func(d source.Diagnostic) bool { return d.Object != "" })
}

// NewProblems lists the diagnostics of an edited text that the old text does not have. One is old if it has the code
// of an old one and lies where that was moved to or, if that lay in replaced text, covers the same words.
func NewProblems(before, after []source.Diagnostic, moved Mapper) (problems []source.Diagnostic) {
	type problem struct {
		code  source.Code
		at    Place
		words string
	}
	old := map[problem]bool{}
	for _, d := range before {
		at, kept := moved.Move(d.Span)
		old[problem{code: d.Code, at: at}] = true
		if !kept {
			old[problem{code: d.Code, words: d.Span.Excerpt(maxWords)}] = true
		}
	}
	for _, d := range after {
		if !old[problem{code: d.Code, at: PlaceOf(d.Span)}] && !old[problem{code: d.Code, words: d.Span.Excerpt(maxWords)}] {
			problems = append(problems, d)
		}
	}
	return problems
}

// maxWords is how many characters of a diagnostic's text are compared.
const maxWords = 200
