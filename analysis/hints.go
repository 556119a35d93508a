package analysis

import (
	"slices"
	"strings"

	"umlls/analysis/engine/bounds"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/sketch"
)

// Hint is a remark that an editor shows in the text, after a span.
type Hint struct {
	After      source.Span
	Text, More string
	// IsType marks a variable's type.
	IsType bool
}

// Hints lists the types of the variables that are declared without one, the values of a script's queries,
// and, once the solver has run, the least count of each class.
func (s *Snapshot) Hints(within source.Span) []Hint {
	hints := s.typeHints(within)
	for _, ran := range s.scripts {
		hints = append(hints, ran.answers...)
	}
	hints = slices.DeleteFunc(append(hints, s.counts...), func(h Hint) bool { return h.After.File != within.File || !within.Touches(h.After.End) })
	slices.SortStableFunc(hints, func(a, b Hint) int { return a.After.End - b.After.End })
	return slices.CompactFunc(hints, func(a, b Hint) bool { return a.After == b.After })
}

func (s *Snapshot) typeHints(within source.Span) (hints []Hint) {
	file := within.File
	for _, use := range s.Index().Within(within) {
		v, isVariable := use.Core.(*model.Variable)
		if !isVariable || !use.Declares() || v.Type == model.Broken || sketch.NotationOf(file.Path) == nil {
			continue
		}
		line := file.Line(use.Span.Line())
		text := sketch.Read(line)
		if i := text.Index(use.Span.Start); !statesType(text, i) {
			_, of, _ := strings.Cut(use.Symbol.Signature(), ":")
			hints = append(hints, Hint{After: use.Span, Text: ":" + of, IsType: true})
		}
	}
	return hints
}

// statesType reports whether the declaration of the name at an index gives its type, or shows it plainly with `new`.
func statesType(line *sketch.Text, i int) bool {
	before := line.Word(i - 1)
	if line.Notation == sketch.Alf && (before == "]" || before == ">" || line.IsName(i-1) && !line.IsFeature(i-1) || line.Word(i-2) == "::") {
		return true
	}
	inHeading := line.Word(0) == "context" && !slices.ContainsFunc(line.Tokens[:i], func(t scan.Token) bool { return t.Value == "(" || t.Value == "let" })
	for line.Word(i+1) == "," && line.IsName(i+2) {
		i += 2
	}
	return line.Word(i+1) == ":" || line.Word(i+2) == "new" || inHeading
}

// Limits on working out the queries of one script.
const (
	maxQuerySteps   = 200_000
	maxQueriesSteps = 2_000_000
	maxHintLength   = 80
)

// answer notes the value of a `?` command in the state so far.
func (r *scriptRun) answer(query *model.Code, at source.Span) {
	if !r.Editor || query == nil || r.querySteps > maxQueriesSteps {
		return
	}
	e := r.runner.NewEvaluator(r.ctx)
	e.Allow(maxQuerySteps)
	var result value.Value
	hint := Hint{After: at}
	if failure := e.Try(func() { result = e.Run(query) }); failure != nil {
		hint.Text, hint.More = "= ?", "This has no value here, because "+failure.Message+"."
	} else {
		hint.Text, hint.More = "= "+source.Shorten(value.Format(result), maxHintLength), source.Shorten(value.Format(result), 25*maxHintLength)
	}
	r.answers, r.querySteps = append(r.answers, hint), r.querySteps+e.Spent()
}

// countHints gives the least count of each class of a model, or nothing if those are not known for certain.
func countHints(m *model.Model, counts *bounds.Counts) (hints []Hint) {
	if counts == nil || !counts.Least {
		return nil
	}
	for _, class := range m.Classes {
		if count := counts.Total[class]; count != nil && class.At.Known() && (class.At.File == m.At.File || notationOf(class.At.File.Path) == alfText) {
			// At the end of the line it moves no text when it comes and goes.
			hints = append(hints, Hint{
				After: class.At.File.Line(class.At.Line()), Text: "at least " + count.String(),
				More: "If every class is to have an object, the multiplicities and size constraints call for " + count.String() + " of " +
					class.Name + ", its subclasses included.",
			})
		}
	}
	return hints
}
