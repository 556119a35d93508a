package interpret

import (
	"context"
	"errors"
	"maps"
	"strings"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Stopped says why a replayed run has no end state.
type Stopped struct {
	// Diagnostic has the code PreconditionViolated, PostconditionViolated or ProtocolViolated if the run breaks
	// such a rule, Limit if it does not end, and CommandFailed if an action fails, is opaque, or has an error.
	source.Diagnostic
	// Others holds the further conditions that the same call breaks.
	Others []source.Diagnostic
}

func (s *Stopped) Error() string { return s.Message }

// Outcome is the end of a run.
type Outcome struct {
	State  *state.State
	Result value.Value
}

// Replay runs one operation on a copy of a state, whose objects it shares. The receiver is nil for a free
// activity; it runs the operation itself, even if its class redefines that. Calls are held to their conditions, this
// one too. Whether the end state is valid is for package validate to say. The error is a *Stopped, or the context's.
func Replay(ctx context.Context, before *state.State, op *model.Operation, receiver value.Value, arguments []value.Value) (Outcome, error) {
	return From(ctx, before).Call(op, receiver, arguments)
}

// From makes a runner on a copy of a state.
func From(ctx context.Context, before *state.State) *Runner {
	r := New(ctx, &source.Report{})
	r.State = before.Clone()
	r.Evaluator.State = r.State
	r.lookAlikes = map[string]bool{}
	for _, object := range before.Objects() {
		r.lookAlikes[strings.ToLower(object.Name)] = true
	}
	return r
}

// Fork makes a runner that goes on from a copy of this one's state, as further lines of its script would.
func (r *Runner) Fork(ctx context.Context) *Runner {
	fork := From(ctx, r.State)
	fork.lookAlikes = nil
	fork.variables = maps.Clone(r.variables)
	fork.counters = maps.Clone(r.counters)
	return fork
}

// Call is Replay on the runner's own state.
func (r *Runner) Call(op *model.Operation, receiver value.Value, arguments []value.Value) (Outcome, error) {
	report := r.report
	report.Diagnostics = nil
	literal := func(v value.Value) expr.Expr {
		return &expr.Literal{Node: expr.Node{At: op.At, Of: value.TypeOf(v)}, Value: v}
	}
	result := &model.Variable{Named: model.Named{Name: "the result", At: op.At}, Type: model.Any}
	call := &action.Call{Node: action.Node{At: op.At}, Operation: op, Result: result, Exact: true}
	if op.Owner != nil {
		call.Receiver = literal(receiver)
	}
	for _, argument := range arguments {
		call.Arguments = append(call.Arguments, literal(argument))
	}
	keep := &action.Bind{Node: call.Node, Variable: result, Value: &expr.Var{Node: expr.Node{At: op.At, Of: model.Any}, Variable: result}}
	err := r.Run(&model.Body{Stmt: &action.Block{Node: call.Node, Stmts: []action.Stmt{call, keep}}, Slots: 1})
	switch {
	case err == nil:
		// A copy leaves the journal of the run behind.
		return Outcome{r.State.Clone(), r.variables[result.Name].value}, nil
	case errors.Is(err, ErrExhausted) && r.ctx.Err() != nil:
		return Outcome{}, r.ctx.Err()
	case len(report.Diagnostics) == 0:
		return Outcome{}, &Stopped{Diagnostic: source.Errorf(op.At, source.CommandFailed, "%s runs code that has an error", op.FullName())}
	}
	last := len(report.Diagnostics) - 1
	return Outcome{}, &Stopped{report.Diagnostics[last], report.Diagnostics[:last]}
}
