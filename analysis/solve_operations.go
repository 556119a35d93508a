package analysis

import (
	"context"
	"fmt"
	"slices"

	"umlls/analysis/executability"
	"umlls/lang/model"
	"umlls/lang/parallel"
	"umlls/lang/source"
)

// checkedOperation is an operation's result, with the diagnostic of each finding.
type checkedOperation struct {
	op *model.Operation
	executability.Result
	diagnostics []source.Diagnostic
}

// solveOperations adds the executability of each operation that writes.
func (s *Snapshot) solveOperations(ctx context.Context, loaded *loadedModel, remembered *solvedModel, options SolveOptions) {
	var checked []checkedOperation
	for _, op := range loaded.model.Operations() {
		if op.Body != nil && s.File(op.At.File.Path) != nil {
			checked = append(checked, checkedOperation{op: op})
		}
	}
	parallel.Each(len(checked), func(i int) {
		limited, cancel := context.WithTimeout(ctx, options.timeout())
		defer cancel()
		c := &checked[i]
		c.Result = executability.Check(limited, loaded.model, c.op, &remembered.operations)
		for _, finding := range c.Findings {
			c.diagnostics = append(c.diagnostics, finding.Diagnostic(c.op))
		}
	})
	if ctx.Err() != nil {
		return
	}
	s.offers = append(slices.Clip(s.offers), remembered.repairs.attach(ctx, loaded, checked, options))
	remembered.operations.Sweep()
	lacking := loaded.mayLackConstraint()
	for _, c := range checked {
		if lacking {
			c.Result = doubted(c.Result)
		}
		if c.Verdict != executability.None && s.supersedes(c) {
			s.addOperation(c, options)
		}
	}
	s.reportMissing(loaded)
	s.skipUnjudged(loaded.model)
}

func (s *Snapshot) addOperation(c checkedOperation, options SolveOptions) {
	if !c.Reused {
		s.Work.Operations++
	}
	verdict := executabilityVerdict(c.op.FullName(), c.op.At, c.Result)
	if c.Reason == executability.TimedOut {
		verdict.Reason = options.timedOut()
	}
	s.Verdicts, s.Diagnostics = append(s.Verdicts, verdict), append(s.Diagnostics, c.diagnostics...)
	if c.Verdict == executability.Unknown && c.Reason != reasonFaulty {
		question := "every run of %s keeps the state valid"
		if len(c.Findings) > 0 {
			question = "any run of %s can change the state and keep it valid"
		}
		message := fmt.Sprintf("it is unknown whether "+question+", because %s", verdict.Subject, verdict.Reason)
		s.Diagnostics = append(s.Diagnostics, source.Diagnostic{Span: c.op.At, Severity: source.Information, Code: source.Undecided, Subject: verdict.Subject, Message: message})
	}
}

func executabilityVerdict(subject string, at source.Span, result executability.Result) Verdict {
	return Verdict{
		Kind: "executability", Subject: subject, Verdict: string(result.Verdict), At: at,
		Proved: result.Basis == executability.Proof, Bounds: result.Bounds, Reason: result.Reason,
	}
}
