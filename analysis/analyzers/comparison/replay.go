package comparison

import (
	"context"
	"slices"

	"umlls/analysis/engine/validate"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// rejection has the evaluator check a state of the host against the guest, as that is written.
// It gives the violation of one subject if there is one, and else any.
func (t *translation) rejection(ctx context.Context, valid *state.State, subject string) (violation source.Diagnostic, rejected bool) {
	back := (&translation{dictionary: t.dictionary, host: t.guest, guest: t.host}).translator()
	moved := back.state(valid)
	if back.err != nil {
		return violation, false
	}
	result, err := validate.Check(ctx, validate.Job{Model: t.guest, State: moved, Name: "this state"})
	if err != nil {
		return violation, false
	}
	violations := slices.DeleteFunc(result.Diagnostics, func(d source.Diagnostic) bool { return !d.IsError() || d.Code == source.Limit })
	for _, object := range moved.Objects() {
		if class := object.Class; class.Abstract {
			d := source.Errorf(class.At, source.WellFormedness, "%s is an object of %s itself, which is abstract", object.Name, class.Name)
			d.Subject = class.Name
			violations = append(violations, d)
		}
	}
	if len(violations) == 0 {
		return violation, false
	}
	return violations[max(0, slices.IndexFunc(violations, func(d source.Diagnostic) bool { return d.Subject == subject }))], true
}

// state copies a state of the guest into the host's elements.
func (t *translator) state(from *state.State) *state.State {
	to := state.New()
	for _, object := range from.Objects() {
		class := t.hosted(object.Class)
		to.Create(class, object.Name, class.At)
	}
	twin := func(object *value.Object) *value.Object {
		if object == nil {
			return nil
		}
		return to.Named(object.Name)
	}
	for _, object := range from.Objects() {
		for _, cell := range from.Cells(object) {
			if cell.Property.Association == nil {
				to.Set(twin(object), twin(object).Class.Attribute(cell.Property.Name), t.value(cell.Value, twin), source.Span{})
			}
		}
	}
	for _, link := range from.AllLinks() {
		ends := link.Association.Ends
		moved := &state.Link{Association: t.end(ends[0]).Association, Objects: make([]*value.Object, len(ends)), Object: twin(link.Object)}
		if link.Qualifiers != nil {
			moved.Qualifiers = make([][]value.Value, len(ends))
		}
		for i, end := range ends {
			index := t.end(end).Index
			moved.Objects[index] = twin(link.Objects[i])
			for _, key := range link.QualifiersAt(i) {
				moved.Qualifiers[index] = append(moved.Qualifiers[index], t.value(key, twin))
			}
		}
		to.Insert(moved)
	}
	return to
}
