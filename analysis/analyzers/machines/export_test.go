package machines

import (
	"context"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/check"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Findings checks a model's first machine, without the verdicts and fixes that a whole check would spend its time on.
func Findings(ctx context.Context, m *model.Model) []source.Diagnostic {
	return newSurvey(ctx, executability.NewJudge(m), m.AllMachines()[0], check.Options{}).findings()
}
