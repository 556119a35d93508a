package analysis

import (
	"context"
	"slices"

	"umlls/analysis/analyzers/executability"
	"umlls/lang/core/model"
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
		if c.Constructs && s.isCalledByScript(c.op) {
			// The script's own state shows what the constructor does.
			c.Result = executability.Result{}
		}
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
		if loaded.settled.faultless[c.op] {
			c.Result = c.KnownFaultless()
		}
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

func (s *Snapshot) isCalledByScript(op *model.Operation) bool {
	return slices.ContainsFunc(s.scripts, func(ran *ranScript) bool { return ran.runner != nil && ran.runner.HasCalled(op) })
}

func (s *Snapshot) addOperation(c checkedOperation, options SolveOptions) {
	if !c.Reused {
		s.Work.Operations++
	}
	if c.Reason == executability.TimedOut {
		c.Reason = options.timedOut()
	}
	name := c.op.FullName()
	s.Verdicts = append(s.Verdicts, executabilityVerdict(name, c.op.At, c.Result))
	s.Diagnostics = append(s.Diagnostics, c.diagnostics...)
	if c.NoRun != nil {
		s.Diagnostics = append(s.Diagnostics, c.NoRun.OperationDiagnostic(c.op))
	}
	if doubt := c.Doubt(name, "state"); doubt != "" && c.Reason != reasonFaulty {
		s.Diagnostics = append(s.Diagnostics, undecided(c.op.At, name, doubt))
	}
}

// undecided is the note on a question that is left open.
func undecided(at source.Span, subject, message string) source.Diagnostic {
	return source.Diagnostic{Span: at, Severity: source.Information, Code: source.Undecided, Subject: subject, Message: message}
}

func executabilityVerdict(subject string, at source.Span, result executability.Result) Verdict {
	return Verdict{
		Kind: "executability", Subject: subject, Verdict: string(result.Verdict), At: at,
		Proved: result.Verdict.Proved(), Bounds: result.Bounds, Reason: result.Reason,
	}
}
