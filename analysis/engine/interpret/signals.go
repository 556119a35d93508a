package interpret

import (
	"iter"
	"slices"

	"umlls/analysis/engine/eval"
	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// MaxBehaviours bounds those that wait at one time, since each has a stack of its own.
const MaxBehaviours = 20_000

// schedule is the one order in which active objects run: events are taken as they were made, and each
// is followed until its behaviour ends or waits again.
type schedule struct {
	events     []event
	behaviours map[*value.Object][]*behaviour
	running    *behaviour
	waiting    int
	// warned holds the places from which a signal has been lost.
	warned map[source.Span]bool
}

// event starts a behaviour, or brings an object a signal.
type event struct {
	at     source.Span
	starts *behaviour
	target *value.Object
	signal value.Value
}

// behaviour is one object's run of what one of its classes does. It is a coroutine.
type behaviour struct {
	object *value.Object
	class  *model.Class
	resume func() (*action.Accept, bool)
	stop   func()
	wait   func(*action.Accept) bool
	// waitsAt is nil unless it waits.
	waitsAt *action.Accept
	// signal, if any, has begun its present step, and cause is the statement that has sent that or started it.
	signal value.Value
	cause  source.Span
}

// abandoned is the panic that unwinds a behaviour which will never get its signal.
type abandoned struct{}

func (r *Runner) start(s *action.Start, f *eval.Frame) {
	object := r.living(s.Object, f)
	if object == nil {
		return
	}
	r.endLostBehaviours(object)
	for _, class := range slices.Backward(r.State.Kinds(object)) {
		own := r.schedule.behaviours[object]
		if r.program.Behaviours[class] != nil && !slices.ContainsFunc(own, func(b *behaviour) bool { return b.class == class }) {
			b := &behaviour{object: object, class: class}
			r.schedule.behaviours[object] = append(own, b)
			r.queue(event{at: s.At, starts: b, target: object})
		}
	}
}

// endLostBehaviours ends those of an object that is gone, or of a class that it has left.
func (r *Runner) endLostBehaviours(object *value.Object) {
	if r.schedule == nil || r.schedule.behaviours[object] == nil {
		return
	}
	var kept []*behaviour
	for _, b := range r.schedule.behaviours[object] {
		if r.State.Alive(object) && r.State.IsKindOf(object, b.class) {
			kept = append(kept, b)
		} else {
			r.schedule.end(b)
		}
	}
	r.schedule.behaviours[object] = kept
}

func (s *schedule) end(b *behaviour) {
	if b.waitsAt != nil {
		b.waitsAt = nil
		s.waiting--
		b.stop()
	}
}

func (s *schedule) abandon() {
	for _, own := range s.behaviours {
		for _, b := range own {
			s.end(b)
		}
	}
}

func (s *schedule) has(b *behaviour) bool { return slices.Contains(s.behaviours[b.object], b) }

func (r *Runner) queue(e event) {
	r.Evaluator.Spend(writeCost)
	r.schedule.events = append(r.schedule.events, e)
}

func (r *Runner) send(s *action.Send, f *eval.Frame) {
	targets, defined := r.Evaluator.Eval(s.Targets, f).(*value.Collection)
	if !defined {
		return
	}
	signal := r.Evaluator.Eval(s.Signal, f)
	for _, target := range targets.Members {
		if object, isObject := target.(*value.Object); isObject {
			r.queue(event{at: s.At, target: object, signal: signal})
		}
	}
}

func (r *Runner) dispatchAll() {
	for s := r.schedule; len(s.events) > 0; {
		e := s.events[0]
		s.events = s.events[1:]
		switch {
		case !r.State.Alive(e.target):
		case e.starts == nil:
			r.deliver(e)
		case s.has(e.starts):
			e.starts.resume, e.starts.stop = iter.Pull(r.coroutine(e.starts))
			r.step(e.starts, e)
		}
	}
}

func (r *Runner) coroutine(b *behaviour) iter.Seq[*action.Accept] {
	return func(wait func(*action.Accept) bool) {
		defer func() {
			if caught := recover(); caught != nil && caught != (abandoned{}) {
				panic(caught)
			}
		}()
		b.wait = wait
		r.runBody(r.program.Behaviours[b.class], []value.Value{b.object})
	}
}

// deliver gives a signal to the first behaviour of its target that waits for it. As in fUML, it is otherwise lost.
func (r *Runner) deliver(e event) {
	s, kind := r.schedule, value.ClassOf(e.signal)
	for _, b := range s.behaviours[e.target] {
		if b.waitsAt != nil && slices.ContainsFunc(b.waitsAt.Signals, kind.Is) {
			b.waitsAt = nil
			s.waiting--
			r.step(b, e)
			return
		}
	}
	if s.warned[e.at] {
		return
	}
	s.warned[e.at] = true
	d := source.Warningf(e.at, source.ProtocolViolated, "the signal %s is lost, because %s does not wait for it when it arrives",
		kind.Name, e.target.Name)
	for _, b := range s.behaviours[e.target] {
		if b.waitsAt != nil {
			d = d.See(b.waitsAt.At, "it waits here")
		}
	}
	r.report.Add(d)
}

// step runs a behaviour until it ends or waits.
func (r *Runner) step(b *behaviour, e event) {
	s := r.schedule
	b.signal, b.cause = e.signal, e.at
	r.frames, r.calls, s.running = nil, nil, b
	if at, waits := b.resume(); waits {
		b.waitsAt = at
		s.waiting++
	}
	if !s.has(b) {
		s.end(b)
	}
	s.running = nil
}

func (r *Runner) accept(s *action.Accept) value.Value {
	b := r.schedule.running
	switch {
	case b == nil:
		eval.Stop(eval.NotEvaluable, s.At, "it waits for a signal outside the behaviour of an active object, where none can arrive")
	case r.schedule.waiting >= MaxBehaviours:
		eval.Stop(eval.PastLimit, s.At, "more than %d behaviours wait at once, which is the limit", MaxBehaviours)
	}
	frames, calls, resultSlot := r.frames, r.calls, r.resultSlot
	if !b.wait(s) {
		panic(abandoned{})
	}
	r.frames, r.calls, r.resultSlot = frames, calls, resultSlot
	if r.State.HasDestroyed() {
		r.forgetDestroyed()
	}
	return b.signal
}
