package ide

import (
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/sketch"
)

// Hints lists the types of the variables that are declared without one, the values of a script's queries,
// and, once the solver has run, the least count of each class.
func (s Features) Hints(within source.Span) []source.Hint {
	hints := append(s.typeHints(within), s.Remarks()...)
	hints = slices.DeleteFunc(hints, func(h source.Hint) bool { return h.After.File != within.File || !within.Touches(h.After.End) })
	slices.SortStableFunc(hints, func(a, b source.Hint) int { return a.After.End - b.After.End })
	return slices.CompactFunc(hints, func(a, b source.Hint) bool { return a.After == b.After })
}

func (s Features) typeHints(within source.Span) (hints []source.Hint) {
	file := within.File
	for _, use := range s.Index().Within(within) {
		v, isVariable := use.Core.(*model.Variable)
		if !isVariable || !use.Declares() || v.Type == model.Broken || s.notationOf(file.Path).Sketch == nil {
			continue
		}
		line := file.Line(use.Span.Line())
		text := s.notationOf(file.Path).Sketch.Read(line)
		if i := text.Index(use.Span.Start); !statesType(text, i) {
			_, of, _ := strings.Cut(use.Symbol.Signature(), ":")
			hints = append(hints, source.Hint{After: use.Span, Text: ":" + of, IsType: true})
		}
	}
	return hints
}

// statesType reports whether the declaration of the name at an index gives its type, or shows it plainly with `new`.
func statesType(line *sketch.Text, i int) bool {
	before := line.Word(i - 1)
	if line.TypeFirst && (before == "]" || before == ">" || line.IsName(i-1) && !line.IsFeature(i-1) || line.Word(i-2) == "::") {
		return true
	}
	inHeading := line.Word(0) == "context" && !slices.ContainsFunc(line.Tokens[:i], func(t scan.Token) bool {
		return t.Value == "(" || t.Value == "let"
	})
	for line.Word(i+1) == "," && line.IsName(i+2) {
		i += 2
	}
	return line.Word(i+1) == ":" || line.Word(i+2) == "new" || inHeading
}
