package interpret

import (
	"slices"
	"strconv"
	"strings"

	"umlls/analysis/engine/eval"
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/scan"
	"umlls/lang/source"
)

func (r *Runner) runBody(body *model.Body, inputs []value.Value) *eval.Frame {
	f := &eval.Frame{Slots: make([]value.Value, body.Slots), Dialect: body.Dialect, State: r.State}
	copy(f.Slots, inputs)
	r.frames = append(r.frames, f)
	outer := r.resultSlot
	r.resultSlot = len(inputs)
	r.control(body.Stmt, f)
	r.resultSlot = outer
	r.frames = r.frames[:len(r.frames)-1]
	return f
}

// ending says how a statement ends.
type ending uint8

const (
	normally ending = iota
	byBreak
	byReturn
)

// control runs the statements that decide what runs next.
func (r *Runner) control(s action.Stmt, f *eval.Frame) ending {
	e := r.Evaluator
	r.current = s
	e.Spend(1)
	end := normally
	switch s := s.(type) {
	case *action.Block:
		for i := 0; i < len(s.Stmts) && end == normally; i++ {
			end = r.control(s.Stmts[i], f)
		}
		return end
	case *action.If:
		if e.Eval(s.Condition, f) == value.True {
			return r.control(s.Then, f)
		}
		return r.control(s.Else, f)
	case *action.While:
		for end == normally && e.Eval(s.Condition, f) == value.True {
			end = r.control(s.Body, f)
		}
	case *action.For:
		over, defined := e.Eval(s.Source, f).(*value.Collection)
		for i := 0; defined && i < len(over.Members) && end == normally; i++ {
			f.Slots[s.Variable.Slot] = r.State.Living(over.Members[i])
			end = r.control(s.Body, f)
		}
	case *action.Break:
		return byBreak
	case *action.Return:
		if s.Value != nil {
			f.Slots[r.resultSlot] = orNull(e.Eval(s.Value, f))
		}
		return byReturn
	default:
		r.run(s, f)
	}
	if end == byBreak {
		return normally
	}
	return end
}

func (r *Runner) run(s action.Stmt, f *eval.Frame) {
	e := r.Evaluator
	switch s := s.(type) {
	case *action.Assign:
		f.Slots[s.Variable.Slot] = e.Eval(s.Value, f)
	case *action.Bind:
		put(r, r.variables, s.Variable.Name, binding{s.Variable, e.Eval(s.Value, f)}, true)
	case *action.Set:
		if s.Lenient {
			r.setLeniently(s, f)
			return
		}
		object := r.object(s.Object, f, s.Property.Owner)
		r.set(object, s.Property, r.fitting(s.Value, f, s.Property.Type), r.origin(s.At))
	case *action.Link:
		r.link(s, f)
	case *action.Create:
		r.create(s, f)
	case *action.Destroy:
		r.destroy(s, f)
	case *action.ClearLinks:
		r.clearLinks(s, f)
	case *action.Classify:
		r.classify(s, f)
	case *action.Opaque:
		r.opaque(s, f)
	case *action.Call:
		r.call(s, f)
	case *action.Enter:
		r.enter(s, f)
	case *action.Exit:
		r.exit(s, f)
	default:
		r.perform(s, f)
	}
}

// origin is the line that a change is remembered by: the script's own, even if an operation made it.
func (r *Runner) origin(at source.Span) source.Span {
	if r.command.Known() {
		return r.command
	}
	return at
}

func (r *Runner) fail(at source.Span, format string, args ...any) {
	r.refuse(source.Errorf(at, source.CommandFailed, format, args...))
}

// fitting evaluates an expression whose value goes into the state. A script's
// variable can change its type within a loop, so the checked type is not enough.
func (r *Runner) fitting(x expr.Expr, f *eval.Frame, want model.Type) value.Value {
	v := r.Evaluator.Eval(x, f)
	if _, isVariable := x.(*expr.Global); isVariable && !r.conforms(v, want) {
		r.fail(x.Span(), "`%s` is %s here, but must be of type %s", x.Span().Excerpt(50), value.Brief(v), want)
	}
	return v
}

func (r *Runner) object(x expr.Expr, f *eval.Frame, class *model.Class) *value.Object {
	object, ok := r.fitting(x, f, class).(*value.Object)
	if !ok || !r.State.Alive(object) {
		r.fail(x.Span(), "`%s` is undefined, but an object of %s is needed here", x.Span().Excerpt(50), class.Name)
	}
	return object
}

func (r *Runner) linkOf(a *model.Association, ends []action.LinkEnd, f *eval.Frame, at source.Span) *state.Link {
	r.Evaluator.Spend(writeCost)
	link := &state.Link{Association: a, Objects: make([]*value.Object, len(ends)), At: r.origin(at)}
	for i, end := range ends {
		link.Objects[i] = r.object(end.Object, f, a.Ends[i].Class())
		if end.Qualifiers != nil {
			if link.Qualifiers == nil {
				link.Qualifiers = make([][]value.Value, len(ends))
			}
			link.Qualifiers[i] = r.Evaluator.All(end.Qualifiers, f)
		}
	}
	return link
}

func (r *Runner) refuseRepeat(link *state.Link, at source.Span) {
	if link.Association.Repeats() {
		return
	}
	if earlier := r.State.Find(link); earlier != nil {
		d := source.Errorf(at, source.CommandFailed, "%s already has the link %s", link.Association.Name, link.ObjectNames())
		r.refuse(d.See(earlier.At, "it is inserted here"))
	}
}

func (r *Runner) link(s *action.Link, f *eval.Frame) {
	if s.Lenient {
		r.linkLeniently(s, f)
		return
	}
	link := r.linkOf(s.Association, s.Ends, f, s.At)
	if !s.Remove {
		r.refuseRepeat(link, s.At)
		r.State.Insert(link)
		return
	}
	if !r.unlink(link, s.Single) {
		r.fail(s.At, "%s has no link %s to delete", s.Association.Name, link.ObjectNames())
	}
	r.forgetDestroyed()
}

// unlink removes the stored links that are like one, or only the newest. It reports whether there was any.
func (r *Runner) unlink(like *state.Link, single bool) bool {
	stored := r.State.FindAll(like)
	if single && len(stored) > 1 {
		stored = stored[len(stored)-1:]
	}
	for _, link := range stored {
		r.Evaluator.Spend(len(stored) - 1)
		r.State.Remove(link, like.At)
	}
	return len(stored) > 0
}

func (r *Runner) create(s *action.Create, f *eval.Frame) {
	r.Evaluator.Spend(writeCost)
	var link *state.Link
	if s.Class.Association != nil {
		link = r.linkOf(s.Class.Association, s.Ends, f, s.At)
		r.refuseRepeat(link, s.At)
	}
	object := r.State.Create(s.Class, r.nameFor(s, f), r.origin(s.NameAt))
	if r.program != nil && object.ID >= MaxObjects {
		eval.Stop(eval.PastLimit, s.At, "it makes more than %d objects, which is the limit", MaxObjects)
	}
	if object.At == s.NameAt && s.NameAt.Text() == object.Name {
		r.report.Refer(object.At, object)
	}
	if link != nil {
		link.Object = object
		r.State.Insert(link)
	}
	for _, attribute := range s.Class.AllAttributes() {
		if attribute.Init != nil {
			r.State.Set(object, attribute, orNull(r.Evaluator.Run(attribute.Init, object)), attribute.Init.Expr.Span())
		}
	}
	r.startMachines(object)
	if s.Result != nil {
		f.Slots[s.Result.Slot] = object
	}
}

func (r *Runner) nameFor(s *action.Create, f *eval.Frame) string {
	if s.Name != nil {
		if given, defined := r.Evaluator.Eval(s.Name, f).(value.String); defined {
			name := string(given)
			if earlier := r.State.Named(name); earlier != nil {
				d := source.Errorf(s.NameAt, source.CommandFailed, "there is already an object named `%s`", name)
				r.refuse(d.See(earlier.At, "it is created here"))
			}
			if !scan.IsName(name) {
				r.fail(s.NameAt, "%s cannot name an object; a name is one word of letters, digits and `_`", value.Brief(given))
			}
			return name
		}
	}
	if s.Alias != "" && r.State.Named(s.Alias) == nil {
		return s.Alias
	}
	for n := r.counters[s.Class.Name] + 1; ; n++ {
		if name := s.Class.Name + strconv.Itoa(n); r.State.Named(name) == nil && !r.lookAlikes[strings.ToLower(name)] {
			put(r, r.counters, s.Class.Name, n, true)
			return name
		}
	}
}

func (r *Runner) destroy(s *action.Destroy, f *eval.Frame) {
	destroyed := []value.Value{r.Evaluator.Eval(s.Object, f)}
	if several, ok := destroyed[0].(*value.Collection); ok {
		destroyed = slices.Clone(several.Members)
	} else if destroyed[0] == nil && !s.Lenient {
		r.fail(s.Object.Span(), "`%s` is undefined, so there is nothing to destroy", s.Object.Span().Excerpt(50))
	}
	for i := 0; i < len(destroyed); i++ {
		if object, ok := destroyed[i].(*value.Object); ok {
			if s.Parts {
				destroyed = append(append(destroyed, r.partsOf(object)...), r.heldParts(object)...)
			}
			for _, cell := range r.State.Cells(object) {
				r.Evaluator.Spend(len(cell.Links))
			}
			r.State.Destroy(object, r.origin(s.At))
			r.endLostBehaviours(object)
		}
	}
	r.forgetDestroyed()
}

// forgetDestroyed makes the local variables that hold destroyed objects undefined.
func (r *Runner) forgetDestroyed() {
	for _, f := range r.frames {
		for i, v := range f.Slots {
			weight, _ := value.Measure(v)
			r.Evaluator.Spend(weight)
			f.Slots[i] = r.State.Living(v)
		}
	}
}
