package script

import (
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Limits on working out the queries of one script.
const (
	maxQuerySteps   = 200_000
	maxQueriesSteps = 2_000_000
	maxHintLength   = 80
)

// answer notes the value of a `?` command in the state so far.
func (r *run) answer(query *model.Code, at source.Span) {
	if !r.host.Editor() || query == nil || r.querySteps > maxQueriesSteps {
		return
	}
	e := r.Runner.NewEvaluator(r.host)
	e.Allow(maxQuerySteps)
	var result value.Value
	hint := source.Hint{After: at}
	if failure := e.Try(func() { result = e.Run(query) }); failure != nil {
		hint.Text = "= ?"
		hint.More = "This has no value here, because " + failure.Message + "."
	} else {
		hint.Text = "= " + source.Shorten(value.Format(result), maxHintLength)
		hint.More = source.Shorten(value.Format(result), 25*maxHintLength)
	}
	r.subject.Hints = append(r.subject.Hints, hint)
	r.querySteps += e.Spent()
}
