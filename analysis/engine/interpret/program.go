package interpret

import (
	"context"
	"slices"

	"umlls/analysis/engine/eval"
	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// MaxObjects bounds those that a program makes, destroyed ones included, and so its memory.
const MaxObjects = 500_000

// Execute runs a program, and then its active objects until none can go on. The first failure ends the run,
// and is the report's last diagnostic.
func Execute(ctx context.Context, program *action.Program, console Console, report *source.Report) {
	r := New(ctx, report)
	r.Console, r.ListsCalls, r.program = console, true, program
	r.schedule = &schedule{behaviours: map[*value.Object][]*behaviour{}, warned: map[source.Span]bool{}}
	defer r.schedule.abandon()
	r.Evaluator.Allow(MaxScriptSteps)
	failure, refused := r.attempt(func() {
		r.runBody(program.Main, nil)
		r.dispatchAll()
	})
	switch {
	case refused != nil:
		r.reportEnd(refused.Span, refused.Code, refused.Message)
	case failure == nil:
	case failure.Reason == eval.Cancelled:
		r.reportEnd(failure.At, source.CommandFailed, "it is interrupted")
	case failure.Reason == eval.PastLimit:
		r.reportEnd(failure.At, source.Limit, failure.Message)
	default:
		r.reportEnd(failure.At, source.CommandFailed, failure.Message)
	}
}

// reportEnd says why a program stops, at the innermost place in the user's own text.
func (r *Runner) reportEnd(at source.Span, code source.Code, reason string) {
	isOwn := func(at source.Span) bool { return at.Known() && at.File != r.program.Library }
	if !at.Known() && r.current != nil {
		at = r.current.Span()
	}
	for len(r.calls) > 0 && !isOwn(at) {
		at, r.calls = r.calls[len(r.calls)-1].at, r.calls[:len(r.calls)-1]
	}
	if !isOwn(at) {
		at = r.program.Main.At
	}
	r.calls = slices.DeleteFunc(r.calls, func(c *call) bool { return !isOwn(c.at) })
	d := r.withCalls(source.Errorf(at, code, "the run stops here, because %s", reason))
	if b := r.schedule.running; b != nil && b.signal != nil {
		d = d.See(b.cause, "inside the behaviour of %s, after the signal %s that is sent here", b.object.Name, value.ClassOf(b.signal).Name)
	} else if b != nil {
		d = d.See(b.cause, "inside the behaviour of %s, which is started here", b.object.Name)
	}
	r.report.Add(d)
}

// perform runs the statements that only programs have.
func (r *Runner) perform(s action.Stmt, f *eval.Frame) {
	switch s := s.(type) {
	case *action.Start:
		r.start(s, f)
	case *action.Send:
		r.send(s, f)
	case *action.Accept:
		f.Slots[s.Result.Slot] = r.accept(s)
	case *action.PlaceLink:
		r.placeLink(s, f)
	case *action.ReadEnd:
		f.Slots[s.Result.Slot] = r.readEnd(s, f)
	}
}

// dispatch finds the version of an operation that a receiver runs.
func (r *Runner) dispatch(op *model.Operation, receiver value.Value) *model.Operation {
	object, isObject := receiver.(*value.Object)
	if r.program == nil || !isObject {
		return eval.DispatchIn(r.State, op, receiver)
	}
	for r.program.Inherited[op] != nil && !r.State.IsKindOf(object, op.Owner) {
		op = r.program.Inherited[op]
	}
	for _, class := range r.State.Classes(object) {
		if method := r.program.Methods[op][class]; method != nil {
			return method
		}
	}
	return op
}

// heldParts lists the objects in a composite's own attributes.
func (r *Runner) heldParts(whole *value.Object) (parts []value.Value) {
	for _, cell := range r.State.Cells(whole) {
		if r.program != nil && r.program.Parts[cell.Property] {
			parts = eval.Flatten(parts, []value.Value{cell.Value}, model.OCL)
		}
	}
	return parts
}
