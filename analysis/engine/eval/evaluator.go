// Package eval evaluates typed expressions on a state, in either dialect. It
// can log what it reads, and it stops at stated limits. It must not know syntax,
// and it never changes a state.
//
// isUnique takes one pass. So does a forAll, exists or select over 32 members or more that compares keys, by looking
// each up in a table (join.go). USE's Reals get no table, since they compare with a tolerance.
package eval

import (
	"context"
	"fmt"

	"umlls/analysis/engine/pattern"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
	"umlls/preempt"
)

// The limits that keep every evaluation finite and small.
const (
	MaxSteps       = 100_000_000
	MaxDepth       = 50_000    // of expressions in expressions, through all calls
	MaxMembers     = 5_000_000 // values in one collection, at any depth
	MaxValueDepth  = 1000
	MaxStringBytes = 16 << 20
	MaxIntegerBits = 1 << 16
)

// Reason says why an evaluation gave no value.
type Reason uint8

// The reasons.
const (
	NotEvaluable Reason = iota // the state or the model does not define one
	PastLimit
	BrokenCode // it ran into code whose error is reported elsewhere
	Cancelled
)

// Failure is an evaluation that gave no value.
type Failure struct {
	Reason  Reason
	At      source.Span
	Message string
}

func (f *Failure) Error() string { return f.Message }

// Evaluator evaluates on one state. It serves one goroutine.
// Its methods that give values must run inside Try.
type Evaluator struct {
	State *state.State
	// Before gives the state that @pre reads.
	Before func() *state.State
	// Global gives the value of a script's name.
	Global func(name string, objectOnly bool) value.Value
	// Called, if set, hears of each call of a query or a constructor, with the frame's inputs and the result.
	Called func(op *model.Operation, inputs []value.Value, at source.Span)
	// Log, if set, records what is read.
	Log *Log

	ctx          context.Context
	steps, limit int
	nextPoll     int
	depth        int
	// remembered is nil unless the state is known not to change.
	remembered map[any]any
	sources    map[*model.Association][]model.View
	patterns   map[string]*pattern.Pattern
}

// New makes an evaluator with MaxSteps to spend.
func New(ctx context.Context, s *state.State) *Evaluator {
	return &Evaluator{State: s, ctx: ctx, limit: MaxSteps, sources: map[*model.Association][]model.View{}}
}

// Allow starts a new budget of steps.
func (e *Evaluator) Allow(steps int) {
	e.steps = 0
	e.limit = steps
	e.nextPoll = 0
}

// Spent is the number of steps since Allow.
func (e *Evaluator) Spent() int { return e.steps }

// Remember promises that the state stays as it is, so that what does not depend on self is worked out once.
// Each call forgets what was remembered before.
func (e *Evaluator) Remember() { e.remembered = map[any]any{} }

// Try runs some evaluation and tells why it stopped, if it did.
func (e *Evaluator) Try(run func()) (failure *Failure) {
	depth := e.depth
	sharing := e.Log != nil && e.Log.sharing
	defer func() {
		e.depth = depth
		if e.Log != nil {
			e.Log.sharing = sharing
		}
		if caught := recover(); caught != nil {
			var ours bool
			failure, ours = caught.(*Failure)
			if !ours {
				panic(caught)
			}
		}
	}()
	run()
	return nil
}

// Stop ends the evaluation that Try runs.
func Stop(reason Reason, at source.Span, format string, args ...any) {
	panic(&Failure{reason, at, fmt.Sprintf(format, args...)})
}

// Spend counts work against the budget.
func (e *Evaluator) Spend(steps int) {
	e.steps += steps
	if e.steps >= e.nextPoll {
		e.Poll()
	}
}

// Poll stops the evaluation if it is cancelled or past its budget. Spend does so now and then.
func (e *Evaluator) Poll() {
	if preempt.Err(e.ctx) != nil {
		Stop(Cancelled, source.Span{}, "the time for it ran out")
	}
	if e.steps > e.limit {
		Stop(PastLimit, source.Span{}, "it takes more than %d steps, which is the limit", e.limit)
	}
	e.nextPoll = min(e.steps+1<<14, e.limit+1)
}

// Frame holds the variables of one run of some code.
type Frame struct {
	Slots   []value.Value
	Dialect model.Dialect
	State   *state.State
}

// Undefined is what an operation gives when it has no proper value.
func (f *Frame) Undefined() value.Value {
	if f.Dialect == model.USE {
		return nil
	}
	return value.Invalid{}
}

// Enter makes a frame for code, with its inputs.
func (e *Evaluator) Enter(code *model.Code, s *state.State, inputs ...value.Value) *Frame {
	if code.Broken {
		Stop(BrokenCode, code.Expr.Span(), "it uses `%s`, which has an error", code.Expr.Span().Excerpt(40))
	}
	frame := &Frame{Slots: make([]value.Value, code.Slots), Dialect: code.Dialect, State: s}
	copy(frame.Slots, inputs[:min(len(inputs), len(code.Inputs))])
	return frame
}

// Run evaluates code on the evaluator's state.
func (e *Evaluator) Run(code *model.Code, inputs ...value.Value) value.Value {
	return e.Eval(code.Expr, e.Enter(code, e.State, inputs...))
}

// StateFor is the state that an expression reads, given whether it is marked @pre.
func (e *Evaluator) StateFor(f *Frame, pre bool) *state.State {
	if pre && e.Before != nil {
		return e.Before()
	}
	return f.State
}

// Eval evaluates an expression.
func (e *Evaluator) Eval(x expr.Expr, f *Frame) value.Value {
	switch x := x.(type) {
	case *expr.Var:
		return f.Slots[x.Variable.Slot]
	case *expr.Literal:
		return x.Value
	}
	e.Spend(1)
	e.depth++
	preempt.Descend(e.depth)
	if e.depth > MaxDepth {
		Stop(PastLimit, x.Span(), "its calls go more than %d expressions deep, so a recursion probably never ends", MaxDepth)
	}
	v := e.compound(x, f)
	e.depth--
	return v
}

func (e *Evaluator) compound(x expr.Expr, f *Frame) value.Value {
	switch x := x.(type) {
	case *expr.Attribute:
		return e.attribute(x, f)
	case *expr.Apply:
		return e.apply(x, f)
	case *expr.Navigate:
		return e.navigate(x, f)
	case *expr.Loop:
		if x.Closed && f.State == e.State {
			return once(e, x, func() value.Value { return e.loop(x, f) })
		}
		return e.loop(x, f)
	case *expr.Global:
		return e.Global(x.Name, x.ObjectOnly)
	case *expr.Call:
		return e.call(x, f)
	case *expr.If:
		if holds, defined := e.Eval(x.Condition, f).(value.Bool); !defined {
			return f.Undefined()
		} else if holds {
			return e.Eval(x.Then, f)
		}
		return e.Eval(x.Else, f)
	case *expr.Let:
		f.Slots[x.Variable.Slot] = e.Eval(x.Init, f)
		return e.Eval(x.Body, f)
	case *expr.AllInstances:
		return e.Extent(e.StateFor(f, x.Pre), x.Class)
	case *expr.TypeTest:
		return e.typeTest(x, f)
	case *expr.Part:
		if record, ok := e.Eval(x.Source, f).(*value.Record); ok {
			return record.Part(x.Name)
		}
		return f.Undefined()
	case *expr.Construct:
		return e.construct(x, f)
	case *expr.Collection:
		return e.collection(x, f)
	case *expr.InState:
		return e.inState(x, f)
	case *expr.Native:
		return e.native(x, f)
	case *expr.Opaque:
		Stop(NotEvaluable, x.At, "%s", x.Reason)
	}
	Stop(BrokenCode, x.Span(), "`%s` has an error", x.Span().Excerpt(40))
	return nil
}

func (e *Evaluator) native(x *expr.Native, f *Frame) value.Value {
	arguments := e.All(x.Arguments, f)
	for i, argument := range arguments {
		if value.IsInvalid(argument) {
			arguments[i] = nil
		}
	}
	result, err := x.Function(arguments)
	if err != nil {
		Stop(NotEvaluable, x.At, "%v", err)
	}
	if !x.Shares {
		return e.sized(result, x)
	}
	weight, _ := value.Measure(result)
	refuseMembers(weight, x)
	return result
}

// once computes a value, or recalls it if the evaluator remembers.
func once[T any](e *Evaluator, key any, compute func() T) T {
	if e.remembered == nil {
		return compute()
	}
	if known, ok := e.remembered[key]; ok {
		result, _ := known.(T)
		return result
	}
	sharing := e.Log != nil && !e.Log.sharing
	if sharing {
		e.Log.sharing = true
	}
	result := compute()
	if sharing {
		e.Log.sharing = false
	}
	e.remembered[key] = result
	return result
}

// All evaluates several expressions.
func (e *Evaluator) All(list []expr.Expr, f *Frame) []value.Value {
	values := make([]value.Value, len(list))
	for i, x := range list {
		values[i] = e.Eval(x, f)
	}
	return values
}
