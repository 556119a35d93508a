// Package interpret runs actions on a state, as USE's shell does: a statement
// happens whole or not at all, and every call is held to its preconditions,
// postconditions and state machines. It also runs whole programs, with their
// active objects. It must not know syntax, and it does not
// check invariants or multiplicities, which may be broken between statements.
package interpret

import (
	"context"
	"errors"
	"maps"
	"slices"

	"umlls/analysis/engine/cause"
	"umlls/analysis/engine/eval"
	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// The limits that make every script end.
const (
	MaxStatementSteps = 20_000_000
	MaxScriptSteps    = 200_000_000
	MaxCallDepth      = 2000
	// writeCost weighs a new object or link, so that the limit on steps also limits memory.
	writeCost = 60
)

// Runner holds a state, and the variables of the script that builds it.
type Runner struct {
	State     *state.State
	Evaluator *eval.Evaluator
	// Doubtful, if set, reports whether a property may be wrong only because a command with an error did not run.
	Doubtful func(*cause.Read) bool
	// Console, if set, has the input and output. Without one, output is dropped and a read fails.
	Console Console
	// Outcomes, if set, stands for the operations that have no body.
	Outcomes Outcomes
	// ListsCalls has the message for a failure list the calls that led to it.
	ListsCalls bool
	// Tracer, if set, hears of each call.
	Tracer Tracer

	ctx       context.Context
	report    *source.Report
	variables map[string]binding
	entered   []*call
	// overwritten holds, oldest first, the values that an attribute had before its present one.
	overwritten map[slot][]state.Cell
	// counters holds the last number used in each class's made-up object names.
	counters map[string]int
	// undos reverses the changes to the three fields above, while a checkpoint is open.
	undos       []func()
	checkpoints int

	// lookAlikes holds, in small letters, names from which a made-up one must differ in more than its capitals.
	lookAlikes map[string]bool

	frames []*eval.Frame
	// calls holds the calls under way, the outermost first. A failure leaves them here until the next statement.
	calls []*call
	// program and schedule are nil in a script. current is the last statement that has begun.
	program  *action.Program
	schedule *schedule
	current  action.Stmt
	// resultSlot is where a Return in the innermost frame puts its value.
	resultSlot int
	// statement is what Run runs, and command the part of it that has called an operation, if any.
	statement, command source.Span
	// enterFailed excuses an exit that has nothing to end.
	enterFailed bool
	spent       int
	called      map[*model.Operation]bool
}

type binding struct {
	variable *model.Variable
	value    value.Value
}

// New makes a runner with an empty state, that tells a report what goes wrong.
func New(ctx context.Context, report *source.Report) *Runner {
	r := &Runner{State: state.New(), ctx: ctx, report: report, variables: map[string]binding{}, counters: map[string]int{}}
	r.called = map[*model.Operation]bool{}
	r.Evaluator = r.NewEvaluator(ctx)
	r.Evaluator.Called = r.checkQuery
	return r
}

// NewEvaluator makes an evaluator that sees the state and the script's names.
func (r *Runner) NewEvaluator(ctx context.Context) *eval.Evaluator {
	e := eval.New(ctx, r.State)
	e.Global = func(name string, objectOnly bool) value.Value {
		if bound, ok := r.variables[name]; ok && !objectOnly {
			return r.State.Living(bound.value)
		}
		if object := r.State.Named(name); object != nil {
			return object
		}
		return nil
	}
	return e
}

// Lookup gives the type of a variable or object. A variable that holds an object has that object's class.
func (r *Runner) Lookup(name string, objectOnly bool) (model.Type, source.Symbol) {
	if bound, ok := r.variables[name]; ok && !objectOnly {
		if class := r.classOf(bound.value); class != nil {
			return class, bound.variable
		}
		return bound.variable.Type, bound.variable
	}
	if object := r.State.Named(name); object != nil {
		return r.classOf(object), object
	}
	return nil, nil
}

// classOf takes, of an object's classes, the one that it has gained last.
func (r *Runner) classOf(v value.Value) *model.Class {
	if object, ok := v.(*value.Object); ok && r.State.Reclassified(object) {
		if classes := r.State.Classes(object); len(classes) > 0 {
			return classes[len(classes)-1]
		}
	}
	return value.ClassOf(v)
}

// Names lists the variables and objects.
func (r *Runner) Names() []string {
	objects := r.State.Objects()
	names := slices.Grow(slices.Sorted(maps.Keys(r.variables)), len(objects))
	for _, object := range objects {
		names = append(names, object.Name)
	}
	return names
}

// Checkpoint is a moment to return to.
type Checkpoint struct {
	mark  state.Mark
	undos int
}

// Checkpoint remembers the present moment.
func (r *Runner) Checkpoint() Checkpoint {
	r.checkpoints++
	return Checkpoint{r.State.Mark(), len(r.undos)}
}

// Restore returns to a checkpoint.
func (r *Runner) Restore(c Checkpoint) {
	r.State.Undo(c.mark)
	for _, undo := range slices.Backward(r.undos[c.undos:]) {
		undo()
	}
	r.undos = r.undos[:c.undos]
}

func (r *Runner) release() {
	r.State.Release()
	r.checkpoints--
	if r.checkpoints == 0 {
		r.undos = r.undos[:0]
	}
}

// put changes a map so that Restore can change it back.
func put[V any](r *Runner, m map[string]V, key string, v V, present bool) {
	old, had := m[key]
	if r.checkpoints > 0 {
		r.undos = append(r.undos, func() {
			m[key] = old
			if !had {
				delete(m, key)
			}
		})
	}
	m[key] = v
	if !present {
		delete(m, key)
	}
}

// The ways in which Run can fail.
var (
	ErrFailed    = errors.New("the statement had no effect")
	ErrExhausted = errors.New("the script cannot go on")
)

// refusal is the panic that ends a statement which breaks a rule.
type refusal struct{ source.Diagnostic }

func (r *Runner) refuse(d source.Diagnostic) {
	if r.program == nil && r.command.Known() && d.Span != r.command {
		d = d.See(d.Span, "it happens here")
		d.Span = r.command
	}
	panic(refusal{d})
}

// Run runs one statement of a script. If that fails, the report says why and the state is as before.
func (r *Runner) Run(body *model.Body) (err error) {
	at := body.Stmt.Span()
	if needsCheckpoint(body.Stmt) {
		checkpoint := r.Checkpoint()
		defer func() {
			if err != nil {
				r.Restore(checkpoint)
			}
			r.release()
		}()
	}
	r.statement = at
	r.calls = r.calls[:0]
	r.Evaluator.Allow(MaxStatementSteps)
	failure, refused := r.attempt(func() { r.runBody(body, nil) })
	if _, enters := body.Stmt.(*action.Enter); enters {
		r.enterFailed = failure != nil || refused != nil
	}
	r.spent += r.Evaluator.Spent()
	switch {
	case refused != nil:
		r.report.Add(r.withCalls(refused.Diagnostic))
	case failure != nil && failure.Reason == eval.Cancelled:
		if r.ListsCalls {
			r.report.Add(r.withCalls(source.Errorf(at, source.CommandFailed, "this command has no effect, because it was interrupted")))
		}
		return ErrExhausted
	case r.spent > MaxScriptSteps:
		const format = "the script stops here, because it has taken more than %d steps, which is the limit"
		r.report.Errorf(at, source.Limit, format, MaxScriptSteps)
		return ErrExhausted
	case failure == nil:
		return nil
	case failure.Reason != eval.BrokenCode:
		code := map[eval.Reason]source.Code{eval.PastLimit: source.Limit, eval.NotEvaluable: source.CommandFailed}[failure.Reason]
		d := source.Errorf(at, code, "this command has no effect, because %s", failure.Message)
		r.report.Add(r.withCalls(d.See(failure.At, "it stops here")))
	}
	return ErrFailed
}

// Renew forgets the steps and the failures so far, for a script that is typed and so has no end.
func (r *Runner) Renew() { r.spent, r.enterFailed = 0, false }

func (r *Runner) attempt(run func()) (failure *eval.Failure, refused *refusal) {
	called := r.Evaluator.Called
	defer func() {
		r.frames = r.frames[:0]
		r.command = source.Span{}
		r.Evaluator.Before = nil
		r.Evaluator.Called = called
		if caught := recover(); caught != nil {
			rule, ours := caught.(refusal)
			if !ours {
				panic(caught)
			}
			refused = &rule
		}
	}()
	return r.Evaluator.Try(run), nil
}

// needsCheckpoint reports whether a statement can fail after a change that must then be undone.
func needsCheckpoint(s action.Stmt) bool {
	switch s := s.(type) {
	case *action.Set, *action.Link, *action.Bind, *action.Exit:
		return false
	case *action.Create:
		needsMore := func(c *model.Class) bool {
			return c.Machines != nil || slices.ContainsFunc(c.Attributes, func(a *model.Property) bool { return a.Init != nil })
		}
		return slices.ContainsFunc(s.Class.Lineage(), needsMore)
	}
	return true
}
