package interpret

import (
	"slices"

	"umlls/analysis/engine/eval"
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
)

// orNull keeps invalid out of the state and out of variables.
func orNull(v value.Value) value.Value {
	if value.IsInvalid(v) {
		return nil
	}
	return v
}

func (r *Runner) conforms(v value.Value, want model.Type) bool {
	object, isObject := v.(*value.Object)
	if class, isClass := want.(*model.Class); isObject && isClass {
		return r.State.IsKindOf(object, class)
	}
	return model.Conforms(value.TypeOf(v), want)
}

// living gives the object that an expression comes to, or nil if that is none that is in the state.
func (r *Runner) living(x expr.Expr, f *eval.Frame) *value.Object {
	if object, ok := r.Evaluator.Eval(x, f).(*value.Object); ok && r.State.Alive(object) {
		return object
	}
	return nil
}

// setLeniently also passes over an object that has lost the attribute's class.
func (r *Runner) setLeniently(s *action.Set, f *eval.Frame) {
	if object := r.living(s.Object, f); object != nil && r.State.IsKindOf(object, s.Property.Owner) {
		r.State.Set(object, s.Property, orNull(r.Evaluator.Eval(s.Value, f)), r.origin(s.At))
	}
}

func (r *Runner) linkLeniently(s *action.Link, f *eval.Frame) {
	r.Evaluator.Spend(writeCost)
	link := &state.Link{Association: s.Association, At: r.origin(s.At)}
	for _, end := range s.Ends {
		link.Objects = append(link.Objects, r.living(end.Object, f))
	}
	if slices.Contains(link.Objects, nil) {
		return
	}
	if s.Remove {
		r.unlink(link, s.Single)
	} else if s.Association.Repeats() || r.State.Find(link) == nil {
		r.State.Insert(link)
	}
}

func (r *Runner) clearLinks(s *action.ClearLinks, f *eval.Frame) {
	object := r.living(s.Object, f)
	if object == nil {
		return
	}
	for _, end := range s.Ends {
		links := r.State.Links(object, end)
		for _, link := range links {
			r.Evaluator.Spend(len(links))
			r.State.Remove(link, r.origin(s.At))
		}
	}
	if s.Association.Class != nil {
		r.forgetDestroyed()
	}
}

func (r *Runner) classify(s *action.Classify, f *eval.Frame) {
	object := r.living(s.Object, f)
	from := s.From
	if object == nil {
		return
	}
	if s.FromAll {
		from = r.State.Kinds(object)
	}
	r.State.Classify(object, from, s.To)
}

// partsOf lists the objects that an object is the composite of.
func (r *Runner) partsOf(whole *value.Object) []value.Value {
	var parts []value.Value
	for _, cell := range r.State.Cells(whole) {
		if a := cell.Property.Association; a != nil && a.Kind == model.Composition && cell.Property.Index == 0 {
			for _, link := range cell.Links {
				parts = append(parts, link.Objects[1])
			}
		}
	}
	return parts
}
